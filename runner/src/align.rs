use serde::Serialize;
use ubdi_api::{Alignment, Context, Provenance, Settings, Sides, Space, Spaces, StageReport, measure::Judgement};

use crate::{Config, Error, Model, Result};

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
    Ok((Model::new(&spaces.under(alignment.transforms(spaces)), config.to_yaml(), &report), report))
}

/// Pairs the sources of two models that have one target, the pivot. Nothing is trained: both go
/// into the pivot's coordinates, and the result gets a verdict of its own.
pub fn connect(from: &Model, to: &Model) -> Result<(Model, Report)> {
    if !is_same_space(from.spaces().target, to.spaces().target) {
        return Err(Error::Invalid("the two models do not have the same target".into()));
    }
    let spaces = Spaces::new(from.landed_source(), to.landed_source());
    let either_used = |what: &str| [from, to].iter().any(|model| model.report()["used"][what] == true);
    let used = Provenance {
        spellings: either_used("spellings"),
        seeds: either_used("seeds"),
        ambiguous: either_used("ambiguous"),
        ..Provenance::default()
    };
    let report = Report {
        judgement: Judgement::of(&spaces, &Alignment::from_transforms(spaces.transforms()).with_provenance(used)),
        used,
        interrupted: [from, to].iter().any(|model| model.report()["interrupted"] == true),
        stages: Vec::new(),
    };
    let labels = Sides::new(from, to).map(|model| model.labels().source.clone());
    Ok((Model::new(&spaces, String::new(), &report).labelled(labels), report))
}

pub(crate) fn is_same_space(a: &Space, b: &Space) -> bool {
    a.words() == b.words() && a.raw_vectors() == b.raw_vectors()
}
