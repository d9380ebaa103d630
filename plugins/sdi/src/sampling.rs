//! Each word's best match among a random share of its candidates, without drawing a mask.

use rayon::prelude::*;
use ubdi_api::{
    kernels::{Neighbour, Neighbours, Search, random::Stream},
    prelude::*,
};

/// What lowers the scores of one side's words.
#[derive(Clone, Copy)]
pub struct Costs<'a> {
    /// Half of each word's CSLS radius.
    pub hubness: &'a [f32],
    /// Each word's coordinate in the [`RankPrior`](crate::rank_prior::RankPrior).
    pub ranks: Option<&'a [f32]>,
}

/// For a large share. Under a mask, the winner is the candidate of rank `r` with chance
/// `keep · (1 − keep)^r`, so this draws `r` and takes that entry of the word's shortlist.
pub fn by_rank(shortlists: &Neighbours, own: Costs, other: Costs, keep: f64, stream: &mut Stream) -> Vec<usize> {
    let draws: Vec<f64> = (0..shortlists.len()).map(|_| stream.random()).collect();
    let score = |row: usize, near: &Neighbour| {
        let rank_gap = own.ranks.zip(other.ranks).map_or(0.0, |(own, other)| own[row] - other[near.index()]);
        near.score - other.hubness[near.index()] - rank_gap * rank_gap / 2.0
    };
    let pick = |candidates: &mut Vec<Neighbour>, (row, list): (usize, &[Neighbour])| {
        let rank = ((1.0 - draws[row]).ln() / (1.0 - keep).ln()) as usize;
        candidates.clear();
        candidates.extend(list.iter().map(|near| Neighbour::new(near.index(), score(row, near))));
        candidates.select_nth_unstable_by(rank.min(list.len() - 1), Neighbour::best_first).1.index()
    };
    shortlists.par_iter().enumerate().map_init(Vec::new, pick).collect()
}

/// For a small share. Both vocabularies are dealt into `1 / keep` groups, and words meet only
/// within a group, which costs `keep` of one search for both directions.
///
/// `x` and `y` end in the rank coordinate, if there is one.
pub fn in_groups(
    x: &Matrix,
    y: &Matrix,
    costs: Sides<Costs>,
    keep: f64,
    stream: &mut Stream,
) -> (Vec<usize>, Vec<usize>) {
    let count = (keep.recip().round() as usize).min(x.rows()).min(y.rows());
    let groups: Vec<_> = deal(x.rows(), count, stream).into_iter().zip(deal(y.rows(), count, stream)).collect();
    let Sides { source, target } = costs.map(Costs::penalties);
    Search::new(x, y).x_penalties(&source).y_penalties(&target).rough_best_within(&groups)
}

/// Random groups whose sizes differ by at most one, each in rising order.
fn deal(rows: usize, count: usize, stream: &mut Stream) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::with_capacity(rows / count + 1); count];
    random::permutation(rows, stream)
        .into_iter()
        .enumerate()
        .for_each(|(row, ticket)| groups[ticket % count].push(row));
    groups
}

impl Costs<'_> {
    /// The penalties with which a search applies these costs.
    fn penalties(self) -> Vec<f32> {
        let rank = |row: usize| self.ranks.map_or(0.0, |ranks| ranks[row]);
        self.hubness.iter().enumerate().map(|(row, hubness)| hubness + rank(row).powi(2) / 2.0).collect()
    }
}
