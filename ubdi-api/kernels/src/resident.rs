//! The steps of self-learning on a GPU. Vectors stay on the device, and only row numbers, scores
//! and maps cross to the host. Each step declines matrices that do not fit in one buffer.

use burn::tensor::{Device, Int, Tensor, TensorData, Transaction};

use crate::{
    Matrix,
    product::{DEVICE_BUFFER, device_rows},
    search::Group,
};

/// A sum over many rows is cut into this many, or the product would occupy few of the cores.
const PARTIAL_SUMS: usize = 32;

/// Below this size the host's decomposition takes less time than launching the iteration.
const MIN_ITERATED_SIZE: usize = 128;
/// The iteration is planned for singular values down to this share of the Frobenius norm.
const SMALLEST_VALUE: f32 = 2e-5;
/// A larger scale would fold the top singular values into the rounding error.
const LARGEST_SCALE: f32 = 1.69;
const ORTHOGONALITY_ERROR: f32 = 1e-4;

/// The matrix as one tensor on a GPU, where it then stays.
pub(crate) fn whole(matrix: &Matrix) -> Option<Tensor<2>> {
    let fits = (1..=DEVICE_BUFFER).contains(&(matrix.rows() * matrix.columns()));
    (matrix.backend().is_wgpu() && fits).then(|| matrix.tensor())
}

fn both(x: &Matrix, y: &Matrix) -> Option<(Tensor<2>, Tensor<2>)> {
    Some((whole(x)?, whole(&y.on(x.backend()))?))
}

fn rows_of(tensor: &Tensor<2>, rows: impl Iterator<Item = usize>) -> Tensor<2> {
    let rows: Vec<i32> = rows.map(|row| row as i32).collect();
    let count = rows.len();
    tensor.clone().select(0, Tensor::<1, Int>::from_data(TensorData::new(rows, [count]), &tensor.device()))
}

fn upload<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// See [`Matrix::outer_sum`].
pub(crate) fn outer_sum(left: &Matrix, right: &Matrix, terms: &[(usize, usize, f32)]) -> Option<Matrix> {
    let (x, y) = both(left, right)?;
    let (rows, columns) = (left.columns(), right.columns());
    let parts = PARTIAL_SUMS.min(DEVICE_BUFFER / (rows * columns)).max(1);
    let sum = |terms: &[(usize, usize, f32)]| {
        let run = terms.len().div_ceil(parts);
        let padded = || terms.iter().copied().chain(std::iter::repeat((0, 0, 0.0))).take(parts * run);
        let weights = upload(padded().map(|term| term.2).collect(), [parts * run, 1], &x.device());
        let a = (rows_of(&x, padded().map(|term| term.0)) * weights).reshape([parts, run, rows]);
        let b = rows_of(&y, padded().map(|term| term.1)).reshape([parts, run, columns]);
        a.transpose().matmul(b).sum_dim(0).reshape([rows, columns])
    };
    let block = (device_rows(rows.max(columns)) / parts).max(1) * parts;
    Some(Matrix::from_tensor(terms.chunks(block).map(sum).reduce(|a, b| a + b)?, left.backend()))
}

/// The dot product of each pair of rows.
pub(crate) fn pair_dots(x: &Matrix, y: &Matrix, pairs: impl Iterator<Item = (usize, usize)>) -> Option<Vec<f32>> {
    let block = device_rows(x.columns());
    let ((x, y), pairs) = (both(x, y)?, Vec::from_iter(pairs));
    let dots = |pairs: &[(usize, usize)]| {
        (rows_of(&x, pairs.iter().map(|pair| pair.0)) * rows_of(&y, pairs.iter().map(|pair| pair.1))).sum_dim(1)
    };
    let read = (!pairs.is_empty())
        .then(|| pairs.chunks(block).map(dots).fold(Transaction::default(), Transaction::register))?;
    Some(read.execute().iter().flat_map(|dots| dots.iter::<f32>()).collect())
}

/// For each group, the place of each row's best column and of each column's best row. Many groups
/// share one batched product, for which the shorter ones repeat their last member.
pub(crate) fn best_in_groups(
    (x, x_penalty): (&Matrix, impl Fn(usize) -> f32),
    (y, y_penalty): (&Matrix, impl Fn(usize) -> f32),
    groups: &[Group],
) -> Option<Vec<Group>> {
    let (width, height, length) =
        (x.columns(), groups.iter().map(|group| group.0.len()).max()?, groups.iter().map(|group| group.1.len()).max()?);
    let at_once = Some(DEVICE_BUFFER / (height.max(width) * length.max(width))).filter(|&count| count > 0)?;
    let (x, y) = both(x, y)?;
    let filled =
        |members: &[usize], size: usize| Vec::from_iter((0..size).map(|place| members[place.min(members.len() - 1)]));
    let mut read = Transaction::default();
    for batch in groups.chunks(at_once) {
        let (count, device) = (batch.len(), x.device());
        let rows: Vec<usize> = batch.iter().flat_map(|group| filled(&group.0, height)).collect();
        let columns: Vec<usize> = batch.iter().flat_map(|group| filled(&group.1, length)).collect();
        let a = rows_of(&x, rows.iter().copied()).reshape([count, height, width]);
        let b = rows_of(&y, columns.iter().copied()).reshape([count, length, width]);
        let dots = a.matmul(b.transpose());
        // A row's own penalty changes nothing in its choice.
        let of_rows = upload(rows.iter().map(|&row| x_penalty(row)).collect(), [count, height, 1], &device);
        let of_columns = upload(columns.iter().map(|&row| y_penalty(row)).collect(), [count, 1, length], &device);
        read = read.register((dots.clone() - of_columns).argmax(2)).register((dots - of_rows).argmax(1));
    }
    let read = read.execute();
    let places = |side: usize| Vec::from_iter(read.iter().skip(side).step_by(2).flat_map(|data| data.iter::<i32>()));
    let (forward, backward) = (places(0), places(1));
    let within = |places: &[i32], own: &[usize], others: &[usize]| {
        places[..own.len()].iter().map(|&place| (place as usize).min(others.len() - 1)).collect()
    };
    let found = groups.iter().zip(forward.chunks(height).zip(backward.chunks(length)));
    Some(found.map(|((rows, columns), (a, b))| (within(a, rows, columns), within(b, columns, rows))).collect())
}

/// The polar factor of a square matrix by the scaled Newton-Schulz iteration (Chen and Chow 2014),
/// unless the matrix is too near singular for it.
pub(crate) fn polar(matrix: &Matrix) -> Option<Matrix> {
    let size = Some(matrix.rows()).filter(|&size| size == matrix.columns() && size >= MIN_ITERATED_SIZE)?;
    let tensor = whole(matrix)?;
    let mut x = tensor.clone() / tensor.square().sum().sqrt().reshape([1, 1]);
    let mut lowest = SMALLEST_VALUE;
    while lowest < 1.0 - 1e-6 {
        let scale = (3.0 / (1.0 + lowest + lowest * lowest)).sqrt().min(LARGEST_SCALE);
        let (linear, cubic) = (1.5 * scale, 0.5 * scale.powi(3));
        x = x.clone() * linear - x.clone().matmul(x.clone().transpose().matmul(x)) * cubic;
        lowest = linear * lowest - cubic * lowest.powi(3);
    }
    let gram = Matrix::from_tensor(x.clone().transpose().matmul(x.clone()), matrix.backend());
    (gram.max_difference(&Matrix::identity(size)) < ORTHOGONALITY_ERROR)
        .then(|| Matrix::from_tensor(x, matrix.backend()))
}
