//! How finished runs are judged and compared.

use std::{cmp::Ordering, collections::BTreeSet};

use ubdi_api::{
    Provenance,
    measure::{Criterion, Verdict},
    prelude::*,
};

use crate::held_out::HeldOut;

/// Two trials that share this much of their mutual pairs have found the same optimum. Between
/// Finnish and Japanese, runs share a quarter at the right one and at most a fiftieth elsewhere.
const SAME_OPTIMUM: f64 = 0.15;

/// One run of one variant.
pub struct Trial {
    pub alignment: Alignment,
    /// Higher is better; a lone trial needs none.
    pub score: Option<f64>,
    pub verdict: Option<Verdict>,
    /// The mutual pairs of an `unsure` trial.
    pairs: Option<BTreeSet<(usize, usize)>>,
}

impl Trial {
    /// With its held-out score, if there is one.
    pub fn new(alignment: Alignment, held_out: Option<&HeldOut>) -> Self {
        let scores = held_out.map(|held_out| held_out.score(&alignment));
        let provenance = Provenance { held_out: scores.or(alignment.provenance().held_out), ..alignment.provenance() };
        let score = scores.map(|scores| scores.mrr);
        Self { alignment: alignment.with_provenance(provenance), score, verdict: None, pairs: None }
    }

    /// With what it takes to stand against other trials.
    pub fn judged(mut self, spaces: &Spaces, with_verdict: bool) -> Self {
        self.verdict = with_verdict.then(|| Verdict::of(spaces, &self.alignment));
        let needs_score = self.score.is_none() && self.verdict != Some(Verdict::Aligned);
        let is_unsure = self.verdict == Some(Verdict::Unsure);
        if needs_score || is_unsure {
            let matches = self.alignment.induce(spaces, Direction::Union);
            // Of Procrustes in these spaces, so that maps of any kind meet on equal terms.
            self.score = self.score.or_else(|| Some(Criterion::of_map(spaces, &matches.procrustes(spaces)).value));
            self.pairs = is_unsure.then(|| mutual(&matches));
        }
        self
    }

    /// Higher is better: the verdict first, then the score.
    fn standing(&self) -> (bool, bool, f64) {
        let score = self.score.filter(|score| !score.is_nan()).unwrap_or(f64::NEG_INFINITY);
        (self.verdict == Some(Verdict::Aligned), self.verdict == Some(Verdict::Unsure), score)
    }

    pub fn best_first(a: &Self, b: &Self) -> Ordering {
        b.standing().partial_cmp(&a.standing()).unwrap_or(Ordering::Equal)
    }
}

/// Whether to stop searching: a trial is aligned, or the best is unsure and has been found twice.
/// Between distant spaces even the right optimum can be unsure, and more trials would only find
/// it again.
pub fn is_settled(outcomes: &[Result<Trial>]) -> bool {
    let mut trials: Vec<&Trial> = outcomes.iter().flatten().collect();
    trials.sort_by(|a, b| Trial::best_first(a, b));
    let [best, others @ ..] = trials.as_slice() else { return false };
    let same = |other: &&Trial| match (&best.pairs, &other.pairs) {
        (Some(best), Some(other)) => best.intersection(other).count() as f64 >= SAME_OPTIMUM * best.len() as f64,
        _ => false,
    };
    best.verdict == Some(Verdict::Aligned) || others.iter().any(same)
}

/// A union lists each mutual pair twice.
fn mutual(union: &Dictionary) -> BTreeSet<(usize, usize)> {
    let mut seen = BTreeSet::new();
    union.pairs().iter().map(|pair| (pair.source, pair.target)).filter(|&pair| !seen.insert(pair)).collect()
}
