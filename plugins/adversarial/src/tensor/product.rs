//! Matrix products for small batches: they add in place, and read a transposed operand as it lies.

use faer::{
    Accum, MatMut, MatRef, Par,
    linalg::matmul::triangular::{self, BlockStructure},
};
use ubdi_api::kernels::burn::backend::Flex;

use super::{Host, Tensor, edit, from_values, host, transposed};

/// The fewest multiplications that are worth halving between two threads.
const SHARED_WORK: usize = 1 << 19;

/// No part of a product is cut narrower than this, or packing its operands would dominate.
const NARROWEST: usize = 96;

/// Cuts fall on whole register tiles.
const TILE: usize = 24;

/// `left · right`
pub fn product(left: &Tensor, right: &Tensor) -> Tensor {
    let (Some(left), Some(right)) = (strided(left), strided(right)) else {
        return left.clone().matmul(right.clone());
    };
    let (left, right) = (view(&left), view(&right));
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut values = vec![0.0; rows * columns];
    multiply(MatMut::from_row_major_slice_mut(&mut values, rows, columns), Accum::Replace, 1.0, left, right);
    Tensor::from_primitive::<Flex>(from_values(values, [rows, columns]))
}

/// `sum + weight · left · right`
pub fn add_product(sum: Tensor, weight: f32, left: &Tensor, right: &Tensor) -> Tensor {
    let (Some(left), Some(right)) = (strided(left), strided(right)) else {
        return sum + left.clone().matmul(right.clone()) * weight;
    };
    let [rows, columns] = sum.dims();
    edit(sum, |values| {
        multiply(
            MatMut::from_row_major_slice_mut(values, rows, columns),
            Accum::Add,
            weight,
            view(&left),
            view(&right),
        );
    })
}

/// `matrixᵀ · matrix`, of which only one triangle needs computing.
pub fn gram(matrix: &Tensor) -> Tensor {
    let size = matrix.dims()[1];
    let Some(host) = strided(matrix).filter(|_| size >= 2 * NARROWEST) else {
        return product(&transposed(matrix), matrix);
    };
    let mut values = vec![0.0; size * size];
    let (left, right) = view(&host).split_at_col(halfway(size));
    let (first, mut above, mut below, last) =
        MatMut::from_row_major_slice_mut(&mut values, size, size).split_at_mut(left.ncols(), left.ncols());
    let diagonal = |mut out: MatMut<f32>, part: MatRef<f32>| {
        let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        triangular::matmul(out.as_mut(), lower, Accum::Replace, part.transpose(), whole, part, whole, 1.0, Par::Seq);
        (0..part.ncols()).for_each(|row| (0..row).for_each(|column| out[(column, row)] = out[(row, column)]));
    };
    rayon::join(
        || rayon::join(|| diagonal(first, left), || diagonal(last, right)),
        || {
            multiply(below.as_mut(), Accum::Replace, 1.0, right.transpose(), left);
            above.copy_from(below.as_ref().transpose());
        },
    );
    Tensor::from_primitive::<Flex>(from_values(values, [size, size]))
}

fn halfway(length: usize) -> usize {
    (length + TILE) / (2 * TILE) * TILE
}

/// The parts depend on the shapes alone, so the result does not depend on the threads.
fn multiply(out: MatMut<f32>, accum: Accum, weight: f32, left: MatRef<f32>, right: MatRef<f32>) {
    let (rows, columns) = out.shape();
    let longer = rows.max(columns);
    if rows * columns * left.ncols() < SHARED_WORK || longer < 2 * NARROWEST {
        return faer::linalg::matmul::matmul(out, accum, left, right, weight, Par::Seq);
    }
    let cut = halfway(longer);
    let (outs, lefts, rights) = if columns >= rows {
        (out.split_at_col_mut(cut), (left, left), right.split_at_col(cut))
    } else {
        (out.split_at_row_mut(cut), left.split_at_row(cut), (right, right))
    };
    rayon::join(
        || multiply(outs.0, accum, weight, lefts.0, rights.0),
        || multiply(outs.1, accum, weight, lefts.1, rights.1),
    );
}

/// The tensor's memory, if it is f32 on flex, in row-major or column-major order.
fn strided(tensor: &Tensor) -> Option<Host> {
    host(tensor).map(|host| if host.is_contiguous() || is_column_major(&host) { host } else { host.to_contiguous() })
}

fn is_column_major(host: &Host) -> bool {
    host.layout().strides() == [1, host.layout().shape()[0] as isize]
}

fn view(host: &Host) -> MatRef<'_, f32> {
    let [rows, columns] = host.layout().shape().dims();
    let values = &host.storage()[host.layout().start_offset()..][..rows * columns];
    match host.is_contiguous() {
        true => MatRef::from_row_major_slice(values, rows, columns),
        false => MatRef::from_column_major_slice(values, rows, columns),
    }
}
