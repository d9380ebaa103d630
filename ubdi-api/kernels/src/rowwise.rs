//! Operations on the rows and entries of a matrix. They run on the host.

use rayon::prelude::*;

use crate::{
    Matrix,
    vector::{self, vectorized},
};

/// Entries in one parallel job: enough to outweigh handing it to a thread.
const JOB: usize = 1 << 16;

/// Rows that stay in the cache through several steps, and rows that are worth a launch on a device.
const CACHED_ROWS: usize = 192;
const DEVICE_BLOCK_ROWS: usize = 6144;

impl Matrix {
    /// Builds a matrix on this one's backend in parallel; `fill(row, values)` gets a row of zeros.
    pub fn build_rows(&self, rows: usize, columns: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut values = crate::product::zeros(rows * columns);
        let job_rows = JOB.div_ceil(columns.max(1));
        values.par_chunks_mut(job_rows * columns.max(1)).enumerate().for_each(|(job, block)| {
            vectorized(
                #[inline(always)]
                || {
                    for (offset, row) in block.chunks_exact_mut(columns).enumerate() {
                        fill(job * job_rows + offset, row);
                    }
                },
            );
        });
        self.sibling(rows, columns, values)
    }

    /// A copy in which `change(row, values)` has edited each row.
    pub fn map_rows(&self, change: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let (values, columns) = (self.values(), self.columns());
        self.build_rows(
            self.rows(),
            columns,
            #[inline(always)]
            |row, out| {
                out.copy_from_slice(&values[row * columns..][..columns]);
                change(row, out);
            },
        )
    }

    /// What `change` makes of each block of rows, stacked. It keeps their number, and gives them `columns` entries.
    pub fn map_blocks(&self, columns: usize, change: impl Fn(Self) -> Self + Sync) -> Self {
        if !self.backend().is_flex() && self.rows() > 0 {
            return Self::stack(self.blocks(DEVICE_BLOCK_ROWS).map(|(_, block)| change(block)));
        }
        let mut values = vec![0.0; self.rows() * columns];
        values.par_chunks_mut(CACHED_ROWS * columns.max(1)).enumerate().for_each(|(block, out)| {
            let first = block * CACHED_ROWS;
            out.copy_from_slice(change(self.slice_rows(first..first + out.len() / columns)).values());
        });
        self.sibling(self.rows(), columns, values)
    }

    pub fn map(&self, change: impl Fn(f32) -> f32 + Sync) -> Self {
        self.map_rows(
            #[inline(always)]
            |_, row| row.iter_mut().for_each(|value| *value = change(*value)),
        )
    }

    /// Rows scaled to unit length. A zero row stays zero.
    pub fn unit_rows(&self) -> Self {
        self.map_rows(
            #[inline(always)]
            |_, row| vector::normalize(row),
        )
    }

    pub fn subtract_from_rows(&self, offset: &[f32]) -> Self {
        assert_eq!(offset.len(), self.columns());
        self.map_rows(
            #[inline(always)]
            |_, row| vector::add_scaled(row, -1.0, offset),
        )
    }

    /// `self + weight * other`
    pub fn add_scaled(&self, weight: f32, other: &Self) -> Self {
        assert_eq!(self.shape(), other.shape());
        let (values, columns) = (other.values(), other.columns());
        self.map_rows(
            #[inline(always)]
            |index, row| vector::add_scaled(row, weight, &values[index * columns..][..columns]),
        )
    }

    /// `diag(weights) · self`
    pub fn scale_rows(&self, weights: &[f32]) -> Self {
        assert_eq!(weights.len(), self.rows());
        self.map_rows(
            #[inline(always)]
            |index, row| row.iter_mut().for_each(|value| *value *= weights[index]),
        )
    }

    /// `self · diag(weights)`
    pub fn scale_columns(&self, weights: &[f32]) -> Self {
        assert_eq!(weights.len(), self.columns());
        self.map_rows(
            #[inline(always)]
            |_, row| row.iter_mut().zip(weights).for_each(|(value, weight)| *value *= weight),
        )
    }

    /// The given rows, in the given order.
    pub fn gather(&self, rows: &[usize]) -> Self {
        let (values, columns) = (self.values(), self.columns());
        self.build_rows(rows.len(), columns, |index, out| {
            out.copy_from_slice(&values[rows[index] * columns..][..columns])
        })
    }

    pub fn slice_columns(&self, columns: std::ops::Range<usize>) -> Self {
        let (values, width) = (self.values(), self.columns());
        self.build_rows(self.rows(), columns.len(), |row, out| {
            out.copy_from_slice(&values[row * width..][..width][columns.clone()])
        })
    }

    /// This matrix with the columns of `right` after its own.
    pub fn beside(&self, right: &Self) -> Self {
        assert_eq!(self.rows(), right.rows());
        let (a, b, left_width, right_width) = (self.values(), right.values(), self.columns(), right.columns());
        self.build_rows(self.rows(), left_width + right_width, |row, out| {
            out[..left_width].copy_from_slice(&a[row * left_width..][..left_width]);
            out[left_width..].copy_from_slice(&b[row * right_width..][..right_width]);
        })
    }

    /// The rows of all `parts`, in order, on the backend of the first. There must be one.
    pub fn stack(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = parts.into_iter().peekable();
        let first = parts.next().expect("at least one part to stack");
        if parts.peek().is_none() {
            return first;
        }
        let mut values = Vec::with_capacity(first.values().len() * (1 + parts.size_hint().0));
        values.extend_from_slice(first.values());
        for part in parts {
            assert_eq!(part.columns(), first.columns());
            values.extend_from_slice(part.values());
        }
        first.sibling(values.len() / first.columns(), first.columns(), values)
    }

    pub fn transpose(&self) -> Self {
        let (values, columns) = (self.values(), self.columns());
        self.build_rows(columns, self.rows(), |column, out| {
            out.iter_mut().enumerate().for_each(|(row, value)| *value = values[row * columns + column]);
        })
    }

    pub fn column_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns()];
        vectorized(
            #[inline(always)]
            || {
                for row in self.iter_rows() {
                    sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
                }
            },
        );
        sums
    }

    pub fn column_means(&self) -> Vec<f32> {
        self.column_sums().iter().map(|sum| (sum / self.rows().max(1) as f64) as f32).collect()
    }

    /// The dot product of each row with the same row of `other`.
    pub fn row_dots(&self, other: &Self) -> Vec<f32> {
        assert_eq!(self.shape(), other.shape());
        let (a, b, columns) = (self.values(), other.values(), self.columns());
        let mut dots = vec![0.0; self.rows()];
        vectorized(
            #[inline(always)]
            || {
                for (dot, (a, b)) in dots.iter_mut().zip(a.chunks_exact(columns).zip(b.chunks_exact(columns))) {
                    *dot = vector::dot(a, b);
                }
            },
        );
        dots
    }

    /// The sum of the products of corresponding entries.
    pub fn inner(&self, other: &Self) -> f64 {
        self.row_dots(other).into_iter().map(f64::from).sum()
    }
}
