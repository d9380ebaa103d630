//! From two loaded spaces to a model.

use serde::Serialize;
use ubdi_api::{
    Alignment, Context, Dictionary, Provenance, Settings, Sides, Space, Spaces, StageReport, measure::Judgement,
};

use crate::{Config, Error, Model, Result, advice::advice, model::Matched};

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
    pub seeds: Option<Dictionary>,
}

/// Runs a pipeline on the backend of `spaces`. The seed and the effort are those of `config`.
///
/// ```
/// use ubdi::{Config, api::Settings, datasets::synthetic::Synthetic};
///
/// let pair = Synthetic::default().generate();
/// let (model, _report) = ubdi::align(&pair.spaces, &Config::preset("vecmap")?, Settings::default())?;
/// assert!(model.evaluate(&pair.gold(), Default::default()).p_at_1 > 0.99);
/// # Ok::<(), ubdi::Error>(())
/// ```
pub fn align(spaces: &Spaces, config: &Config, settings: Settings) -> Result<(Model, Report)> {
    align_while(spaces, config, settings, &|_| true)
}

/// After training, `proceed` hears what share of the words have been matched, and may abandon the run.
pub(crate) fn align_while(
    spaces: &Spaces,
    config: &Config,
    settings: Settings,
    proceed: &(dyn Fn(f64) -> bool + Sync),
) -> Result<(Model, Report)> {
    let mut cx = Context::new(Settings { seed: config.seed, effort: config.effort, ..settings });
    let alignment = config.pipeline().run(spaces, &mut cx)?;
    let (interrupted, stages) = (cx.is_interrupted(), cx.reports().to_vec());
    drop(cx);
    if !proceed(0.0) {
        return Err(Error::Interrupted);
    }
    let mapped = spaces.under(alignment.transforms(spaces));
    let (matched, judgement) = rayon::join(|| Matched::of(&mapped, proceed), || Judgement::of(spaces, &alignment));
    let report = Report { judgement, used: alignment.provenance(), interrupted, stages };
    let run = Run { advice: advice(spaces, config, &report), report: report.clone(), seeds: spaces.seeds.clone() };
    Ok((Model::new(matched?, config.to_yaml(), run), report))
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
    let run = Run { report: report.clone(), advice: Vec::new(), seeds: None };
    Ok((Model::new(Matched::of(&spaces, &|_| true)?, String::new(), run).labelled(labels), report))
}

pub(crate) fn is_same_space(a: &Space, b: &Space) -> bool {
    a.words() == b.words() && a.raw_vectors() == b.raw_vectors()
}
