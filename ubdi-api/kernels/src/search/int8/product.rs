use rayon::prelude::*;

use super::{
    pack::Packed,
    tile::{BLOCK_ROWS, PANEL, Scores},
};
use crate::{Matrix, Search, product::zeros};

/// Below this width, rounding a row costs about as much as int8 saves on it.
const MIN_WIDTH: usize = 256;
/// Rows that share one scale, and stay in the cache while they are measured and rounded.
const RUN_ROWS: usize = 6 * BLOCK_ROWS;

impl Matrix {
    /// `self · right`, for callers that add noise of their own. In int8 each entry is off by about 0.002
    /// of the longest row's length times the longest column's.
    pub fn rough_matmul(&self, right: &Self) -> Self {
        let (columns, transposed) = (right.columns(), right.transpose());
        let set = Search::new(self, &transposed).int8_set(1).filter(|_| self.columns().min(columns) >= MIN_WIDTH);
        let Some(set) = set else { return self.matmul(right) };
        let mut values = zeros(self.rows() * columns);
        values.par_chunks_mut(RUN_ROWS * columns).enumerate().for_each(|(run, values)| {
            let rows = self.slice_rows(run * RUN_ROWS..run * RUN_ROWS + values.len() / columns);
            let search = Search::new(&rows, &transposed);
            let packed = Packed::new(&search, set);
            let (unit, mut scores): (f32, Scores) = (packed.scale.recip(), [[0; PANEL]; BLOCK_ROWS]);
            for (block, values) in values.chunks_mut(BLOCK_ROWS * columns).enumerate() {
                let x = packed.block(block);
                for panel in 0..columns.div_ceil(PANEL) {
                    x.score_tile(panel, &mut scores);
                    for (row, scores) in values.chunks_exact_mut(columns).zip(&scores) {
                        let entries = row[panel * PANEL..].iter_mut().zip(scores);
                        entries.for_each(|(entry, &score)| *entry = unit * f32::from(score));
                    }
                }
            }
        });
        self.sibling(self.rows(), columns, values)
    }
}
