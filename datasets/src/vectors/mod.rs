//! Reading vectors from any source.

mod checks;
mod memory;
mod model;
mod open;
mod order;
mod reader;

use std::path::{Path, PathBuf};

pub use memory::space_from_rows;
pub use open::{word_list_beside, word_list_of};
pub use order::is_row_number;
pub use reader::{Block, VectorReader};
use ubdi_api::{RowKind, RowOrder, Space, Vocabulary};

use crate::{Error, Notice, Notify, error::InFile, input, parse::fasttext};

/// How to read a space.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Read no more than this many words.
    pub max_words: Option<usize>,
    /// One word a line: the rows of a `.npy` or safetensors file, or the words to compute from a fastText model.
    pub word_list: Option<PathBuf>,
    /// A frequency list to order the words by, before `max_words` cuts them.
    pub frequencies: Option<PathBuf>,
    /// Refuse a repeated word, since dropping it would move the rows after it.
    pub keep_rows: bool,
    /// What the rows are. By default they are words if they have names, and otherwise sentences.
    pub kind: Option<RowKind>,
}

impl LoadOptions {
    /// The most frequent words may be anywhere in a source that a frequency list is to reorder.
    fn words_to_read(&self) -> Option<usize> {
        self.max_words.filter(|_| self.frequencies.is_none())
    }
}

/// Reads a vector file in any format, `-` for standard input, a model's folder, `hf:OWNER/MODEL` or `fasttext:fi`.
pub fn load_space(source: &Path, options: &LoadOptions, notify: Notify) -> Result<Space, Error> {
    let reader =
        VectorReader::open(source, &LoadOptions { max_words: options.words_to_read(), ..options.clone() }, notify)?;
    let (name, width, room) = (input::name_of(source), reader.width(), reader.room());
    match &options.frequencies {
        Some(list) => order::by_frequency(&name, reader, width, room, list, options.max_words, notify),
        None => Ok(space_of(&name, reader.read_all()?, options, notify)),
    }
}

fn space_of(name: &str, Block { words, vectors }: Block, options: &LoadOptions, notify: Notify) -> Space {
    Space::new(vocabulary(words, name, options, notify), vectors)
}

fn vocabulary(words: Vec<String>, name: &str, options: &LoadOptions, notify: Notify) -> Vocabulary {
    let vocabulary = if words.iter().enumerate().all(|(row, word)| is_row_number(row, word)) {
        notify(Notice::Info(format!("{name}: the rows have no words, and are known by their numbers from 0")));
        Vocabulary::numbered(words.len())
    } else {
        Vocabulary::new(words)
    };
    let kind = options.kind.unwrap_or(if vocabulary.is_spelled() { RowKind::Words } else { RowKind::Sentences });
    if kind == RowKind::Sentences {
        if let Some(most) = options.max_words.filter(|&most| most == vocabulary.len()) {
            notify(Notice::Info(format!(
                "{name}: reading stops at {most} rows; if it has more and is sorted, raise --max-vocab"
            )));
        }
        vocabulary.with_order(RowOrder::Sample)
    } else if order::is_alphabetical(vocabulary.words()) {
        notify(Notice::Warning(format!(
            "{name}: the words are sorted alphabetically, but the methods expect the most frequent first; give a \
             frequency list to reorder them"
        )));
        vocabulary.with_order(RowOrder::Arbitrary)
    } else {
        vocabulary.with_order(RowOrder::Frequency)
    }
}

/// Whether a path is a fastText `.bin` that can be read again later.
pub fn has_subwords(path: &Path) -> bool {
    let head = || crate::parse::peek(input::open(path).ok()?, fasttext::MAGIC.len()).ok();
    !input::is_standard_stream(path) && path.is_file() && head().is_some_and(|(head, _)| head == fasttext::MAGIC)
}

/// The vectors of distinct words from a fastText `.bin`, which builds those that it has not seen from subwords.
/// A word for which it has no subwords is left out.
pub fn subword_vectors(model: &Path, words: Vec<String>, notify: Notify) -> Result<Block, Error> {
    let open = || {
        let (head, input) = crate::parse::peek(input::open(model)?, fasttext::MAGIC.len())?;
        if head != fasttext::MAGIC {
            return Err("only a fastText .bin model has subwords".into());
        }
        fasttext::FastTextRows::open(input::seekable(model, input, fasttext::MAGIC)?, Some(words))
    };
    let rows = open().in_file(input::name_of(model))?;
    VectorReader::new(model, Box::new(rows.without_blanks()), &LoadOptions::default(), notify).read_all()
}
