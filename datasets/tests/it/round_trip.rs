use std::fs;

use proptest::{collection, num, prelude::*, sample};
use ubdi_api::{Matrix, Sides, Space, Vocabulary};
use ubdi_datasets::{LoadOptions, VectorWriter, convert, load_pairs, save_space, write_pairs};

use crate::support::{Folder, assert_refused, load, seeded, space, warned};

const FORMATS: [&str; 4] = [".vec", ".bin", ".npy", ".safetensors"];
const COMPRESSIONS: [&str; 4] = [".gz", ".bz2", ".xz", ".zst"];

fn spaces() -> impl Strategy<Value = Space> {
    let word = prop_oneof!["[a-c]{1,3}", "[a1.e \t\r\",;#=\u{a0}\u{feff}é猫-]{0,6}", "\\PC{1,5}"];
    let value = prop_oneof![
        -2.0f32..2.0,
        num::f32::NORMAL | num::f32::SUBNORMAL | num::f32::ZERO | num::f32::NEGATIVE | num::f32::POSITIVE
    ];
    (collection::btree_set(word, 1..14), 1..6_usize, collection::vec(value, 70)).prop_map(|(words, width, values)| {
        let vectors = Matrix::new(words.len(), width, values[..words.len() * width].to_vec());
        Space::new(words.into_iter().collect::<Vocabulary>(), vectors)
    })
}

fn assert_reads_back(space: &Space, name: &str) {
    let folder = Folder::new();
    save_space(space, &folder.path(name), &|_| ()).unwrap();
    let back = load(folder.path(name)).unwrap();
    let bits = |space: &Space| Vec::from_iter(space.vectors().values().iter().map(|value| value.to_bits()));
    assert_eq!((back.words(), bits(&back)), (space.words(), bits(space)), "{name}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_format_reads_back_exactly(space in spaces(), format in sample::select(&FORMATS[..])) {
        assert_reads_back(&space, &format!("space{format}"));
    }

    #[test]
    fn a_written_dictionary_reads_back(words in collection::btree_set("[aA1 \"',;#=+@é/-]{0,4}[aA1\"',;#=+@é/-]", 1..8)) {
        let vocabulary: Vocabulary = words.into_iter().collect();
        let words = vocabulary.words();
        let mut table = Vec::new();
        write_pairs(&mut table, words.iter().zip(words.iter().rev()).map(|(a, b)| (&**a, &**b, ["-0.5000", "1", "0.2500"].map(String::from)))).unwrap();
        let cells = str::from_utf8(&table).unwrap().lines().flat_map(|line| line.split('\t').take(2));
        prop_assert!(!cells.into_iter().any(|cell| cell.trim_start_matches('"').starts_with("=a")));
        let read = load_pairs(&Folder::new().write("pairs.tsv", &table), Sides::new(&vocabulary, &vocabulary), &|_| ());
        let rows = Vec::from_iter(read.unwrap().dictionary.pairs().iter().map(|pair| (pair.source, pair.target)));
        prop_assert_eq!(rows, Vec::from_iter((0..words.len()).zip((0..words.len()).rev())));
    }
}

#[test]
fn every_format_reads_back_from_every_archive() {
    for compression in COMPRESSIONS {
        FORMATS
            .iter()
            .for_each(|format| assert_reads_back(&space(&["le", "12 km²"]), &format!("a{format}{compression}")));
        let folder = Folder::new();
        let name = format!("a.vec{compression}");
        save_space(&space(&["le", "la", "les"]), &folder.path(&name), &|_| ()).unwrap();
        let archive = fs::read(folder.path(&name)).unwrap();
        assert_refused(load(folder.write(&name, &archive[..archive.len() - 5])), "cut short");
    }
}

#[test]
fn the_header_counts_the_words_that_were_written() {
    let folder = Folder::new();
    for input in ["a 1.5\nb 2.5\n".to_owned(), format!("10 1\n{}b 2.5\n", "a 1.5\n".repeat(9))] {
        convert(&folder.write("in", input), &folder.path("out.vec"), &LoadOptions::default(), &|_| ()).unwrap();
        assert_eq!(fs::read_to_string(folder.path("out.vec")).unwrap(), "2 1\na 1.5\nb 2.5\n");
    }
}

#[test]
fn a_word_with_a_space_is_written_as_it_is_with_a_warning() {
    let path = Folder::new();
    let ((), warnings) = warned(|notify| save_space(&space(&["12 km²"]), &path.path("a.vec"), notify).unwrap());
    assert_eq!(fs::read_to_string(path.path("a.vec")).unwrap(), "1 2\n12 km² 0.5 -0.25\n");
    assert!(warnings.contains("other tools cannot read"), "{warnings}");
}

#[test]
fn a_failed_or_abandoned_write_leaves_the_earlier_file_and_nothing_else() {
    let folder = Folder::new();
    let (bad, old) = (folder.write("bad.vec", "2 1\na 1\n"), folder.write("old.vec", "earlier"));
    assert_refused(convert(&bad, &old, &LoadOptions::default(), &|_| ()), "ends after 1");
    assert_refused(save_space(&space(&["two\nlines"]), &old, &|_| ()), "cannot be written");
    assert_refused(save_space(&space(&["a"]), &folder.path("new.xlsx"), &|_| ()), "extension");
    let words = space(&["a"]);
    VectorWriter::create(&old, 2, Some(1), &|_| ()).unwrap().write(words.words(), words.vectors()).unwrap();
    assert_eq!(folder.names(), ["bad.vec", "old.vec"]);
    assert_eq!(fs::read_to_string(old).unwrap(), "earlier");
}
