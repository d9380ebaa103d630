//! The model folder, and what reads it.

use std::{fs, io::Write, path::Path, process::Stdio};

use ubdi::Model;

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
        |table: &str| table.lines().map(|line| line.rsplit_once('\t').unwrap().0.to_owned()).collect::<Vec<_>>();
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
    assert!(Model::load(&desk.path("notes")).is_ok());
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

/// The folder was written by the first release. It must open in every later one.
#[test]
fn a_model_of_format_version_1_opens_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/format-1");
    let model = Model::load(&folder).unwrap();
    let dictionary: String =
        model.dictionary().map(|(word, best)| format!("{word}\t{}\t{:.2}\n", best.word, best.score)).collect();
    let rounded = |line: &str| {
        line.rsplit_once('\t').map(|(pair, score)| format!("{pair}\t{:.2}\n", score.parse::<f32>().unwrap())).unwrap()
    };
    assert_eq!(
        dictionary,
        fs::read_to_string(folder.join("dictionary.tsv")).unwrap().lines().map(rounded).collect::<String>()
    );
    assert_eq!(model.translator(true).translate(&["kissa"], 1)[0][0].word, "chat");
    assert_eq!(ubdi::Config::from_yaml(model.pipeline(), "the model").unwrap().refiners.len(), 1);
}
