//! More than two spaces in one model.

use std::{collections::BTreeMap, fs, path::PathBuf};

use ubdi::{
    api::{
        Value,
        kernels::{
            Retrieval,
            random::{self, SeedableRng, Stream},
        },
    },
    datasets::synthetic::Synthetic,
};
use ubdi_conformance::shared;

use super::{
    apply::{precision, save},
    json_of,
};
use crate::desk::{Desk, ends_with_status, fails, succeeds};

const QUICK: &str = "--preset vecmap --set sdi.patience=3";
const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// With `a.vec` to `d.vec`, of four widths, in which `a7` means `b7`; `a-b.tsv` and so on; and unrelated `junk.vec`.
fn desk() -> Desk {
    let (desk, stream) = (Desk::new(), &mut Stream::seed_from_u64(0));
    let points = |seed| Synthetic { seed, ..Synthetic::default() }.generate().spaces.source.vectors().clone();
    let words = |name: &'static str| (0..500).map(move |row| format!("{name}{row}"));
    for (name, width) in NAMES.into_iter().zip(16..) {
        let noisy = points(0).add_scaled(0.01, &random::gaussian(500, 16, stream));
        save(&desk, &format!("{name}.vec"), words(name), noisy.matmul(&random::orthogonal(width, stream).head(16)));
        for other in NAMES {
            let pairs = words(name).zip(words(other)).map(|(word, translation)| format!("{word}\t{translation}\n"));
            desk.write(&format!("{name}-{other}.tsv"), pairs.collect::<String>());
        }
    }
    save(&desk, "junk.vec", words("junk"), points(1));
    desk
}

fn assert_every_pair_works(desk: &Desk) {
    for (from, to) in NAMES.iter().flat_map(|from| NAMES.map(|to| (*from, to))).filter(|(from, to)| from != to) {
        let (between, gold) = (format!("m --from {from} --to {to}"), format!("{from}-{to}.tsv"));
        let out = succeeds(&mut desk.ubdi(&format!("translate {between} -k 1 {from}7"))).out;
        assert!(out.starts_with(&format!("{from}7\t{to}7\t")), "{out}");
        assert!(json_of(&mut desk.ubdi(&format!("evaluate {between} {gold}")))["p_at_1"].as_f64().unwrap() > 0.98);
        succeeds(&mut desk.ubdi(&format!("apply {between} {from}.vec -o out.npy --force")));
        assert!(precision(desk, ["out.npy", &format!("{to}.vec"), &gold], Retrieval::Nearest) > 0.98, "{gold}");
    }
}

fn files_in(folder: PathBuf) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files_in(path) } else { [(path.clone(), fs::read(path).unwrap())].into() })
        .collect()
}

fn verdicts(outcome: &Value) -> Vec<String> {
    let spaces = outcome["spaces"].as_array().unwrap().iter();
    spaces.map(|space| format!("{} {}", space["name"], space["verdict"]).replace('"', "")).collect()
}

#[test]
fn any_two_of_four_spaces_translate_score_and_map() {
    let desk = desk();
    let outcome = json_of(&mut desk.ubdi(&format!("align a.vec b.vec c.vec d.vec --pivot b -o m {QUICK}")));
    assert_eq!(verdicts(&outcome), ["a aligned", "c aligned", "d aligned"]);
    assert!(outcome["pivot"] == "b" && outcome["verdict"] == "aligned");
    let last_pair = &outcome["spaces"][2]["pairs"][1];
    assert!(last_pair["with"] == "c" && last_pair["verdict"] == "aligned", "{last_pair}");
    assert_every_pair_works(&desk);
    assert!(succeeds(&mut desk.ubdi("translate m --from d d7")).out.starts_with("d7\tb7\t"));
    assert!(succeeds(&mut desk.ubdi("translate m --to d b7")).out.starts_with("b7\td7\t"));
    fails(&mut desk.ubdi("translate m --from e x"), "it has a, b, c, d");
    fails(&mut desk.ubdi("translate m --from c --to c x"), "name two spaces");
}

#[test]
fn adding_a_space_changes_no_file_and_one_can_be_replaced_or_removed() {
    let desk = desk();
    succeeds(&mut desk.ubdi(&format!("align a.vec b.vec -o m {QUICK}")));
    for added in ["junk.vec --names d --pivot a", "c.vec --dictionary c-a.tsv --preset procrustes"] {
        let before = files_in(desk.path("m"));
        let (options, status) = if added.starts_with("junk") { (QUICK, 3) } else { ("", 0) };
        ends_with_status(&mut desk.ubdi(&format!("align --add {added} -o m {options}")), status);
        let after = files_in(desk.path("m"));
        assert!(before.iter().all(|(path, bytes)| after[path] == *bytes) && after.len() > before.len());
    }
    fails(&mut desk.ubdi("align --add d.vec -o m"), "already has `d`");
    fails(&mut desk.ubdi("align --add d.vec --names A -o m --force"), "`A` is taken");
    fails(&mut desk.ubdi("align --add d.vec -o m --force --pivot b"), "the pivot of this model is `a`");
    let outcome = json_of(&mut desk.ubdi(&format!("align --add d.vec -o m --force --gold d-a.tsv {QUICK}")));
    assert!(outcome["spaces"][0]["evaluation"]["p_at_1"].as_f64().unwrap() > 0.98);
    assert_every_pair_works(&desk);

    fs::remove_dir_all(desk.path("m/spaces/c")).unwrap();
    fails(&mut desk.ubdi("translate m --from c c7"), "it has a, b, d");
    succeeds(&mut desk.ubdi("translate m --from d --to b d7"));
}

#[test]
fn each_space_has_its_own_verdict_and_one_that_fails_spoils_no_other() {
    let desk = desk();
    let out = ends_with_status(&mut desk.ubdi(&format!("align junk.vec a.vec b.vec -o m {QUICK}")), 3).out;
    for line in ["junk → b: failed", "a → b: aligned", "a → junk, through b: failed"] {
        assert!(out.contains(line), "{out}");
    }
    assert!(succeeds(&mut desk.ubdi("translate m --from a a7")).out.starts_with("a7\tb7\t"));
}

#[test]
fn bad_requests_are_refused_before_training() {
    let desk = desk();
    for (arguments, cause) in [
        ("a.vec b.vec missing.vec", "missing.vec"),
        ("a.vec b.vec ./a.vec", "`a` is taken"),
        ("a.vec b.vec c.vec --names x,y", "one name for each file"),
        ("a.vec b.vec c.vec --names x,y,../z", "must start with a letter"),
        ("a.vec b.vec c.vec --pivot e", "they are a, b, c"),
        ("a.vec b.vec c.vec --gold a-b.tsv", "one pair of spaces"),
        ("a.vec b.vec --pivot a", "swap the files"),
        ("a.vec --add", "name a folder that `ubdi align -o` wrote"),
    ] {
        fails(&mut desk.ubdi(&format!("align {arguments} -o m")), cause);
        assert!(!desk.path("m").exists());
    }
}

#[test]
fn finnish_reaches_japanese_through_french() {
    let dictionary = |name: &str| shared::path(&format!("data/dictionaries/{name}.tsv"));
    let Some(gold) = dictionary("fi-ja.test") else { return };
    let (desk, vectors) = (Desk::new(), |language| shared::vectors(language).unwrap());
    // Seed pairs with French only make it quick. The run with no dictionary is in docs/spaces.md.
    let align = |options: &str, seeds: &str| {
        let mut command = desk.ubdi(&format!("align -o m --preset vecmap-supervised {options} --dictionary"));
        command.arg(dictionary(seeds).unwrap());
        command
    };
    succeeds(align("", "fr-fi.train").args([vectors("fr"), vectors("fi")]));
    succeeds(align("--add --pivot fr", "fr-ja.train").arg(vectors("ja")));
    let scores = json_of(desk.ubdi("evaluate m --from fi --to ja").arg(gold));
    assert!(scores["p_at_1"].as_f64().unwrap() >= 0.28, "{scores}");
}
