//! Rounds both sides of a search to int8 and lays them out for the tile kernels.

use rayon::prelude::*;

use super::tile::{BLOCK_ROWS, InstructionSet, Operands, PANEL, STRIP, Scores};
use crate::{
    search::{Search, Side},
    vector::{self, vectorized},
};

/// The largest score that a tile may hold, with room left for rounding the penalties.
const SCORE_LIMIT: f32 = 32_760.0;

pub(super) struct Packed {
    set: InstructionSet,
    /// Groups of coordinates in a vector.
    steps: usize,
    /// Indexed by strip, step and row within the strip.
    x: Vec<[u8; 4]>,
    /// Indexed by panel, step, column within the panel and coordinate within the group.
    y: Vec<i8>,
    x_offsets: Vec<i16>,
    y_offsets: Vec<i16>,
    /// The standard error of the difference between two scores.
    pub difference_error: f32,
}

impl Packed {
    pub fn new(search: &Search, set: InstructionSet) -> Self {
        let width = search.x.vectors.columns().next_multiple_of(4);
        let (x, y) = rayon::join(|| Extent::of(&search.x), || Extent::of(&search.y));
        // Rounding lengthens a vector, most of all a wide one.
        let mut share = 0.98 / (1.0 + width as f32 / 12.0 / SCORE_LIMIT);
        loop {
            let product = share * SCORE_LIMIT / (x.norm * y.norm + x.penalty_spread + y.penalty_spread);
            // AVX2 adds two products of 255 and a coordinate of y, and saturates at 16 bits.
            let y_scale = (product * x.norm / y.norm).sqrt().max(product * x.coordinate / 127.0).min(126.0 / y.pair);
            let x_scale = (product / y_scale).min(127.0 / x.coordinate);
            let (x_rounded, y_rounded) =
                (Rounded::new(&search.x, x_scale, width, BLOCK_ROWS), Rounded::new(&search.y, y_scale, width, PANEL));
            let scale = x_scale * y_scale;
            if x_rounded.norm * y_rounded.norm + scale * (x.penalty_spread + y.penalty_spread) > SCORE_LIMIT {
                share *= 0.9;
                continue;
            }
            let mut y_offsets = y.offsets(&search.y, scale, PANEL);
            for (offset, row) in y_offsets.iter_mut().zip(y_rounded.values.chunks_exact(width)) {
                let sum = row.iter().fold(0i16, |sum, &value| sum.wrapping_add(value.into()));
                *offset = offset.wrapping_sub(sum.wrapping_mul(set.x_bias().into()));
            }
            let steps = width / set.group();
            let (x_packed, y_packed) = match set.group() {
                2 => (x_rounded.strips::<2>(set.x_bias()), y_rounded.panels::<2>()),
                _ => (x_rounded.strips::<4>(set.x_bias()), y_rounded.panels::<4>()),
            };
            // Each rounding is uniform, with variance 1/12, and meets the other side's coordinates.
            let variance = (x_rounded.norm.powi(2) + y_rounded.norm.powi(2) + 2.0) / 12.0;
            let x_offsets = x.offsets(&search.x, scale, BLOCK_ROWS);
            return Self {
                set,
                steps,
                x: x_packed,
                y: y_packed,
                x_offsets,
                y_offsets,
                difference_error: (2.0 * variance).sqrt(),
            };
        }
    }

    /// The scores of one block of rows against one panel of columns.
    pub fn score_tile(&self, block: usize, panel: usize, scores: &mut Scores) {
        let (strip_size, panel_size) = (self.steps * STRIP, self.steps * PANEL * self.set.group());
        let y = &self.y[panel * panel_size..][..panel_size];
        let y_offsets = &self.y_offsets.as_chunks().0[panel];
        let strips = self.x.chunks_exact(strip_size).zip(self.x_offsets.as_chunks().0).skip(block * BLOCK_ROWS / STRIP);
        for ((x, x_offsets), scores) in strips.zip(scores.as_chunks_mut().0) {
            self.set.score(Operands { x: x.as_chunks().0, y, x_offsets, y_offsets }, scores);
        }
    }
}

/// The largest magnitudes on one side, which bound its scale.
struct Extent {
    norm: f32,
    coordinate: f32,
    /// The largest sum of the magnitudes of two adjacent coordinates.
    pair: f32,
    penalty_middle: f32,
    penalty_spread: f32,
}

impl Extent {
    fn of(side: &Side) -> Self {
        // Non-negative floats order as their bits do, and an integer maximum vectorises.
        let largest = |a: u32, value: f32| a.max(value.to_bits());
        let (mut norm, mut coordinate, mut pair) = (0, 0, 0);
        vectorized(
            #[inline(always)]
            || {
                for row in side.vectors.iter_rows() {
                    norm = largest(norm, vector::norm(row).abs());
                    coordinate = row.iter().fold(coordinate, |a, value| largest(a, value.abs()));
                    pair = row
                        .iter()
                        .zip(&row[1..])
                        .fold(pair, |a, (first, second)| largest(a, first.abs() + second.abs()));
                }
            },
        );
        // With entries that are not finite, the rest round to zero and the f32 search takes over.
        let bound = |bits: u32| f32::from_bits(bits.min(1e18f32.to_bits())).max(1e-12);
        let penalties = side.penalties.unwrap_or(&[0.0]);
        let (low, high) =
            penalties.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        Self {
            norm: bound(norm),
            coordinate: bound(coordinate),
            pair: bound(pair.max(coordinate)),
            penalty_middle: (low + high) / 2.0,
            penalty_spread: (high - low) / 2.0,
        }
    }

    /// What each row adds to its scores. A constant is dropped, since it changes no order.
    fn offsets(&self, side: &Side, scale: f32, multiple: usize) -> Vec<i16> {
        let mut offsets: Vec<i16> =
            (0..side.len()).map(|row| (scale * (self.penalty_middle - side.penalty(row))).round() as i16).collect();
        offsets.resize(side.len().next_multiple_of(multiple), 0);
        offsets
    }
}

/// One side in int8, row-major, padded with zeros.
struct Rounded {
    values: Vec<i8>,
    width: usize,
    /// The length of the longest row.
    norm: f32,
}

impl Rounded {
    fn new(side: &Side, scale: f32, width: usize, row_multiple: usize) -> Self {
        // Adding 1.5 · 2²³ leaves the nearest integer in the low bits.
        let round = |value: f32| (value * scale + 12_582_912.0).to_bits() as i8;
        let columns = side.vectors.columns();
        let mut values = vec![0; side.len().next_multiple_of(row_multiple) * width];
        let blocks =
            values.par_chunks_mut(BLOCK_ROWS * width).zip(side.vectors.values().par_chunks(BLOCK_ROWS * columns));
        let longest = blocks.map(|(rounded, block)| {
            vectorized(
                #[inline(always)]
                || {
                    let mut longest = 0;
                    for (rounded, row) in rounded.chunks_exact_mut(width).zip(block.chunks_exact(columns)) {
                        rounded.iter_mut().zip(row).for_each(|(rounded, &value)| *rounded = round(value));
                        longest = longest.max(rounded.iter().map(|&value| i32::from(value).pow(2)).sum());
                    }
                    longest
                },
            )
        });
        let norm = (longest.max().unwrap_or(0) as f32).sqrt();
        Self { values, width, norm }
    }

    /// Each group fills four bytes, twice over if it holds two, so that one load broadcasts it.
    fn strips<const GROUP: usize>(&self, bias: u8) -> Vec<[u8; 4]> {
        self.interleaved::<GROUP, _>(STRIP, |group| {
            std::array::from_fn(|byte| (group[byte % GROUP] as u8).wrapping_add(bias))
        })
    }

    fn panels<const GROUP: usize>(&self) -> Vec<i8>
    where
        [i8; GROUP]: Default,
    {
        self.interleaved::<GROUP, _>(PANEL, |group| group).into_flattened()
    }

    /// Within each run of `rows` rows, puts the same group of every row side by side.
    fn interleaved<const GROUP: usize, T: Clone + Default + Send>(
        &self,
        rows: usize,
        encode: impl Fn([i8; GROUP]) -> T + Sync,
    ) -> Vec<T> {
        let steps = self.width / GROUP;
        let mut packed = vec![T::default(); self.values.len() / GROUP];
        let runs =
            packed.par_chunks_exact_mut(rows * steps).zip(self.values.as_chunks().0.par_chunks_exact(rows * steps));
        runs.with_min_len(BLOCK_ROWS / rows).for_each(|(packed, run)| {
            for (row, groups) in run.chunks_exact(steps).enumerate() {
                packed.chunks_exact_mut(rows).zip(groups).for_each(|(step, &group)| step[row] = encode(group));
            }
        });
        packed
    }
}
