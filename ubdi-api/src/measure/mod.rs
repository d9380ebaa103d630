//! How good an alignment is. Only [`Gold`] scoring knows any answers, and no plugin is given one.

mod confidence;
mod cosines;
mod criterion;
mod cross_validation;
mod evidence;
mod frequency;
mod scoring;
mod verdict;

pub use confidence::{Band, Confidence};
pub use cosines::{map_agreement, mean_best_cosine};
pub use criterion::Criterion;
pub use cross_validation::{CrossValidation, MIN_SCORED_SEEDS};
pub use evidence::Evidence;
pub use frequency::log_rank;
pub use scoring::{Evaluation, Gold, Prediction};
pub use verdict::{Judgement, Reason, Verdict};
