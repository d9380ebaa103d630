//! What the seed pairs say about an alignment that has already seen them all.
//!
//! Scoring it on them would reward memory. So the seeds are cross-validated under plain
//! Procrustes, and the alignment is asked whether it gives the translations that this map gives
//! for other words.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::{Evaluation, Gold, evidence::standardized};
use crate::{
    Alignment, Backend, Dictionary, Direction, Matrix, Pair, Spaces,
    kernels::{CSLS_NEIGHBOURS, Csls, Neighbour, Retriever},
};

/// With fewer seed words than this, the score on them is noise.
pub const MIN_SCORED_SEEDS: usize = 20;
const FOLDS: usize = 10;
/// Scoring more seed words than this would decide no more runs.
const MAX_QUERIES: usize = 1000;
/// The frequent words that compete with the seeds' own translations.
const WORDS: usize = 10_000;

/// How well the seed pairs predict one another, and whether an alignment learned the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CrossValidation {
    /// The scores of each seed word under a map that was fitted without it.
    #[serde(flatten)]
    pub scores: Evaluation,
    /// The share of that map's surest pairs of other words that the alignment gives too.
    pub reproduced: f64,
}

impl CrossValidation {
    /// There is none without [`MIN_SCORED_SEEDS`] seed words.
    pub fn of(spaces: &Spaces, alignment: &Alignment) -> Option<Self> {
        let seeds = spaces.seeds.as_ref()?;
        let words = Vec::from_iter(BTreeSet::from_iter(seeds.sources()));
        if words.len() < MIN_SCORED_SEEDS {
            return None;
        }
        let raw = spaces.raw().map(|space| space.on(&Backend::cpu()));
        let plain = raw.map(|space| space.under(standardized(&space.head(WORDS)).transform().clone())).padded();
        let scored = Vec::from_iter(words.iter().copied().step_by(words.len().div_ceil(MAX_QUERIES)));
        let fold_of = |pair: &Pair| scored.binary_search(&pair.source).ok().map(|place| place % FOLDS);
        let candidates = with_frequent(seeds.filter(|pair| fold_of(pair).is_some()).targets(), plain.target.len());
        let y = plain.target.rows(&candidates);

        let all = seeds.cross_covariance(&plain);
        let fold = |number: usize| seeds.filter(|pair| fold_of(pair) == Some(number));
        let maps: Vec<Matrix> =
            (0..FOLDS).map(|number| all.add_scaled(-1.0, &fold(number).cross_covariance(&plain)).polar()).collect();
        let words_of = |number: usize| Vec::from_iter(scored.iter().copied().skip(number).step_by(FOLDS));
        let mapped =
            Vec::from_iter((0..FOLDS).map(|number| plain.source.rows(&words_of(number)).matmul(&maps[number])));
        let x = y.build_rows(scored.len(), y.columns(), |place, row| {
            row.copy_from_slice(mapped[place % FOLDS].row(place / FOLDS))
        });
        // A seed that the map had learned by heart would widen its own translation's radius.
        let frequent = plain.source.head(WORDS).vectors().matmul(&all.polar()).map_rows(|word, row| {
            scored.binary_search(&word).iter().for_each(|&place| row.copy_from_slice(x.row(place)));
        });
        let csls = Csls::new(&frequent, &y, CSLS_NEIGHBOURS);
        let renumbered = |pair: &Pair| {
            Some((scored.binary_search(&pair.source).ok()?, candidates.binary_search(&pair.target).ok()?))
        };
        let gold = Gold::new(&seeds.pairs().iter().filter_map(renumbered).collect(), 0)?;
        let scores = gold.evaluate(&Retriever::csls(&x, &y, CSLS_NEIGHBOURS, csls.y_penalties().to_vec()));

        let own = Alignment::from_transforms(alignment.transforms(spaces)).induce(&raw.head(WORDS), Direction::Forward);
        Some(Self { scores, reproduced: share_reproduced(&csls, &words, &own) })
    }
}

/// The frequent rows and the given ones, in order.
fn with_frequent(rows: Vec<usize>, len: usize) -> Vec<usize> {
    (0..len.min(WORDS)).chain(rows).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Of the best-scored tenth of the frequent words' matches. Seed words count only if the others are too few.
fn share_reproduced(csls: &Csls, seed_words: &[usize], own: &Dictionary) -> f64 {
    let mut matches: Vec<(usize, Neighbour)> =
        csls.forward(usize::MAX).into_iter().enumerate().filter(|(_, best)| best.index() < WORDS).collect();
    let is_seed = |source: &usize| seed_words.binary_search(source).is_ok();
    matches.sort_by(|a, b| is_seed(&a.0).cmp(&is_seed(&b.0)).then(b.1.score.total_cmp(&a.1.score)));
    matches.truncate(matches.len().div_ceil(10));
    let own: HashSet<(usize, usize)> = own.pairs().iter().map(|pair| (pair.source, pair.target)).collect();
    let given = matches.iter().filter(|(source, best)| own.contains(&(*source, best.index()))).count();
    given as f64 / matches.len().max(1) as f64
}
