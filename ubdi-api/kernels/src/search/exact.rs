//! The f32 search: tiles of the product from the backend, scanned on the host.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{Neighbour, Neighbours, Search};
use crate::vector::vectorized;

const TILE_ROWS: usize = 192;
const TILE_COLUMNS: usize = 1024;
/// Scores that are compared with their floors at once.
const LANES: usize = 16;

pub(super) fn search(search: &Search, forward_k: usize, backward_k: usize) -> (Neighbours, Neighbours) {
    let (x, y) = (&search.x, &search.y);
    let (forward_k, backward_k) = (forward_k.min(y.len()), backward_k.min(x.len()));
    #[cfg(feature = "wgpu")]
    if x.vectors.backend().is_wgpu() && forward_k > 0 {
        return super::gpu::search(search, forward_k, backward_k);
    }
    let column_blocks: Vec<_> = y
        .vectors
        .blocks(TILE_COLUMNS)
        .map(|(first, block)| (first, Mutex::new(Leaders::new(block.rows(), backward_k)), block))
        .collect();
    let row_blocks: Vec<_> = x.vectors.blocks(TILE_ROWS).collect();
    let y_penalties: Vec<f32> = (0..y.len()).map(|column| y.penalty(column)).collect();

    let scan_row_block = |(turn, (first_row, block)): (usize, &(usize, crate::Matrix))| {
        let mut rows = Leaders::new(block.rows(), forward_k);
        let mut scores = Vec::new();
        // Blocks start at different columns, so that they seldom wait for one another.
        for (first_column, columns, others) in column_blocks.iter().cycle().skip(turn).take(column_blocks.len()) {
            let tile = block.matmul_transposed(others);
            let tile = tile.iter_rows();
            let mut columns = columns.lock().expect("no scan panics");
            vectorized(
                #[inline(always)]
                || {
                    for (row, dots) in tile.enumerate() {
                        let x_penalty = x.penalty(first_row + row);
                        scores.clear();
                        scores.extend(
                            dots.iter()
                                .zip(&y_penalties[*first_column..])
                                .map(|(dot, penalty)| dot - (x_penalty + penalty)),
                        );
                        rows.offer_row(row, *first_column, &scores);
                        columns.offer_across(first_row + row, &scores);
                    }
                },
            );
        }
        rows
    };
    let rows: Vec<Leaders> = row_blocks.par_iter().enumerate().map(scan_row_block).collect();
    let columns: Vec<Leaders> =
        column_blocks.into_iter().map(|(_, columns, _)| columns.into_inner().expect("no scan panics")).collect();
    (rows.iter().flat_map(Leaders::lists).collect(), columns.iter().flat_map(Leaders::lists).collect())
}

/// The `k` best entries so far of several lists, each kept sorted.
struct Leaders {
    k: usize,
    entries: Vec<Neighbour>,
    /// The score of each list's last entry.
    floors: Vec<f32>,
}

impl Leaders {
    /// Lists start with placeholders that any real entry beats. They name real rows, so that a
    /// list is still usable if its scores were not numbers.
    fn new(lists: usize, k: usize) -> Self {
        let entries = (0..lists).flat_map(|_| (0..k).map(|index| Neighbour::new(index, f32::NEG_INFINITY))).collect();
        Self { k, entries, floors: vec![if k == 0 { f32::INFINITY } else { f32::MIN }; lists] }
    }

    /// Offers `scores`, whose indices start at `first`, to one list.
    #[inline(always)]
    fn offer_row(&mut self, list: usize, first: usize, scores: &[f32]) {
        for (chunk, scores) in scores.chunks(LANES).enumerate() {
            let floor = self.floors[list];
            if scores.iter().fold(false, |any, &score| any | (score >= floor)) {
                for (lane, &score) in scores.iter().enumerate() {
                    self.offer(list, Neighbour::new(first + chunk * LANES + lane, score));
                }
            }
        }
    }

    /// Offers the entry `index` to every list, with one score a list.
    #[inline(always)]
    fn offer_across(&mut self, index: usize, scores: &[f32]) {
        for (chunk, scores) in scores.chunks(LANES).enumerate() {
            let floors = &self.floors[chunk * LANES..];
            if scores.iter().zip(floors).fold(false, |any, (score, floor)| any | (score >= floor)) {
                for (lane, &score) in scores.iter().enumerate() {
                    self.offer(chunk * LANES + lane, Neighbour::new(index, score));
                }
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, list: usize, entry: Neighbour) {
        if entry.score >= self.floors[list] && entry.score < f32::INFINITY {
            let entries = &mut self.entries[list * self.k..][..self.k];
            let place = entries.partition_point(|other| other.best_first(&entry).is_lt());
            if place < self.k {
                entries.copy_within(place..self.k - 1, place + 1);
                entries[place] = entry;
                self.floors[list] = entries[self.k - 1].score.max(f32::MIN);
            }
        }
    }

    fn lists(&self) -> impl Iterator<Item = &[Neighbour]> {
        (0..self.floors.len()).map(|list| &self.entries[list * self.k..][..self.k])
    }
}
