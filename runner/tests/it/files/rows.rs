use std::fs;

use super::{Desk, fails, succeeds};

#[test]
fn unnamed_rows_pair_nothing_unless_they_are_said_to() {
    let desk = Desk::with_spaces(60);
    for side in ["a", "b"] {
        succeeds(&mut desk.ubdi(&format!("convert {side}.vec {side}.npy")));
        fs::rename(desk.path(&format!("{side}.npy.words.txt")), desk.path(&format!("{side}-names"))).unwrap();
    }
    let align = |options: &str| desk.ubdi(&format!("align a.npy b.npy -o model --force --preset procrustes {options}"));
    fails(&mut align(""), "seed pairs");
    fails(&mut align("--set initializer=identical"), "identical");
    fails(&mut align("--set initializer=numerals"), "numerals");
    succeeds(&mut align("--paired"));
    assert!(succeeds(&mut desk.ubdi("translate model 7 -k 1")).out.starts_with("7\t7\t"));
    succeeds(&mut align("--paired --source-words a-names --target-words b-names"));
    assert!(succeeds(&mut desk.ubdi("translate model a7 -k 1")).out.starts_with("a7\tb7\t"));
}

#[test]
fn a_frequency_list_decides_which_words_are_loaded() {
    let desk = Desk::with_spaces(120);
    for side in ["a", "b"] {
        desk.write(
            &format!("{side}.counts"),
            (0..120).map(|row| format!("{side}{row} {}\n", 2 * row)).collect::<String>(),
        );
    }
    succeeds(&mut desk.ubdi(
        "align a.vec b.vec -o model --preset procrustes --dictionary pairs.tsv --max-vocab 60 \
         --source-frequencies a.counts --target-frequencies b.counts",
    ));
    assert!(desk.read("model/dictionary.tsv").starts_with("a119\tb119\t"));
}

#[test]
fn coverage_and_overlap_are_reported_and_the_induced_dictionary_reads_back() {
    let desk = Desk::with_spaces(60);
    desk.write("a.vec", desk.read("a.vec").replace("a1 ", "=SUM(A1) ").replace("a2 ", "\" ").replace("a3 ", "12 km "));
    let align = "align a.vec b.vec -o model --preset procrustes --dictionary pairs.tsv --gold pairs.tsv";
    let printed = succeeds(&mut desk.ubdi(align));
    assert!(printed.err.contains("cover 57 of its 60") && printed.err.contains("overlap in 57"), "{}", printed.err);
    let scores = succeeds(&mut desk.ubdi("evaluate model model/dictionary.tsv --json")).out;
    let scores: serde_json::Value = serde_json::from_str(&scores).unwrap();
    assert_eq!(["p_at_1", "coverage", "queries"].map(|key| scores[key].as_f64().unwrap()), [1.0, 1.0, 60.0]);
}
