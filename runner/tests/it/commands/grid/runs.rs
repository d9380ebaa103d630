use std::{collections::HashSet, fs};

use super::*;

fn number(record: &Record, name: &str) -> f64 {
    record[name].parse().unwrap()
}

#[test]
fn initializers_are_crossed_with_refiners_and_paths_start_at_the_file() {
    let desk = desk(
        "initializers: [vecmap, icp]\nrefiners: [[], [procrustes], [sdi, reweight]]\npresets: [idr]\nseeds: 3\n\
         set: { icp.restarts: 1, icp.search-epochs: 3, icp.train-epochs: 2, icp.tune-epochs: 2, sdi.patience: 3 }",
    );
    fs::create_dir(desk.path("elsewhere")).unwrap();
    let printed = succeeds(desk.ubdi("grid ../e.yaml -o out").current_dir(desk.path("elsewhere")));
    let rows = records(&desk, "elsewhere/out/results.csv");
    let chains = ["none", "procrustes", "sdi + reweight"];
    let crossed = ["vecmap", "icp"].into_iter().flat_map(|start| chains.map(|chain| format!("{start} + {chain}")));
    let pipelines: Vec<String> = crossed.chain(["idr".into()]).flat_map(|name| vec![name; 3]).collect();
    assert_eq!(column(&rows, "pipeline"), pipelines);
    assert_eq!(column(&rows, "seed"), ["0", "1", "2"].repeat(7));
    assert_eq!(column(&rows, "status"), ["done"; 21]);
    assert_eq!(printed.out, desk.read("elsewhere/out/tables.md"));

    // Two pipelines use no seed, and ran once. Each first stage ran once for each seed that it uses.
    assert_eq!(desk.names("elsewhere/out/runs").len(), 2 + 5 * 3);
    let count = |start: &str| printed.err.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!([count("s.vec: "), count("vecmap: "), count("icp: ")], [1, 2, 3]);
}

/// Runs `e.yaml`, which has two seeds, and then each of its runs alone.
fn checked_against_align(desk: &Desk) -> Vec<Record> {
    succeeds(&mut desk.ubdi("grid e.yaml -o out --threads 2"));
    let plan: Value = serde_json::from_str(&desk.read("out/grid.json")).unwrap();
    let rows = records(desk, "out/results.csv");
    for (position, row) in rows.iter().enumerate() {
        desk.write("one.yaml", plan["rows"][position / 2]["settings"].to_string());
        let align =
            format!("align s.vec t.vec -o m --force --gold gold.tsv --config one.yaml --json --seed {}", row["seed"]);
        let alone: Value = serde_json::from_slice(&desk.ubdi(&align).output().unwrap().stdout).unwrap();
        assert_eq!(alone["verdict"], row["verdict"]);
        for score in ["p_at_1", "p_at_5", "p_at_10", "mrr", "coverage"] {
            assert!((alone["evaluation"][score].as_f64().unwrap() - number(row, score)).abs() < 1e-12, "{row:?}");
        }
    }
    rows
}

#[test]
fn a_run_on_rows_without_words_equals_align() {
    let desk =
        desk("initializers: [vecmap]\nrefiners: [[], [sdi]]\nseeds: 2\nset: { sdi.max-rounds: 6, vecmap.words: 200 }");
    for (file, letter) in [("s.vec", 's'), ("t.vec", 't')] {
        desk.write(file, desk.read(file).replace(letter, ""));
    }
    desk.write("gold.tsv", desk.read("gold.tsv").replace(['s', 't'], ""));
    assert_eq!(HashSet::<&str>::from_iter(column(&checked_against_align(&desk), "mrr")).len(), 3);
}

#[test]
fn a_run_that_shares_stages_equals_align() {
    let desk = desk(
        "initializers: [vecmap, clusters]\nrefiners: [[], [sdi], [sdi, reweight], [procrustes, sdi]]\nseeds: [4, 9]\n\
         set: { sdi.max-rounds: 6, clusters.runs: 2, clusters.refinements: 2 }",
    );
    let rows = checked_against_align(&desk);
    // So a wrong seed or a wrong stage would have shown.
    assert_eq!(HashSet::<&str>::from_iter(column(&rows, "mrr")).len(), 15);
}

#[test]
fn a_sweep_reaches_the_pipelines_that_have_its_path() {
    let desk = desk(
        "initializers: [vecmap]\nrefiners: [[], [procrustes]]\n\
         pipelines: [{ name: own, preset: vecmap, set: { sdi.max-rounds: 2 }, sweep: { sdi.csls: [0, 5] } }]\n\
         sweep: { procrustes.rounds: [0, 4], max-vocab: [200, 300] }",
    );
    assert_eq!(new_and_reused(&desk, ""), (2 + 4 + 4, 0));
    let rows = records(&desk, "out/results.csv");
    assert_eq!(rows[3]["pipeline"], "vecmap + procrustes, procrustes.rounds=0, max-vocab=300");
    assert_eq!(column(&rows, "procrustes.rounds"), ["", "", "0", "0", "4", "4", "", "", "", ""]);
    assert_eq!(column(&rows, "sdi.csls")[6..], ["0", "5", "0", "5"]);
    assert_eq!(column(&rows, "candidates"), ["200", "300", "200", "300", "200", "300", "200", "200", "300", "300"]);
    assert_ne!(rows[3]["mrr"], rows[5]["mrr"]);
}

#[test]
fn stages_of_one_name_are_told_apart_by_their_settings() {
    let desk = desk("initializers: [vecmap, { vecmap: { csls: 0 } }]\npresets: [vecmap]\nset: { sdi.max-rounds: 2 }");
    succeeds(&mut desk.ubdi("grid e.yaml -o out"));
    let expected = ["vecmap + none, vecmap.csls=10", "vecmap + none, vecmap.csls=0", "vecmap"];
    assert_eq!(column(&records(&desk, "out/results.csv"), "pipeline"), expected);
}

#[test]
fn injected_words_are_candidates_and_the_dictionaries_follow_their_words() {
    let desk = desk("");
    let pair = PAIR.replace(" }", ", dictionary: train.tsv }");
    let perturbations = "perturbations: [{}, { noise-injection: 0.25 }, { gaussian-noise: 3 }]";
    desk.write("e.yaml", format!("{pair}presets: [procrustes]\n{perturbations}"));
    succeeds(&mut desk.ubdi("grid e.yaml -o out"));
    let rows = records(&desk, "out/results.csv");
    assert_eq!(column(&rows, "perturbation"), ["", "noise-injection=0.25", "gaussian-noise=3"]);
    assert_eq!(column(&rows, "candidates"), ["300", "375", "300"]);
    let [plain, injected, noisy] = [0, 1, 2].map(|row| number(&rows[row], "p_at_1"));
    assert!(plain > 0.3 && (plain - injected).abs() < 0.1 && noisy < 0.05, "{plain} {injected} {noisy}");
}

#[test]
fn an_error_is_recorded_and_tried_again_but_a_failed_alignment_is_a_result() {
    // The two vocabularies share no string.
    let desk = desk("initializers: [identical, vecmap]\nrefiners: [[], [procrustes]]\nfails-below: 100");
    let printed = ends_with_status(&mut desk.ubdi("grid e.yaml -o out"), 1);
    assert!(
        printed.err.contains("2 of 4 runs ended in an error") && printed.out.contains("Error in s-t, identical + none")
    );
    let rows = records(&desk, "out/results.csv");
    assert_eq!(column(&rows, "status"), ["error", "error", "done", "done"]);
    assert_eq!(column(&rows, "failed"), ["", "", "true", "true"]);
    assert!(rows[1]["error"].contains("`identical`"));
    assert_eq!(new_and_reused(&desk, "--dry-run"), (2, 2));

    desk.write("e.yaml", format!("{PAIR}initializers: [{{ gan: {{ epochs: 0, start: random }} }}]"));
    succeeds(&mut desk.ubdi("grid e.yaml -o out"));
    assert_eq!(column(&records(&desk, "out/results.csv"), "failed"), ["true"]);
}

#[test]
fn without_gold_there_are_verdicts_and_times() {
    let desk = desk("");
    desk.write("e.yaml", "pairs: [{ name: a, source: s.vec, target: s.vec }]\ninitializers: [identical]");
    let printed = json_of(&mut desk.ubdi("grid e.yaml -o out"));
    assert_eq!(cells(&printed, "aligned", "identical + none"), ["1/1"]);
    assert_eq!(printed["tables"].as_array().unwrap().len(), 3);
}

#[test]
fn a_diagnostic_gives_what_diagnose_does() {
    let desk = desk(
        "diagnostics:\n  - { name: pca, measures: [hubness, top-variance], preprocess: [pca],\n      \
         sweep: { preprocess.0.pca.width: [4, 8] } }\nseeds: 2",
    );
    assert_eq!(new_and_reused(&desk, ""), (4, 0));
    assert!(!desk.path("out/results.csv").exists());
    let rows = records(&desk, "out/diagnostics.csv");
    for width in ["4", "8"] {
        let mut command = desk.ubdi("diagnose s.vec t.vec --gold gold.tsv --set");
        let alone = json_of(command.arg(format!("preprocess=[{{pca: {{width: {width}}}}}]")));
        for measure in ["hubness.value", "top_variance.target.share"] {
            let row = rows.iter().find(|row| row["measure"] == measure && row["preprocess.0.pca.width"] == width);
            let expected = alone.pointer(&format!("/{}", measure.replace('.', "/"))).and_then(Value::as_f64);
            assert!((number(row.unwrap(), "value") - expected.unwrap()).abs() < 1e-12);
        }
    }
}

#[test]
fn every_table_that_can_be_named_gets_a_figure() {
    let measures: Vec<String> = ubdi::diagnose::Diagnostic::all().map(|name| name.to_string()).collect();
    let desk = desk(&format!(
        "initializers: [vecmap]\ndiagnostics: [{{ name: all, measures: {measures:?} }}]\n\
         set: {{ sdi.max-rounds: 3, gan.epochs: 1, gan.steps: 2, points: 2, shuffles: 1 }}"
    ));
    let printed = json_of(&mut desk.ubdi("grid e.yaml -o out"));
    let shown = printed["tables"].as_array().unwrap().iter().map(|table| table["id"].as_str().unwrap());
    assert_eq!(Vec::from_iter(shown), Vec::from_iter(ubdi::grid::Table::ids()));
}
