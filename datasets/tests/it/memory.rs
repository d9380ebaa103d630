use proptest::prelude::*;
use ubdi_api::{Pair, RowKind, Sides, Space, Vocabulary};
use ubdi_datasets::{Error, LoadOptions, load_space, match_pairs, space_from_rows};

use crate::support::{Folder, assert_refused, seeded, warned};

fn from_rows(words: &[&str], values: &[f32], options: &LoadOptions) -> Result<Space, Error> {
    let words = words.iter().map(|&word| word.into()).collect();
    space_from_rows("source", Some(words), values.to_vec(), 1, options, &|_| ())
}

#[test]
fn the_space_keeps_the_memory_and_the_spellings_that_it_is_given() {
    let (words, values) = (["a b", "a\tb", "a b", "a\nb", ""].map(String::from), vec![0.0, 1.0, 2.0, 3.0, 4.0]);
    let address = values.as_ptr();
    let (space, warnings) =
        warned(|notify| space_from_rows("source", Some(words.into()), values, 1, &LoadOptions::default(), notify));
    let space = space.unwrap();
    assert_eq!(space.words(), ["a b", "a\tb", "a\nb", ""]);
    assert_eq!(space.raw_vectors().values(), [0.0, 1.0, 3.0, 4.0]);
    assert_eq!(space.raw_vectors().values().as_ptr(), address);
    assert_eq!(warnings, "source: row 2: `a b` is repeated, and keeps its first vector\n");
}

#[test]
fn rows_without_words_are_numbered_sentences() {
    let space = space_from_rows("source", None, vec![1.0; 6], 2, &LoadOptions::default(), &|_| ()).unwrap();
    assert_eq!(space.words(), ["0", "1", "2"]);
    assert!(!space.vocabulary().is_spelled());
    assert_eq!(RowKind::of(space.vocabulary(), space.vocabulary()), RowKind::Sentences);
}

#[test]
fn bad_rows_are_refused_by_their_index() {
    let usual = LoadOptions::default();
    assert_refused(from_rows(&["a", "b"], &[1.0, f32::NAN], &usual), "source: row 1: a value of `b` is not a finite");
    assert_refused(from_rows(&["a"], &[1.0, 2.0], &usual), "1 words for 2 rows");
    assert_refused(from_rows(&[], &[], &usual), "no vectors");
    assert_refused(from_rows(&[&"a".repeat(70_000)], &[1.0], &usual), "row 0: the word is longer");
    assert_refused(space_from_rows("source", None, vec![1.0; 5], 2, &usual, &|_| ()), "whole rows of 2");
    let paired = LoadOptions { keep_rows: true, ..usual };
    assert_refused(from_rows(&["a", "a"], &[1.0, 2.0], &paired), "row 1: `a` is repeated");
}

#[test]
fn pairs_are_looked_up_as_those_of_a_file_but_none_is_a_header() {
    let (source, target) = (Vocabulary::from_iter(["source", "a\nb", "été"]), Vocabulary::from_iter(["target", "x"]));
    let matched = |pairs: &[(&str, &str)]| {
        warned(|notify| match_pairs("gold", pairs.iter().copied(), Sides::new(&source, &target), notify))
    };
    let (pairs, warnings) = matched(&[("source", "target"), ("a\nb", "x"), ("e\u{301}te\u{301}", "x"), ("chat", "x")]);
    let pairs = pairs.unwrap();
    assert_eq!(pairs.dictionary.pairs(), [Pair::new(0, 0), Pair::new(1, 1), Pair::new(2, 1)]);
    assert_eq!(pairs.uncovered, 1);
    assert!(warnings.starts_with("gold: ") && warnings.contains("Unicode normalisation"), "{warnings}");
    assert!(matched(&[("x", "été")]).1.contains("swapped"));
    assert_refused(matched(&[("chat", "x")]).0, "source words such as `chat`");
    assert_refused(matched(&[]).0, "no pairs");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn rows_in_memory_and_in_a_file_give_the_first_of_each_word_in_order(
        words in prop::collection::vec("[a-l]", 1..20),
        max_words in prop::option::of(1..14_usize),
        mut listed in prop::option::of(Just(Vec::from_iter("abcdefgh".chars())).prop_shuffle()),
    ) {
        listed = listed.filter(|listed| words.iter().any(|word| word.contains(&listed[..])));
        let folder = Folder::new();
        let list = |listed: &Vec<char>| folder.write("list", String::from_iter(listed.iter().flat_map(|&c| [c, '\n'])));
        let options = LoadOptions { max_words, frequencies: listed.as_ref().map(list), ..LoadOptions::default() };

        let mut rows = Vec::from_iter((0..words.len()).filter(|&row| !words[..row].contains(&words[row])));
        let rank = |row: usize| listed.iter().flatten().position(|&c| words[row].starts_with(c));
        rows.sort_by_key(|&row| rank(row).unwrap_or(usize::MAX));
        rows.truncate(max_words.unwrap_or(usize::MAX));

        let text: String = words.iter().enumerate().map(|(row, word)| format!("{word} {row}.0 -{row}.5\n")).collect();
        let vector = |row: usize| [row as f32, -0.5 - row as f32];
        let values = (0..words.len()).flat_map(vector).collect();
        let in_memory = space_from_rows("source", Some(words.clone()), values, 2, &options, &|_| ());
        for space in [in_memory.unwrap(), load_space(&folder.write("a.vec", text), &options, &|_| ()).unwrap()] {
            prop_assert_eq!(space.words(), Vec::from_iter(rows.iter().map(|&row| words[row].clone())));
            prop_assert_eq!(space.vectors().values(), Vec::from_iter(rows.iter().flat_map(|&row| vector(row))));
        }
    }
}
