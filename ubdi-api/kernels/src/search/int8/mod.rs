//! The int8 search.
//!
//! Vectors are scaled so that every score fits in 16 bits. Sums may then wrap around on the way
//! and still end right, which lets AVX2 add 16-bit lanes and halves its multiplications. The
//! rounding error of a score is about 0.002 of the largest possible one, at any width.

mod pack;
mod product;
mod shortlist;
mod tile;

use std::sync::Mutex;

use rayon::prelude::*;
pub use tile::InstructionSet;

use self::{
    pack::Packed,
    shortlist::{Shortlists, Tile},
    tile::{BLOCK_ROWS, PANEL, Scores},
};
use super::{Neighbours, Search};
use crate::vector::vectorized;

/// Columns whose lists one thread holds at a time; their panels fit in the second-level cache.
const BLOCK_COLUMNS: usize = 512;

/// Candidates within this many standard errors of the k-th best are kept for rescoring.
const MARGIN_ERRORS: f32 = 3.0;

/// Unscored lists that hold the `k` best neighbours and their close rivals. A list is empty if
/// the rivals were too many to keep.
pub(super) fn shortlists(
    search: &Search,
    set: InstructionSet,
    forward_k: usize,
    backward_k: usize,
) -> (Neighbours, Neighbours) {
    let (row_count, column_count) = (search.x.len(), search.y.len());
    let packed = Packed::new(search, set);
    let margin = (MARGIN_ERRORS * packed.difference_error).ceil() as i16;
    let lists = |count, size, k: usize, others: usize| Shortlists::new(count, size, k.min(others), margin);
    let column_blocks: Vec<_> = (0..column_count)
        .step_by(BLOCK_COLUMNS)
        .map(|first| {
            (first, Mutex::new(lists(BLOCK_COLUMNS.min(column_count - first), BLOCK_COLUMNS, backward_k, row_count)))
        })
        .collect();

    let scan_row_block = |block: usize| {
        let first_row = block * BLOCK_ROWS;
        let height = BLOCK_ROWS.min(row_count - first_row);
        let mut rows = lists(height, BLOCK_ROWS, forward_k, column_count);
        let mut scores: Vec<Scores> = vec![[[0; PANEL]; BLOCK_ROWS]; BLOCK_COLUMNS.min(column_count).div_ceil(PANEL)];
        let x = packed.block(block);
        // Blocks start at different columns, so that they seldom wait for one another.
        for (first, columns) in column_blocks.iter().cycle().skip(block).take(column_blocks.len()) {
            let panels = (*first..column_count.min(first + BLOCK_COLUMNS)).step_by(PANEL);
            let tiles = Vec::from_iter(panels.zip(&mut scores).map(|(first_column, scores)| {
                x.score_tile(first_column / PANEL, scores);
                let width = PANEL.min(column_count - first_column);
                Tile { scores: &scores[..height], width, first_row, first_column }
            }));
            let mut columns = columns.lock().expect("no scan panics");
            rows.start_rows(&tiles);
            columns.start_columns(&tiles);
            tiles.iter().for_each(|tile| tile.offer(set, &mut rows, &mut columns, tile.first_column - first));
        }
        rows.finish()
    };
    let rows: Vec<Neighbours> = (0..row_count.div_ceil(BLOCK_ROWS)).into_par_iter().map(scan_row_block).collect();
    drop(packed);
    let columns: Vec<Neighbours> = column_blocks
        .into_par_iter()
        .map(|(_, columns)| columns.into_inner().expect("no scan panics").finish())
        .collect();
    (rows.iter().flat_map(Neighbours::iter).collect(), columns.iter().flat_map(Neighbours::iter).collect())
}

/// The best column of each row and the best row of each column, by the int8 scores.
pub(super) fn rough_best(search: &Search, set: InstructionSet) -> (Vec<usize>, Vec<usize>) {
    let (row_count, column_count) = (search.x.len(), search.y.len());
    let packed = Packed::new(search, set);
    let panels = column_count.div_ceil(PANEL);
    // A key holds a score above the complement of a small index, so `max` prefers the lowest index.
    let key = |score: i16, index: usize| i32::from(score) << 16 | i32::from(!(index as u16));
    let index = |key: i32| usize::from(!(key as u16));
    assert!(panels <= 1 << 16, "a rough search takes at most {} columns", PANEL << 16);
    let best_rows = Mutex::new(vec![(i32::MIN, std::cmp::Reverse(0)); column_count]);

    let scan_row_block = |block: usize| {
        let height = BLOCK_ROWS.min(row_count - block * BLOCK_ROWS);
        let mut scores: Scores = [[0; PANEL]; BLOCK_ROWS];
        let mut row_keys = vec![[i32::MIN; PANEL]; height];
        let mut column_keys = Vec::with_capacity(panels * PANEL);
        let x = packed.block(block);
        for panel in 0..panels {
            x.score_tile(panel, &mut scores);
            let width = PANEL.min(column_count - panel * PANEL);
            if width < PANEL {
                scores.iter_mut().for_each(|row| row[width..].fill(i16::MIN));
            }
            column_keys.extend(vectorized(
                #[inline(always)]
                || {
                    let mut keys = [i32::MIN; PANEL];
                    for (row, (scores, row_keys)) in scores.iter().zip(&mut row_keys).enumerate() {
                        for lane in 0..PANEL {
                            row_keys[lane] = row_keys[lane].max(key(scores[lane], panel));
                            keys[lane] = keys[lane].max(key(scores[lane], row));
                        }
                    }
                    keys
                },
            ));
        }
        for (best, &key) in best_rows.lock().expect("no scan panics").iter_mut().zip(&column_keys) {
            *best = (key >> 16, std::cmp::Reverse(block * BLOCK_ROWS + index(key))).max(*best);
        }
        let best_column = |keys: &[i32; PANEL]| {
            let best = keys.iter().fold(i32::MIN, |best, &key| best.max(key));
            index(best) * PANEL + keys.iter().position(|&key| key == best).unwrap_or(0)
        };
        row_keys.iter().map(best_column).collect::<Vec<_>>()
    };
    let forward = (0..row_count.div_ceil(BLOCK_ROWS)).into_par_iter().flat_map_iter(scan_row_block).collect();
    (forward, best_rows.into_inner().expect("no scan panics").into_iter().map(|(_, row)| row.0).collect())
}
