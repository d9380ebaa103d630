//! Streaming the rows of any vector file, with the checks that all formats share.

use std::{collections::HashSet, hash::BuildHasher, path::Path};

use ubdi_api::Matrix;

use super::{LoadOptions, open};
use crate::{
    Notice, Notify,
    error::{Error, InFile},
    input,
    notice::Tally,
    parse::{RawBlock, Result, Rows, excerpt, limits},
};

/// The most values in a block.
const BLOCK_VALUES: usize = 1 << 19;

type WordsAndValues = (Vec<String>, Vec<f32>);

/// Consecutive words and their vectors.
#[derive(Clone, Debug)]
pub struct Block {
    pub words: Vec<String>,
    pub vectors: Matrix,
}

/// Reads a vector file a block at a time. The words are distinct and the values finite.
pub struct VectorReader<'a> {
    name: String,
    rows: Box<dyn Rows>,
    notify: Notify<'a>,
    wanted: usize,
    keep_rows: bool,
    rows_read: usize,
    /// 128 bits of each word, which no two share in practice, take less room than the words.
    seen: HashSet<[u64; 2]>,
    repeats: Tally,
    bad_spellings: Tally,
    finished: bool,
}

impl<'a> VectorReader<'a> {
    /// Opens any source that [`load_space`](super::load_space) takes. The rows come in the file's order.
    pub fn open(source: &Path, options: &LoadOptions, notify: Notify<'a>) -> Result<Self, Error> {
        let rows = open::rows(source, options, notify)?;
        Ok(Self { keep_rows: options.keep_rows, ..Self::new(input::name_of(source), rows, options.max_words, notify) })
    }

    pub(crate) fn new(name: String, rows: Box<dyn Rows>, max_words: Option<usize>, notify: Notify<'a>) -> Self {
        Self {
            name,
            rows,
            notify,
            wanted: max_words.unwrap_or(usize::MAX),
            keep_rows: false,
            rows_read: 0,
            seen: HashSet::new(),
            repeats: Tally::default(),
            bad_spellings: Tally::default(),
            finished: false,
        }
    }

    pub fn width(&self) -> usize {
        self.rows.shape().width
    }

    /// How many words are to come, if the header is true and no word is repeated.
    pub fn expected_words(&self) -> Option<usize> {
        self.rows.shape().rows.map(|rows| rows.min(self.wanted))
    }

    /// All the remaining rows as one block.
    pub fn read_all(mut self) -> Result<Block, Error> {
        let (mut words, mut values) = (Vec::new(), Vec::new());
        while let Some((more_words, more_values)) = self.next_rows()? {
            words.extend(more_words);
            values.extend(more_values);
        }
        Ok(Block { vectors: Matrix::new(words.len(), self.width(), values), words })
    }

    /// The next words and their values in row-major order.
    fn next_rows(&mut self) -> Result<Option<WordsAndValues>, Error> {
        if self.finished {
            return Ok(None);
        }
        let rows = self.advance().in_file(&self.name);
        self.finished = !matches!(rows, Ok(Some(_)));
        rows
    }

    fn advance(&mut self) -> Result<Option<WordsAndValues>> {
        loop {
            let missing = self.wanted - self.seen.len();
            let block = match missing {
                0 => RawBlock::default(),
                _ => self.rows.read(missing.min(BLOCK_VALUES / self.width()))?,
            };
            if block.labels.is_empty() {
                self.finish()?;
                return Ok(None);
            }
            let (words, values) = self.checked(block)?;
            if !words.is_empty() {
                self.report_progress(self.expected_words().map(|words| words.max(self.seen.len())));
                return Ok(Some((words, values)));
            }
        }
    }

    fn checked(&mut self, RawBlock { labels, mut values }: RawBlock) -> Result<WordsAndValues> {
        let (width, unit) = (self.width(), self.rows.unit());
        self.rows_read += labels.len();
        if self.rows_read > limits::WORDS {
            return Err(format!("there are more words than the limit of {}", limits::WORDS).into());
        }
        let mut words = Vec::with_capacity(labels.len());
        for (row, label) in labels.into_iter().enumerate() {
            let (place, span) = (label.place, row * width..(row + 1) * width);
            let word = String::from_utf8(label.bytes).unwrap_or_else(|error| {
                let word = String::from_utf8_lossy(error.as_bytes()).into_owned();
                self.bad_spellings.add(|| {
                    let word = excerpt(&word);
                    format!("{unit} {place}: the word is cut short or not saved as UTF-8, and is read as {word}")
                });
                word
            });
            if !values[span.clone()].iter().fold(true, |finite, value| finite & value.is_finite()) {
                let word = excerpt(&word);
                return Err(
                    format!("{unit} {place}: a value of {word} is not a finite number; remove that {unit}").into()
                );
            }
            if !self.seen.insert([0_u8, 1].map(|half| self.seen.hasher().hash_one((half, &word)))) {
                if self.keep_rows {
                    return Err(format!(
                        "{unit} {place}: {} is repeated; paired rows need distinct names",
                        excerpt(&word)
                    )
                    .into());
                }
                self.repeats
                    .add(|| format!("{unit} {place}: {} is repeated, and keeps its first vector", excerpt(&word)));
                continue;
            }
            if words.len() < row {
                values.copy_within(span, words.len() * width);
            }
            words.push(word);
        }
        values.truncate(words.len() * width);
        Ok((words, values))
    }

    fn finish(&mut self) -> Result<()> {
        let (read, claimed) = (self.rows_read, self.rows.shape().rows.unwrap_or(self.rows_read));
        if read < claimed && self.seen.len() < self.wanted {
            return Err(self.rows.shape().cut_short(read));
        }
        if self.expected_words().is_none_or(|words| words > self.seen.len()) {
            self.report_progress(Some(self.seen.len()));
        }
        if read > claimed {
            let warning = format!("{}: the header claims {claimed} words, but {read} were read", self.name);
            (self.notify)(Notice::Warning(warning));
        }
        self.bad_spellings.warn(&self.name, self.notify);
        self.repeats.warn(&self.name, self.notify);
        Ok(())
    }

    fn report_progress(&self, total: Option<usize>) {
        let (done, total) = (self.seen.len() as u64, total.map(|total| total as u64));
        (self.notify)(Notice::Progress { what: format!("reading {}", self.name), done, total });
    }
}

impl Iterator for VectorReader<'_> {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let width = self.width();
        let block =
            |(words, values): (Vec<String>, _)| Block { vectors: Matrix::new(words.len(), width, values), words };
        self.next_rows().map(|rows| rows.map(block)).transpose()
    }
}
