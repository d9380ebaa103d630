//! The shape of an experiment file.

use std::{collections::HashSet, fmt, hash::Hash, marker::PhantomData, num::NonZeroUsize, path::PathBuf};

use serde::{
    Deserialize, Deserializer,
    de::{Error as _, MapAccess, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use ubdi_api::{Effort, Initializer, Preprocess, Refiner, RowKind, Stage, Value};
use ubdi_datasets::synthetic::Perturbation;

use super::Score;
use crate::diagnose::Diagnostic;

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
    pub seeds: Option<Value>,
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

/// The position of the first item that equals an earlier one.
pub fn first_repeat<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Option<usize> {
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}
