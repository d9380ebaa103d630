//! What the folder keeps of one run.

use serde::{Deserialize, Serialize};
use ubdi_api::measure::{Evaluation, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// A pipeline finished, well or badly.
    Run(Run),
    /// A diagnostic finished.
    Values(Vec<Measured>),
    Error(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub verdict: String,
    /// There is none without gold pairs.
    pub evaluation: Option<Scores>,
    /// The unsupervised criterion, unless no frequent word has a frequent match.
    pub criterion: Option<f64>,
    /// The time of all its stages, shared or not, without loading and scoring.
    pub seconds: f64,
    pub processor_seconds: f64,
}

/// The stored form of an [`Evaluation`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub p_at_1: f64,
    pub p_at_5: f64,
    pub p_at_10: f64,
    pub mrr: f64,
    pub coverage: f64,
    pub queries: usize,
    pub candidates: usize,
}

/// One number that a diagnostic gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub name: String,
    /// Where on a curve it lies, if it is part of one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<f64>,
    pub value: f64,
}

impl Outcome {
    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }

    pub fn values(&self) -> &[Measured] {
        if let Self::Values(values) = self { values } else { &[] }
    }

    pub fn error(&self) -> Option<&str> {
        if let Self::Error(message) = self { Some(message) } else { None }
    }
}

impl Run {
    pub fn is_aligned(&self) -> bool {
        self.verdict == Verdict::Aligned.to_string()
    }
}

impl From<Evaluation> for Scores {
    fn from(Evaluation { p_at_1, p_at_5, p_at_10, mrr, coverage, queries, candidates, .. }: Evaluation) -> Self {
        Self { p_at_1, p_at_5, p_at_10, mrr, coverage, queries, candidates }
    }
}
