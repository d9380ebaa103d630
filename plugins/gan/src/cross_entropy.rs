//! Binary cross-entropy, from logits.

use ubdi_adversarial::{
    entrywise,
    tensor::{Entry, Tensor, rows, runs},
};

/// The mean over all rows, where mapped rows have the label `1 − smoothing` and real ones `smoothing`.
pub fn loss(mapped_logits: &[f32], real_logits: &[f32], smoothing: f32) -> f64 {
    let sum = |logits: &[f32], label: f32| -> f64 {
        logits.iter().map(|&logit| f64::from(logit.max(0.0) + (-logit.abs()).exp().ln_1p() - label * logit)).sum()
    };
    (sum(mapped_logits, 1.0 - smoothing) + sum(real_logits, smoothing))
        / (mapped_logits.len() + real_logits.len()) as f64
}

/// The gradient of `weight` times the mean, with respect to the logits. These form equal runs,
/// one for each of the `labels`.
pub fn gradient(logits: &Tensor, labels: &[f32], weight: f32) -> Tensor {
    let (labels, share) = (runs(labels, rows(logits) / labels.len(), logits), weight / rows(logits) as f32);
    entrywise!(labels, logits => (logits.sigmoid() - labels) * share)
}
