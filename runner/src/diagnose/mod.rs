//! Why a pair of spaces is easy or hard to align: the diagnostics of Li et al. (2020), and the
//! loss landscape of Hartmann et al. (2019).
//!
//! ```
//! use ubdi::{datasets::synthetic::Synthetic, diagnose::{Diagnostic, Plan, Subject, diagnose}};
//!
//! let pair = Synthetic::default().generate();
//! let (source, target) = (pair.spaces.source, Some(pair.spaces.target));
//! let subject = Subject { source, target, gold: Some(pair.truth), seeds: None };
//! let found = diagnose(&subject, &[Diagnostic::Hubness], &Plan::default(), Default::default())?;
//! assert_eq!(found.hubness.unwrap().value, 1.0);
//! # Ok::<(), ubdi::Error>(())
//! ```

mod finding;
mod forest;
mod graphs;
mod hubness;
mod kind;
mod landscape;
mod learning;
mod plan;
mod readings;
mod remedy;
mod standing;
mod start;
mod study;
mod variance;

pub use finding::Finding;
pub use graphs::EigenvectorSimilarity;
pub use hubness::{Hub, Hubness};
pub use kind::Diagnostic;
pub use landscape::{LandscapePoint, LossLandscape};
pub use learning::{MaxLearningAccuracy, MinSeedSize, SeedSearch, SimilarityThreshold, Trial, fewest};
pub use plan::Plan;
pub use remedy::Invocation;
use serde::Serialize;
pub(crate) use standing::Standing;
pub use start::{DictionarySimilarity, MaxStartAccuracy, StructuralSimilarity};
use ubdi_api::{Dictionary, Settings, Space, Value, json};
pub use variance::{Spread, TopVariance, Variance};

use self::study::Study;
use crate::{Error, Result};

/// What is examined.
#[derive(Clone, Debug)]
pub struct Subject {
    pub source: Space,
    pub target: Option<Space>,
    /// Known translations to score with.
    pub gold: Option<Dictionary>,
    /// Known translations to learn from. Without them the slow diagnostics take half of the gold words.
    pub seeds: Option<Dictionary>,
}

/// The result of each diagnostic that was asked for. Shares are in [0, 1].
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diagnosis {
    pub top_variance: Option<TopVariance>,
    pub eigenvector_similarity: Option<EigenvectorSimilarity>,
    pub hubness: Option<Hubness>,
    pub dictionary_similarity: Option<DictionarySimilarity>,
    pub structural_similarity: Option<StructuralSimilarity>,
    pub max_start_accuracy: Option<MaxStartAccuracy>,
    pub similarity_threshold: Option<SimilarityThreshold>,
    pub max_learning_accuracy: Option<MaxLearningAccuracy>,
    pub min_seed_size: Option<MinSeedSize>,
    pub loss_landscape: Option<LossLandscape>,
}

/// Runs the `wanted` diagnostics. No result depends on which others are wanted.
pub fn diagnose(subject: &Subject, wanted: &[Diagnostic], plan: &Plan, settings: Settings) -> Result<Diagnosis> {
    plan.check()?;
    wanted.iter().try_for_each(|one| one.check(subject.target.is_some(), subject.gold.is_some()))?;
    let study = &Study::new(subject, plan, settings)?;
    if wanted.iter().any(|one| !one.is_quick()) {
        study.lesson()?;
    }
    let mut found = Diagnosis::default();
    for diagnostic in Diagnostic::all().filter(|one| wanted.contains(one)) {
        found.add(diagnostic, study).map_err(|cause| Error::Invalid(format!("{diagnostic}: {cause}")))?;
        study.check_not_interrupted()?;
    }
    Ok(found)
}

impl Diagnosis {
    fn add(&mut self, diagnostic: Diagnostic, study: &Study) -> Result<()> {
        match diagnostic {
            Diagnostic::TopVariance => self.top_variance = Some(TopVariance::of(study)?),
            Diagnostic::EigenvectorSimilarity => self.eigenvector_similarity = Some(EigenvectorSimilarity::of(study)?),
            Diagnostic::Hubness => self.hubness = Some(Hubness::of(study)?),
            Diagnostic::DictionarySimilarity => self.dictionary_similarity = Some(DictionarySimilarity::of(study)?),
            Diagnostic::StructuralSimilarity => self.structural_similarity = Some(StructuralSimilarity::of(study)?),
            Diagnostic::MaxStartAccuracy => self.max_start_accuracy = Some(MaxStartAccuracy::of(study)),
            Diagnostic::SimilarityThreshold => self.similarity_threshold = Some(SimilarityThreshold::of(study)?),
            Diagnostic::MaxLearningAccuracy => self.max_learning_accuracy = Some(MaxLearningAccuracy::of(study)?),
            Diagnostic::MinSeedSize => self.min_seed_size = Some(MinSeedSize::of(study)?),
            Diagnostic::LossLandscape => self.loss_landscape = Some(LossLandscape::of(study)?),
        }
        Ok(())
    }

    /// Every number that is not part of a series, under its path in the JSON, such as `hubness.value`.
    pub fn numbers(&self) -> Vec<(String, f64)> {
        fn below(path: &[&str], value: &Value) -> Vec<(String, f64)> {
            match value {
                Value::Object(parts) => {
                    parts.iter().flat_map(|(key, part)| below(&[path, &[key.as_str()]].concat(), part)).collect()
                }
                _ => value.as_f64().map(|number| (path.join("."), number)).into_iter().collect(),
            }
        }
        below(&[], &json!(self))
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
