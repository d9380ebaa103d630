//! Hubness (Ormazabal et al. 2019): whether a few targets are every source word's nearest.

use std::cmp::Reverse;

use serde::Serialize;
use ubdi_api::{Dictionary, Spaces, kernels::Search};

use super::study::Study;
use crate::Result;

const LISTED_HUBS: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Hubness {
    /// The share of the targets that are some source word's nearest: lower means more hubness.
    pub value: f64,
    /// None if a space has no other axis.
    pub without_top_axis: Option<f64>,
    /// The expected value if each source word chose at random.
    pub chance: f64,
    /// Whether the map was fitted to known pairs, and not to the start's dictionary.
    pub from_known_pairs: bool,
    /// Entry `N − 1` is the least share of the targets that together win `N`% of the sources.
    pub curve: Vec<f64>,
    /// The targets that win most.
    pub hubs: Vec<Hub>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hub {
    pub word: String,
    pub wins: usize,
}

impl Hubness {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let known = [&study.subject.gold, &study.subject.seeds].into_iter().flatten();
        let known = known.fold(Dictionary::default(), Dictionary::with);
        let pairs = if known.is_empty() { &study.start()?.dictionary } else { &known };
        let words = study.plan.words.get();
        let spaces = study.normalized()?.head(words);
        let wins = wins_of_targets(&spaces, pairs);
        let dropped = study.normalized_after(&study.plan.drop_top_axis).ok();
        let hub = |&(target, wins): &(usize, usize)| Hub { word: spaces.target.words()[target].clone(), wins };
        Ok(Self {
            value: share_winning(&wins, 100),
            without_top_axis: dropped.map(|dropped| share_winning(&wins_of_targets(&dropped.head(words), pairs), 100)),
            chance: 1.0 - (1.0 - 1.0 / wins.len() as f64).powf(spaces.source.len() as f64),
            from_known_pairs: !known.is_empty(),
            curve: (1..=100).map(|percent| share_winning(&wins, percent)).collect(),
            hubs: wins.iter().take(LISTED_HUBS).map(hub).collect(),
        })
    }
}

/// Each target with the number of sources whose nearest it is under Procrustes on `pairs`, the most first.
fn wins_of_targets(spaces: &Spaces, pairs: &Dictionary) -> Vec<(usize, usize)> {
    let (x, y) = spaces.vectors();
    let mut wins: Vec<(usize, usize)> = (0..y.rows()).map(|target| (target, 0)).collect();
    for target in Search::new(&x.matmul(&pairs.procrustes(spaces)), y).forward(1).best() {
        wins[target].1 += 1;
    }
    wins.sort_by_key(|&(_, wins)| Reverse(wins));
    wins
}

fn share_winning(wins: &[(usize, usize)], percent: usize) -> f64 {
    let totals = wins.iter().scan(0, |total, &(_, wins)| {
        *total += wins;
        Some(*total)
    });
    let wanted = (percent * totals.clone().last().unwrap_or(0)).div_ceil(100);
    (totals.take_while(|&total| total < wanted).count() + 1) as f64 / wins.len() as f64
}
