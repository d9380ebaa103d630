//! Mapping new vectors through a saved model.

use std::fs::{self, File};

use ubdi::{
    Coordinates, Model,
    api::{
        Matrix, Space, Vocabulary,
        kernels::{Retrieval, Retriever, vector},
        measure::Gold,
    },
    datasets::{
        load_pairs, load_space, save_space,
        synthetic::{KnownPair, Synthetic},
    },
};
use ubdi_conformance::shared;

use super::{desk, desk_with, json_of};
use crate::desk::{Desk, fails, succeeds};

const ALIGN: &str = "align s.vec t.vec -o m --preset vecmap-supervised --dictionary train.tsv";

pub fn space(desk: &Desk, name: &str) -> Space {
    load_space(&desk.path(name), &Default::default(), &|_| ()).unwrap()
}

pub fn save(desk: &Desk, name: &str, words: impl IntoIterator<Item = impl Into<String>>, vectors: Matrix) {
    save_space(&Space::new(Vocabulary::from_iter(words), vectors), &desk.path(name), &|_| ()).unwrap();
}

/// P@1 of two files as they stand.
pub fn precision(desk: &Desk, [source, target, gold]: [&str; 3], retrieval: Retrieval) -> f64 {
    let (x, y) = (space(desk, source), space(desk, target));
    let vocabularies = ubdi::api::Sides::new(x.vocabulary().as_ref(), y.vocabulary().as_ref());
    let gold = Gold::new(&load_pairs(&desk.path(gold), vocabularies, &|_| ()).unwrap().dictionary, 0).unwrap();
    gold.evaluate(&Retriever::new(&x.vectors().unit_rows(), &y.vectors().unit_rows(), retrieval)).p_at_1
}

/// The target is wider, far from the origin and forty times as large.
fn unlike_pair() -> KnownPair {
    let mut pair = Synthetic::default().generate();
    let vectors = pair.spaces.target.vectors().matmul(&Matrix::eye(16, 20)).map(|value| 40.0 * value + 3.0);
    pair.spaces.target = Space::new(pair.spaces.target.vocabulary().clone(), vectors);
    pair
}

#[test]
fn the_default_output_has_the_other_side_s_width_mean_and_scale_and_works_against_its_file() {
    let desk = desk_with(&unlike_pair());
    succeeds(&mut desk.ubdi(ALIGN));
    let printed = json_of(&mut desk.ubdi("apply m s.vec -o there.npy"));
    assert_eq!(printed, serde_json::json!({ "words": 500, "dimensions": 20, "recognised": 500 }));
    succeeds(&mut desk.ubdi("apply m t.vec --side target -o back.bin"));
    for (mapped, own) in [("there.npy", "t.vec"), ("back.bin", "s.vec")] {
        let [(mean, spread), (own_mean, own_spread)] = [mapped, own].map(|name| {
            let space = space(&desk, name);
            (
                space.mean(),
                vector::mean(space.vectors().subtract_from_rows(&space.mean()).iter_rows().map(vector::norm)),
            )
        });
        assert!(mean.iter().zip(&own_mean).all(|(a, b)| f64::from(a - b).abs() < 1e-4 * own_spread), "{mean:?}");
        assert!(mean.len() == own_mean.len() && (spread / own_spread - 1.0).abs() < 0.02, "{spread} {own_spread}");
    }
    assert!(precision(&desk, ["there.npy", "t.vec", "gold.tsv"], Retrieval::Nearest) > 0.97);
    assert!(precision(&desk, ["s.vec", "back.bin", "gold.tsv"], Retrieval::Nearest) > 0.97);
}

#[test]
fn shared_files_score_as_evaluate_does() {
    let desk = desk_with(&Synthetic { noise: 0.6, ..Synthetic::default() }.generate());
    succeeds(&mut desk.ubdi(ALIGN));
    succeeds(&mut desk.ubdi("apply m s.vec --into shared -o x.vec"));
    succeeds(&mut desk.ubdi("apply m t.vec --into shared --side target -o y.vec"));
    let expected = json_of(&mut desk.ubdi("evaluate m gold.tsv"))["p_at_1"].as_f64().unwrap();
    assert!(expected < 0.95, "every map scores alike on this pair");
    assert_eq!(precision(&desk, ["x.vec", "y.vec", "gold.tsv"], Retrieval::default()), expected);
}

#[test]
fn a_vector_is_mapped_alike_in_any_file_and_a_zero_stays_zero() {
    let desk = desk();
    succeeds(&mut desk.ubdi(ALIGN));
    let source = space(&desk, "s.vec");
    save(&desk, "new.vec", ["unseen", "padding"], source.rows(&[7, 8]).scale_rows(&[1.0, 0.0]));
    let printed = succeeds(desk.ubdi("apply m - -o -").stdin(File::open(desk.path("new.vec")).unwrap()));
    assert!(printed.err.contains("knows none of these words"), "{}", printed.err);
    desk.write("piped.vec", printed.out);
    let all = Model::load(desk.path("m")).unwrap().mapper(Coordinates::Target).map(source.vectors()).unwrap();
    assert!(space(&desk, "piped.vec").vectors().max_difference(&all.gather(&[7, 8]).scale_rows(&[1.0, 0.0])) < 1e-5);
}

#[test]
fn another_space_is_refused_and_leaves_the_output_as_it_was() {
    let desk = desk();
    succeeds(&mut desk.ubdi(ALIGN));
    let (source, target) = (space(&desk, "s.vec"), space(&desk, "t.vec"));
    // The one wrong word comes after more rows than a block holds.
    let words = (0..40_000).map(|row| format!("new{row}")).chain(["s3".to_owned()]);
    save(&desk, "late.npy", words, target.rows(&vec![3; 40_001]));
    save(&desk, "narrow.vec", ["a"], Matrix::eye(1, 3));
    save(&desk, "rounded.vec", source.words(), source.vectors().map(|value| (value * 1e3).round() / 1e3));
    desk.write("out.vec", "mine");
    let before = desk.names(".");
    fails(&mut desk.ubdi("apply m late.npy -o out.vec --force"), "late.npy: the vectors are from another space: `s3`");
    fails(&mut desk.ubdi("apply m narrow.vec -o out.vec --force --no-check"), "3 dimensions, and the model's have 16");
    assert_eq!((desk.read("out.vec"), desk.names(".")), ("mine".to_owned(), before));
    assert_eq!(json_of(&mut desk.ubdi("apply m rounded.vec -o a.vec"))["recognised"], 500);
    assert_eq!(json_of(&mut desk.ubdi("apply m late.npy -o b.npy --no-check"))["words"], 40_001);
}

#[test]
fn row_numbers_are_not_taken_for_numerals() {
    let desk = Desk::new();
    desk.write("s.vec", "3 3\none 1 0 0\n0 0 1 0\n1 0 0 1\n");
    save(&desk, "rows.npy", ["0", "1"], Matrix::eye(2, 3));
    succeeds(&mut desk.ubdi("align s.vec s.vec -o m --preset same-language"));
    assert_eq!(json_of(&mut desk.ubdi("apply m rows.npy -o out.npy"))["recognised"], 0);
}

#[test]
fn no_input_is_ever_replaced_and_other_files_only_with_force() {
    let desk = desk();
    succeeds(&mut desk.ubdi(ALIGN));
    succeeds(&mut desk.ubdi("convert s.vec s.npy"));
    fs::copy(desk.path("s.npy.words.txt"), desk.path("out.npy.words.txt")).unwrap();
    for arguments in [
        "s.vec -o ./s.vec",
        "s.vec -o m/source.safetensors",
        "s.npy -o s.npy.words.txt",
        "s.npy --words out.npy.words.txt -o out.npy",
    ] {
        fails(&mut desk.ubdi(&format!("apply m {arguments} --force")), "is an input");
    }
    fails(&mut desk.ubdi("apply m s.vec -o t.vec"), "--force");
    fails(&mut desk.ubdi("apply m s.vec -o x.vec --into source"), "the same space");
    succeeds(&mut desk.ubdi("apply m s.vec -o t.vec --force"));
}

#[test]
fn on_real_vectors_the_default_output_beats_procrustes_on_the_same_pairs() {
    let dictionary = |half: &str| shared::path(&format!("data/dictionaries/fr-ja.{half}.tsv"));
    let files = || Some((shared::vectors("fr")?, shared::vectors("ja")?, dictionary("train")?, dictionary("test")?));
    let Some((french, japanese, train, test)) = files() else { return };
    let desk = Desk::new();
    let mut align = desk.ubdi("align -o m --preset vecmap-supervised --dictionary");
    succeeds(align.args([&train, &french, &japanese]));
    succeeds(desk.ubdi("apply m -o ours.npy").arg(&french));

    let model = Model::load(desk.path("m")).unwrap();
    let spaces = ubdi::api::Spaces::new(model.spaces().source.raw(), model.spaces().target.raw()).unit();
    let row = |space: &Space, word| space.vocabulary().row(word).unwrap();
    let mutual = model.dictionary().filter(|(_, best)| best.mutual);
    let pairs: ubdi::api::Dictionary =
        mutual.map(|(word, best)| (row(&spaces.source, word), row(&spaces.target, best.word))).collect();
    save_space(&spaces.source.then(pairs.procrustes(&spaces)), &desk.path("rotated.npy"), &|_| ()).unwrap();
    let [ours, rotated] = ["ours.npy", "rotated.npy"]
        .map(|name| precision(&desk, [name, japanese.to_str().unwrap(), test.to_str().unwrap()], Retrieval::Nearest));
    assert!(ours >= rotated && rotated > 0.4, "{ours} against {rotated}");
}
