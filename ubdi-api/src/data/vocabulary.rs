use std::{collections::HashMap, sync::OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the order of a space's rows means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowOrder {
    /// The most frequent word comes first.
    #[default]
    Frequency,
    /// Nothing: a method must not read a row's number as its frequency rank.
    Arbitrary,
    /// Nothing either, and the rows are a sample of sentences or the like, which the other side need not share.
    Sample,
}

/// What the rows of two spaces are, which decides how they are searched and judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RowKind {
    /// Vocabularies, in which most frequent words have a translation.
    Words,
    /// Samples of sentences, documents or other things, in which perhaps no row has a counterpart.
    Sentences,
}

impl RowKind {
    /// One side is enough to tell of sentences, unless the other is in frequency order.
    pub fn of(source: &Vocabulary, target: &Vocabulary) -> Self {
        let has = |order| source.order == order || target.order == order;
        if has(RowOrder::Sample) && !has(RowOrder::Frequency) { Self::Sentences } else { Self::Words }
    }
}

/// The distinct words of a space, one a row.
#[derive(Debug)]
pub struct Vocabulary {
    words: Vec<String>,
    rows: OnceLock<HashMap<Box<str>, usize>>,
    order: RowOrder,
    spelled: bool,
}

impl Vocabulary {
    /// Takes words that are most frequent first.
    pub fn new(words: Vec<String>) -> Self {
        Self { words, rows: OnceLock::new(), order: RowOrder::Frequency, spelled: true }
    }

    /// Rows that are known only by their numbers, which are no spellings and no frequency ranks.
    pub fn numbered(rows: usize) -> Self {
        Self { order: RowOrder::Sample, spelled: false, ..Self::new((0..rows).map(|row| row.to_string()).collect()) }
    }

    pub fn with_order(self, order: RowOrder) -> Self {
        Self { order, ..self }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn order(&self) -> RowOrder {
        self.order
    }

    /// Whether the words are real names, so that equal ones in two spaces mean something.
    pub fn is_spelled(&self) -> bool {
        self.spelled
    }

    /// The row of a word.
    pub fn row(&self, word: &str) -> Option<usize> {
        let index = || self.words.iter().enumerate().rev().map(|(row, word)| (word.as_str().into(), row)).collect();
        self.rows.get_or_init(index).get(word).copied()
    }
}

/// A word in lower-case Latin letters, so that names and loans can be compared across scripts.
pub fn romanize(word: &str) -> String {
    any_ascii::any_ascii(word).to_ascii_lowercase()
}

impl<Word: Into<String>> FromIterator<Word> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        Self::new(words.into_iter().map(Into::into).collect())
    }
}
