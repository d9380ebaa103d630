//! Writing vector files. A file appears whole or not at all.

mod draft;
mod format;
mod output;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub use draft::Draft;
use format::Format;
pub(crate) use format::without_compression;
use niffler::compression::Format as Compression;
use output::Output;
pub use output::is_stream;
use rayon::prelude::*;
use ubdi_api::{Matrix, Space};

use crate::{
    Error, Notice, Notify,
    error::InFile,
    notice::Tally,
    parse::{Result, excerpt, limits},
    vectors::{is_row_number, word_list_of},
};

/// The values that one thread encodes at a time, and how many such pieces are held at once.
const PIECE_VALUES: usize = 1 << 15;
const PIECES: usize = 64;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The size of what was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Converted {
    pub words: usize,
    pub width: usize,
}

/// Writes a space in the format that the extension of `path` chooses. `-` is text on standard output.
pub fn save_space(space: &Space, path: &Path, notify: Notify) -> Result<(), Error> {
    let mut writer = VectorWriter::create(path, space.width(), Some(space.len()), notify)?;
    let mut words = space.words();
    for vectors in space.blocks() {
        writer.write(words.split_off(..vectors.rows()).expect("one word for each row"), &vectors)?;
    }
    writer.finish().map(drop)
}

/// Writes a vector file a block at a time. Nothing appears until [`finish`](Self::finish).
pub struct VectorWriter<'a> {
    path: PathBuf,
    format: Format,
    output: Output,
    written: Converted,
    /// The text of the word list, for a format that needs one.
    word_list: String,
    only_numbers: bool,
    spaced_words: Tally,
    notify: Notify<'a>,
}

impl<'a> VectorWriter<'a> {
    /// A wrong or missing number of `expected_words` costs only a copy of the file.
    pub fn create(path: &Path, width: usize, expected_words: Option<usize>, notify: Notify<'a>) -> Result<Self, Error> {
        let (format, compression) = format_of(path)?;
        let gap = format.header(expected_words.unwrap_or(0), width).len();
        Ok(Self {
            path: path.into(),
            format,
            output: Output::create(path, compression, gap).map_err(unwritable).in_file(path.display())?,
            written: Converted { words: 0, width },
            word_list: String::new(),
            only_numbers: true,
            spaced_words: Tally::default(),
            notify,
        })
    }

    pub fn write(&mut self, words: &[String], vectors: &Matrix) -> Result<(), Error> {
        assert_eq!(vectors.shape(), [words.len(), self.written.width], "one vector of the file's width for each word");
        self.note(words, vectors).in_file(self.path.display())?;
        let (format, width) = (self.format, self.written.width.max(1));
        let rows = PIECE_VALUES.div_ceil(width);
        for (words, values) in words.chunks(PIECES * rows).zip(vectors.values().chunks(PIECES * rows * width)) {
            let pieces: Vec<_> = words
                .par_chunks(rows)
                .zip(values.par_chunks(rows * width))
                .map(|(words, values)| format.encode(words, values))
                .collect();
            let written = pieces.iter().try_for_each(|piece| self.output.body().write_all(piece));
            written.map_err(unwritable).in_file(self.path.display())?;
        }
        Ok(())
    }

    /// Refuses what would not read back, and keeps what is to be said or written of the words.
    fn note(&mut self, words: &[String], vectors: &Matrix) -> Result<()> {
        if !vectors.is_finite() {
            return Err("a value is not a finite number".into());
        }
        for word in words {
            let is_line = !word.contains('\n') && (self.format == Format::Text || !word.contains('\0'));
            if !is_line || word.len() > limits::WORD_BYTES {
                return Err(
                    format!("the word {} cannot be written: it is not one short line of text", excerpt(word)).into()
                );
            }
            self.only_numbers &= is_row_number(self.written.words, word);
            self.written.words += 1;
            if !self.format.holds_words() {
                self.word_list.extend([word, "\n"]);
            } else if word.contains([' ', '\t']) {
                self.spaced_words.add(|| format!("{} holds a space, so other tools cannot read it", excerpt(word)));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Converted, Error> {
        let (name, list_path) = (self.path.display().to_string(), word_list_of(&self.path));
        let has_list = !self.format.holds_words() && !self.only_numbers;
        let publish = || -> io::Result<()> {
            let vectors = self.output.complete(&self.format.header(self.written.words, self.written.width))?;
            if has_list {
                let mut list = Draft::new(&list_path)?;
                if self.word_list.starts_with(BYTE_ORDER_MARK) {
                    // Readers drop the first.
                    self.word_list.insert(0, BYTE_ORDER_MARK);
                }
                list.file().write_all(self.word_list.as_bytes())?;
                list.publish()?;
            } else if !self.format.holds_words() && list_path.is_file() {
                // It belongs to the matrix that is being replaced.
                fs::remove_file(&list_path)?;
            }
            vectors.map_or(Ok(()), Draft::publish)
        };
        publish().map_err(unwritable).in_file(&name)?;
        if has_list {
            (self.notify)(Notice::Info(format!("{name}: its words are in {}", list_path.display())));
        }
        self.spaced_words.warn(&name, self.notify);
        Ok(self.written)
    }
}

pub(crate) fn format_of(path: &Path) -> Result<(Format, Compression), Error> {
    let (unpacked, compression) = without_compression(path);
    Ok((Format::of(&unpacked).in_file(path.display())?, compression))
}

fn unwritable(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write it: {error}"))
}
