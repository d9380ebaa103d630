//! Streaming the rows of any vector file.

use std::path::Path;

use ubdi_api::Matrix;

use super::{LoadOptions, checks::Checks, open};
use crate::{
    Notice, Notify,
    error::{Error, InFile},
    input,
    parse::{Result, Rows, limits},
};

/// Where a source's size is unknown, its header is believed once this part of what it claims has come.
const PROOF_PART: usize = 16;

/// Consecutive words and their vectors.
#[derive(Clone, Debug)]
pub struct Block {
    pub words: Vec<String>,
    pub vectors: Matrix,
}

impl Block {
    pub(super) fn new(words: Vec<String>, width: usize, values: Vec<f32>) -> Self {
        Self { vectors: Matrix::new(words.len(), width, values), words }
    }
}

/// Reads a vector file a block at a time. The words are distinct and the values finite.
pub struct VectorReader<'a> {
    name: String,
    rows: Box<dyn Rows>,
    /// The size of the source, if it is a file.
    bytes: Option<usize>,
    checks: Checks,
    notify: Notify<'a>,
    rows_read: usize,
    finished: bool,
}

impl<'a> VectorReader<'a> {
    /// Opens any source that [`load_space`](super::load_space) takes. The rows come in the file's order.
    pub fn open(source: &Path, options: &LoadOptions, notify: Notify<'a>) -> Result<Self, Error> {
        Ok(Self::new(source, open::rows(source, options, notify)?, options, notify))
    }

    pub(crate) fn new(source: &Path, rows: Box<dyn Rows>, options: &LoadOptions, notify: Notify<'a>) -> Self {
        let checks = Checks::new(rows.shape().width, rows.unit(), options.max_words, options.keep_rows);
        let (name, bytes) = (input::name_of(source), input::size_of(source));
        Self { name, rows, bytes, checks, notify, rows_read: 0, finished: false }
    }

    pub fn width(&self) -> usize {
        self.rows.shape().width
    }

    /// How many words are to come, if the header is true and no word is repeated.
    pub fn expected_words(&self) -> Option<usize> {
        self.rows.shape().rows.map(|rows| rows.min(self.checks.wanted()))
    }

    /// How many rows to make room for, so that they need not move as more come. A number takes at least a byte of a
    /// file, even of most archives. Room that stays empty is never touched, and takes no memory.
    pub(super) fn room(&self) -> usize {
        let claimed = self.expected_words().unwrap_or(self.checks.wanted());
        match self.bytes {
            Some(bytes) => claimed.min(bytes / self.width()),
            None if claimed / PROOF_PART < self.rows_read => claimed,
            None => 0,
        }
    }

    /// All the remaining rows as one block.
    pub fn read_all(mut self) -> Result<Block, Error> {
        let (mut words, mut values) = (Vec::new(), Vec::new());
        loop {
            make_room(&mut values, self.room(), self.width());
            if !self.append_block(&mut words, &mut values)? {
                return Ok(Block::new(words, self.width(), values));
            }
        }
    }

    /// Whether there were more rows.
    fn append_block(&mut self, words: &mut Vec<String>, values: &mut Vec<f32>) -> Result<bool, Error> {
        if self.finished {
            return Ok(false);
        }
        let more = self.advance(words, values).in_file(&self.name);
        self.finished = !matches!(more, Ok(true));
        more
    }

    fn advance(&mut self, words: &mut Vec<String>, values: &mut Vec<f32>) -> Result<bool> {
        let before = words.len();
        while words.len() == before {
            let labels = match self.checks.wanted() - self.checks.passed() {
                0 => Vec::new(),
                missing => self.rows.read(missing.min(self.rows.block_values() / self.width()), values)?,
            };
            if labels.is_empty() {
                return self.finish().map(|()| false);
            }
            self.rows_read += labels.len();
            if self.rows_read > limits::WORDS {
                return Err(format!("there are more words than the limit of {}", limits::WORDS).into());
            }
            self.checks.sift(labels, words, values)?;
        }
        self.report_progress(self.expected_words().map(|words| words.max(self.checks.passed())));
        Ok(true)
    }

    fn finish(&mut self) -> Result<()> {
        let (read, claimed) = (self.rows_read, self.rows.shape().rows.unwrap_or(self.rows_read));
        let passed = self.checks.passed();
        if read < claimed && passed < self.checks.wanted() {
            return Err(self.rows.shape().cut_short(read));
        }
        if self.expected_words().is_none_or(|words| words > passed) {
            self.report_progress(Some(passed));
        }
        if read > claimed {
            let warning = format!("{}: the header claims {claimed} words, but {read} were read", self.name);
            (self.notify)(Notice::Warning(warning));
        }
        self.checks.warn(&self.name, self.notify);
        Ok(())
    }

    fn report_progress(&self, total: Option<usize>) {
        let (done, total) = (self.checks.passed() as u64, total.map(|total| total as u64));
        (self.notify)(Notice::Progress { what: format!("reading {}", self.name), done, total });
    }
}

/// `rows` is an upper bound, so it is no fault if the system has no such room.
pub(super) fn make_room(values: &mut Vec<f32>, rows: usize, width: usize) {
    values.try_reserve_exact(rows.saturating_mul(width).saturating_sub(values.len())).ok();
}

impl Iterator for VectorReader<'_> {
    type Item = Result<Block, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut words, mut values) = (Vec::new(), Vec::new());
        let more = self.append_block(&mut words, &mut values);
        more.map(|more| more.then(|| Block::new(words, self.width(), values))).transpose()
    }
}
