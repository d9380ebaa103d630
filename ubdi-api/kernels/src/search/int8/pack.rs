//! Rounds both sides of a search to int8 and lays them out for the tile kernels.

use rayon::prelude::*;

use super::tile::{BLOCK_ROWS, InstructionSet, Operands, PANEL, STRIP, Scores};
use crate::{
    Matrix,
    search::{Search, Side},
    vector::{self, vectorized},
};

/// The largest score that a tile may hold, with room left for rounding the penalties.
const SCORE_LIMIT: f32 = 32_760.0;

/// All of y, and what it takes to pack x. A block of x meets y only once, so it is packed then.
pub(super) struct Packed<'a> {
    set: InstructionSet,
    /// Groups of coordinates in a vector.
    steps: usize,
    x: Rounding<'a>,
    /// Indexed by panel, step, column within the panel and coordinate within the group.
    y: Vec<i8>,
    x_offsets: Vec<i16>,
    y_offsets: Vec<i16>,
    /// What a product of one becomes.
    pub scale: f32,
    /// The standard error of the difference between two scores.
    pub difference_error: f32,
}

/// One block of rows of x.
pub(super) struct Block<'a> {
    packed: &'a Packed<'a>,
    /// Indexed by strip, step and row within the strip.
    x: Vec<[u8; 4]>,
    x_offsets: &'a [i16],
}

impl<'a> Packed<'a> {
    pub fn new(search: &'a Search, set: InstructionSet) -> Self {
        let width = search.x.vectors.columns().next_multiple_of(4);
        let (x, y) = rayon::join(|| Extent::of(&search.x), || Extent::of(&search.y));
        // Rounding lengthens a vector, most of all a wide one.
        let mut share = 0.98 / (1.0 + width as f32 / 12.0 / SCORE_LIMIT);
        loop {
            let product = share * SCORE_LIMIT / (x.norm * y.norm + x.penalty_spread + y.penalty_spread);
            // AVX2 adds two products of 255 and a coordinate of y, and saturates at 16 bits.
            let y_scale = (product * x.norm / y.norm).sqrt().max(product * x.coordinate / 127.0).min(126.0 / y.pair);
            let x_scale = (product / y_scale).min(127.0 / x.coordinate);
            let x_rounding = Rounding { vectors: &search.x.vectors, scale: x_scale, width };
            let y_rounding = Rounding { vectors: &search.y.vectors, scale: y_scale, width };
            let scale = x_scale * y_scale;
            let mut y_offsets = y.offsets(&search.y, scale, PANEL);
            let (x_norm, (panels, y_norm)) =
                rayon::join(|| x_rounding.norm(), || y_rounding.panels(set, &mut y_offsets));
            if x_norm * y_norm + scale * (x.penalty_spread + y.penalty_spread) > SCORE_LIMIT {
                share *= 0.9;
                continue;
            }
            // Each rounding is uniform, with variance 1/12, and meets the other side's coordinates.
            let variance = (x_norm.powi(2) + y_norm.powi(2) + 2.0) / 12.0;
            return Self {
                set,
                steps: width / set.group(),
                x: x_rounding,
                y: panels,
                x_offsets: x.offsets(&search.x, scale, BLOCK_ROWS),
                y_offsets,
                scale,
                difference_error: (2.0 * variance).sqrt(),
            };
        }
    }

    pub fn block(&self, block: usize) -> Block<'_> {
        let (rounded, bias) = (self.x.block(block), self.set.x_bias());
        let mut x = vec![[0; 4]; BLOCK_ROWS * self.steps];
        // Each group fills four bytes, twice over if it holds two, so that one load broadcasts it.
        let biased = |bytes: [i8; 4]| bytes.map(|byte| (byte as u8).wrapping_add(bias));
        match self.set.group() {
            2 => rounded.interleave(STRIP, &mut x, |[a, b]| biased([a, b, a, b])),
            _ => rounded.interleave(STRIP, &mut x, biased),
        }
        Block { packed: self, x, x_offsets: &self.x_offsets[block * BLOCK_ROWS..] }
    }
}

impl Block<'_> {
    /// The scores against one panel of columns.
    pub fn score_tile(&self, panel: usize, scores: &mut Scores) {
        let Packed { set, steps, y, y_offsets, .. } = self.packed;
        let panel_size = steps * PANEL * set.group();
        let (y, y_offsets) = (&y[panel * panel_size..][..panel_size], &y_offsets.as_chunks().0[panel]);
        let strips = self.x.chunks_exact(steps * STRIP).zip(self.x_offsets.as_chunks().0);
        for ((x, x_offsets), scores) in strips.zip(scores.as_chunks_mut().0) {
            set.score(Operands { x: x.as_chunks().0, y, x_offsets, y_offsets }, scores);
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

/// How one side becomes int8, a block of rows at a time.
struct Rounding<'a> {
    vectors: &'a Matrix,
    scale: f32,
    width: usize,
}

/// `BLOCK_ROWS` rows in int8, row-major, padded with zeros.
struct Rounded {
    values: Vec<i8>,
    width: usize,
    /// The squared length of the longest row.
    longest: i32,
}

impl Rounding<'_> {
    fn block(&self, block: usize) -> Rounded {
        let (&Self { scale, width, .. }, columns) = (self, self.vectors.columns());
        // Adding 1.5 · 2²³ leaves the nearest integer in the low bits.
        let round = |value: f32| (value * scale + 12_582_912.0).to_bits() as i8;
        let rows = self.vectors.values()[block * BLOCK_ROWS * columns..].chunks_exact(columns);
        let (mut values, mut longest) = (vec![0; BLOCK_ROWS * width], 0);
        vectorized(
            #[inline(always)]
            || {
                for (rounded, row) in values.chunks_exact_mut(width).zip(rows) {
                    rounded.iter_mut().zip(row).for_each(|(rounded, &value)| *rounded = round(value));
                    longest = longest.max(rounded.iter().map(|&value| i32::from(value).pow(2)).sum());
                }
            },
        );
        Rounded { values, width, longest }
    }

    /// The length of the longest rounded row.
    fn norm(&self) -> f32 {
        let blocks = (0..self.vectors.rows().div_ceil(BLOCK_ROWS)).into_par_iter();
        (blocks.map(|block| self.block(block).longest).max().unwrap_or(0) as f32).sqrt()
    }

    /// The panels and the norm. What the bias of x adds to each column is taken off its offset.
    fn panels(&self, set: InstructionSet, offsets: &mut [i16]) -> (Vec<i8>, f32) {
        let mut panels = vec![0; offsets.len() * self.width];
        let blocks = panels.par_chunks_mut(BLOCK_ROWS * self.width).zip(offsets.par_chunks_mut(BLOCK_ROWS));
        let longest = blocks.enumerate().map(|(block, (panels, offsets))| {
            let rounded = self.block(block);
            for (offset, row) in offsets.iter_mut().zip(rounded.values.chunks_exact(self.width)) {
                let sum = row.iter().fold(0i16, |sum, &value| sum.wrapping_add(value.into()));
                *offset = offset.wrapping_sub(sum.wrapping_mul(set.x_bias().into()));
            }
            match set.group() {
                2 => rounded.interleave::<2, _>(PANEL, panels.as_chunks_mut().0, |group| group),
                _ => rounded.interleave::<4, _>(PANEL, panels.as_chunks_mut().0, |group| group),
            }
            rounded.longest
        });
        let norm = (longest.max().unwrap_or(0) as f32).sqrt();
        (panels, norm)
    }
}

impl Rounded {
    /// Within each run of `rows` rows, puts the same group of every row side by side.
    #[inline(always)]
    fn interleave<const GROUP: usize, T>(&self, rows: usize, packed: &mut [T], encode: impl Fn([i8; GROUP]) -> T) {
        let steps = self.width / GROUP;
        let runs = packed.chunks_exact_mut(rows * steps).zip(self.values.as_chunks().0.chunks_exact(rows * steps));
        for (packed, run) in runs {
            for (row, groups) in run.chunks_exact(steps).enumerate() {
                packed.chunks_exact_mut(rows).zip(groups).for_each(|(step, &group)| step[row] = encode(group));
            }
        }
    }
}
