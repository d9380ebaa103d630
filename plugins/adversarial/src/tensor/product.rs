//! Matrix products for small batches: they add in place, and read a transposed operand as it lies.

use faer::{Accum, MatMut, MatRef, Par};
use ubdi_api::kernels::burn::backend::Flex;

use super::{Host, Tensor, edit, from_values, host};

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

/// The parts depend on the shapes alone, so the result does not depend on the threads.
fn multiply(out: MatMut<f32>, accum: Accum, weight: f32, left: MatRef<f32>, right: MatRef<f32>) {
    let (rows, columns) = out.shape();
    let longer = rows.max(columns);
    if rows * columns * left.ncols() < SHARED_WORK || longer < 2 * NARROWEST {
        return faer::linalg::matmul::matmul(out, accum, left, right, weight, Par::Seq);
    }
    let cut = (longer + TILE) / (2 * TILE) * TILE;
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
