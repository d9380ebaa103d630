//! Expands an experiment into what runs on each pair.

use serde_json::Map;
use ubdi_api::{Tag, Value};

use super::{
    experiment::Experiment,
    file::{Entries, first_repeat},
    labels,
    listed::listed,
    method::Method,
};
use crate::{Error, Result, config::parse_assignment, diagnose::Diagnostic};

/// The most rows that sweeps may make.
const MAX_VARIANTS: usize = 10_000;

/// A list in the file, and a position in it.
type Place = (&'static str, usize);

/// A pipeline or a diagnostic, with one value for each path that is swept.
#[derive(Clone)]
pub struct Variant {
    pub name: String,
    pub swept: Map<String, Value>,
    pub method: Method,
    pub place: Place,
}

pub fn expand(experiment: &Experiment) -> Result<Vec<Variant>> {
    let file = &experiment.file;
    let mut variants = listed(experiment)?;
    let pipelines = file.pipelines.iter().zip(0..).map(|(entry, at)| (("pipelines", at), &entry.set, &entry.sweep));
    let diagnostics =
        file.diagnostics.iter().zip(0..).map(|(entry, at)| (("diagnostics", at), &entry.set, &entry.sweep));
    let scopes = pipelines.chain(diagnostics).map(|(place, set, sweep)| (Some(place), set, sweep));
    let scopes: Vec<(Option<Place>, &Entries<_>, &Entries<_>)> =
        [(None, &file.set, &file.sweep)].into_iter().chain(scopes).collect();
    let mistake = |scope: Option<Place>, key: &str, path: &str, cause: String| match scope {
        Some((list, at)) => experiment.mistake(&[&list, &at, &key, &path], cause),
        None => experiment.mistake(&[&key, &path], cause),
    };

    // A later change wins. Sweeps come last, since their values name the rows.
    for &(scope, set, _) in &scopes {
        let within = |variant: &Variant| scope.is_none_or(|place| place == variant.place);
        for (path, value) in &set.0 {
            let changed = change(&variants, within, path, |variant| Ok(vec![variant.with(path, value)?]));
            variants = changed.map_err(|cause| mistake(scope, "set", path, cause))?;
        }
    }
    for assignment in &experiment.overrides.set {
        let changed = parse_assignment(assignment)
            .and_then(|(path, value)| change(&variants, |_| true, path, |one| Ok(vec![one.with(path, &value)?])));
        variants = changed.map_err(|cause| Error::Invalid(format!("--set {assignment}: {cause}")))?;
    }
    for &(scope, _, sweep) in &scopes {
        let within = |variant: &Variant| scope.map_or(variant.diagnostic().is_none(), |place| place == variant.place);
        for (path, values) in &sweep.0 {
            let changed = change(&variants, within, path, |variant| variant.swept_over(path, values));
            variants = changed.map_err(|cause| mistake(scope, "sweep", path, cause))?;
        }
    }

    if let Some(second) = first_repeat(variants.iter().map(|variant| (variant.label(), variant.diagnostic()))) {
        return Err(variants[second].mistake(experiment, "is listed twice; remove one, or name it otherwise"));
    }
    variants.iter().try_for_each(|variant| variant.check_inputs(experiment))?;
    Ok(variants)
}

/// Replaces each variant that is `within` reach and has a place for `path`. There must be one.
fn change(
    variants: &[Variant],
    within: impl Fn(&Variant) -> bool,
    path: &str,
    replace: impl Fn(&Variant) -> Result<Vec<Variant>, String>,
) -> Result<Vec<Variant>, String> {
    if path == "seed" {
        return Err("a grid takes its seeds from `seeds`".into());
    }
    let is_reached = |variant: &Variant| within(variant) && variant.method.has(path);
    if !variants.iter().any(is_reached) {
        // Trying it all the same gives the nearest valid name.
        variants.iter().find(|variant| within(variant)).map(replace).transpose()?;
        return Err(format!("no pipeline has `{path}`"));
    }
    let mut changed = Vec::new();
    for variant in variants {
        changed.extend(if is_reached(variant) { replace(variant)? } else { vec![variant.clone()] });
        if changed.len() > MAX_VARIANTS {
            return Err(format!("this makes more than the limit of {MAX_VARIANTS} rows"));
        }
    }
    Ok(changed)
}

impl Variant {
    pub fn label(&self) -> String {
        labels::with_values(&self.name, &self.swept)
    }

    pub fn diagnostic(&self) -> Option<Diagnostic> {
        if let Method::Diagnostic(diagnostic, _) = self.method { Some(diagnostic) } else { None }
    }

    fn with(&self, path: &str, value: &Value) -> Result<Self, String> {
        Ok(Self { method: self.method.with(path, value)?, ..self.clone() })
    }

    fn swept_over(&self, path: &str, values: &[Value]) -> Result<Vec<Self>, String> {
        if values.is_empty() || first_repeat(values).is_some() {
            return Err(format!("`{path}` needs a list of distinct values"));
        }
        let at = |value: &Value| {
            let mut variant = self.with(path, value)?;
            variant.swept.insert(path.into(), value.clone());
            Ok(variant)
        };
        values.iter().map(at).collect()
    }

    /// Where only some pairs lack what it needs, those runs err and the others go on.
    fn check_inputs(&self, experiment: &Experiment) -> Result<()> {
        let mut pairs = experiment.file.pairs.iter();
        let lacking = match &self.method {
            Method::Pipeline(config) => (config.pipeline().has(Tag::NeedsSeeds)
                && pairs.all(|pair| pair.dictionary.is_none()))
            .then_some("learns from seed pairs, and no pair has a `dictionary`"),
            Method::Diagnostic(diagnostic, _) => pairs
                .all(|pair| diagnostic.check(true, pair.gold.is_some()).is_err())
                .then_some("needs known translations, and no pair has `gold`"),
        };
        lacking.map_or(Ok(()), |lacking| Err(self.mistake(experiment, lacking)))
    }

    fn mistake(&self, experiment: &Experiment, fault: &str) -> Error {
        experiment.mistake(&[&self.place.0, &self.place.1], format!("`{}` {fault}", self.label()))
    }
}
