use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use ubdi::{
    Model,
    api::{Event, Matrix, Settings, Space, Spaces, Value, Vocabulary},
    datasets::synthetic::{KnownPair, Synthetic},
};

use super::{desk, desk_with, json_of};
use crate::desk::{Desk, ends_with_status, succeeds};

const ALIGN: &str = "align s.vec t.vec --gold gold.tsv";

fn p_at_1(outcome: &Value) -> f64 {
    outcome["evaluation"]["p_at_1"].as_f64().unwrap()
}

fn numbers_of(desk: &Desk, model: &str) -> [Vec<u8>; 2] {
    ["source", "target"].map(|side| fs::read(desk.path(&format!("{model}/{side}.safetensors"))).unwrap())
}

/// The same pair, with each target word spelled as its translation.
fn spelled_alike(pair: &KnownPair) -> KnownPair {
    let mut words = pair.spaces.target.words().to_vec();
    pair.truth.pairs().iter().for_each(|both| words[both.target] = pair.spaces.source.words()[both.source].clone());
    let target = Space::new(Vocabulary::new(words), pair.spaces.target.vectors().clone());
    KnownPair { spaces: Spaces::new(pair.spaces.source.clone(), target), ..pair.clone() }
}

#[test]
fn the_demo_aligns_on_every_backend_of_this_build() {
    let devices = [("cpu", true), ("ndarray", cfg!(feature = "ndarray")), ("gpu", cfg!(feature = "wgpu"))];
    let desk = Desk::new();
    for (device, built) in devices {
        let command = &mut desk.ubdi(&format!("demo --device {device} --preset vecmap --set sdi.patience=3"));
        if built {
            let outcome = json_of(command);
            assert!(outcome["verdict"] == "aligned" && p_at_1(&outcome) > 0.99, "{device}: {outcome}");
        } else {
            assert!(ends_with_status(command, 1).err.contains("--features"));
        }
    }
}

#[test]
fn the_default_demo_prints_a_verdict_and_a_score() {
    let desk = Desk::new();
    let out = succeeds(&mut desk.ubdi("demo")).out;
    assert!(out.starts_with("Verdict: aligned") && out.contains("P@1 100.00%"), "{out}");
}

#[test]
fn the_report_has_the_documented_keys_and_evaluate_repeats_its_score() {
    let desk = desk();
    let outcome = json_of(&mut desk.ubdi(&format!("{ALIGN} -o m --preset vecmap --set sdi.patience=5")));
    let stages: Vec<&Value> = outcome["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]).collect();
    assert_eq!(stages, ["vecmap", "sdi", "reweight"]);
    assert!(outcome["stages"][1]["rounds"].as_u64().unwrap() >= 30 && outcome["seconds"].as_f64().unwrap() > 0.0);
    assert!(outcome["verdict"] == "aligned" && p_at_1(&outcome) > 0.99);
    assert_eq!(json_of(&mut desk.ubdi("evaluate m gold.tsv")), outcome["evaluation"]);
    for retrieval in ["nn", "inverted-nn", "inverted-softmax"] {
        assert!(
            json_of(&mut desk.ubdi(&format!("evaluate m gold.tsv --retrieval {retrieval}")))["p_at_1"]
                .as_f64()
                .unwrap()
                > 0.95
        );
    }
}

#[test]
fn a_seed_gives_one_result_at_any_thread_count_and_the_saved_yaml_repeats_it() {
    let desk = desk_with(&Synthetic { words: 1200, width: 24, noise: 0.3, ..Synthetic::default() }.generate());
    succeeds(&mut desk.ubdi(&format!("{ALIGN} -o one --seed 7 --threads 1 --max-vocab 1000")));
    succeeds(&mut desk.ubdi("align s.vec t.vec -o three --config one/pipeline.yaml --threads 3"));
    succeeds(&mut desk.ubdi("align s.vec t.vec -o other --config one/pipeline.yaml --seed 8"));
    assert!(numbers_of(&desk, "one") == numbers_of(&desk, "three"), "gold data or threads changed the result");
    assert_eq!(desk.read("one/dictionary.tsv"), desk.read("three/dictionary.tsv"));
    // Different searches can end at one optimum, so the seed shows in the search itself.
    let agreement = |folder: &str| {
        let report = Model::load(desk.path(folder)).unwrap().report().clone();
        report["stages"][0]["stages"][0]["stages"][0]["notes"]["agreement"].as_f64().unwrap()
    };
    assert!(agreement("one") == agreement("three") && agreement("one") != agreement("other"));
}

#[test]
fn only_auto_reads_spellings_and_it_says_when_they_give_the_score_away() {
    let pair = Synthetic { noise: 0.1, ..Synthetic::default() }.generate();
    let (renamed, alike) = (desk_with(&pair), desk_with(&spelled_alike(&pair)));
    for desk in [&renamed, &alike] {
        let outcome = json_of(&mut desk.ubdi(&format!("{ALIGN} -o m --preset unsupervised")));
        assert!(outcome["used"]["spellings"] == false && p_at_1(&outcome) > 0.99);
    }
    assert!(numbers_of(&renamed, "m") == numbers_of(&alike, "m"));
    assert_eq!(json_of(&mut renamed.ubdi(&format!("{ALIGN} -o auto")))["used"]["spellings"], false);
    let out =
        succeeds(&mut alike.ubdi(&format!("{ALIGN} -o identical --preset vecmap --set initializer=romanized"))).out;
    assert!(out.contains("shared spellings") && out.contains("not an unsupervised score: 100%"), "{out}");
}

#[test]
fn with_seed_pairs_auto_is_judged_on_those_that_it_held_out() {
    let outcome = json_of(&mut desk().ubdi(&format!("{ALIGN} -o m --dictionary train.tsv")));
    assert!(outcome["reason"] == "held-out" && outcome["used"]["held_out"]["queries"] == 50 && p_at_1(&outcome) > 0.99);
}

#[test]
fn a_hopeless_pair_fails_with_status_3_and_advice_and_is_still_saved() {
    let mut pair = Synthetic::default().generate();
    pair.spaces.target = Synthetic { seed: 1, ..Synthetic::default() }.generate().spaces.target;
    let desk = desk_with(&pair);
    let out = ends_with_status(&mut desk.ubdi("align s.vec t.vec -o m --effort quick"), 3).out;
    assert!(out.starts_with("Verdict: failed") && out.contains("Try: --dictionary"), "{out}");
    assert_eq!(Model::load(desk.path("m")).unwrap().report()["verdict"], "failed");
}

#[test]
fn spaces_of_different_widths_work_in_every_preset() {
    let mut pair = Synthetic { words: 200, width: 8, ..Synthetic::default() }.generate();
    let target = &pair.spaces.target;
    pair.spaces.target = Space::new(target.vocabulary().clone(), target.vectors().matmul(&Matrix::eye(8, 11)));
    for preset in ubdi::Preset::ALL {
        // Interrupted after a few rounds, since the published schedules take hours.
        let settings = Settings::default();
        let (interrupt, rounds) = (settings.interrupt.clone(), AtomicUsize::new(0));
        let stop_soon = move |_: Event| {
            if rounds.fetch_add(1, Ordering::Relaxed) > 30 {
                interrupt.raise();
            }
        };
        let settings = Settings { observer: Some(Arc::new(stop_soon)), ..settings };
        let pair = if preset.yaml.contains("identical words") { spelled_alike(&pair) } else { pair.clone() };
        let spaces =
            pair.spaces.clone().with_seeds(preset.yaml.contains("needs --dictionary").then(|| pair.truth.clone()));
        let (model, _) = ubdi::align(&spaces, &ubdi::Config::preset(preset.name).unwrap(), settings).unwrap();
        assert!(model.dictionary().filter(|(_, best)| best.score.is_finite()).count() == 200, "{}", preset.name);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_result_so_far_and_marks_it() {
    let desk = desk();
    let endless =
        format!("{ALIGN} -o m --json --preset vecmap --set sdi.patience=100000000 --set sdi.max-rounds=100000000");
    let mut child = desk.ubdi(&endless).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("sdi round")));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let outcome: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert!(outcome["interrupted"] == true && p_at_1(&outcome) > 0.9, "{outcome}");
    assert_eq!(Model::load(desk.path("m")).unwrap().report()["interrupted"], true);
}
