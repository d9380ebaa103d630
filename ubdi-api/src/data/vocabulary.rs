use std::{collections::HashMap, sync::OnceLock};

/// What the order of a space's rows means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowOrder {
    /// The most frequent word comes first.
    #[default]
    Frequency,
    /// Nothing: a method must not read a row's number as its frequency rank.
    Arbitrary,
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
        Self { order: RowOrder::Arbitrary, spelled: false, ..Self::new((0..rows).map(|row| row.to_string()).collect()) }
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
