use std::path::Path;

use ubdi_api::{Matrix, Space, Vocabulary};

use crate::{Error, Notify, VectorReader};

/// How to read a space.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Read no more than this many words.
    pub max_words: Option<usize>,
}

/// Reads a vector file. `-` is standard input.
pub fn load_space(source: &Path, options: &LoadOptions, notify: Notify) -> Result<Space, Error> {
    let mut reader = VectorReader::open(source, options, notify)?;
    let (mut words, mut values) = (Vec::new(), Vec::new());
    while let Some((more_words, more_values)) = reader.next_rows()? {
        words.extend(more_words);
        values.extend(more_values);
    }
    let vectors = Matrix::new(words.len(), reader.width(), values);
    Ok(Space::new(Vocabulary::new(words), vectors))
}
