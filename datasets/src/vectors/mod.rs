//! Reading vectors from any source.

mod model;
mod open;
mod order;
mod reader;

use std::path::{Path, PathBuf};

pub(crate) use open::word_list_of;
pub(crate) use order::is_row_number;
pub use reader::{Block, VectorReader};
use ubdi_api::{RowOrder, Space, Vocabulary};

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
}

/// Reads a vector file in any format, `-` for standard input, a model's folder, `hf:OWNER/MODEL` or `fasttext:fi`.
pub fn load_space(source: &Path, options: &LoadOptions, notify: Notify) -> Result<Space, Error> {
    if let Some(list) = &options.frequencies {
        return order::by_frequency(source, list, options, notify);
    }
    let Block { words, vectors } = VectorReader::open(source, options, notify)?.read_all()?;
    let name = input::name_of(source);
    let vocabulary = if words.iter().enumerate().all(|(row, word)| is_row_number(row, word)) {
        notify(Notice::Info(format!("{name}: the rows have no words, and are known by their numbers from 0")));
        Vocabulary::numbered(words.len())
    } else if order::is_alphabetical(&words) {
        notify(Notice::Warning(format!(
            "{name}: the words are sorted alphabetically, but the methods expect the most frequent first; give a \
             frequency list to reorder them"
        )));
        Vocabulary::new(words).with_order(RowOrder::Arbitrary)
    } else {
        Vocabulary::new(words)
    };
    Ok(Space::new(vocabulary, vectors))
}

/// The vectors of distinct words from a fastText `.bin`, which builds those that it has not seen from subwords.
pub fn subword_vectors(model: &Path, words: Vec<String>, notify: Notify) -> Result<Block, Error> {
    let name = input::name_of(model);
    let open = || {
        let (head, input) = crate::parse::peek(input::open(model)?, fasttext::MAGIC.len())?;
        if head != fasttext::MAGIC {
            return Err("only a fastText .bin model has subwords".into());
        }
        fasttext::FastTextRows::open(input::seekable(model, input, fasttext::MAGIC)?, Some(words))
    };
    let rows = open().in_file(&name)?;
    VectorReader::new(name, Box::new(rows), None, notify).read_all()
}
