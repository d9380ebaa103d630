//! Top-component variance: whether one direction makes all words look alike.

use serde::Serialize;
use ubdi_api::Space;

use super::study::Study;
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize)]
pub struct TopVariance {
    pub source: Variance,
    pub target: Option<Variance>,
}

/// Of one space's raw vectors.
#[derive(Clone, Debug, Serialize)]
pub struct Variance {
    #[serde(flatten)]
    pub spread: Spread,
    /// None if the space has no other axis.
    pub without_top_axis: Option<Spread>,
    pub words: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    /// The strongest axis's share of the variance.
    pub share: f64,
    /// Over all pairs of different words.
    pub mean_cosine: f64,
    /// Each principal axis's share of the variance, the strongest first.
    pub spectrum: Vec<f64>,
}

impl TopVariance {
    /// Each space that was measured, with the name of its side.
    pub(crate) fn sides(&self) -> impl Iterator<Item = (&'static str, &Variance)> {
        ["source", "target"].into_iter().zip([&self.source].into_iter().chain(&self.target))
    }

    pub(super) fn of(study: &Study) -> Result<Self> {
        let of_side = |space: &Space, side: &str| {
            let head = space.head(study.plan.words.get());
            let constant = || Error::Invalid(format!("the {side} vectors do not vary; check the vector file"));
            let spread = Spread::of(&head).ok_or_else(constant)?;
            let dropped = study.apply(&study.plan.drop_top_axis, space, side).ok();
            let without_top_axis = dropped.and_then(|dropped| Spread::of(&dropped.head(head.len())));
            Ok::<_, Error>(Variance { spread, without_top_axis, words: head.len() })
        };
        Ok(Self {
            source: of_side(&study.subject.source, "source")?,
            target: study.subject.target.as_ref().map(|target| of_side(target, "target")).transpose()?,
        })
    }
}

impl Spread {
    pub(crate) fn of(space: &Space) -> Option<Self> {
        let centred = space.vectors().subtract_from_rows(&space.vectors().column_means());
        let variances = centred.transposed_matmul(&centred).symmetric_eigenvalues();
        let variances = variances.iter().map(|&variance| f64::from(variance.max(0.0)));
        let total: f64 = variances.clone().sum();
        let spectrum: Vec<f64> = variances.map(|variance| variance / total).collect();
        total.is_normal().then(|| Self { share: spectrum[0], mean_cosine: mean_cosine(space), spectrum })
    }
}

/// The square of the sum of the unit rows holds every pair's cosine, and each row's with itself.
fn mean_cosine(space: &Space) -> f64 {
    let unit = space.vectors().unit_rows();
    let all: f64 = unit.column_sums().iter().map(|sum| sum * sum).sum();
    (all - unit.inner(&unit)) / (space.len() as f64 * (space.len() - 1) as f64)
}
