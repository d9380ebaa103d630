use proptest::prelude::*;
use ubdi_api::{Dictionary, Pair, Sides, Vocabulary};
use ubdi_datasets::{Error, load_pairs, warn_of_overlap};

use crate::support::{Folder, assert_refused, seeded, utf16, warned};

const SOURCE: [&str; 10] = ["maison", "été", "eau", "pomme_de_terre", "\"", "source", "Pierre", "pierre", "1", "2"];
const TARGET: [&str; 8] = ["talo", "koti", "kesä", "vesi", "peruna", "\"", "target", "kivi"];
const PAIRS: [&str; 4] = ["maison talo", "maison koti", "été kesä", "eau vesi"];

/// The pairs as text, and the number of uncovered words; then the warnings.
fn read(bytes: impl AsRef<[u8]>) -> (Result<(Vec<String>, usize), Error>, String) {
    let (source, target) = (Vocabulary::from_iter(SOURCE), Vocabulary::from_iter(TARGET));
    let spell = |pair: &Pair| format!("{} {}", SOURCE[pair.source], TARGET[pair.target]);
    warned(|notify| {
        let matched = load_pairs(&Folder::new().write("pairs", bytes), Sides::new(&source, &target), notify)?;
        Ok((matched.dictionary.pairs().iter().map(spell).collect(), matched.uncovered))
    })
}

#[track_caller]
fn assert_reads(bytes: impl AsRef<[u8]>, pairs: &[&str], uncovered: usize, warning: &str) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    let (result, warnings) = read(&bytes);
    let (read, left_out) = result.unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(read, pairs, "{text:?}");
    assert_eq!(left_out, uncovered, "{text:?}");
    assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{text:?}: {warnings}");
}

#[test]
fn every_way_of_saving_gives_the_same_pairs() {
    let texts = [
        "maison talo\nmaison koti\nété kesä\neau vesi",
        "  maison   talo\nmaison\tkoti \nété kesä 0.9\neau vesi\n",
        "maison\ttalo\rmaison koti\r\rété\tkesä\reau\tvesi\rmaison\ttalo\r",
        "\u{feff}source,target\r\nmaison,talo\r\n,\r\n\"maison\",\"koti\"\r\nété, kesä\r\neau,vesi\r\n\x1a",
        "sep=;\nMy words;;\n\nFrench;Finnish;note\nmaison;talo;\"a, b\nc\"\nmaison;koti\nété;kesä;x\neau;vesi;\n",
        "# made by hand\nmot\tsana\tsûr\nmaison\ttalo\t1\nmaison\tkoti\t0,5\nété\tkesä\t1\neau\tvesi\t1\n",
        "maison talo 0,9\nmaison koti 0,5\nété kesä 1,0\neau vesi 0,7\n",
        "maison talo noun\nmaison koti noun\nété kesä noun\neau vesi noun\n",
        "maison\ttalo, koti\nété\tkesä\neau\tvesi|aqua\n",
        "maison;talo, koti\nété;kesä\neau;vesi\n",
    ];
    texts.iter().for_each(|text| assert_reads(text, &PAIRS, 0, ""));
    assert_reads(utf16(texts[0], u16::to_le_bytes), &PAIRS, 0, "");
}

#[test]
fn clear_mismatches_are_resolved_and_named() {
    assert_reads("talo maison\nkoti maison\nkesä été\nvesi eau\n", &PAIRS, 0, "swapped");
    assert_reads(",fr,fi\n0,maison,talo\n1,maison,koti\n2,été,kesä\n3,eau,vesi\n", &PAIRS, 0, "column 2 as the source");
    assert_reads("Maison TALO\nMaison Koti\nÉTÉ Kesä\nEau Vesi\n", &PAIRS, 0, "letter case");
    assert_reads(
        "maison talo\nmaison koti\ne\u{301}te\u{301} kesa\u{308}\neau vesi\n",
        &PAIRS,
        0,
        "Unicode normalisation",
    );
}

#[test]
fn unclear_mismatches_are_named_and_not_guessed() {
    assert_reads("PIERRE kivi\neau vesi\n", &["eau vesi"], 1, "several words in another letter case");
    assert_refused(read("PIERRE kivi\n").0, "letter case");
    let mostly_unknown: String = (0..20).map(|row| format!("mot{row} talo\n")).collect();
    assert_reads(mostly_unknown + "Maison talo\neau vesi\n", &["eau vesi"], 21, "are left out");

    let both = Vocabulary::from_iter(["a", "b", "c", "d"]);
    let (more, folder) = (Vocabulary::from_iter(["a", "b", "c", "d", "x"]), Folder::new());
    let (matched, warnings) =
        warned(|notify| load_pairs(&folder.write("a", "a b\nc d\nx a\n"), Sides::new(&both, &more), notify));
    assert_eq!(matched.unwrap().dictionary.pairs(), [Pair::new(0, 1), Pair::new(2, 3)]);
    assert!(warnings.contains("swapped"), "{warnings}");
}

#[test]
fn phrases_are_never_cut_into_wrong_pairs() {
    let potato = ["eau vesi", "pomme_de_terre peruna"];
    assert_reads("eau\tvesi\npomme de terre\tperuna\nmaison talo\tx\n", &potato, 1, "`_` for a space");
    assert_reads("eau vesi\neau vesi\npomme de terre peruna\n", &potato, 0, "`_` for a space");
    assert_reads("eau vesi\n\neau vesi\nmaison talo yhtiö\n", &["eau vesi"], 0, "line 4");
}

#[test]
fn a_quotation_mark_can_be_a_word() {
    for text in
        ["\" \"\neau vesi\n\" talo\n", "\"\t\"\neau\tvesi\n\"\ttalo\n", "\"\"\"\",\"\"\"\"\neau,vesi\n\"\"\"\",talo\n"]
    {
        assert_reads(text, &["\" \"", "eau vesi", "\" talo"], 0, "");
    }
    assert_reads("eau,vesi,\"5 l\nété,kesä,x\n", &["eau vesi", "été kesä"], 0, "");
}

#[test]
fn a_source_word_is_uncovered_once_and_only_without_any_pair() {
    assert_reads("eau aqua\neau vesi\nchat kissa\nchat kolli\nété suvi\n", &["eau vesi"], 2, "");
}

#[test]
fn a_file_without_pairs_is_refused_with_the_cause() {
    assert_refused(read("").0, "empty");
    assert_refused(read("maison\neau\n").0, "line 1: expected a word and its translation");
    assert_refused(read("house talo\nwater vesi\n").0, "source words such as `house`");
    assert_refused(read(b"eau,vesi\n\xe9t\xe9,kes\xe4\n").0, "line 2 is not UTF-8");
    assert_refused(read(b"PK\x03\x04workbook").0, "save it as CSV");
    let numbered = Vocabulary::numbered(3);
    let by_number = |text| load_pairs(&Folder::new().write("a", text), Sides::new(&numbered, &numbered), &|_| ());
    assert_refused(by_number("eau vesi\n"), "word list");
    assert_eq!(by_number("0 2\n1 1\n").unwrap().dictionary.pairs(), [Pair::new(0, 2), Pair::new(1, 1)]);
}

#[test]
fn seed_words_among_the_gold_words_draw_a_warning() {
    let pairs = |rows: &[(usize, usize)]| {
        rows.iter().map(|&(source, target)| Pair::new(source, target)).collect::<Dictionary>()
    };
    let warning = |gold| warned(|notify| warn_of_overlap(&pairs(&[(0, 0), (1, 1)]), &pairs(gold), notify)).1;
    assert!(warning(&[(1, 5), (2, 2)]).contains("1 of the 2"));
    assert_eq!(warning(&[(2, 0)]), "");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_gives_distinct_pairs_or_an_error(text in "(eau|vesi|Été|talo|source|1|[ \t,;\"'#\r\n]){0,30}") {
        if let (Ok((pairs, _)), _) = read(text) {
            prop_assert!(!pairs.is_empty() && (1..pairs.len()).all(|index| !pairs[..index].contains(&pairs[index])));
        }
    }
}
