//! Answers a few queries in one pass over vectors that stay in their file, without mapping them.
//!
//! A product with a mapped vector is a product with the vector as loaded, once the query has gone
//! backwards through the steps. Only normalising is not linear, and it divides by a known length.

use rayon::prelude::*;
use ubdi_api::{
    Matrix, Space, Step, Transform,
    kernels::{Neighbour, Neighbours, vector},
};

use super::tensors::StoredMatrix;
use crate::Result;

/// Values that are read at once; they fit in the second-level cache.
const BLOCK_VALUES: usize = 1 << 16;

/// For each word, its length before each of the steps that normalise.
pub(super) fn lengths(space: &Space) -> Matrix {
    let of_block = |mut vectors: Matrix| {
        let mut lengths = Vec::new();
        for step in space.transform().steps() {
            let next = Transform::from(step.clone()).apply(&vectors);
            if *step == Step::Normalize {
                // Unlike a sum of squares, this cannot leave the range of f32.
                lengths.push(vectors.row_dots(&next));
            }
            vectors = next;
        }
        Matrix::from_fn(vectors.rows(), lengths.len(), |row, step| lengths[step][row])
    };
    let normalising = space.transform().steps().iter().filter(|&step| *step == Step::Normalize).count();
    space.raw_vectors().map_blocks(normalising, of_block)
}

pub(super) fn nearest(
    vectors: &StoredMatrix,
    lengths: &Matrix,
    transform: &Transform,
    penalties: Option<&[f32]>,
    queries: &Matrix,
    k: usize,
) -> Result<Neighbours> {
    let (probes, changes) = backwards(transform, queries);
    let ([words, width], count) = (vectors.shape, queries.rows());
    let block_rows = BLOCK_VALUES.div_ceil(width);
    let score_block = |(block, scores): (usize, &mut [f32])| {
        let first = block * block_rows;
        let raw = vectors.slice(first..first + scores.len() / count)?;
        let rows = raw.iter_rows().zip(lengths.iter_rows().skip(first)).zip(scores.chunks_mut(count));
        let probes = probes.iter_rows();
        vector::vectorized(
            #[inline(always)]
            || {
                for ((row, lengths), scores) in rows {
                    for (query, (probe, score)) in probes.clone().zip(scores).enumerate() {
                        *score = forwards(vector::dot(row, probe), &changes, query, lengths);
                    }
                }
            },
        );
        Ok(())
    };
    let mut cosines = vec![0.0; words * count];
    cosines.par_chunks_mut(block_rows * count).enumerate().try_for_each::<_, Result<()>>(score_block)?;
    let best = |query: usize| {
        let score = |row: usize| cosines[row * count + query] - penalties.map_or(0.0, |penalties| penalties[row]);
        Neighbour::best_in(&Vec::from_iter((0..words).map(score)), k)
    };
    Ok((0..count).map(best).collect())
}

/// What a step does to the product of a vector and a query.
enum Change {
    /// One amount for each query.
    Subtract(Vec<f32>),
    DivideByLength,
}

/// The queries in the coordinates of the vectors as loaded, and the changes from there, in order.
fn backwards(transform: &Transform, queries: &Matrix) -> (Matrix, Vec<Change>) {
    let (mut probes, mut changes) = (queries.clone(), Vec::new());
    for step in transform.steps().iter().rev() {
        match step {
            Step::Multiply(matrix) => probes = probes.matmul_transposed(matrix),
            Step::Subtract(offset) => {
                changes.push(Change::Subtract(probes.iter_rows().map(|probe| vector::dot(probe, offset)).collect()))
            }
            Step::Normalize => changes.push(Change::DivideByLength),
        }
    }
    changes.reverse();
    (probes, changes)
}

#[inline(always)]
fn forwards(product: f32, changes: &[Change], query: usize, lengths: &[f32]) -> f32 {
    let mut lengths = lengths.iter();
    changes.iter().fold(product, |product, change| match change {
        Change::Subtract(amounts) => product - amounts[query],
        Change::DivideByLength => lengths.next().filter(|&&length| length > 0.0).map_or(0.0, |length| product / length),
    })
}
