//! From two loaded spaces to a model.

use ubdi_api::{Context, Settings, Spaces, measure::Judgement};

use crate::{Config, Error, Model, Report, Result, advice::advice, model::Matched, report::Run};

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
    let run = Run { advice: advice(spaces, config, &report), report: report.clone() };
    Ok((Model::new(matched?, config.to_yaml(), run, spaces.seeds.clone()), report))
}
