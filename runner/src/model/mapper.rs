//! Maps new vectors, with the means and axes that training found.

use std::path::Path;

use serde::Serialize;
use ubdi_api::Matrix;
use ubdi_datasets::{Block, LoadOptions, Notify, VectorReader, VectorWriter, is_row_number};

use super::{Landing, Side, side::has_direction};
use crate::{Error, Result};

/// Where a [`Mapper`] puts vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coordinates {
    /// The target's own, with its width, mean and scale, for use beside its untouched vectors.
    #[default]
    Target,
    /// The space in which translations are searched, at unit length.
    Shared,
}

/// What [`Mapper::map_file`] wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Mapped {
    pub words: usize,
    pub dimensions: usize,
    /// How many of the words were found to have the vectors that the model was trained on.
    pub recognised: usize,
}

/// Maps vectors of one space of a model.
pub struct Mapper<'a> {
    side: &'a Side,
    landing: Option<&'a Landing>,
    checked: bool,
}

impl<'a> Mapper<'a> {
    pub(super) fn new(side: &'a Side, landing: Option<&'a Landing>) -> Self {
        Self { side, landing, checked: true }
    }

    /// Whether [`Self::map_file`] refuses words that the model knows with other vectors, as it does by default.
    pub fn checked(self, checked: bool) -> Self {
        Self { checked, ..self }
    }

    /// The width of the mapped vectors.
    pub fn width(&self) -> usize {
        self.landing.map_or_else(|| self.side.shared_width(), |landing| landing.offset.len())
    }

    /// Maps each row by itself. A zero row stays zero.
    pub fn map(&self, vectors: &Matrix) -> Result<Matrix> {
        let vectors = self.side.admit(vectors)?;
        let mapped =
            self.landing.map_or_else(|| self.side.transform.apply(&vectors), |landing| landing.apply(&vectors));
        let kept: Vec<f32> = vectors.iter_rows().map(|row| f32::from(has_direction(row))).collect();
        Ok(if kept.contains(&0.0) { mapped.scale_rows(&kept) } else { mapped })
    }

    /// Maps a file of any format a block at a time. The output appears whole or not at all.
    pub fn map_file(&self, input: &Path, options: &LoadOptions, output: &Path, notify: Notify) -> Result<Mapped> {
        let reader = VectorReader::open(input, options, notify)?;
        let mut writer = VectorWriter::create(output, self.width(), reader.expected_words(), notify)?;
        let mut mapped = Mapped { words: 0, dimensions: self.width(), recognised: 0 };
        let mut numbered = true;
        for block in reader {
            let Block { words, vectors } = block?;
            // The number of a row is not the word that is spelled so.
            numbered &= words.iter().zip(mapped.words..).all(|(word, row)| is_row_number(row, word));
            let names = if self.checked && !numbered { &words[..] } else { &[] };
            mapped.recognised += self.side.recognise(names, &vectors).map_err(Error::foreign(input))?;
            mapped.words += words.len();
            writer.write(&words, &self.map(&vectors)?)?;
        }
        writer.finish()?;
        Ok(mapped)
    }
}
