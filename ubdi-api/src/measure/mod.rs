//! How good an alignment is. Only [`Gold`] scoring knows any answers, and no plugin is given one.

mod criterion;
mod scoring;

pub use criterion::Criterion;
pub use scoring::{Evaluation, Gold};
