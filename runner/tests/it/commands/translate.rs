//! Translating: confidence, unseen words and near spellings.

use std::fs;

use ubdi::{
    Folder, Model,
    api::{Matrix, Value},
    datasets::{subword_vectors, synthetic::Synthetic},
};
use ubdi_conformance::shared;

use super::{apply::save, desk_with, json_of};
use crate::desk::{Desk, ends_with_status, fails, succeeds};

/// With a model `m` that gets about half of the words right.
fn noisy_desk(options: &str) -> Desk {
    let desk = desk_with(&Synthetic { words: 1000, width: 24, noise: 0.7, ..Synthetic::default() }.generate());
    succeeds(
        &mut desk.ubdi(&format!("align s.vec t.vec -o m --preset vecmap-supervised --dictionary train.tsv {options}")),
    );
    desk
}

fn columns(table: &str) -> Vec<Vec<&str>> {
    table.lines().map(|line| line.split('\t').collect()).collect()
}

#[test]
fn a_few_words_from_the_files_get_the_answers_of_the_model_in_memory() {
    let desk = noisy_desk("");
    let (opened, model) = (Folder::open(&desk.path("m")).unwrap(), Model::load(desk.path("m")).unwrap());
    let words = &model.spaces().source.words()[980..];
    let opened = opened.between(None, None).unwrap();
    let vectors = model.spaces().source.raw_vectors().head(3).map(|value| value + 0.1);
    let [scanned, searched] = [opened.translator(), model.translator(false)].map(|translator| {
        let known = translator.translate(words, 4, &|_| ()).unwrap().into_iter().map(|answer| answer.translations);
        Vec::from_iter(known.chain(translator.translate_vectors(&vectors, 4).unwrap()).flatten())
    });
    assert_eq!([scanned.len(), searched.len()], [92; 2]);
    for (a, b) in scanned.iter().zip(&searched) {
        assert!((a.word, a.mutual) == (b.word, b.mutual) && (a.score - b.score).abs() < 1e-4, "{a:?} {b:?}");
    }
}

#[test]
fn a_pair_is_mutual_if_the_reverse_dictionary_has_it_and_confidence_picks_right_ones() {
    let desk = noisy_desk("");
    let (all, reverse) = (desk.read("m/dictionary.tsv"), succeeds(&mut desk.ubdi("dictionary m --reverse")).out);
    assert_eq!(succeeds(&mut desk.ubdi("dictionary m")).out, all);
    let (rows, reverse) = (columns(&all), columns(&reverse));
    for row in &rows {
        assert_eq!(row[3] == "1", reverse.iter().any(|back| [back[1], back[0]] == row[..2]), "{row:?}");
    }

    let sure = succeeds(&mut desk.ubdi("dictionary m --min-confidence 0.5")).out;
    let expected = Vec::from_iter(rows.iter().filter(|row| row[4].parse::<f32>().unwrap() >= 0.5).cloned());
    assert!(columns(&sure) == expected && (50..900).contains(&expected.len()), "{} pairs", expected.len());
    assert_eq!(noisy_desk("--min-confidence 0.5").read("m/dictionary.tsv"), sure);
    let truth = desk.read("train.tsv") + &desk.read("gold.tsv");
    let right = |rows: &[Vec<&str>]| {
        rows.iter().filter(|row| columns(&truth).contains(&row[..2].to_vec())).count() as f64 / rows.len() as f64
    };
    assert!(right(&expected) > right(&rows) + 0.1);

    let words = Vec::from_iter(rows[..20].iter().map(|row| row[0])).join(" ");
    let asked = succeeds(&mut desk.ubdi(&format!("translate m -k 1 --min-confidence 0.5 {words}"))).out;
    let asked = columns(&asked);
    assert_eq!(asked.len(), expected.iter().filter(|row| rows[..20].contains(row)).count());
    assert!(asked.iter().zip(&expected).all(|(a, b)| a[..2] == b[..2] && a[3] == b[3]));
    ends_with_status(&mut desk.ubdi("translate m s1 --min-confidence 80"), 2);

    assert_eq!(json_of(&mut desk.ubdi("evaluate m m/dictionary.tsv"))["p_at_1"], 1.0);
    succeeds(&mut desk.ubdi("align s.vec t.vec -o again --preset procrustes --dictionary m/dictionary.tsv"));
}

#[test]
fn a_word_that_the_model_lacks_gets_near_spellings() {
    let desk = Desk::new();
    save(&desk, "s.vec", ["maisons", "maison", "raison", "été", "Paris", "ou"], Matrix::identity(6));
    succeeds(&mut desk.ubdi("align s.vec s.vec -o m --preset same-language"));
    let answers = json_of(&mut desk.ubdi("translate m ou masion ete paris on xylophone"));
    let suggestions = Value::from_iter(answers.as_array().unwrap().iter().map(|answer| answer["suggestions"].clone()));
    assert_eq!(suggestions, serde_json::json!([[], ["maison", "maisons", "raison"], ["été"], ["Paris"], [], []]));
    fails(&mut desk.ubdi("translate m ete"), "did you mean `été`?");
}

#[test]
fn unseen_words_come_from_the_fasttext_model_and_only_they_need_it() {
    let Some(formats) = shared::path("formats") else { return };
    let desk = Desk::new();
    fs::copy(formats.join("lee_fasttext_new.bin"), desk.path("lee.bin")).unwrap();
    succeeds(&mut desk.ubdi("convert lee.bin copy.vec"));
    succeeds(&mut desk.ubdi("align lee.bin copy.vec -o m --preset same-language --max-vocab 1000"));
    let ask = "translate m the governmentally the governmentally";
    let answers = json_of(desk.ubdi(&ask.replace(" m ", " . ")).current_dir(desk.path("m")));
    assert!(answers[0]["from_subwords"] == false && answers[1]["from_subwords"] == true && answers[1] == answers[3]);
    let built = subword_vectors(&desk.path("lee.bin"), vec!["governmentally".into()], &|_| ()).unwrap();
    let model = Model::load(desk.path("m")).unwrap();
    let expected = model.translator(false).translate_vectors(&built.vectors, 1).unwrap();
    assert_eq!(answers[1]["translations"][0]["word"], expected[0][0].word);
    fails(&mut desk.ubdi("translate m --reverse governmentally"), "no vector");

    fs::rename(desk.path("lee.bin"), desk.path("moved.bin")).unwrap();
    assert_eq!(succeeds(&mut desk.ubdi("translate m the")).err, "");
    let printed = succeeds(&mut desk.ubdi("translate m the governmnet"));
    assert!(["lee.bin", "--subwords", "did you mean `government`"].iter().all(|part| printed.err.contains(part)));
    assert_eq!(json_of(&mut desk.ubdi(&format!("{ask} --subwords moved.bin"))), answers);

    // Another model, at the old place or named, is not believed.
    fs::copy(formats.join("crime-and-punishment.bin"), desk.path("lee.bin")).unwrap();
    fails(&mut desk.ubdi("translate m governmentally"), "5 dimensions");
    fails(&mut desk.ubdi("translate m the --subwords lee.bin"), "5 dimensions");
    fails(&mut desk.ubdi("translate m the --subwords copy.vec"), "only a fastText .bin");
}
