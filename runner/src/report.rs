use serde::Serialize;
use ubdi_api::{Provenance, StageReport, measure::Judgement};

/// What a run did.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub judgement: Judgement,
    /// What the result learned from, besides the vectors.
    pub used: Provenance,
    /// Whether the run was stopped early, with the best that it had then.
    pub interrupted: bool,
    pub stages: Vec<StageReport>,
}

/// What a model knows of its run until it is saved and loaded again.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub report: Report,
    pub advice: Vec<&'static str>,
}
