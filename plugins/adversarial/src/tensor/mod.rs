//! The tensor operations that training is made of.
//!
//! Products and entrywise formulas work in place on f32 flex tensors. On any other backend or
//! precision they are plain Burn operations.

mod entrywise;
mod product;

pub use entrywise::{Entry, apply};
pub use product::{add_product, gram, product};
use ubdi_api::kernels::burn::{
    self,
    backend::{Flex, tensor::FloatTensor},
    tensor::{DType, TensorData},
};

pub type Tensor = burn::tensor::Tensor<2>;

type Host = FloatTensor<Flex>;

/// `values`, in row-major order, on the device and in the precision of `like`.
pub fn upload(values: Vec<f32>, shape: [usize; 2], like: &Tensor) -> Tensor {
    Tensor::from_data(TensorData::new(values, shape), (&like.device(), like.dtype()))
}

/// One value throughout, on the device and in the precision of `like`.
pub fn filled(value: f32, shape: [usize; 2], like: &Tensor) -> Tensor {
    Tensor::full(shape, value, (&like.device(), like.dtype()))
}

/// A column that holds each of `values` in turn, for `rows` rows each.
pub fn runs(values: &[f32], rows: usize, like: &Tensor) -> Tensor {
    let column = values.iter().flat_map(|&value| std::iter::repeat_n(value, rows)).collect();
    upload(column, [values.len() * rows, 1], like)
}

pub fn rows(tensor: &Tensor) -> usize {
    tensor.dims()[0]
}

/// The rows of all `parts`, in order.
pub fn stack(parts: &[&Tensor]) -> Tensor {
    Tensor::cat(parts.iter().copied().cloned().collect(), 0)
}

/// The run of `size` rows that has the number `index`.
pub fn part(tensor: &Tensor, index: usize, size: usize) -> Tensor {
    tensor.clone().narrow(0, index * size, size)
}

pub fn transposed(tensor: &Tensor) -> Tensor {
    tensor.clone().transpose()
}

/// The sum of each row, as a column.
pub fn row_sums(tensor: &Tensor) -> Tensor {
    product(tensor, &filled(1.0, [tensor.dims()[1], 1], tensor))
}

/// The dot product of each row of `a` with the same row of `b`, as a column.
pub fn row_dots(a: &Tensor, b: &Tensor) -> Tensor {
    let a = a.clone();
    row_sums(&crate::entrywise!(a, b => a * b))
}

/// The mean of all entries. It waits for the device.
pub fn mean(tensor: Tensor) -> f64 {
    tensor.mean_dim(1).mean().into_scalar()
}

/// The tensor's own memory, if it holds f32 on flex.
fn host(tensor: &Tensor) -> Option<Host> {
    tensor.clone().try_into_primitive::<Flex>().ok().filter(|host| host.dtype() == DType::F32)
}

fn from_values(values: Vec<f32>, shape: [usize; 2]) -> Host {
    Host::from_data(TensorData::new(values, shape))
}

/// Edits the row-major entries of a tensor that [`host`] accepts. They are copied only if shared.
fn edit(tensor: Tensor, change: impl FnOnce(&mut [f32])) -> Tensor {
    let shape = tensor.dims();
    let mut host = tensor.try_into_primitive::<Flex>().expect("the tensor is on flex");
    if !host.is_contiguous() {
        host = host.to_contiguous();
    }
    if !host.is_unique() {
        host = from_values(host.as_slice().expect("contiguous f32").to_vec(), shape);
    }
    let start = host.layout().start_offset();
    change(&mut host.storage_mut()[start..][..shape[0] * shape[1]]);
    Tensor::from_primitive::<Flex>(host)
}
