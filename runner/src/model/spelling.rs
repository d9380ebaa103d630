//! Finds the words that a misspelt one may have meant.

use rayon::prelude::*;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const SUGGESTIONS: usize = 3;

/// A vocabulary without case or accents.
pub(super) struct Spellings<'a>(Vec<Spelling<'a>>);

struct Spelling<'a> {
    word: &'a str,
    plain: String,
    length: usize,
    /// One bit for each kind of character. An edit changes at most two, which rules most words out at once.
    characters: u64,
}

impl<'a> Spelling<'a> {
    fn of(word: &'a str) -> Self {
        let plain = match word.is_ascii() {
            true => word.to_ascii_lowercase(),
            false => word.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect(),
        };
        let characters = plain.chars().fold(0, |bits, c| bits | 1 << (u32::from(c) % 64));
        Self { word, length: plain.chars().count(), characters, plain }
    }

    fn edits_to(&self, other: &Spelling, most: usize) -> Option<usize> {
        let may_be_near = self.length.abs_diff(other.length) <= most
            && (self.characters ^ other.characters).count_ones() as usize <= 2 * most;
        may_be_near.then(|| strsim::osa_distance(&self.plain, &other.plain)).filter(|&edits| edits <= most)
    }
}

impl<'a> Spellings<'a> {
    pub fn new(words: &'a [String]) -> Self {
        Self(words.par_iter().map(|word| Spelling::of(word)).collect())
    }

    /// The other words that are fewest edits away. Case and accents break ties, and then frequency.
    pub fn near(&self, word: &str) -> Vec<&'a str> {
        let asked = Spelling::of(word);
        let most = (asked.length / 3).min(2);
        let distance = |other: &Spelling| Some((asked.edits_to(other, most)?, strsim::osa_distance(word, other.word)));
        let mut near: Vec<_> = self.0.par_iter().filter_map(|other| Some((distance(other)?, other.word))).collect();
        near.sort_by_key(|&(distance, _)| distance);
        near.into_iter().map(|(_, other)| other).filter(|&other| other != word).take(SUGGESTIONS).collect()
    }
}
