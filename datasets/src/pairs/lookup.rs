//! Finding a dictionary's spelling of a word in a vocabulary.

use std::{
    cell::OnceCell,
    collections::{BTreeSet, HashMap},
};

use ubdi_api::Vocabulary;
use unicode_normalization::UnicodeNormalization;

use super::write::FORMULA_MARKS;
use crate::parse::excerpt;

/// What separates several translations in one cell.
const SEPARATORS: [char; 5] = [',', ';', '|', '/', '、'];

/// The rows that share a key.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    One(usize),
    Several,
}

/// The vocabulary's rows by a key that leaves out some differences in spelling.
struct Index {
    key: fn(&str) -> String,
    rows: OnceCell<HashMap<String, Found>>,
}

impl Index {
    fn find(&self, vocabulary: &Vocabulary, word: &str) -> Option<Found> {
        let index = || {
            let mut rows = HashMap::with_capacity(vocabulary.len());
            for (row, word) in vocabulary.words().iter().enumerate() {
                rows.entry((self.key)(word)).and_modify(|found| *found = Found::Several).or_insert(Found::One(row));
            }
            rows
        };
        self.rows.get_or_init(index).get(&(self.key)(word.trim())).copied()
    }
}

/// The same text in any Unicode normalisation, with a phrase joined as word2vec joins it.
fn canonical(word: &str) -> String {
    let word = word.replace([' ', '\u{a0}'], "_");
    if word.is_ascii() { word } else { word.nfc().collect() }
}

/// The same text in any letter case or character width.
fn folded(word: &str) -> String {
    if word.is_ascii() {
        return canonical(word).to_ascii_lowercase();
    }
    canonical(&word.nfkc().collect::<String>().to_uppercase().to_lowercase().replace('’', "'"))
}

pub struct Lookup<'a> {
    vocabulary: &'a Vocabulary,
    canonical: Index,
    folded: Index,
    ignores_case: bool,
}

impl<'a> Lookup<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        let index = |key| Index { key, rows: OnceCell::new() };
        Self { vocabulary, canonical: index(canonical), folded: index(folded), ignores_case: false }
    }

    pub fn len(&self) -> usize {
        self.vocabulary.len()
    }

    pub fn word(&self, row: usize) -> &'a str {
        &self.vocabulary.words()[row]
    }

    pub fn is_spelled(&self) -> bool {
        self.vocabulary.is_spelled()
    }

    /// The row of a cell's word, or else the rows of the words that it lists.
    pub fn rows(&self, cell: &str) -> Vec<usize> {
        match self.row(cell) {
            Some(row) => vec![row],
            None => listed(cell).filter_map(|word| self.row(word)).collect(),
        }
    }

    /// Whether the cell has a word of the vocabulary in some spelling.
    pub fn resembles(&self, cell: &str) -> bool {
        let is_near = |word| self.as_written(word).is_some() || self.folded.find(self.vocabulary, word).is_some();
        is_near(cell) || listed(cell).any(is_near)
    }

    /// Decides from a whole column whether to ignore letter case, and says what had to be resolved.
    ///
    /// In a vocabulary with capitals, `Bill` is not a spelling of `bill`. So case is ignored only if the
    /// vocabulary has none, or if case keeps a tenth of the column's words from matching.
    pub fn settle<'w>(&mut self, cells: impl Iterator<Item = &'w str>) -> Vec<String> {
        let words: BTreeSet<&str> = cells.collect();
        let (mut renormalised, mut recased, mut ambiguous) = (Vec::new(), Vec::new(), Vec::new());
        for &word in words.iter().filter(|word| self.as_written(word).is_none()) {
            match (self.canonical.find(self.vocabulary, word), self.folded.find(self.vocabulary, word)) {
                (Some(Found::One(_)), _) => renormalised.push(word),
                (_, Some(Found::One(_))) => recased.push(word),
                (_, Some(Found::Several)) => ambiguous.push(word),
                (_, None) => (),
            }
        }
        let has_capitals = || self.vocabulary.words().iter().any(|word| word.starts_with(char::is_uppercase));
        self.ignores_case = 10 * (recased.len() + ambiguous.len()) >= words.len() || !has_capitals();
        let treatment = if self.ignores_case { "are matched" } else { "are left out" };
        let findings = [
            (renormalised, "differ only in Unicode normalisation, or `_` for a space, are matched".into()),
            (recased, format!("differ from the vocabulary's only in letter case or form {treatment}")),
            (ambiguous, "match several words in another letter case are left out".into()),
        ];
        let describe = |(words, finding): (Vec<&str>, String)| {
            Some(format!("words that {finding}: {}, such as {}", words.len(), excerpt(words.first()?)))
        };
        findings.into_iter().filter_map(describe).collect()
    }

    fn row(&self, word: &str) -> Option<usize> {
        let only = |index: &Index| match index.find(self.vocabulary, word)? {
            Found::One(row) => Some(row),
            Found::Several => None,
        };
        let other_case = || if self.ignores_case { only(&self.folded) } else { None };
        self.as_written(word).or_else(|| only(&self.canonical)).or_else(other_case)
    }

    /// Allows for padding, and for the apostrophe that keeps a cell from being a spreadsheet formula.
    fn as_written(&self, cell: &str) -> Option<usize> {
        let unguarded = cell.strip_prefix('\'').filter(|word| word.trim_start_matches('\'').starts_with(FORMULA_MARKS));
        let spellings = [unguarded, Some(cell), Some(cell.trim()), Some(cell.trim_matches(is_invisible))];
        spellings.into_iter().flatten().filter(|word| !word.is_empty()).find_map(|word| self.vocabulary.row(word))
    }
}

fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn listed(cell: &str) -> impl Iterator<Item = &str> {
    // Without a letter beside it, a separator belongs to a number or a date.
    let is_list = cell.contains(SEPARATORS) && cell.contains(char::is_alphabetic);
    cell.split(SEPARATORS).map(str::trim).filter(move |word| is_list && !word.is_empty())
}
