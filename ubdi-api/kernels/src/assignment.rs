//! The linear assignment problem, by shortest augmenting paths (Jonker and Volgenant 1987).

use crate::{Matrix, vector::vectorized};

const LANES: usize = 8;

/// The column of each row, all distinct, that maximises the sum of the scores.
///
/// There must be at least as many columns as rows. A score that is not finite counts as zero.
pub fn assignment(scores: &Matrix) -> Vec<usize> {
    assert!(scores.rows() <= scores.columns(), "each row needs a column of its own: {scores:?}");
    let finite = |&score: &f32| if score.is_finite() { score } else { 0.0 };
    let mut matching = Matching {
        scores: scores.values().iter().map(finite).collect(),
        prices: vec![0.0; scores.columns()],
        column_of: vec![0; scores.rows()],
        row_of: vec![None; scores.columns()],
    };
    vectorized(
        #[inline(always)]
        || {
            for row in 0..scores.rows() {
                matching.add(row);
            }
        },
    );
    matching.column_of
}

/// Each matched row holds a column whose price less its score is the least for that row.
struct Matching {
    scores: Vec<f32>,
    prices: Vec<f64>,
    column_of: Vec<usize>,
    row_of: Vec<Option<usize>>,
}

impl Matching {
    /// Dijkstra's search from `start` to a free column; the rows on the way each move along by one.
    #[inline(always)]
    fn add(&mut self, start: usize) {
        let columns = self.prices.len();
        // A settled column has an infinite price and distance, which keeps the loops free of branches.
        let mut open_prices = self.prices.clone();
        let (mut distances, mut reached_from) = (vec![f64::INFINITY; columns], vec![start; columns]);
        let mut settled = Vec::new();
        let (mut row, mut offset) = (start, 0.0);
        let (mut column, length) = loop {
            let scores = &self.scores[row * columns..][..columns];
            let edges = scores.iter().zip(&open_prices).map(|(&score, price)| offset + price - f64::from(score));
            for (through_row, (distance, from)) in edges.zip(distances.iter_mut().zip(&mut reached_from)) {
                let shorter = through_row < *distance;
                (*distance, *from) = if shorter { (through_row, row) } else { (*distance, *from) };
            }
            let (column, distance) = least(&distances);
            let Some(holder) = self.row_of[column] else { break (column, distance) };
            settled.push((column, distance));
            (open_prices[column], distances[column]) = (f64::INFINITY, f64::INFINITY);
            row = holder;
            offset = distance - (self.prices[column] - f64::from(self.scores[row * columns + column]));
        };
        settled.into_iter().for_each(|(column, distance)| self.prices[column] += length - distance);
        loop {
            let row = reached_from[column];
            self.row_of[column] = Some(row);
            column = std::mem::replace(&mut self.column_of[row], column);
            if row == start {
                break;
            }
        }
    }
}

/// The first place of the least value, and that value.
#[inline(always)]
fn least(values: &[f64]) -> (usize, f64) {
    let lesser = |a: f64, &b: &f64| if b < a { b } else { a };
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [f64::INFINITY; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = lesser(lanes[lane], &chunk[lane]);
        }
    }
    let least = lanes.iter().chain(rest).fold(f64::INFINITY, lesser);
    (values.iter().position(|&value| value == least).unwrap_or(0), least)
}
