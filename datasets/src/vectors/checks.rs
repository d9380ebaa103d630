//! The checks that the rows of every source go through.

use std::collections::HashSet;

use twox_hash::XxHash3_128;

use crate::{
    Notify,
    notice::Tally,
    parse::{Label, Result, excerpt, limits},
};

/// Lets through rows whose words are distinct and whose values are finite, until enough have passed.
pub struct Checks {
    width: usize,
    /// What [`Label::place`] counts.
    unit: &'static str,
    wanted: usize,
    keep_rows: bool,
    /// 128 bits of each word, which no two share in practice, take less room than the words.
    seen: HashSet<u128>,
    repeats: Tally,
    bad_spellings: Tally,
}

impl Checks {
    pub fn new(width: usize, unit: &'static str, max_words: Option<usize>, keep_rows: bool) -> Self {
        let (wanted, seen) = (max_words.unwrap_or(usize::MAX), HashSet::new());
        Self { width, unit, wanted, keep_rows, seen, repeats: Tally::default(), bad_spellings: Tally::default() }
    }

    pub fn wanted(&self) -> usize {
        self.wanted
    }

    pub fn passed(&self) -> usize {
        self.seen.len()
    }

    /// Adds to `words` the labels that pass. Their rows, which follow those of `words` in `values`, close up in place.
    pub fn sift(
        &mut self,
        labels: impl IntoIterator<Item = Label>,
        words: &mut Vec<String>,
        values: &mut Vec<f32>,
    ) -> Result<()> {
        let width = self.width;
        for (row, label) in (words.len()..).zip(labels) {
            if self.passed() == self.wanted {
                break;
            }
            let span = row * width..(row + 1) * width;
            let Some(word) = self.admit(label, &values[span.clone()])? else { continue };
            if words.len() < row {
                values.copy_within(span, words.len() * width);
            }
            words.push(word);
        }
        values.truncate(words.len() * width);
        Ok(())
    }

    /// The row's word, unless it is a repeat.
    fn admit(&mut self, Label { bytes, place }: Label, values: &[f32]) -> Result<Option<String>> {
        let unit = self.unit;
        if bytes.len() > limits::WORD_BYTES {
            let limit = limits::WORD_BYTES;
            return Err(format!("{unit} {place}: the word is longer than the limit of {limit} bytes").into());
        }
        let word = String::from_utf8(bytes).unwrap_or_else(|error| {
            let word = String::from_utf8_lossy(error.as_bytes()).into_owned();
            self.bad_spellings.add(|| {
                let word = excerpt(&word);
                format!("{unit} {place}: the word is cut short or not saved as UTF-8, and is read as {word}")
            });
            word
        });
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            let word = excerpt(&word);
            return Err(format!("{unit} {place}: a value of {word} is not a finite number; remove that {unit}").into());
        }
        if self.seen.insert(XxHash3_128::oneshot(word.as_bytes())) {
            return Ok(Some(word));
        }
        let repeat = || format!("{unit} {place}: {} is repeated", excerpt(&word));
        if self.keep_rows {
            return Err(format!("{}; paired rows need distinct names", repeat()).into());
        }
        self.repeats.add(|| format!("{}, and keeps its first vector", repeat()));
        Ok(None)
    }

    pub fn warn(&mut self, name: &str, notify: Notify) {
        self.bad_spellings.warn(name, notify);
        self.repeats.warn(name, notify);
    }
}
