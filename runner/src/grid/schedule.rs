//! Gives each run its key, orders the runs so that they can share stages, and deals them to shards.

use std::{collections::HashMap, str::FromStr, sync::Arc};

use ubdi_api::{Value, json};
use ubdi_datasets::synthetic::Perturbation;

use super::{
    PlannedRow,
    builds::Builds,
    experiment::{Experiment, MAX_RUNS},
    inputs::{Data, Inputs},
    key::Key,
    method::{Method, is_stochastic},
    variants::Variant,
};
use crate::{Result, config::DEFAULT_MAX_VOCAB};

/// One run. It stands for every seed and row with its key.
pub struct Job {
    /// Names its record.
    pub key: Key,
    pub label: String,
    pub data: Arc<Data>,
    pub perturbation: Perturbation,
    pub method: Arc<Method>,
    pub seed: u64,
    /// The key of the result after each stage. A seed counts only from the first stage that uses it.
    pub stages: Vec<Key>,
    /// Runs that share a seeded stage are of one family, and go to one shard.
    family: usize,
}

impl Job {
    /// All that decides the result, but for the build.
    pub fn run(&self) -> Key {
        *self.stages.last().expect("there is a first stage")
    }
}

/// One of `count` parts of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub(super) fn has(self, job: &Job) -> bool {
        job.family % self.count == self.index
    }
}

/// `N/N` is `0/N`, so a job array may count from 0 or from 1.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((number, count @ 1..)) if number <= count => {
                Ok(Self { index: usize::checked_sub(number, 1).unwrap_or(count - 1), count })
            }
            _ => Err("expected I/N with I from 1 to N, as in 2/8"),
        }
    }
}

/// The rows of the plan, and each distinct run in the order in which to do them.
pub fn plan(
    experiment: &Experiment,
    variants: &[Variant],
    inputs: &mut Inputs,
    builds: &Builds,
) -> Result<(Vec<PlannedRow>, Vec<Job>)> {
    let (perturbations, seeds) = (experiment.perturbations(), &experiment.seeds);
    let sizes = [perturbations.len(), variants.len(), experiment.pairs.len(), seeds.len()];
    if sizes.into_iter().fold(1, usize::saturating_mul) > MAX_RUNS {
        return Err(experiment.mistake(&[&"seeds"], format!("the grid has more than the limit of {MAX_RUNS} runs")));
    }
    let (mut rows, mut jobs) = (Vec::new(), Vec::new());
    let (mut records, mut order, mut families) = (HashMap::new(), Numbering::default(), Numbering::default());
    for (variant, &perturbation) in variants.iter().flat_map(|one| perturbations.iter().map(move |other| (one, other)))
    {
        let (method, recipe) = (Arc::new(variant.method.clone()), Recipe::of(&variant.method));
        let mut row = PlannedRow::new(variant, &perturbation);
        let max_vocab = match &variant.method {
            Method::Pipeline(config) => config.max_vocab,
            Method::Diagnostic(..) => experiment.max_vocab().unwrap_or(DEFAULT_MAX_VOCAB),
        };
        for &place in &experiment.pairs {
            let data = inputs.pair(place, max_vocab)?;
            let start = data.key_under(&perturbation);
            let mut keys = Vec::new();
            for &seed in seeds {
                let stages = recipe.keys(start, seed);
                let run = *stages.last().expect("there is a first stage");
                let is_new = !records.contains_key(&run);
                let key = *records.entry(run).or_insert_with(|| builds.record_of(run));
                keys.push(key);
                if is_new {
                    let position: Vec<usize> = [&start].into_iter().chain(&stages).map(|&key| order.of(key)).collect();
                    let family = families.of(recipe.seeded_from.map_or(run, |stage| stages[stage]));
                    let seeded = recipe.seeded_from.map(|_| format!(", seed {seed}")).unwrap_or_default();
                    let label = format!("{}: {}{seeded}", experiment.file.pairs[place].name, row.description());
                    let (data, method) = (data.clone(), method.clone());
                    let seed = if recipe.seeded_from.is_some() { seed } else { 0 };
                    jobs.push((position, Job { key, label, data, perturbation, method, seed, stages, family }));
                }
            }
            row.runs.push(keys);
        }
        rows.push(row);
    }
    // Depth first through the tree of stages, so that only one branch of it has to be held.
    jobs.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok((rows, jobs.into_iter().map(|(_, job)| job).collect()))
}

/// A method's part in the keys of its stages. A diagnostic is one stage.
struct Recipe {
    stages: Vec<Key>,
    seeded_from: Option<usize>,
}

impl Recipe {
    fn of(method: &Method) -> Self {
        match method {
            Method::Pipeline(config) => {
                let refiners = config.refiners.iter().map(|stage| json!(stage));
                let stages: Vec<Value> = [json!(config.initializer)].into_iter().chain(refiners).collect();
                let keys = stages.iter().map(|stage| Key::of((stage, config.effort)));
                Self { stages: keys.collect(), seeded_from: stages.iter().position(is_stochastic) }
            }
            Method::Diagnostic(diagnostic, plan) => {
                let is_seeded = !diagnostic.is_quick() || is_stochastic(&json!((&plan.preprocess, &plan.start)));
                Self { stages: vec![Key::of((diagnostic, plan))], seeded_from: is_seeded.then_some(0) }
            }
        }
    }

    fn keys(&self, mut key: Key, seed: u64) -> Vec<Key> {
        let next = |(position, stage)| {
            key = key.then((stage, (self.seeded_from == Some(position)).then_some(seed)));
            key
        };
        self.stages.iter().enumerate().map(next).collect()
    }
}

/// Numbers keys in the order in which they are first seen.
#[derive(Default)]
struct Numbering(HashMap<Key, usize>);

impl Numbering {
    fn of(&mut self, key: Key) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }
}
