use std::{
    fmt,
    ops::Range,
    slice::ChunksExact,
    sync::{Arc, OnceLock},
};

use burn::{
    backend::{Flex, tensor::FloatTensor},
    tensor::{Tensor, TensorData},
};

use crate::Backend;

/// An immutable f32 matrix: a Burn `Tensor<2>` whose rows the host can also read.
///
/// On flex the two views share their memory. On other backends each is copied from the other
/// when it is first asked for, so a chain of products stays on the device. Cloning is cheap.
#[derive(Clone)]
pub struct Matrix {
    views: Arc<Views>,
    rows: usize,
    columns: usize,
    backend: Backend,
}

#[derive(Default)]
struct Views {
    /// Always contiguous and row-major.
    host: OnceLock<FloatTensor<Flex>>,
    device: OnceLock<Tensor<2>>,
}

impl Matrix {
    /// Takes `values` in row-major order.
    pub fn new(rows: usize, columns: usize, values: Vec<f32>) -> Self {
        assert_eq!(values.len(), rows * columns, "{rows} × {columns} values expected");
        Self::from_host(
            FloatTensor::<Flex>::from_data(TensorData::new(values, [rows, columns])),
            [rows, columns],
            Backend::cpu(),
        )
    }

    /// Calls `entry(row, column)` in row-major order.
    pub fn from_fn(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> f32) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| entry(row, column)));
        }
        Self::new(rows, columns, values)
    }

    /// Ones on the diagonal. A wide one pads vectors with zeros, and a tall one cuts them.
    pub fn eye(rows: usize, columns: usize) -> Self {
        Self::from_fn(rows, columns, |row, column| f32::from(row == column))
    }

    pub fn identity(size: usize) -> Self {
        Self::eye(size, size)
    }

    /// Wraps a tensor that lives on `backend`, without its gradient.
    pub fn from_tensor(tensor: Tensor<2>, backend: &Backend) -> Self {
        let tensor = if tensor.device().is_autodiff() { tensor.inner() } else { tensor };
        let [rows, columns] = tensor.dims();
        let views = Views { device: tensor.into(), ..Views::default() };
        Self { views: Arc::new(views), rows, columns, backend: backend.clone() }
    }

    fn from_host(host: FloatTensor<Flex>, [rows, columns]: [usize; 2], backend: Backend) -> Self {
        let views = Views { host: host.into(), ..Views::default() };
        Self { views: Arc::new(views), rows, columns, backend }
    }

    /// A matrix of the given values on this one's backend.
    pub(crate) fn sibling(&self, rows: usize, columns: usize, values: Vec<f32>) -> Self {
        Self { backend: self.backend.clone(), ..Self::new(rows, columns, values) }
    }

    /// The same values, for work on `backend`.
    pub fn on(&self, backend: &Backend) -> Self {
        if backend.device() == self.backend.device() {
            Self { backend: backend.clone(), ..self.clone() }
        } else {
            Self::from_host(self.host().clone(), self.shape(), backend.clone())
        }
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// The matrix as a tensor on its backend's device.
    pub fn tensor(&self) -> Tensor<2> {
        cached(&self.views.device, || {
            if self.backend.is_flex() {
                Tensor::from_primitive::<Flex>(self.host().clone())
            } else {
                Tensor::from_data(TensorData::new(self.values().to_vec(), self.shape()), self.backend.device())
            }
        })
        .clone()
    }

    fn host(&self) -> &FloatTensor<Flex> {
        cached(&self.views.host, || {
            let tensor = self.views.device.get().expect("a matrix has at least one view").clone();
            if self.backend.is_flex() {
                tensor.try_into_primitive::<Flex>().expect("the tensor is on flex").to_contiguous()
            } else {
                let values: Vec<f32> = tensor.into_data().try_into_vec().expect("tensors hold f32");
                FloatTensor::<Flex>::from_data(TensorData::new(values, self.shape()))
            }
        })
    }

    /// All entries in row-major order.
    pub fn values(&self) -> &[f32] {
        if self.rows * self.columns == 0 {
            return &[];
        }
        self.host().as_slice().expect("the host view is contiguous f32")
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.columns..][..self.columns]
    }

    pub fn iter_rows(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.columns)
    }

    /// A run of rows, sharing this matrix's memory.
    pub fn slice_rows(&self, rows: Range<usize>) -> Self {
        assert!(rows.start <= rows.end && rows.end <= self.rows, "rows {rows:?} of {}", self.rows);
        if rows.len() == self.rows {
            return self.clone();
        }
        if rows.is_empty() {
            return self.sibling(0, self.columns, Vec::new());
        }
        match self.views.device.get() {
            Some(tensor) if !self.backend.is_flex() => {
                Self::from_tensor(tensor.clone().narrow(0, rows.start, rows.len()), &self.backend)
            }
            _ => Self::from_host(
                self.host().narrow(0, rows.start, rows.len()),
                [rows.len(), self.columns],
                self.backend.clone(),
            ),
        }
    }

    /// The first `rows` rows, or all of them if there are fewer.
    pub fn head(&self, rows: usize) -> Self {
        self.slice_rows(0..rows.min(self.rows))
    }

    /// Consecutive runs of at most `size` rows, each with the number of its first row.
    pub fn blocks(&self, size: usize) -> impl Iterator<Item = (usize, Self)> {
        (0..self.rows).step_by(size).map(move |start| (start, self.slice_rows(start..self.rows.min(start + size))))
    }

    pub fn is_finite(&self) -> bool {
        // Without a branch for each value, so that it vectorises.
        self.values().chunks(1024).all(|chunk| chunk.iter().fold(true, |all, value| all & value.is_finite()))
    }

    /// The largest difference between corresponding entries; not a number if any of them is not.
    pub fn max_difference(&self, other: &Self) -> f32 {
        assert_eq!(self.shape(), other.shape());
        let differences = self.values().iter().zip(other.values()).map(|(a, b)| (a - b).abs());
        differences.max_by(f32::total_cmp).unwrap_or(0.0)
    }
}

/// Fills `cell` without holding its lock. `make` may wait on rayon, and a waiting thread runs
/// other jobs, which may ask for the same cell.
pub fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.views, &other.views) || (self.shape() == other.shape() && self.values() == other.values())
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = &self.values()[..self.values().len().min(6)];
        write!(f, "Matrix({} × {} on {}, starting {first:?})", self.rows, self.columns, self.backend.name())
    }
}
