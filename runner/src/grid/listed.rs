//! The variants as the file lists them, before any `set` or `sweep`.

use serde_json::Map;
use ubdi_api::Pipeline;

use super::{
    experiment::Experiment,
    file::{Chain, PipelineEntry},
    labels,
    method::Method,
    variants::Variant,
};
use crate::{Config, Error, Result, diagnose};

pub fn listed(experiment: &Experiment) -> Result<Vec<Variant>> {
    let file = &experiment.file;
    let mut variants = Vec::new();
    let mut add =
        |name: &str, method, place| variants.push(Variant { name: name.into(), swept: Map::new(), method, place });
    let pipeline = |config: Config| {
        let (effort, max_vocab) = (file.effort.unwrap_or(config.effort), experiment.max_vocab());
        Method::Pipeline(Box::new(Config { effort, max_vocab: max_vocab.unwrap_or(config.max_vocab), ..config }))
    };

    if file.initializers.is_empty() && !file.refiners.is_empty() {
        return Err(
            experiment.mistake(&[&"refiners"], "`refiners` are crossed with `initializers`, and there are none")
        );
    }
    let no_refiners = [Chain::default()];
    let chains = if file.refiners.is_empty() { &no_refiners[..] } else { &file.refiners };
    let with_chains = |initializer| {
        chains.iter().map(move |chain| Pipeline { initializer: Clone::clone(initializer), refiners: chain.0.clone() })
    };
    let crossed: Vec<Pipeline> = file.initializers.iter().flat_map(with_chains).collect();
    for (at, (label, stages)) in labels::of_pipelines(&crossed).iter().zip(crossed).enumerate() {
        add(label, pipeline(stages.into()), ("initializers", at / chains.len()));
    }
    for (at, name) in file.presets.iter().enumerate() {
        let preset = Config::preset(name).map_err(|cause| experiment.mistake(&[&"presets", &at], cause))?;
        add(name, pipeline(preset), ("presets", at));
    }
    for (at, entry) in file.pipelines.iter().enumerate() {
        let config = entry.config().map_err(|cause| experiment.mistake(&[&"pipelines", &at, &"preset"], cause))?;
        add(&entry.name, pipeline(config), ("pipelines", at));
    }
    for (at, entry) in file.diagnostics.iter().enumerate() {
        let plan = Box::new(diagnose::Plan { preprocess: entry.preprocess.clone(), ..Default::default() });
        for &diagnostic in &entry.measures {
            add(&entry.name, Method::Diagnostic(diagnostic, plan.clone()), ("diagnostics", at));
        }
    }
    if variants.is_empty() {
        let remedy = "there is nothing to run; list `initializers`, `presets`, `pipelines` or `diagnostics`";
        return Err(experiment.mistake(&[], remedy));
    }
    Ok(variants)
}

impl PipelineEntry {
    fn config(&self) -> Result<Config> {
        let mut config = match (&self.preset, &self.initializer) {
            (Some(preset), _) => Config::preset(preset)?,
            (None, Some(initializer)) => Pipeline { initializer: initializer.clone(), refiners: Vec::new() }.into(),
            (None, None) => {
                return Err(Error::Invalid(format!("`{}` needs a `preset` or an `initializer`", self.name)));
            }
        };
        config.initializer = self.initializer.clone().unwrap_or(config.initializer);
        config.refiners = self.refiners.clone().unwrap_or(config.refiners);
        Ok(config)
    }
}
