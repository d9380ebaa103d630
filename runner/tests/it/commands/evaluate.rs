//! Scoring a model, or two files from any tool.

use ubdi::api::{Value, json};

use super::{desk, json_of};
use crate::desk::{Desk, ends_with_status, fails, succeeds};

/// Of five gold words, `same` and `one` are found, `=1+1` and `two` are not, and `lost` is uncovered.
fn aligned_files() -> Desk {
    let desk = Desk::new();
    desk.write("s.vec", "4 4\nsame 9 0 0 0\none 0 1 0 0\n=1+1 0 0 2 1\ntwo 0 0 1 2\n");
    desk.write("t.vec", "4 4\nsame 1 0 0 0\nyksi 0 5 0 0\n@a 0 0 1 0\n+b 0 0 0 1\n");
    desk.write("gold.tsv", "same\tsame\none\tyksi\n=1+1\t+b\n=1+1\tyksi\ntwo\t@a\nlost\tyksi\n");
    desk
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn two_aligned_files_get_the_scores_that_are_worked_out_on_paper() {
    let desk = aligned_files();
    let scores = json_of(&mut desk.ubdi("evaluate s.vec t.vec gold.tsv --retrieval nn --predictions p.tsv"));
    let expected = [
        ("p_at_1", 0.5),
        ("mrr", 0.75),
        ("coverage", 0.8),
        ("identical", 1.0),
        ("p_at_1_without_identical", 1.0 / 3.0),
        ("p_at_1_with_uncovered", 0.4),
    ];
    expected.iter().for_each(|&(key, value)| assert_near(&scores[key], value));
    // SciPy's binomtest(2, 4).proportion_ci(method="wilson").
    assert_near(&scores["p_at_1_interval"][0], 0.150_039);
    assert_near(&scores["p_at_1_interval"][1], 0.849_961);
    let rows = [
        "source\tprediction\tscore\tgold\tgold_rank\tright",
        "same\tsame\t1.0000\tsame\t1\t1",
        "one\tyksi\t1.0000\tyksi\t1\t1",
        "'=1+1\t'@a\t0.8944\t'+b | yksi\t2\t0",
        "two\t'+b\t0.8944\t'@a\t2\t0",
    ];
    assert_eq!(Vec::from_iter(desk.read("p.tsv").lines()), rows);

    desk.write("same.tsv", "same\tsame\n");
    let scores = json_of(&mut desk.ubdi("evaluate s.vec t.vec same.tsv --max-vocab 2"));
    assert_eq!((&scores["p_at_1_without_identical"], &scores["candidates"]), (&Value::Null, &json!(2)));
}

#[test]
fn a_model_and_its_mapped_files_score_alike() {
    let desk = desk();
    desk.write("few.tsv", Vec::from_iter(desk.read("train.tsv").lines().take(9)).join("\n"));
    desk.ubdi("align s.vec t.vec -o m --preset procrustes --dictionary few.tsv").output().unwrap();
    succeeds(&mut desk.ubdi("apply m s.vec --into shared -o a.vec"));
    succeeds(&mut desk.ubdi("apply m t.vec --into shared --side target -o b.vec"));
    let of_model = json_of(&mut desk.ubdi("evaluate m gold.tsv"));
    assert!((0.05..0.95).contains(&of_model["p_at_1"].as_f64().unwrap()), "{of_model}");
    assert_eq!(json_of(&mut desk.ubdi("evaluate a.vec b.vec gold.tsv"))["p_at_1"], of_model["p_at_1"]);
}

#[test]
fn the_sample_holds_only_errors_and_follows_its_seed() {
    let desk = desk();
    let sample = |options: &str| {
        succeeds(&mut desk.ubdi(&format!("evaluate s.vec t.vec gold.tsv --errors e.tsv --force {options}")));
        desk.read("e.tsv")
    };
    let (twenty, all) = (sample("--sample 20"), sample("--sample 9999 --predictions p.tsv"));
    assert_eq!(twenty.lines().count(), 21);
    assert!(all.starts_with(&twenty));
    assert_ne!(sample("--sample 20 --seed 1"), twenty);
    let predictions = desk.read("p.tsv");
    let mut errors =
        Vec::from_iter(predictions.lines().filter(|row| row.ends_with("\t0")).map(|row| &row[..row.len() - 1]));
    let mut sampled = Vec::from_iter(all.lines().skip(1));
    errors.sort_unstable();
    sampled.sort_unstable();
    assert_eq!(sampled, errors);
}

#[test]
fn labels_and_inputs_are_not_overwritten() {
    let desk = aligned_files();
    desk.write("e.tsv", "my labels");
    let evaluate = |options: &str| desk.ubdi(&format!("evaluate s.vec t.vec gold.tsv {options}"));
    fails(&mut evaluate("--predictions p.tsv --errors e.tsv"), "--force");
    fails(&mut evaluate("--errors ./gold.tsv --force"), "is an input");
    fails(&mut evaluate("--errors x.tsv --predictions ./x.tsv"), "name one file");
    fails(&mut evaluate("--errors nowhere/x.tsv"), "cannot write");
    fails(&mut evaluate("--errors . --force"), "not a plain file");
    assert_eq!(desk.read("e.tsv"), "my labels");
    assert_eq!(desk.names("."), ["e.tsv", "gold.tsv", "s.vec", "t.vec"]);
}

#[test]
fn what_cannot_be_scored_is_refused_with_a_remedy() {
    let desk = aligned_files();
    desk.write("narrow.vec", "2 2\nsame 1 0\nyksi 0 1\n");
    fails(&mut desk.ubdi("evaluate s.vec narrow.vec gold.tsv"), "not in one space");
    fails(&mut desk.ubdi("evaluate s.vec gold.tsv"), "SOURCE TARGET GOLD");
    fails(&mut desk.ubdi("evaluate s.vec t.vec gold.tsv --from s"), "--from");
    ends_with_status(&mut desk.ubdi("evaluate s.vec t.vec gold.tsv --sample 5"), 2);
}

#[test]
fn options_may_stand_between_the_paths() {
    let desk = aligned_files();
    assert_near(&json_of(&mut desk.ubdi("evaluate s.vec --retrieval nn t.vec --quiet gold.tsv"))["p_at_1"], 0.5);
}
