//! Matrix products. They run on the backend of the left operand.

use std::ops::Range;

use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::{Matrix, Neighbour, Neighbours, vector};

/// Entries in one device buffer: 64 MiB, half of the limit that every wgpu adapter grants.
pub(crate) const DEVICE_BUFFER: usize = 1 << 24;

/// Multiplications in one parallel job. Blocks depend on shapes alone, never on the threads.
const JOB: usize = 1 << 23;

/// Entries that are worth clearing on several threads.
const SHARED_ZEROS: usize = 1 << 20;

/// The most partial sums that a product over rows is cut into.
const PARTIAL_SUMS: usize = 32;
const SUMMED_AT_ONCE: usize = 1 << 13;

impl Matrix {
    /// `self · right`
    pub fn matmul(&self, right: &Self) -> Self {
        assert_eq!(self.columns(), right.rows(), "{self:?} · {right:?}");
        if self.backend().is_flex() {
            return self.host_product(right.view());
        }
        self.device_product(right.on(self.backend()).tensor())
    }

    /// `self · rightᵀ`: the dot product of each row with each row of `right`.
    pub fn matmul_transposed(&self, right: &Self) -> Self {
        assert_eq!(self.columns(), right.columns(), "{self:?} · {right:?}ᵀ");
        if self.backend().is_flex() {
            return self.host_product(right.view().transpose());
        }
        let right = right.on(self.backend());
        let parts = right
            .blocks(device_rows(right.columns()))
            .map(|(_, block)| self.device_product(block.tensor().transpose()));
        parts.reduce(|left, right| left.beside(&right)).unwrap_or_else(|| self.sibling(self.rows(), 0, Vec::new()))
    }

    /// `selfᵀ · right`: the sum over rows of their outer products.
    pub fn transposed_matmul(&self, right: &Self) -> Self {
        assert_eq!(self.rows(), right.rows(), "{self:?}ᵀ · {right:?}");
        let right = right.on(self.backend());
        self.sum_over_blocks(right.columns(), |rows| right.slice_rows(rows))
    }

    /// `selfᵀ` times a matrix of `columns` columns, whose runs of rows `right` gives.
    fn sum_over_blocks(&self, columns: usize, right: impl Fn(Range<usize>) -> Self + Sync) -> Self {
        let rows = self.columns();
        let block = if self.backend().is_flex() {
            job_rows(rows * columns).max(rows).max(self.rows().div_ceil(PARTIAL_SUMS))
        } else {
            device_rows(rows.max(columns))
        };
        let part = |(first, left): (usize, Self)| {
            let right = right(first..first + left.rows());
            if self.backend().is_flex() {
                self.sibling(rows, columns, product(left.view().transpose(), right.view()))
            } else {
                Self::from_tensor(left.tensor().transpose().matmul(right.tensor()), self.backend())
            }
        };
        let parts: Vec<Self> = Vec::from_iter(self.blocks(block)).into_par_iter().map(part).collect();
        let mut sum = vec![0.0; rows * columns];
        let parts = Vec::from_iter(parts.iter().map(Self::values));
        sum.par_chunks_mut(SUMMED_AT_ONCE).enumerate().for_each(|(chunk, sum)| {
            parts.iter().for_each(|part| vector::add_scaled(sum, 1.0, &part[chunk * SUMMED_AT_ONCE..]));
        });
        self.sibling(rows, columns, sum)
    }

    /// `Σ weight · self[i]ᵀ right[j]` over the terms `(i, j, weight)`.
    pub fn outer_sum(&self, right: &Self, terms: &[(usize, usize, f32)]) -> Self {
        #[cfg(feature = "wgpu")]
        if let Some(sum) = crate::resident::outer_sum(self, right, terms) {
            return sum;
        }
        // The partners of a row are added up first, so the product is no larger for more terms.
        let pairs = terms.iter().map(|&(row, partner, weight)| (row, Neighbour::new(partner, weight)));
        let partners = Neighbours::grouped(self.rows(), pairs);
        let (values, width) = (right.values(), right.columns());
        self.sum_over_blocks(width, |rows| {
            self.build_rows(
                rows.len(),
                width,
                #[inline(always)]
                |row, sum| {
                    for partner in &partners[rows.start + row] {
                        vector::add_scaled(sum, partner.score, &values[partner.index() * width..][..width]);
                    }
                },
            )
        })
    }

    fn host_product(&self, right: MatRef<f32>) -> Self {
        self.sibling(self.rows(), right.ncols(), product(self.view(), right))
    }

    fn device_product(&self, right: burn::tensor::Tensor<2>) -> Self {
        let [inner, columns] = right.dims();
        if self.rows() == 0 {
            return self.sibling(0, columns, Vec::new());
        }
        let blocks = self.blocks(device_rows(inner.max(columns)));
        Self::stack(blocks.map(|(_, block)| Self::from_tensor(block.tensor().matmul(right.clone()), self.backend())))
    }

    pub(crate) fn view(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(self.values(), self.rows(), self.columns())
    }
}

/// How many rows of `columns` entries fit in one device buffer.
pub(crate) fn device_rows(columns: usize) -> usize {
    (DEVICE_BUFFER / columns.max(1)).max(1)
}

fn job_rows(row_cost: usize) -> usize {
    JOB.div_ceil(row_cost.max(1)).next_multiple_of(192)
}

/// `left · right` in row-major order.
fn product(left: MatRef<f32>, right: MatRef<f32>) -> Vec<f32> {
    let columns = right.ncols();
    let mut values = zeros(left.nrows() * columns);
    let block = job_rows(left.ncols() * columns);
    values.par_chunks_mut(block * columns.max(1)).enumerate().for_each(|(index, out)| {
        let rows = out.len() / columns;
        let out = MatMut::from_row_major_slice_mut(out, rows, columns);
        faer::linalg::matmul::matmul(out, Accum::Replace, left.subrows(index * block, rows), right, 1.0, Par::Seq);
    });
    values
}

/// Reused memory must be cleared, which on one thread would leave the others idle.
pub(crate) fn zeros(count: usize) -> Vec<f32> {
    if count < SHARED_ZEROS {
        vec![0.0; count]
    } else {
        (0..count).into_par_iter().with_min_len(SHARED_ZEROS / 4).map(|_| 0.0).collect()
    }
}
