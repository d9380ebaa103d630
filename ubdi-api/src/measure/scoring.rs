use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    Alignment, Dictionary, Space, Spaces,
    kernels::{CSLS_NEIGHBOURS, Neighbour, Retrieval, Retriever},
    romanize,
};

/// Known translations, grouped by source word.
#[derive(Clone, Debug)]
pub struct Gold {
    translations: BTreeMap<usize, Vec<usize>>,
    uncovered: usize,
}

/// Scores over the covered source words, each in [0, 1].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub p_at_1: f64,
    pub p_at_5: f64,
    pub p_at_10: f64,
    /// The mean reciprocal rank of the best-ranked translation, among all candidates.
    pub mrr: f64,
    /// The share of the gold source words that have a pair in both vocabularies.
    pub coverage: f64,
    /// How many source words were scored.
    pub queries: usize,
    /// How many target words each could choose from.
    pub candidates: usize,
}

/// How one covered source word fared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction<'a> {
    pub source: usize,
    /// The target that it ranks first.
    pub best: Neighbour,
    /// Its known translations.
    pub answers: &'a [usize],
    /// The rank, from 1, of the best-ranked of those.
    pub rank: usize,
}

impl Gold {
    /// `uncovered` counts the source words that had no pair in the vocabularies.
    /// There is nothing to score, and so no `Gold`, without a pair.
    pub fn new(pairs: &Dictionary, uncovered: usize) -> Option<Self> {
        (!pairs.is_empty()).then(|| Self { translations: pairs.translations(), uncovered })
    }

    /// The share of the source words that have a translation spelled as they are, once romanized.
    pub fn share_spelled_alike(&self, spaces: &Spaces) -> f64 {
        let spelling = |space: &Space, row: usize| romanize(&space.vocabulary().words()[row]);
        let alike = |(&source, targets): (&usize, &Vec<usize>)| {
            targets.iter().any(|&target| spelling(&spaces.target, target) == spelling(&spaces.source, source))
        };
        self.translations.iter().filter(|&entry| alike(entry)).count() as f64 / self.translations.len() as f64
    }

    /// Scores an alignment by CSLS, with every loaded word as a candidate.
    pub fn score(&self, spaces: &Spaces, alignment: &Alignment) -> Evaluation {
        let shared = spaces.raw().under(alignment.transforms(spaces)).unit();
        let (x, y) = shared.vectors();
        self.evaluate(&Retriever::new(x, y, Retrieval::Csls { k: CSLS_NEIGHBOURS }))
    }

    pub fn evaluate(&self, retriever: &Retriever) -> Evaluation {
        self.summarize(&self.predict(retriever), retriever.candidates())
    }

    /// One prediction for each covered source word, in the order of their rows.
    pub fn predict(&self, retriever: &Retriever) -> Vec<Prediction<'_>> {
        let (queries, answers): (Vec<usize>, Vec<_>) = self.translations.iter().unzip();
        retriever.map_scores(&queries, |query, scores| {
            let (answers, top) = (answers[query], scores.iter().copied().fold(f32::MIN, f32::max));
            let best = Neighbour::new(scores.iter().position(|&score| score == top).unwrap_or(0), top);
            Prediction { source: queries[query], best, answers, rank: best_rank(scores, answers) }
        })
    }

    /// The scores of what [`predict`](Self::predict) gave.
    pub fn summarize(&self, predictions: &[Prediction], candidates: usize) -> Evaluation {
        let queries = predictions.len();
        let mean = |credit: &dyn Fn(usize) -> f64| {
            predictions.iter().map(|prediction| credit(prediction.rank)).sum::<f64>() / queries as f64
        };
        let precision = |k: usize| mean(&|rank| f64::from(rank <= k));
        Evaluation {
            p_at_1: precision(1),
            p_at_5: precision(5),
            p_at_10: precision(10),
            mrr: mean(&|rank| 1.0 / rank as f64),
            coverage: queries as f64 / (queries + self.uncovered) as f64,
            queries,
            candidates,
        }
    }
}

/// The rank, from 1, of the best-ranked answer. Ties go to the lowest index.
fn best_rank(scores: &[f32], answers: &[usize]) -> usize {
    let best = answers
        .iter()
        .map(|&answer| Neighbour::new(answer, scores[answer]))
        .min_by(Neighbour::best_first)
        .unwrap_or_default();
    let (earlier, later) = scores.split_at(best.index());
    1 + earlier.iter().filter(|&&score| score >= best.score).count()
        + later.iter().filter(|&&score| score > best.score).count()
}
