//! The model folder, and what reads it.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Stdio,
};

use ubdi::{Coordinates, Destination, Folder, Model, api::Matrix, datasets::save_space};

use super::{desk, json_of};
use crate::desk::{Desk, fails, succeeds};

const QUICK: &str = "align s.vec t.vec --preset procrustes --dictionary train.tsv";

#[test]
fn translate_needs_only_the_folder_and_agrees_with_its_dictionary() {
    let desk = desk();
    succeeds(&mut desk.ubdi(&format!("{QUICK} -o deep/er/m")));
    fs::rename(desk.path("deep/er/m"), desk.path("m")).unwrap();
    ["s.vec", "t.vec"].iter().for_each(|name| fs::remove_file(desk.path(name)).unwrap());

    let mut child = desk.ubdi("translate m -k 1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all((0..500).map(|row| format!("s{row}\r\n")).collect::<String>().as_bytes())
        .unwrap();
    let out = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let pairs =
        |table: &str| table.lines().map(|line| Vec::from_iter(line.split('\t').take(2)).join(" ")).collect::<Vec<_>>();
    assert_eq!(pairs(&out), pairs(&desk.read("m/dictionary.tsv")));

    let gold = desk.read("gold.tsv");
    let (source, target) = gold.lines().next().unwrap().split_once('\t').unwrap();
    let answers = json_of(&mut desk.ubdi(&format!("translate m --reverse -k 3 {target} nothing")));
    assert_eq!(
        (&answers[0]["translations"][0]["word"], &answers[1]["translations"]),
        (&source.into(), &serde_json::json!([]))
    );
    assert_eq!(answers[0]["translations"].as_array().unwrap().len(), 3);
    fails(&mut desk.ubdi(&format!("translate m {target}")), "add --reverse");
}

#[test]
fn nothing_is_replaced_without_force_and_inputs_never_are() {
    let desk = desk();
    fs::create_dir(desk.path("empty")).unwrap();
    succeeds(&mut desk.ubdi(&format!("{QUICK} -o empty")));
    desk.write("notes", "mine");
    for taken in ["empty", "notes"] {
        fails(&mut desk.ubdi(&format!("{QUICK} -o {taken}")), "--force");
    }
    assert_eq!(desk.read("notes"), "mine");
    fails(&mut desk.ubdi(&format!("{QUICK} -o . --force")), "working folder");
    fails(&mut desk.ubdi(&format!("{QUICK} -o s.vec --force")), "would delete the input");
    succeeds(&mut desk.ubdi(&format!("{QUICK} -o notes --force")));
    assert!(Model::load(desk.path("notes")).is_ok());
    assert_eq!(desk.names("."), ["empty", "gold.tsv", "notes", "s.vec", "t.vec", "train.tsv"]);
}

#[test]
fn words_stay_text_in_the_dictionary_and_on_the_terminal() {
    let desk = Desk::new();
    desk.write("s.vec", "4 3\n=1+1 1 0 0\n\"a 0 1 0\n\u{1b}[2J 0 0 1\nzero 0 0 0\n");
    succeeds(&mut desk.ubdi("align s.vec s.vec -o m --preset vecmap --set initializer=identical --set refiners=[]"));
    let firsts: Vec<String> =
        desk.read("m/dictionary.tsv").lines().map(|line| line.split('\t').next().unwrap().into()).collect();
    assert_eq!(firsts, ["'=1+1", "\"\"\"a\"", "\u{1b}[2J"]);
    assert!(!succeeds(&mut desk.ubdi("translate m =1+1")).out.contains('\u{1b}'));
}

fn fixture(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/models/format-{version}"))
}

/// The model gives the pairs and scores that were written beside it.
fn assert_opens_whole(model: &Model, folder: &Path) {
    let written = fs::read_to_string(folder.join("dictionary.tsv")).unwrap();
    assert_eq!(model.dictionary().count(), written.lines().count());
    for ((word, best), line) in model.dictionary().zip(written.lines()) {
        let (cells, searched) =
            (Vec::from_iter(line.split('\t')), model.translator(false).translate(&[word], 1, &|_| ()));
        for found in [best, searched.unwrap()[0].translations[0]] {
            assert!([word, found.word] == cells[..2] && (found.score - cells[2].parse::<f32>().unwrap()).abs() < 2e-4);
        }
    }
}

/// The folder was written by the first release. It must open in every later one.
#[test]
fn a_model_of_format_version_1_opens_whole() {
    let model = Model::load(fixture(1)).unwrap();
    assert_opens_whole(&model, &fixture(1));
    assert_eq!(model.translator(true).translate(&["kissa"], 1, &|_| ()).unwrap()[0].translations[0].word, "chat");
    assert_eq!(ubdi::Config::from_yaml(model.pipeline(), "the model").unwrap().refiners.len(), 1);
}

/// The folder was written when the format was new. It must open in every later release.
#[test]
fn a_model_of_format_version_2_opens_whole() {
    let folder = Folder::open(&fixture(2)).unwrap();
    assert!(folder.names() == ["fr", "fi", "de"] && folder.pivot() == "fi");
    for (from, to, place) in [("fr", "fi", ""), ("de", "fi", "spaces/de"), ("de", "fr", "spaces/de/with-fr")] {
        let model = folder.between(Some(from), Some(to)).unwrap().load().unwrap();
        assert_opens_whole(&model, &fixture(2).join(place));
    }
    let model = Model::load(fixture(2)).unwrap();
    let cat = model.mapper(Coordinates::Target).map(&model.spaces().source.raw_vectors().head(1)).unwrap();
    assert!(cat.max_difference(&Matrix::new(1, 4, vec![1.6473, -0.0174, -0.6424, -1.3135])) < 1e-3, "{cat:?}");
}

#[test]
fn every_command_works_on_format_version_1_as_on_that_model_saved_anew() {
    let (desk, model) = (Desk::new(), Model::load(fixture(1)).unwrap());
    fs::create_dir(desk.path("old")).unwrap();
    for file in fs::read_dir(fixture(1)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), desk.path("old").join(file.file_name())).unwrap();
    }
    model.save(&Destination::new(&desk.path("new"), false, &[]).unwrap()).unwrap();
    save_space(&model.spaces().source.raw(), &desk.path("fr.vec"), &|_| ()).unwrap();
    for command in [
        "align --add fr.vec --pivot source --preset same-language -o DIR",
        "translate DIR chat eau chine",
        "translate DIR --from target kissa",
        "translate DIR --from fr --to target chat",
        "dictionary DIR --reverse",
        "apply DIR fr.vec -o -",
        "apply DIR fr.vec -o - --into shared",
        "compare DIR --from fr",
    ] {
        let [old, new] = ["old", "new"].map(|name| succeeds(&mut desk.ubdi(&command.replace("DIR", name))).out);
        let alike = |(a, b): (&str, &str)| match (a.parse::<f32>(), b.parse::<f32>()) {
            (Ok(a), Ok(b)) => (a - b).abs() < 2e-4,
            _ => a == b || a.starts_with('('),
        };
        let (a, b) = (old.split_whitespace(), new.split_whitespace());
        assert!(!old.is_empty() && a.clone().count() == b.clone().count() && a.zip(b).all(alike), "{old}\n{new}");
    }
}

#[test]
fn a_damaged_file_is_refused_by_name_even_where_it_would_not_be_read() {
    let desk = desk();
    succeeds(&mut desk.ubdi(&format!("{QUICK} -o m")));
    let mut bytes = fs::read(desk.path("m/source.safetensors")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    desk.write("m/source.safetensors", bytes);
    for command in ["translate m s0", "apply m s.vec -o out.vec", "align --add s.vec --names again -o m"] {
        fails(&mut desk.ubdi(command), "source.safetensors is damaged");
    }
}
