use ubdi_api::{Vocabulary, prelude::*};
use ubdi_lexical::{Identical, Numerals, SeedDictionary};

fn space(vocabulary: Vocabulary) -> Space {
    let vectors = Matrix::eye(vocabulary.len(), 3);
    Space::new(vocabulary, vectors)
}

fn spaces() -> Spaces {
    let source = ["taxi", "3.5", "12", "maison", "٣", "Paris", "007", "-1"];
    let target = ["007", "talo", "٣", "paris", "12", "3.5", "-1", "taxi"];
    Spaces::new(space(source.into_iter().collect()), space(target.into_iter().collect()))
}

fn pairs(method: &impl Initializer, spaces: &Spaces) -> Result<Dictionary> {
    Ok(method.initialize(spaces, &mut Context::seeded(0))?.dictionary(spaces))
}

#[test]
fn identical_strings_are_paired_in_source_order() {
    let expected = Dictionary::from_iter([(0, 7), (1, 5), (2, 4), (4, 2), (6, 0), (7, 6)]);
    assert_eq!(pairs(&Identical {}, &spaces()).unwrap(), expected);
    assert_eq!(pairs(&Identical {}, &spaces().head(5)).unwrap(), Dictionary::from_iter([(2, 4), (4, 2)]));
}

#[test]
fn only_ascii_digits_make_a_numeral() {
    assert_eq!(pairs(&Numerals {}, &spaces()).unwrap(), Dictionary::from_iter([(2, 4), (6, 0)]));
}

#[test]
fn nothing_shared_is_an_error_and_row_numbers_are_no_spellings() {
    assert!(pairs(&Numerals {}, &spaces().head(4)).unwrap_err().to_string().contains("share no numeral"));
    let numbered = Spaces::new(space(Vocabulary::numbered(9)), space(Vocabulary::numbered(9)));
    assert!(pairs(&Identical {}, &numbered).unwrap_err().to_string().contains("share no word"));
}

#[test]
fn seed_pairs_keep_every_translation_and_may_be_pinned() {
    let seeds = Dictionary::from_iter([(3, 1), (3, 2), (5, 3)]);
    let seeded = spaces().with_seeds(Some(seeds.clone()));
    assert_eq!(pairs(&SeedDictionary::default(), &seeded).unwrap(), seeds);
    let pinned = pairs(&SeedDictionary { pin: Some(4.0) }, &seeded.head(4)).unwrap().pinned();
    assert_eq!((pinned.targets(), pinned.weights()), (vec![1, 2], vec![4.0, 4.0]));
    assert!(pairs(&SeedDictionary::default(), &spaces()).unwrap_err().to_string().contains("--dictionary"));
}

#[test]
fn romanized_pairs_the_most_frequent_word_of_each_spelling_and_pins_the_long_ones() {
    let space =
        |words: &[&str]| Space::new(words.iter().copied().collect::<ubdi_api::Vocabulary>(), Matrix::identity(4));
    let spaces = Spaces::new(space(&["Été", "ete", "Moskva", "chat"]), space(&["кот", "Москва", "ETE", "été"]));
    let method = ubdi_lexical::Romanized { pin: Some(2.0), pin_letters: 4 };
    let found = method.initialize(&spaces, &mut Context::seeded(0)).unwrap().dictionary(&spaces);
    assert_eq!(found.pairs(), [Pair::new(0, 2), Pair { weight: 2.0, pinned: true, ..Pair::new(2, 1) }]);
}
