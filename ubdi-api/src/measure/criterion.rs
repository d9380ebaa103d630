use serde::Serialize;

use crate::{
    Dictionary, Direction, Matrix, Spaces,
    kernels::{CSLS_NEIGHBOURS, Csls, vector},
};

/// The most frequent words whose matches are judged.
const WORDS: usize = 10_000;

/// The unsupervised criterion of Conneau et al. (2018): the mean cosine between frequent source
/// words and their best CSLS targets, where those are frequent too.
///
/// Values compare only within one preprocessing, width, vocabulary and kind of map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Criterion {
    /// Higher is better; −∞ if no pair remains.
    pub value: f64,
    /// How many pairs the mean is over.
    pub pairs: usize,
}

impl Criterion {
    /// Of two sets of unit rows in one space.
    pub fn of(x: &Matrix, y: &Matrix) -> Self {
        Self::from_csls(&Csls::new(x, y, CSLS_NEIGHBOURS), x, y)
    }

    /// Of `X · map` against `Y`.
    pub fn of_map(spaces: &Spaces, map: &Matrix) -> Self {
        Self::of(&spaces.source.vectors().matmul(map).unit_rows(), spaces.unit().target.vectors())
    }

    /// For a caller that already has the CSLS of `x` and `y`.
    pub fn from_csls(csls: &Csls, x: &Matrix, y: &Matrix) -> Self {
        let frequent = Dictionary::from_csls(csls, Direction::Forward, WORDS).filter(|pair| pair.target < WORDS);
        let cosines = frequent.pairs().iter().map(|pair| vector::dot(x.row(pair.source), y.row(pair.target)));
        Self {
            value: if frequent.is_empty() { f64::NEG_INFINITY } else { vector::mean(cosines) },
            pairs: frequent.len(),
        }
    }
}
