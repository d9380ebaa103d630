//! An experiment as it is to run, and the line of each mistake in its file.

use std::{
    fmt::Display,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use ubdi_api::{Value, nearest_name};
use ubdi_datasets::synthetic::Perturbation;

use super::file::{File, first_repeat};
use crate::{Error, Result, config::yaml};

/// The most runs in a grid. It keeps a slip of the finger from filling the memory.
pub const MAX_RUNS: usize = 1_000_000;

/// Changes to an experiment from outside its file.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Each as `PATH=VALUE`.
    pub set: Vec<String>,
    pub seeds: Option<u16>,
    pub max_vocab: Option<NonZeroUsize>,
    /// The pairs to keep; all if empty.
    pub pairs: Vec<String>,
    /// Whether results that other builds of the program left in the folder are reused.
    pub any_build: bool,
}

pub struct Experiment {
    pub file: File,
    pub overrides: Overrides,
    pub seeds: Vec<u64>,
    /// The positions in the file of the pairs to run.
    pub pairs: Vec<usize>,
    pub path: PathBuf,
    text: String,
}

impl Experiment {
    pub fn read(path: &Path, overrides: &Overrides) -> Result<Self> {
        let text = yaml::read(path)?;
        let file: File =
            yaml::parse(&text).map_err(|fault| Error::Invalid(fault.in_file(&path.display().to_string())))?;
        let mut experiment =
            Self { file, overrides: overrides.clone(), seeds: Vec::new(), pairs: Vec::new(), path: path.into(), text };
        (experiment.seeds, experiment.pairs) = (experiment.seeds()?, experiment.pairs()?);
        if experiment.file.fails_below.is_some_and(|threshold| !(0.0..=100.0).contains(&threshold)) {
            return Err(experiment.mistake(&[&"fails-below"], "`fails-below` is a P@1 in percent, from 0 to 100"));
        }
        if let Some(place) = first_repeat(experiment.file.perturbations.iter().map(Perturbation::to_string)) {
            return Err(experiment.mistake(&[&"perturbations", &place], "this perturbation is listed twice"));
        }
        Ok(experiment)
    }

    /// An error at the entry that these keys and positions lead to.
    pub fn mistake(&self, place: &[&dyn Display], message: impl Display) -> Error {
        let place: Vec<String> = place.iter().map(ToString::to_string).collect();
        let fault = yaml::Fault::at(&self.text, &place, message.to_string());
        Error::Invalid(fault.in_file(&self.path.display().to_string()))
    }

    pub fn perturbations(&self) -> Vec<Perturbation> {
        if self.file.perturbations.is_empty() { vec![Perturbation::default()] } else { self.file.perturbations.clone() }
    }

    pub fn max_vocab(&self) -> Option<NonZeroUsize> {
        self.overrides.max_vocab.or(self.file.max_vocab)
    }

    fn seeds(&self) -> Result<Vec<u64>> {
        let seeds: Option<Vec<u64>> = match &self.file.seeds {
            None => Some(vec![0]),
            Some(Value::Array(list)) => list.iter().map(Value::as_u64).collect(),
            Some(count) => count.as_u64().filter(|&count| count <= MAX_RUNS as u64).map(|count| (0..count).collect()),
        };
        let seeds = seeds.filter(|seeds| !seeds.is_empty() && first_repeat(seeds).is_none()).ok_or_else(|| {
            self.mistake(&[&"seeds"], format!("`seeds` is a count from 1 to {MAX_RUNS}, or a list of distinct seeds"))
        })?;
        Ok(self.overrides.seeds.map_or(seeds, |count| (0..count.into()).collect()))
    }

    fn pairs(&self) -> Result<Vec<usize>> {
        let names: Vec<&str> = self.file.pairs.iter().map(|pair| pair.name.as_str()).collect();
        if names.is_empty() {
            return Err(self.mistake(&[&"pairs"], "there is no pair; list one as `{name, source, target, gold}`"));
        }
        if let Some(place) = first_repeat(&names) {
            return Err(self.mistake(&[&"pairs", &place], format!("two pairs are named `{}`", names[place])));
        }
        let wanted = &self.overrides.pairs;
        if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::Invalid(format!("--pair: {}", unknown("pair", name, names))));
        }
        let is_wanted = |&place: &usize| wanted.is_empty() || wanted.iter().any(|name| name == names[place]);
        Ok((0..names.len()).filter(is_wanted).collect())
    }
}

pub fn unknown<'a>(kind: &str, name: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let hint = nearest_name(name, names).map(|nearest| format!("; did you mean `{nearest}`?"));
    format!("there is no {kind} `{name}`{}", hint.unwrap_or_default())
}
