//! Nearest neighbours by Euclidean distance.

use super::{Neighbour, Search};
use crate::{Kernel, Matrix};

/// Each band holds rows at most half as long as the longest of the band before.
const BANDS: usize = 3;

/// With fewer rows than this on either side, bands cost more than they save.
const MIN_BANDED_ROWS: usize = 1024;

/// The row of `y` at the least Euclidean distance from each row of `x`.
///
/// The longest row sets the scale of int8, and raw word vectors differ fivefold in length, so
/// rows of like length are searched together.
pub fn nearest(x: &Matrix, y: &Matrix) -> Vec<usize> {
    let banded = x.backend().kernel() != Kernel::Exact && x.rows().min(y.rows()) >= MIN_BANDED_ROWS;
    let [queries, candidates] =
        [x, y].map(|side| if banded { bands(side) } else { vec![((0..side.rows()).collect(), side.clone())] });
    let mut best = vec![Neighbour::new(0, f32::NEG_INFINITY); x.rows()];
    for (columns, y) in &candidates {
        let half_squares: Vec<f32> = y.row_dots(y).iter().map(|square| square / 2.0).collect();
        for (rows, x) in &queries {
            for (&row, list) in rows.iter().zip(Search::new(x, y).y_penalties(&half_squares).forward(1).iter()) {
                let found = Neighbour::new(columns[list[0].index()], list[0].score);
                best[row] = std::cmp::min_by(best[row], found, Neighbour::best_first);
            }
        }
    }
    best.into_iter().map(Neighbour::index).collect()
}

/// The numbers and the vectors of the rows in each band that has any.
fn bands(vectors: &Matrix) -> Vec<(Vec<usize>, Matrix)> {
    let squares = vectors.row_dots(vectors);
    let longest = squares.iter().copied().fold(0.0, f32::max);
    let mut bands = vec![Vec::new(); BANDS];
    for (row, square) in squares.iter().enumerate() {
        bands[(((longest / square).log2() / 2.0) as usize).min(BANDS - 1)].push(row);
    }
    let with_vectors = |rows: Vec<usize>| {
        let band = vectors.gather(&rows);
        (rows, band)
    };
    bands.into_iter().filter(|rows| !rows.is_empty()).map(with_vectors).collect()
}
