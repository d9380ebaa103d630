//! How good an alignment is. Only [`Gold`] scoring knows any answers, and no plugin is given one.

mod criterion;
mod evidence;
mod scoring;
mod verdict;

pub use criterion::Criterion;
pub use evidence::Evidence;
pub use scoring::{Evaluation, Gold};
pub use verdict::{Judgement, Reason, Verdict};
