//! The numerical kernels of ubdi: matrices, decompositions and neighbour search.
//!
//! Every kernel gives the same result at any thread count: work is cut into blocks of a fixed
//! size, and partial results are combined in a fixed order.

mod assignment;
mod backend;
mod decompose;
mod matrix;
mod product;
pub mod random;
#[cfg(feature = "wgpu")]
mod resident;
mod retrieval;
mod rows;
mod rowwise;
mod search;
mod sinkhorn;
pub mod vector;

pub use assignment::assignment;
pub use backend::{Backend, BackendError, Kernel};
pub use burn;
pub use decompose::{Eigen, Svd};
pub use matrix::{Matrix, cached};
pub use retrieval::{CSLS_NEIGHBOURS, Csls, Neighbourhoods, Retrieval, Retriever};
pub use rows::Rows;
pub use search::{Graph, Group, InstructionSet, Neighbour, Neighbours, Search, nearest};
pub use sinkhorn::{Sinkhorn, Transport};
