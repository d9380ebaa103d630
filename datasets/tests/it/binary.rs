use std::fs;

use half::f16;
use safetensors::Dtype;
use serde_json::Value;
use ubdi_api::Sides;
use ubdi_conformance::shared;
use ubdi_datasets::{LoadOptions, convert, load_space, paired_rows, save_space, subword_vectors};

use crate::support::{Folder, assert_refused, load, load_bytes, safetensors, space};

const VALUES: [f32; 6] = [0.5, -1.0, 2.0, 3.5, 0.25, -8.0];

fn npy(kind: &str, order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), &Vec::from_iter(data)].concat()
}

fn floats() -> Vec<u8> {
    VALUES.map(f32::to_le_bytes).concat()
}

#[test]
fn files_of_other_tools_read_as_in_gensim() {
    let Some(formats) = shared::path("formats") else { return };
    let cases: Value = serde_json::from_slice(&fs::read(formats.join("expected.json")).unwrap()).unwrap();
    let starts_as = |row: &[f32], start: &Value| {
        start
            .as_array()
            .unwrap()
            .iter()
            .zip(row)
            .all(|(near, &value)| (near.as_f64().unwrap() - f64::from(value)).abs() < 1e-5)
    };
    for (name, expected) in cases.as_object().unwrap() {
        let space = load(formats.join(name)).unwrap();
        assert_eq!([space.len(), space.width()].map(Value::from), [expected["words"].clone(), expected["dim"].clone()]);
        assert_eq!(space.words()[2], expected["third_word"]);
        assert!(starts_as(space.vectors().row(2), &expected["third_word_starts"]), "{name}");
        if let Some(unseen) = expected["unseen_word"].as_str() {
            let asked =
                subword_vectors(&formats.join(name), vec![unseen.into(), space.words()[2].clone()], &|_| ()).unwrap();
            assert!(starts_as(asked.vectors.row(0), &expected["unseen_word_starts"]), "{name}");
            assert_eq!(asked.vectors.row(1), space.vectors().row(2));
        }
    }
}

#[test]
fn a_fasttext_model_gives_the_vectors_that_fasttext_wrote() {
    let Some(formats) = shared::path("formats") else { return };
    let model = fs::read(formats.join("crime-and-punishment.bin")).unwrap();
    let folder = Folder::new();
    let mut archive = niffler::to_path(folder.path("model.gz"), niffler::Format::Gzip, niffler::Level::One).unwrap();
    archive.write_all(&model).unwrap();
    drop(archive);
    let written = load(formats.join("crime-and-punishment.vec")).unwrap();
    for computed in [load_bytes(&model).unwrap(), load(folder.path("model.gz")).unwrap()] {
        assert_eq!(computed.words(), written.words());
        assert!(computed.vectors().max_difference(written.vectors()) < 1e-5);
    }
    [40, 3000, 12_000].iter().for_each(|&length| assert_refused(load_bytes(&model[..length]), "cut short"));
}

#[test]
fn word2vec_rows_may_end_with_a_line_feed_or_not() {
    for end in [&b""[..], b"\n"] {
        let file = [&b"2 3\nle "[..], &floats()[..12], end, "été ".as_bytes(), &floats()[12..], end].concat();
        let space = load_bytes(&file).unwrap();
        assert_eq!((space.words(), space.vectors().values()), (&["le".into(), "été".into()][..], &VALUES[..]));
        assert_refused(load_bytes(&file[..file.len() - 3]), "claims 2 words, but the file ends after 1");
    }
}

#[test]
fn matrices_of_every_float_type_and_order_are_read() {
    let by_column = [0, 3, 1, 4, 2, 5].map(|index| VALUES[index].to_le_bytes()).concat();
    let files = [
        npy("'<f4'", "False", "(2, 3)", floats()),
        npy("'>f4'", "False", "(2, 3)", VALUES.map(f32::to_be_bytes).concat()),
        npy("'<f8'", "False", "(2, 3)", VALUES.map(|value| f64::from(value).to_le_bytes()).concat()),
        npy("'<f2'", "False", "(2, 3)", VALUES.map(|value| f16::from_f32(value).to_le_bytes()).concat()),
        npy("'<f4'", "True", "(2, 3)", by_column),
        safetensors(&[("anything", Dtype::F32, [2, 3], floats())]),
        safetensors(&[("a", Dtype::F32, [1, 1], vec![0; 4]), ("vectors", Dtype::F32, [2, 3], floats())]),
    ];
    for file in files {
        let space = load_bytes(&file).unwrap();
        assert_eq!((space.vectors().shape(), space.vectors().values()), ([2, 3], &VALUES[..]));
        assert!(!space.vocabulary().is_spelled());
        assert_refused(load_bytes(&file[..file.len() - 1]), "the file ends after");
    }
}

#[test]
fn what_is_no_matrix_of_floats_is_refused() {
    assert_refused(load_bytes(npy("'<i4'", "False", "(2, 3)", floats())), "float32");
    assert_refused(load_bytes(npy("'|O'", "False", "(2, 3)", floats())), "float32");
    assert_refused(load_bytes(npy("[('a', '<f4')]", "False", "(6,)", floats())), "records");
    assert_refused(load_bytes(npy("'<f4'", "False", "(6,)", floats())), "must be a matrix");
    assert_refused(load_bytes(npy("'<f4'", "False", "(99999999999999, 99999999999999)", floats())), "header");
    assert_refused(load_bytes(npy("'<f4'", "True", "(100000000, 65536)", floats())), "ends after");
    assert_refused(load_bytes(npy("'<f4'", "False", "(1, 1)", f32::NAN.to_le_bytes())), "row 1");
    assert_refused(load_bytes(b"\xff\xff\xff\xff\0\0\0\0{}"), "limit");
    let two = ["a", "b"].map(|name| (name, Dtype::F32, [2, 3], floats()));
    assert_refused(load_bytes(safetensors(&two)), "2 matrices");
}

#[test]
fn a_word_list_names_the_rows_of_a_matrix() {
    let matrix = npy("'<f4'", "False", "(2, 3)", floats());
    let lists =
        [("fr.npy.words.txt", "le\nété"), ("fr.words", "\u{feff}le\r\nété\r\n\r\n"), ("fr.vocab", "le 90\nété 7\n")];
    for (name, list) in lists {
        let folder = Folder::new();
        folder.write(name, list);
        assert_eq!(load(folder.write("fr.npy", &matrix)).unwrap().words(), ["le", "été"], "{name}");
    }
    let folder = Folder::new();
    let with_list = |file: &[u8], list: &str, keep_rows| {
        let options = LoadOptions { word_list: Some(folder.write("list", list)), keep_rows, ..LoadOptions::default() };
        load_space(&folder.write("vectors", file), &options, &|_| ())
    };
    assert_eq!(with_list(&matrix, "a\nb\n", true).unwrap().words(), ["a", "b"]);
    assert_refused(with_list(&matrix, "word\na\nb\n", false), "3 words are listed for 2 rows");
    assert_refused(with_list(&matrix, "a\na\n", true), "repeated");
    assert_refused(with_list(b"a 1 2\n", "a\n", false), "its own words");
}

#[test]
fn row_numbers_never_become_spellings() {
    let folder = Folder::new();
    let numbered = folder.write("numbered.npy", npy("'<f4'", "False", "(2, 3)", floats()));
    save_space(&space(&["stale", "words"]), &folder.path("out.npy"), &|_| ()).unwrap();
    for name in ["out.vec", "out.bin", "out.npy"] {
        convert(&numbered, &folder.path(name), &LoadOptions::default(), &|_| ()).unwrap();
        assert!(!load(folder.path(name)).unwrap().vocabulary().is_spelled(), "{name}");
    }
    let [two, three] = [2, 3].map(ubdi_api::Vocabulary::numbered);
    let pairs = paired_rows(Sides::new(&two, &two)).unwrap();
    assert_eq!(Vec::from_iter(pairs.pairs().iter().map(|pair| (pair.source, pair.target))), [(0, 0), (1, 1)]);
    assert_refused(paired_rows(Sides::new(&two, &three)), "equally many");
}
