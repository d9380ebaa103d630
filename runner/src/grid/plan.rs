//! What the folder keeps of the experiment: enough to make its tables without the inputs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Map;
use ubdi_api::Value;
use ubdi_datasets::synthetic::Perturbation;

use super::{Scores, experiment::Experiment, key::Key, labels, variants::Variant};

/// The version of the folder's layout. See docs/grid.md before changing anything that is stored.
pub const FORMAT: u64 = 1;

/// The threshold of Li et al. (2020).
const FAILS_BELOW: f64 = 5.0;

/// By table and row, a figure for each pair.
pub type Published = BTreeMap<String, BTreeMap<String, Vec<Option<f64>>>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    format: u64,
    pub(super) title: String,
    pub(super) notes: Vec<String>,
    pub(super) score: Score,
    /// The P@1, in percent, below which a run has failed.
    pub(super) fails_below: f64,
    /// The ids of the tables to show; all if empty.
    pub(super) tables: Vec<String>,
    pub(super) pairs: Vec<String>,
    pub(super) seeds: Vec<u64>,
    pub(super) rows: Vec<PlannedRow>,
    pub(super) published: Published,
    /// Each build that has been started in the folder, the latest first.
    #[serde(default)]
    pub(super) builds: Vec<Key>,
}

/// One pipeline or diagnostic under one perturbation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedRow {
    pub name: String,
    pub swept: Map<String, Value>,
    /// Empty for the data as it is.
    pub perturbation: String,
    pub diagnostic: Option<String>,
    /// With every default written out.
    pub settings: Value,
    /// By pair and seed.
    pub runs: Vec<Vec<Key>>,
}

/// The score that the tables show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    #[default]
    #[serde(rename = "p_at_1")]
    PAt1,
    #[serde(rename = "p_at_5")]
    PAt5,
    #[serde(rename = "p_at_10")]
    PAt10,
    #[serde(rename = "mrr")]
    Mrr,
}

impl Plan {
    pub(super) fn new(experiment: &Experiment, rows: Vec<PlannedRow>, published: Published, builds: Vec<Key>) -> Self {
        let (file, overrides) = (&experiment.file, &experiment.overrides);
        let changes = (overrides.set.iter().map(|assignment| format!("--set {assignment}")))
            .chain(overrides.max_vocab.map(|words| format!("--max-vocab {words}")))
            .chain(overrides.seeds.map(|seeds| format!("--seeds {seeds}")))
            .chain(overrides.any_build.then(|| "--any-build".into()));
        let changes = Some(labels::join(changes)).filter(|changes| !changes.is_empty());
        let file_name = || experiment.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            format: FORMAT,
            title: file.title.clone().unwrap_or_else(file_name),
            notes: file.notes.iter().cloned().chain(changes.map(|changes| format!("Changed by {changes}."))).collect(),
            score: file.score,
            fails_below: file.fails_below.unwrap_or(FAILS_BELOW),
            tables: file.tables.clone(),
            pairs: experiment.pairs.iter().map(|&place| file.pairs[place].name.clone()).collect(),
            seeds: experiment.seeds.clone(),
            rows,
            published,
            builds,
        }
    }

    /// Whether every list has one entry for each pair, or for each seed.
    pub(super) fn is_whole(&self) -> bool {
        let runs = self.rows.iter().map(|row| &row.runs);
        let mut figures = self.published.values().flat_map(BTreeMap::values);
        runs.clone().all(|pairs| pairs.len() == self.pairs.len())
            && runs.flatten().all(|seeds| seeds.len() == self.seeds.len())
            && figures.all(|pairs| pairs.len() == self.pairs.len())
    }

    pub(super) fn has_failed(&self, scores: &Scores) -> bool {
        scores.p_at_1 < self.fails_below / 100.0
    }
}

impl PlannedRow {
    pub(super) fn new(variant: &Variant, perturbation: &Perturbation) -> Self {
        Self {
            name: variant.name.clone(),
            swept: variant.swept.clone(),
            perturbation: perturbation.to_string(),
            diagnostic: variant.diagnostic().map(|diagnostic| diagnostic.to_string()),
            settings: variant.method.settings(),
            runs: Vec::new(),
        }
    }

    /// Its name in a table.
    pub fn label(&self) -> String {
        labels::join([&labels::with_values(&self.name, &self.swept), &self.perturbation])
    }

    /// The label, and which diagnostic it is, since one label may have several.
    pub fn description(&self) -> String {
        labels::join([self.label()].iter().chain(&self.diagnostic))
    }
}

impl Score {
    pub fn name(self) -> &'static str {
        match self {
            Self::PAt1 => "P@1",
            Self::PAt5 => "P@5",
            Self::PAt10 => "P@10",
            Self::Mrr => "MRR",
        }
    }

    /// In percent.
    pub fn of(self, scores: &Scores) -> f64 {
        let share = match self {
            Self::PAt1 => scores.p_at_1,
            Self::PAt5 => scores.p_at_5,
            Self::PAt10 => scores.p_at_10,
            Self::Mrr => scores.mrr,
        };
        100.0 * share
    }
}
