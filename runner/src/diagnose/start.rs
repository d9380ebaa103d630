//! How good the starting dictionary is, and how good it could be.

use std::collections::BTreeMap;

use serde::Serialize;
use ubdi_api::{
    Dictionary, Matrix, Pair, SIGNATURES_PROBE, Sides, Space,
    kernels::{
        random::{RngExt, Stream},
        vector,
    },
};

use super::{share, study::Study};
use crate::{Error, Result};

/// What the plan's `start` found.
pub struct Start {
    pub dictionary: Dictionary,
    signatures: Vec<Sides<Matrix>>,
}

impl Start {
    pub fn run(study: &Study) -> Result<Self> {
        let (alignment, signatures) = study.probe(&study.plan.start, SIGNATURES_PROBE)?;
        Ok(Self { dictionary: alignment.dictionary(&study.spaces().head(block(study))), signatures })
    }
}

/// How many words of each side the start sees.
pub fn block(study: &Study) -> usize {
    let (stage, spaces) = (&study.plan.start, study.spaces());
    let unprocessed = stage.clone().with_preprocess(Default::default());
    let seen = unprocessed.view(&spaces, &study.context()).expect("only a preprocessor can fail");
    seen.source.len().min(seen.target.len())
}

#[derive(Clone, Debug, Serialize)]
pub struct DictionarySimilarity {
    /// The mean cosine between the start's translation of a word and its nearest gold one.
    /// None, like the next two, if the start holds no gold word.
    pub value: Option<f64>,
    /// The same with every translation replaced at random.
    pub chance: Option<f64>,
    /// The share of the translations that are gold ones.
    pub accuracy: Option<f64>,
    /// How many of the start's pairs have a gold word.
    pub pairs: usize,
}

impl DictionarySimilarity {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (start, answers) = (&study.start()?.dictionary, Answers::new(study, study.gold())?);
        let scored = start.filter(|pair| answers.translations.contains_key(&pair.source));
        let right = scored.filter(|pair| answers.translations[&pair.source].contains(&pair.target));
        Ok(Self {
            value: answers.similarity(&scored),
            chance: answers.similarity(&scrambled(&scored, block(study), study.context().random())),
            accuracy: share(right.len(), scored.len()),
            pairs: scored.len(),
        })
    }
}

/// Gold translations, and the space in which a miss can be near.
pub struct Answers {
    translations: BTreeMap<usize, Vec<usize>>,
    target: Space,
}

impl Answers {
    pub fn new(study: &Study, gold: &Dictionary) -> Result<Self> {
        Ok(Self { translations: gold.translations(), target: study.normalized()?.target.clone() })
    }

    pub fn similarity(&self, dictionary: &Dictionary) -> Option<f64> {
        let nearest = |pair: &Pair| {
            let answers = self.target.rows(self.translations.get(&pair.source)?);
            let given = self.target.rows(&[pair.target]);
            answers.iter_rows().map(|answer| vector::dot(answer, given.row(0))).reduce(f32::max)
        };
        mean(dictionary.pairs().iter().filter_map(nearest).collect())
    }
}

/// The same source words, each with one of the first `targets` words at random.
pub fn scrambled(dictionary: &Dictionary, targets: usize, stream: &mut Stream) -> Dictionary {
    dictionary.pairs().iter().map(|pair| Pair::new(pair.source, stream.random_range(0..targets))).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct StructuralSimilarity {
    /// The mean cosine between the signatures of gold pairs. None if the start sees no such pair.
    pub value: Option<f64>,
    pub pairs: usize,
}

impl StructuralSimilarity {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let [Sides { source, target }] = &study.start()?.signatures[..] else {
            let name = study.plan.start.plugin().name;
            return Err(Error::Invalid(format!(
                "`{name}` shows no one set of signatures; with this `start`, name the other diagnostics with --only"
            )));
        };
        let seen = study.gold().filter(|pair| pair.source < source.rows() && pair.target < target.rows());
        let cosines = seen.pairs().iter().map(|pair| vector::dot(source.row(pair.source), target.row(pair.target)));
        Ok(Self { value: mean(cosines.collect()), pairs: seen.len() })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct MaxStartAccuracy {
    /// Of the gold source words that the start sees, the share with a translation that it sees too.
    pub value: Option<f64>,
    /// How many such source words there are.
    pub queries: usize,
    /// How many words of each side the start sees.
    pub words: usize,
}

impl MaxStartAccuracy {
    pub(super) fn of(study: &Study) -> Self {
        let words = block(study);
        let seen = study.gold().filter(|pair| pair.source < words).translations();
        let reachable = seen.values().filter(|targets| targets.iter().any(|&target| target < words));
        Self { value: share(reachable.count(), seen.len()), queries: seen.len(), words }
    }
}

fn mean(values: Vec<f32>) -> Option<f64> {
    (!values.is_empty()).then(|| vector::mean(values))
}
