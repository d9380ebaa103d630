//! One round's dictionary. Little changes between rounds, so most of them need no full search.

use ubdi_api::{
    kernels::{Graph, Neighbourhoods, random::Stream},
    measure::mean_best_cosine,
    prelude::*,
};

use crate::{
    Sdi,
    rank_prior::RankPrior,
    sampling::{self, Costs},
};

/// Up to this share the winners lie too deep for shortlists, and searching a sample is cheap.
const SMALL_SHARE: f64 = 0.25;

/// A shortlist holds this many times the mean rank of the winner, so that it seldom runs out.
const SHORTLIST_FACTOR: f64 = 5.0;

pub struct Induction<'a> {
    rule: &'a Sdi,
    spaces: &'a Spaces,
    prior: Option<RankPrior>,
    last_search: Option<FullSearch>,
    rounds: usize,
    searches: usize,
}

struct FullSearch {
    round: usize,
    keep: f64,
    graph: Graph,
    hoods: Sides<Neighbourhoods>,
}

impl<'a> Induction<'a> {
    pub fn new(rule: &'a Sdi, spaces: &'a Spaces) -> Self {
        Self { rule, spaces, prior: RankPrior::new(rule.rank_prior, spaces), last_search: None, rounds: 0, searches: 0 }
    }

    /// How many full searches the rounds so far have needed.
    pub fn searches(&self) -> usize {
        self.searches
    }

    /// The matches when each candidate is seen with chance `keep`, and the mean best cosine if
    /// this round measured it.
    pub fn round(&mut self, map: &Matrix, keep: f64, stream: &mut Stream) -> (Dictionary, Option<f64>) {
        self.rounds += 1;
        let (&Sdi { csls, direction, .. }, spaces) = (self.rule, self.spaces);
        let mapped = || spaces.source.vectors().matmul(map);
        let hoods =
            |graph: &Graph| Sides::new(graph.forward(), graph.backward()).map(|lists| Neighbourhoods::of(lists, csls));
        let recent = self.last_search.take().filter(|search| search.keep == keep && !self.is_due(search));
        let measured = recent.is_none() || keep > SMALL_SHARE;
        let search = match recent {
            Some(search) if keep <= SMALL_SHARE => search,
            Some(mut search) => {
                search.graph.rescore(&mapped(), spaces.target.vectors());
                FullSearch { hoods: hoods(&search.graph), ..search }
            }
            None => {
                self.searches += 1;
                let depth =
                    if keep <= SMALL_SHARE { csls.max(1) } else { (csls + 2).max((SHORTLIST_FACTOR / keep) as usize) };
                let graph = Graph::new(&mapped(), spaces.target.vectors(), depth);
                FullSearch { round: self.rounds, keep, hoods: hoods(&graph), graph }
            }
        };

        let prior = self.prior.as_ref();
        let source =
            Costs { hubness: &search.hoods.source.penalties, ranks: prior.map(|prior| prior.source.as_slice()) };
        let target =
            Costs { hubness: &search.hoods.target.penalties, ranks: prior.map(|prior| prior.target.as_slice()) };
        let (forward, backward) = if keep <= SMALL_SHARE {
            let roughly_mapped = || spaces.source.vectors().rough_matmul(map);
            let (x, y) = prior.map_or_else(|| (roughly_mapped(), spaces.target.vectors()), |prior| prior.vectors(map));
            sampling::in_groups(&x, y, Sides::new(source, target), keep, stream)
        } else {
            let forward = sampling::by_rank(search.graph.forward(), source, target, keep, stream);
            (forward, sampling::by_rank(search.graph.backward(), target, source, keep, stream))
        };
        let objective =
            measured.then(|| mean_best_cosine(search.hoods.as_ref().map(|side| &side.nearest[..]), direction));
        self.last_search = Some(search);
        (Dictionary::from_matches(direction, &forward, &backward), objective)
    }

    /// The map moves fastest at first, so the gaps start short. Two searches fall within the
    /// patience, so that a stall is never judged on one.
    fn is_due(&self, search: &FullSearch) -> bool {
        self.rounds - search.round >= self.rule.refresh.min(3 * search.round).min(self.rule.patience.div_ceil(2))
    }
}
