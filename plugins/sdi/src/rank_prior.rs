use ubdi_api::{RowOrder, measure::log_rank, prelude::*};

/// A cost of `strength · (log rank − log rank)²` on each pair.
///
/// With `r` the scaled log rank of a word, a pair costs `(rx − ry)² / 2`. That is the product of
/// one more coordinate, `r`, and a penalty of `r² / 2` on each word, so a search can apply it.
pub struct RankPrior {
    pub source: Vec<f32>,
    pub target: Vec<f32>,
    /// The vectors, each followed by that coordinate.
    extended: Sides<Matrix>,
}

impl RankPrior {
    pub fn new(strength: f32, spaces: &Spaces) -> Option<Self> {
        let by_frequency = |space: &Space| space.vocabulary().order() == RowOrder::Frequency;
        // Centring changes no cost, and leaves more of int8's range for the vectors.
        let middle = log_rank(spaces.source.len().max(spaces.target.len())) - 1.5;
        let ranks =
            |space: &Space| (0..space.len()).map(|row| (2.0 * strength).sqrt() * (log_rank(row) - middle)).collect();
        (strength > 0.0 && by_frequency(&spaces.source) && by_frequency(&spaces.target)).then(|| {
            let extended = |space: &Space| space.vectors().beside(&Matrix::new(space.len(), 1, ranks(space)));
            let extended = Sides::new(&spaces.source, &spaces.target).map(extended);
            Self { source: ranks(&spaces.source), target: ranks(&spaces.target), extended }
        })
    }

    /// The mapped source and the target, each with the rank coordinate last.
    pub fn vectors(&self, map: &Matrix) -> (Matrix, &Matrix) {
        let (width, values) = (map.rows(), map.values());
        let keeping_rank = Matrix::from_fn(width + 1, width + 1, |row, column| {
            if row.max(column) < width { values[row * width + column] } else { f32::from(row == column) }
        });
        (self.extended.source.matmul(&keeping_rank), &self.extended.target)
    }
}
