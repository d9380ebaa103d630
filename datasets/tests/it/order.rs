use ubdi_api::RowOrder;
use ubdi_conformance::shared;
use ubdi_datasets::{LoadOptions, load_space, save_space};

use crate::support::{Folder, assert_refused, space, warned};

fn is_called_sorted(words: &[String]) -> bool {
    let folder = Folder::new();
    save_space(&space(&Vec::from_iter(words.iter().map(String::as_str))), &folder.path("a.vec"), &|_| ()).unwrap();
    let (space, warnings) =
        warned(|notify| load_space(&folder.path("a.vec"), &LoadOptions::default(), notify).unwrap());
    let is_arbitrary = space.vocabulary().order() == RowOrder::Arbitrary;
    assert_eq!(is_arbitrary, warnings.contains("alphabetically"));
    is_arbitrary
}

#[test]
fn real_vocabularies_are_called_sorted_only_when_they_are() {
    for language in ["fr", "fi", "ja"] {
        let Some(path) = shared::vectors(language) else { return };
        let options = LoadOptions { max_words: Some(3000), ..LoadOptions::default() };
        let mut words = load_space(&path, &options, &|_| ()).unwrap().words().to_vec();
        assert!(!is_called_sorted(&words), "{language}");
        // In a small corpus many words tie, and ties are often sorted.
        words[1000..].sort();
        assert!(!is_called_sorted(&words), "{language}");
        words.sort_by_key(|word| word.to_lowercase());
        assert!(is_called_sorted(&words), "{language}");
        words.sort_by(|a, b| b.cmp(a));
        assert!(is_called_sorted(&words), "{language}");
    }
}

#[test]
fn serial_names_are_no_sign_of_sorting() {
    assert!(!is_called_sorted(&Vec::from_iter((0..500).map(|row| format!("w{row:04}")))));
    let letters = || 'a'..='z';
    assert!(!is_called_sorted(&Vec::from_iter(letters().flat_map(|a| letters().map(move |b| format!("{a}{b}"))))));
}

#[test]
fn a_frequency_list_orders_the_words_before_they_are_cut() {
    let folder = Folder::new();
    save_space(&space(&["and", "cat", "odd", "the", "zoo"]), &folder.path("a.vec"), &|_| ()).unwrap();
    let ordered = |list: &str, max_words| {
        let options =
            LoadOptions { frequencies: Some(folder.write("list", list)), max_words, ..LoadOptions::default() };
        load_space(&folder.path("a.vec"), &options, &|_| ())
    };
    let lists = [
        "the\nof\nzoo\nand\n",
        "and 5\nthe 1200\nzoo 30\n",
        "      5 and\n   1200 the\n     30 zoo\n",
        "word,count\r\nand,5\r\nthe,\"1,200\"\r\nzoo,30\r\n",
        "rank;word;share\n1;the;0,5\n2;zoo;0,25\n3;and;0,01\n",
        "1\tthe\n2\tzoo\n3\tand\n",
    ];
    for list in lists {
        assert_eq!(ordered(list, None).unwrap().words(), ["the", "zoo", "and", "cat", "odd"], "{list:?}");
        assert_eq!(ordered(list, Some(2)).unwrap().vectors().values(), [3.5, -0.25, 4.5, -0.25], "{list:?}");
    }
    assert_refused(ordered("le 5\nla 4\n", None), "none of the words");
}
