//! The experiment file, and the line of each mistake in it.

use std::{
    collections::HashSet,
    fmt::{self, Display},
    hash::Hash,
    marker::PhantomData,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use serde::{
    Deserialize, Deserializer,
    de::{Error as _, MapAccess, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use ubdi_api::{Effort, Initializer, Preprocess, Refiner, RowKind, Stage, Value, nearest_name};
use ubdi_datasets::synthetic::Perturbation;

use super::Score;
use crate::{Error, Result, config::yaml, diagnose::Diagnostic};

/// The most runs in a grid. It keeps a slip of the finger from filling the memory.
pub const MAX_RUNS: usize = 1_000_000;

/// Changes to an experiment, for a smaller trial of it.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Each as `PATH=VALUE`.
    pub set: Vec<String>,
    pub seeds: Option<u16>,
    pub max_vocab: Option<NonZeroUsize>,
    /// The pairs to keep; all if empty.
    pub pairs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "an experiment: `pairs`, and what to run on them")]
pub struct File {
    pub title: Option<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    pub pairs: Vec<PairEntry>,
    #[serde(default)]
    pub initializers: Vec<Stage<dyn Initializer>>,
    #[serde(default)]
    pub refiners: Vec<Chain>,
    #[serde(default)]
    pub presets: Vec<String>,
    #[serde(default)]
    pub pipelines: Vec<PipelineEntry>,
    #[serde(default)]
    pub diagnostics: Vec<DiagnosticEntry>,
    #[serde(default)]
    pub set: Entries<Value>,
    #[serde(default)]
    pub sweep: Entries<Vec<Value>>,
    #[serde(default)]
    pub perturbations: Vec<Perturbation>,
    seeds: Option<Value>,
    pub effort: Option<Effort>,
    pub max_vocab: Option<NonZeroUsize>,
    #[serde(default)]
    pub score: Score,
    pub fails_below: Option<f64>,
    #[serde(default)]
    pub tables: Vec<String>,
    /// By table and row, a figure for each pair.
    #[serde(default)]
    pub published: Entries<Entries<Vec<Option<f64>>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pair: `{name, source, target, gold}`")]
pub struct PairEntry {
    pub name: String,
    pub source: PathBuf,
    pub target: PathBuf,
    pub gold: Option<PathBuf>,
    pub dictionary: Option<PathBuf>,
    pub rows: Option<RowKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pipeline: `{name, initializer, refiners}` or `{name, preset}`")]
pub struct PipelineEntry {
    pub name: String,
    pub preset: Option<String>,
    pub initializer: Option<Stage<dyn Initializer>>,
    pub refiners: Option<Vec<Stage<dyn Refiner>>>,
    #[serde(default)]
    pub set: Entries<Value>,
    #[serde(default)]
    pub sweep: Entries<Vec<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "diagnostics: `{name, measures: [NAMES]}`")]
pub struct DiagnosticEntry {
    pub name: String,
    pub measures: Vec<Diagnostic>,
    #[serde(default)]
    pub preprocess: Preprocess,
    #[serde(default)]
    pub set: Entries<Value>,
    #[serde(default)]
    pub sweep: Entries<Vec<Value>>,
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

/// The position of the first item that equals an earlier one.
pub fn first_repeat<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Option<usize> {
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}

pub fn unknown<'a>(kind: &str, name: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let hint = nearest_name(name, names).map(|nearest| format!("; did you mean `{nearest}`?"));
    format!("there is no {kind} `{name}`{}", hint.unwrap_or_default())
}

/// Refiners that run one after another.
#[derive(Default)]
pub struct Chain(pub Vec<Stage<dyn Refiner>>);

impl<'de> Deserialize<'de> for Chain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Chain {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a chain of refiners in brackets of its own, as in `refiners: [[], [procrustes], [sdi, reweight]]`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(list)).map(Self)
    }
}

/// A map in the file's order. It refuses a repeated key, which would hide the first value.
pub struct Entries<T>(pub Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map, as `{key: value}`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<T>, A::Error> {
        let entries: Vec<(String, T)> =
            std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?;
        match first_repeat(entries.iter().map(|(key, _)| key)) {
            Some(place) => Err(A::Error::custom(format!("`{}` is given twice", entries[place].0))),
            None => Ok(Entries(entries)),
        }
    }
}
