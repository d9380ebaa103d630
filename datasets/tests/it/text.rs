use std::fs;

use serde_json::Value;
use ubdi_api::kernels::random::{RngExt, SeedableRng, Stream};
use ubdi_conformance::shared;
use ubdi_datasets::{LoadOptions, limits, load_space};

use crate::support::{Folder, assert_refused, load, load_bytes, utf16, warned};

#[test]
fn awkward_files_give_the_expected_results() {
    let Some(inputs) = shared::path("inputs") else { return };
    let cases: Value = serde_json::from_slice(&fs::read(inputs.join("expected.json")).unwrap()).unwrap();
    let clean = [
        [0.5, -0.25, 0.125],
        [-1.5, 0.75, 2.0],
        [0.0625, 1.0, -3.0],
        [4.0, -0.5, 0.25],
        [-0.75, 1.25, 0.5],
        [2.5, 3.0, -1.0],
    ];
    for (name, expected) in cases.as_object().unwrap() {
        let (result, warnings) = warned(|notify| load_space(&inputs.join(name), &LoadOptions::default(), notify));
        if let Some(cause) = expected["error_names"].as_str() {
            let message = result.unwrap_err().to_string();
            assert!(message.split_once(name).unwrap().1.contains(cause), "{message}");
            continue;
        }
        let space = result.unwrap();
        assert_eq!(Value::from(space.words()), expected["words"], "{name}");
        let mut rows = clean.to_vec();
        if name == "repeated-word.vec" {
            rows.remove(3);
        }
        assert_eq!(space.vectors().values(), rows.concat(), "{name}");
        assert!(
            expected["warning_names"].as_str().map_or(warnings.is_empty(), |cause| warnings.contains(cause)),
            "{name}"
        );
    }
}

#[test]
fn every_way_of_saving_gives_the_same_space() {
    let plain = "3 2\nle 0.5 -1\nété 2.25 3e-1\nx,y -4 0.125\n";
    let texts = [
        "le 0.5 -1\nété 2.25 3e-1\nx,y -4 0.125",
        "\n3 2\r\r\nle 0.5 -1\r\r\nété 2.25 3e-1\r\r\nx,y -4 0.125\r\r\n\x1a",
        "3 2\rle 0.5 -1\rété 2.25 3e-1\rx,y -4 0.125\r",
        " 3  2\n  le   0.5  -1\n  été  +2.25  .3\n  x,y  -4.  0.125\n",
        "3\t2\t\nle\t0.5\t-1\nété\t2.25\t0.3\nx,y\t-4\t0.125\n\t\t\n",
        "le\t0.5 -1\nété\t2.25 0.3\nx,y\t-4 0.125\n",
        "3 2\nle 0,5 -1\nété 2,25 0,3\nx,y -4 0,125\n",
        "3,2,\nle,0.5,-1\nété,2.25,0.3\n\"x,y\",-4,0.125\n",
        ",0,1\nle, 0.5, -1\nété, 2.25, 0.3\n\"x,y\", -4, 0.125\n",
        "word;x;y;\nle;0,5;-1;\nété;2,25;0,3;\nx,y;-4;0,125;\n",
        "\t0\t1\nle\t0.5\t-1\nété\t2.25\t0.3\nx,y\t-4\t0.125\n",
        "\"le\" 0.5 -1\n\"été\" 2.25 0.3\n\"x,y\" -4 0.125\n",
        "\"le\"\t\"0.5\"\t\"-1\"\n\"été\"\t\"2.25\"\t\"0.3\"\n\"x,y\"\t\"-4\"\t\"0.125\"\n",
    ];
    let encoded = [plain.into(), utf16(plain, u16::to_le_bytes), utf16(plain, u16::to_be_bytes)];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let text = String::from_utf8_lossy(&bytes);
        let space = load_bytes(&bytes).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(space.words(), ["le", "été", "x,y"], "{text:?}");
        assert_eq!(space.vectors().values(), [0.5, -1.0, 2.25, 0.3, -4.0, 0.125], "{text:?}");
    }
}

#[test]
fn the_empty_rows_of_a_spreadsheet_are_skipped() {
    let rows = |rows: std::ops::Range<usize>| rows.map(|row| format!("w{row},0.5,{row}\n")).collect::<String>();
    let space = load_bytes(rows(0..3) + ",,\n" + &rows(3..20) + ",,\n").unwrap();
    assert_eq!(space.vectors(), load_bytes(rows(0..20)).unwrap().vectors());
}

#[test]
fn words_may_hold_spaces_and_numbers() {
    let space = load_bytes("route 66 0.5 1.5\n. . . 1.5 2\nBZh 1 2\n1984 3 4\nweb 2.0\t5 6\n\" 7 8\n").unwrap();
    assert_eq!(space.words(), ["route 66", ". . .", "BZh", "1984", "web 2.0", "\""]);
    assert_eq!(load_bytes("BZh9 0.5 1.5\n").unwrap().words(), ["BZh9"]);
}

#[test]
fn decimals_of_every_length_are_rounded_as_the_standard_library_rounds_them() {
    let stream = &mut Stream::seed_from_u64(0);
    let mut fields =
        Vec::from(["-0.0", "0.", "-7.", "1.5e3", "12.5", "+0.5", ".5", "9.99999999999999"].map(String::from));
    for _ in 0..20_000 {
        let value: f32 = stream.random_range(-10.0..10.0) * 0.1_f32.powi(stream.random_range(0..5));
        let halfway = f64::from(value).midpoint(value.next_up().into());
        let places = stream.random_range(0..20);
        fields.extend([format!("{value}"), format!("{value:.places$}"), format!("{halfway:.places$}")]);
        fields.push(format!("{halfway:.14}"));
    }
    // Each of these is halfway between two f32 once it is rounded to an f64, but not before.
    let halfways = (0..200_000).map(|step| 8.0 + (f64::from(step) + 0.5) / f64::from(1 << 20));
    let traps = halfways.map(|halfway| format!("{halfway:.14}"));
    let is_trap = |field: &String| field.parse::<f64>().unwrap() as f32 != field.parse::<f32>().unwrap();
    let traps = Vec::from_iter(traps.filter(is_trap));
    assert!(traps.len() > 1000);
    fields.extend(traps);

    // The padding keeps each field away from the end of its line.
    let line = |(row, field)| format!("w{row} {field} 0.000000000000000000\n");
    let space = load_bytes(fields.iter().enumerate().map(line).collect::<String>()).unwrap();
    assert_eq!(space.len(), fields.len());
    for (field, row) in fields.iter().zip(space.vectors().iter_rows()) {
        assert_eq!(row[0].to_bits(), field.parse::<f32>().unwrap().to_bits(), "{field}");
    }
    for field in ["0.5x", "0.12345678:", "0.1234/5", "--0.5", "0.5é"] {
        assert_refused(load_bytes(format!("1 2\na {field} 0.000000000000000000\n")), "is no number");
    }
}

#[test]
fn faults_are_refused_with_their_line() {
    let cases = [
        ("2 2\na 0.5 0.5\n\nb 0.5 0.5 0.5\n", "line 4: expected a word and 2 numbers, found 3"),
        ("2 3\na 0.5 0.5\nb 0.5 0.5\n", "line 2: expected a word and 3 numbers, found 2"),
        ("a 0.5\nb 0.5 0.5\nc 0.5 0.5\n", "line 1: expected a word and 2 numbers"),
        ("a\t1\t2\nb\t1\t2\nc\t1\t2\t3\n", "line 3"),
        ("a,1,2\nb,1,2\nc,1,2,3\n", "line 3"),
        ("2 2\na 0.5 0.5\n1984 0.5\n", "line 3"),
        ("2 2\na 0.5 0.5\nb 0.5 0.5x\n", "line 3: expected a word and 2 numbers, but `0.5x`"),
        ("2 2\na 0.5 0.5\nb 0.5 1e99\n", "line 3: a value of `b` is not a finite"),
        ("2 2\na 0.5 -inf\nb 0.5 1\n", "line 2"),
        ("0.1 0.2 0.3\n0.4 0.5 0.6\n", "no words"),
        ("0.1,0.2,0.3\n0.4,0.5,0.6\n", "no words"),
        ("<!DOCTYPE html>\n<p>Error 404\n", "line 1"),
        ("0 300\n", "empty"),
        (" \n\n", "empty"),
        ("3 2\n", "claims 3 words, but the file ends after 0"),
        ("version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"),
    ];
    cases.iter().for_each(|(text, cause)| assert_refused(load_bytes(text), cause));
    assert_refused(load_bytes(b"\x80\x04\x95gensim"), "pickle");
    assert_refused(load(Folder::new().path("missing.vec")), "missing.vec");
}

#[test]
fn input_beyond_the_limits_is_refused() {
    assert_refused(load_bytes(format!("{} 2\na 1 2\n", limits::WORDS + 1)), "limits");
    assert_refused(load_bytes(format!("1 {}\na 1 2\n", limits::WIDTH + 1)), "limits");
    assert_refused(load_bytes(format!("{} 2\n", "9".repeat(50))), "limits");
    assert_refused(load_bytes(format!("a{}\n", " 1".repeat(limits::WIDTH + 1))), "limit");
    assert_refused(
        load_bytes(format!("1 1\n{} 1\n", "a".repeat(limits::WORD_BYTES + 1))),
        "line 2: the word is longer",
    );
    assert_refused(load_bytes("a".repeat(limits::LINE_BYTES + 1)), "line 1 is longer");
    // What the largest header allows is far more than any machine could allocate.
    assert_refused(load_bytes(format!("{} {}\na 1 2\n", limits::WORDS, limits::WIDTH)), "line 2");
}

#[test]
fn only_the_words_asked_for_are_read() {
    let folder = Folder::new();
    let path = folder.write("cut.vec", "1000 1\na 1\na 2\nb 3\nc nonsense\n");
    let space = load_space(&path, &LoadOptions { max_words: Some(2), ..LoadOptions::default() }, &|_| ()).unwrap();
    assert_eq!((space.words(), space.vectors().values()), (&["a".into(), "b".into()][..], &[1.0, 3.0][..]));
}

#[test]
fn rows_and_lines_are_counted_across_blocks() {
    let rows: String =
        (0..30_000).map(|row| format!("w{}{}\n", row % 29_000, format!(" {row}.5").repeat(12))).collect();
    let folder = Folder::new();
    let (space, warnings) =
        warned(|notify| load_space(&folder.write("a", &rows), &LoadOptions::default(), notify).unwrap());
    assert_eq!(space.len(), 29_000);
    assert!(space.vectors().iter_rows().enumerate().all(|(row, values)| values == [row as f32 + 0.5; 12]));
    assert!(warnings.contains("line 29001") && warnings.contains("999 more"), "{warnings}");
    assert_refused(load_bytes(rows + "short 1\n"), "line 30001");
}
