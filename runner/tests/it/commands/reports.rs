//! The HTML reports, and the estimates that they share with the printed verdict.

use ubdi::api::Value;

use super::{desk, json_of};
use crate::desk::{Desk, ends_with_status, fails, succeeds};

const HOSTILE: &str = "</script><b>";

#[track_caller]
fn assert_in_order(page: &str, parts: &[&str]) {
    parts.iter().fold(page, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part} is missing")).1);
}

/// Also that the page refers to nothing outside itself, and has no number that failed.
#[track_caller]
fn assert_inert(page: &str, scripts: usize) {
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [scripts; 2]);
    let page = page.replace(r#"xmlns="http://www.w3.org/2000/svg""#, "");
    for forbidden in ["<b>", "http:", "https:", "src=", "@import", "NaN"] {
        assert!(!page.contains(forbidden), "the page holds {forbidden}");
    }
}

fn entries(page: &str) -> Value {
    let start = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(start.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_run_is_reported_verdict_first_with_the_whole_dictionary() {
    let desk = desk();
    desk.write("p.yaml", "initializer: {best-of: {restarts: 4, candidates: [{initializer: dictionary, refiners: [{procrustes: {rounds: 3}}]}]}}");
    let printed =
        json_of(&mut desk.ubdi("align s.vec t.vec -o m --config p.yaml --dictionary train.tsv --gold gold.tsv"));
    let page = desk.read("m/report.html");
    let score = format!("P@1 {:.2}%", 100.0 * printed["evaluation"]["p_at_1"].as_f64().unwrap());
    let (objectives, restarts) = ("best-of › procrustes (4 runs)", "best-of, chosen by criterion");
    assert_in_order(
        &page,
        &["Verdict: aligned", &score, objectives, "<svg", restarts, "kept", "Spectra", "<svg", " → "],
    );
    assert_inert(&page, 2);

    let (entries, dictionary) = (entries(&page), desk.read("m/dictionary.tsv"));
    assert_eq!(entries["sources"].as_array().unwrap().len(), 500);
    let mut total = 0.0;
    for (row, line) in dictionary.lines().enumerate() {
        let cells = Vec::from_iter(line.split('\t'));
        let confidence: f64 = cells[4].parse().unwrap();
        assert_eq!([&entries["sources"][row], &entries["targets"][row]], [cells[0], cells[1]]);
        assert!((entries["confidences"][row].as_f64().unwrap() - 100.0 * confidence).abs() <= 1.01);
        total += confidence;
    }
    assert!((printed["estimated_precision"][0]["precision"].as_f64().unwrap() - total / 500.0).abs() < 1e-3);
    assert_eq!(printed["evaluation"], json_of(&mut desk.ubdi("evaluate m gold.tsv")));
}

#[test]
fn a_failed_run_is_reported_as_one_and_estimates_next_to_nothing() {
    let desk = desk();
    let (sources, targets) = (desk.read("train.tsv"), desk.read("gold.tsv"));
    let crossed =
        |(a, b): (&str, &str)| format!("{}\t{}\n", a.split_once('\t').unwrap().0, b.split_once('\t').unwrap().1);
    desk.write("wrong.tsv", sources.lines().zip(targets.lines().rev()).map(crossed).collect::<String>());
    let printed =
        ends_with_status(&mut desk.ubdi("align s.vec t.vec -o m --preset procrustes --dictionary wrong.tsv"), 3);
    assert_in_order(&printed.out, &["Verdict: failed", "Estimated precision", "words 1 to 500: 1%, and 0 at"]);
    assert_in_order(&desk.read("m/report.html"), &["box bad", "Verdict: failed", "Try"]);
}

#[test]
fn words_stay_text_in_the_dictionary_and_the_picture() {
    let desk = Desk::new();
    let words = [HOSTILE, "<!--<script>", "=1+1", "$x^2$", "日本語&\"'"];
    let row = |(word, turn): (&&str, f32)| format!("{word} {} {} 0.1\n", turn.cos(), turn.sin());
    desk.write("s.vec", words.iter().zip([0.0, 1.2, 2.5, 3.7, 5.0]).map(row).collect::<String>());
    succeeds(&mut desk.ubdi("align s.vec s.vec -o m --preset vecmap --set initializer=identical --set refiners=[]"));
    let page = desk.read("m/report.html");
    assert_inert(&page, 2);
    assert_eq!(entries(&page)["sources"], Value::from(&words[..]));
    for label in ["&lt;/script&gt;&lt;b&gt; → ", ">=1+1 → =1+1<", ">$x^2$ → $x^2$<", "日本語&amp;"] {
        assert!(page.contains(label), "{label} is not in the picture");
    }
}

#[test]
fn spaces_that_are_too_small_to_plot_still_get_a_report() {
    for vectors in ["a 1\nb 2\nc -1\n", "a 1 2\n", "a 1 2\nb 1 2\nc 1 2\n", "a 1 0\nb 2 0\nc -1 0\nd 0 0\n"] {
        let desk = Desk::new();
        desk.write("s.vec", vectors);
        desk.write("p.yaml", "initializer: {identical: {preprocess: []}}");
        succeeds(&mut desk.ubdi("align s.vec s.vec -o m --config p.yaml"));
        assert_inert(&desk.read("m/report.html"), 2);
    }
}

#[test]
fn a_grid_is_a_heat_map_whose_names_stay_text() {
    let desk = desk();
    let pair = |name: &str| format!("{{name: '{name}', source: s.vec, target: t.vec, gold: gold.tsv}}");
    desk.write(
        "e.yaml",
        format!(
            "pairs: [{}, {}]\ninitializers: [vecmap]\nrefiners: [[], [procrustes]]\nseeds: 2",
            pair(HOSTILE),
            pair("=1+1")
        ),
    );
    succeeds(&mut desk.ubdi("grid e.yaml -o g"));
    let page = desk.read("g/report.html");
    assert_in_order(
        &page,
        &["Best on average", "&lt;/script&gt;&lt;b&gt;", ">=1+1<", "background:", "Restarts compared", "seed chosen"],
    );
    assert_inert(&page, 0);
}

#[test]
fn a_diagnosis_gives_each_finding_and_keeps_an_existing_file() {
    let desk = desk();
    desk.write("<b>.vec", desk.read("t.vec").replace("\nt", &format!("\n{HOSTILE}")));
    let found = json_of(&mut desk.ubdi("diagnose s.vec <b>.vec --report d.html"));
    let page = desk.read("d.html");
    let values = found["findings"].as_array().unwrap().iter().map(|finding| finding["value"].as_str().unwrap());
    let parts = ["&lt;b&gt;.vec", found["summary"].as_str().unwrap()].into_iter().chain(values);
    assert_in_order(&page, &Vec::from_iter(parts.chain(["<svg", "&lt;/script&gt;"])));
    assert_inert(&page, 0);
    fails(&mut desk.ubdi("diagnose s.vec --report d.html"), "--force");
    fails(&mut desk.ubdi("diagnose s.vec --report s.vec --force"), "is an input");
}
