//! Choosing by seed pairs that the trials do not see.

use std::collections::BTreeSet;

use ubdi_api::{
    measure::{Evaluation, Gold, MIN_SCORED_SEEDS},
    prelude::*,
};

/// One source word in this many is held out.
const HELD_OUT_ONE_IN: usize = 5;
/// Held-out sentences are scored among this many, since paired files would hold out a fifth of all rows.
const SCORED_SENTENCES: usize = 10_000;

pub struct HeldOut {
    /// The spaces with the other seed pairs.
    pub training: Spaces,
    words: BTreeSet<usize>,
    gold: Gold,
    /// The rows that they are scored among.
    scored: Spaces,
}

impl HeldOut {
    /// There is none if the seed pairs are too few to score by.
    pub fn draw(spaces: &Spaces, cx: &mut Context) -> Option<Self> {
        let seeds = spaces.seeds.as_ref()?;
        let all = Vec::from_iter(BTreeSet::from_iter(seeds.sources()));
        let count = Some(all.len() / HELD_OUT_ONE_IN).filter(|&count| count >= MIN_SCORED_SEEDS)?;
        let words: BTreeSet<usize> =
            random::sample(all.len(), count, cx.random()).into_iter().map(|place| all[place]).collect();
        let with_seeds =
            |held: bool| spaces.clone().with_seeds(Some(seeds.filter(|pair| words.contains(&pair.source) == held)));
        let (training, scored) = (with_seeds(false), with_seeds(true).shuffled(SCORED_SENTENCES));
        Some(Self { training, words, gold: Gold::new(scored.seeds.as_ref()?, 0)?, scored })
    }

    pub fn holds(&self, pair: &Pair) -> bool {
        self.words.contains(&pair.source)
    }

    pub fn score(&self, alignment: &Alignment) -> Evaluation {
        self.gold.score(&self.scored, alignment)
    }
}
