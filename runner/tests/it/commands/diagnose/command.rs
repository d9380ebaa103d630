use std::{fs, path::Path};

use ubdi::{api::Value, datasets::synthetic::Synthetic};

use crate::{
    commands::{desk, desk_with, json_of},
    desk::{BINARY, Desk, fails, succeeds},
};

fn findings(outcome: &Value) -> impl Iterator<Item = &Value> {
    outcome["findings"].as_array().unwrap().iter()
}

fn names(outcome: &Value) -> Vec<&str> {
    findings(outcome).map(|finding| finding["diagnostic"].as_str().unwrap()).collect()
}

#[test]
fn the_default_runs_what_the_inputs_allow_and_names_the_rest() {
    let desk = desk();
    for (inputs, count) in
        [("s.vec", 1), ("s.vec t.vec", 3), ("s.vec t.vec --gold gold.tsv", 6), ("s.vec s.vec --paired", 6)]
    {
        let outcome = json_of(&mut desk.ubdi(&format!("diagnose {inputs}")));
        assert_eq!((names(&outcome).len(), outcome["skipped"].as_array().unwrap().len()), (count, 6 - count));
        assert!(findings(&outcome).all(|finding| finding["concern"] == false), "{}", outcome["findings"]);
    }
    let printed = succeeds(&mut desk.ubdi("diagnose s.vec t.vec"));
    assert!(printed.out.starts_with("No concerns") && printed.out.contains("\nhubness: "), "{}", printed.out);
    assert!(printed.err.starts_with("skipping: dictionary-similarity needs known translations"), "{}", printed.err);
    assert_eq!(names(&json_of(&mut desk.ubdi("diagnose s.vec t.vec --only hubness"))), ["hubness"]);
}

#[test]
fn every_diagnostic_gives_the_same_result_at_any_thread_count() {
    let desk = desk();
    let outcome = |threads: usize| {
        let slow = "similarity-threshold,max-learning-accuracy,min-seed-size,loss-landscape";
        let short = "--set sdi.max-rounds=3 --set gan.steps=5 --set gan.hidden=[8] --set points=3";
        let inputs = "s.vec t.vec --gold gold.tsv --dictionary train.tsv";
        let mut outcome =
            json_of(&mut desk.ubdi(&format!("diagnose {inputs} --with {slow} {short} --threads {threads}")));
        outcome["seconds"].take();
        outcome
    };
    let one = outcome(1);
    assert_eq!(names(&one).len(), 10);
    assert_eq!(one, outcome(3));
}

#[test]
fn a_request_that_cannot_be_met_is_refused_before_any_file_is_read() {
    let desk = Desk::new();
    for (arguments, cause) in [
        ("no.vec --only hubness", "hubness needs a TARGET"),
        ("no.vec no.vec --with min-seed-size", "min-seed-size needs known translations, given with --gold"),
        ("no.vec --set shufles=1", "did you mean `shuffles`"),
        ("no.vec --set success=5", "`success` is a share"),
        ("no.vec --set points=1", "`points` must be from 2"),
    ] {
        fails(&mut desk.ubdi(&format!("diagnose {arguments}")), cause);
    }
}

#[test]
fn degenerate_spaces_and_stages_get_a_result_or_a_cause() {
    let desk = desk();
    desk.write("one.vec", "1 2\na 1 2\n");
    desk.write("same.vec", "3 2\na 1 2\nb 1 2\nc 1 2\n");
    desk.write("two.vec", "2 2\na 1 2\nb 0 0\n");
    desk.write("ab.tsv", "a\ta\nb\tb\n");
    fails(&mut desk.ubdi("diagnose one.vec"), "fewer than two words");
    fails(&mut desk.ubdi("diagnose s.vec same.vec"), "the target vectors do not vary");
    succeeds(&mut desk.ubdi("diagnose two.vec two.vec --gold ab.tsv --with min-seed-size,max-learning-accuracy"));
    let other = |rest: &str| desk.ubdi(&format!("diagnose s.vec t.vec --gold gold.tsv --dictionary train.tsv {rest}"));
    fails(&mut other("--set start=dictionary"), "shows no one set of signatures");
    fails(&mut other("--only loss-landscape --set adversary=vecmap"), "showed 0 discriminators");
}

/// Pastes a line into a shell.
#[cfg(unix)]
fn paste(desk: &Desk, line: &str) -> Value {
    let mut shell = desk.command("/bin/sh", "-c");
    shell.arg(format!("{line} --json || [ $? = 3 ]")).env("PATH", Path::new(BINARY).parent().unwrap());
    serde_json::from_str(&succeeds(&mut shell).out).unwrap()
}

#[cfg(unix)]
#[test]
fn the_advice_on_a_planted_direction_works_when_pasted_whatever_the_files_are_called() {
    let desk = desk_with(&Synthetic { noise: 0.05, dominant_direction: 3.0, ..Synthetic::default() }.generate());
    let (source, target) = ("it's $(echo x) `y` *.vec", "-t; \"日本語\"!.vec");
    fs::copy(desk.path("s.vec"), desk.path(source)).unwrap();
    fs::copy(desk.path("t.vec"), desk.path(target)).unwrap();
    let printed = succeeds(desk.ubdi("diagnose --gold gold.tsv --only top-variance --").args([source, target])).out;
    assert!(printed.starts_with("Concerns: top-variance"), "{printed}");
    let score = |line: &str| paste(&desk, line)["evaluation"]["p_at_1"].as_f64().unwrap();
    let before = score("ubdi align s.vec t.vec --gold gold.tsv --preset vecmap -o plain");
    let after = score(printed.lines().last().unwrap());
    assert!(before < 0.8 && after > 0.95, "{before} and {after}");
}

#[cfg(unix)]
#[test]
fn advice_keeps_the_options_and_never_scores_the_pairs_that_it_learns_from() {
    let desk = desk();
    let advised = |arguments: &str| {
        let outcome =
            json_of(&mut desk.ubdi(&format!("diagnose s.vec t.vec --gold gold.tsv --max-vocab 400 {arguments}")));
        outcome["findings"][0]["command"].as_str().unwrap().to_owned()
    };
    let seeded = "--only min-seed-size --set shuffles=1 --set sdi.max-rounds=2";
    assert_eq!(advised(seeded), "ubdi align s.vec t.vec --dictionary gold.tsv --max-vocab 400 -o aligned-seeded");
    assert!(advised(&format!("{seeded} --rows words")).contains(" --rows words "));
    assert!(advised(&format!("{seeded} --dictionary train.tsv")).contains("--dictionary train.tsv --gold gold.tsv"));
    let next = paste(&desk, &advised("--only dictionary-similarity --set sdi.max-rounds=2 --seed 5"));
    assert_eq!(names(&next), ["similarity-threshold"]);

    std::os::unix::fs::symlink(BINARY, desk.path("with-plugins")).unwrap();
    let arguments = "diagnose s.vec t.vec --gold gold.tsv --only dictionary-similarity";
    let outcome = json_of(&mut desk.command(desk.path("with-plugins"), arguments));
    assert!(outcome["findings"][0]["command"].as_str().unwrap().starts_with("with-plugins diagnose s.vec"));
}
