use serde::Serialize;
use ubdi_api::{Context, Provenance, Settings, Spaces, StageReport, measure::Judgement};

use crate::{Config, Model, Result};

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

/// Runs a pipeline on the backend of `spaces`. The seed and the effort are those of `config`.
pub fn align(spaces: &Spaces, config: &Config, settings: Settings) -> Result<(Model, Report)> {
    let mut cx = Context::new(Settings { seed: config.seed, effort: config.effort, ..settings });
    let alignment = config.pipeline().run(spaces, &mut cx)?;
    let interrupted = cx.is_interrupted();
    let report = Report {
        judgement: Judgement::of(spaces, &alignment),
        used: alignment.provenance(),
        interrupted,
        stages: cx.reports().to_vec(),
    };
    Ok((Model::new(&spaces.under(alignment.transforms(spaces)), config, &report), report))
}
