//! Self-learning with re-weighting as its map, for an alignment that is already right.
//!
//! Nearly tied candidates are mostly forms of one word. When each word leans to the more frequent
//! one, only the clear pairs and the commonest forms stay mutual. That keeps the map from hardening
//! a chance link between the two grammars, such as gender with case.

use rayon::prelude::*;
use ubdi_api::{
    RowOrder,
    kernels::{CSLS_NEIGHBOURS, Graph, Neighbour, Neighbourhoods, Neighbours},
    measure::{log_rank, mean_best_cosine},
    prelude::*,
};

use crate::Reweight;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Polish {
    /// How many times to match the words and re-weight. All rounds share one search's shortlists.
    #[schemars(range(min = 1))]
    rounds: usize,
    /// Which matches make each round's dictionary.
    direction: Direction,
    /// A candidate's CSLS loses this times its log rank. Above 0.1, too few pairs may stay mutual.
    /// It is off where row order is not frequency.
    #[schemars(range(min = 0, max = 1))]
    frequency_prior: f32,
}

impl Default for Polish {
    fn default() -> Self {
        Self { rounds: 3, direction: Direction::Intersection, frequency_prior: 0.0 }
    }
}

register!(
    Plugin::refiner::<Polish>(
        "polish",
        "Alternate re-weighting with matching the words anew, to finish a good alignment"
    )
    .preprocess(ubdi_normalize::unit_center_unit)
    .words(20_000)
);

impl Refiner for Polish {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let pinned = start.pinned();
        let shared = start.shared(spaces);
        let mut graph = Graph::new(shared.source.vectors(), shared.target.vectors(), CSLS_NEIGHBOURS);
        let mut alignment = start;
        cx.expect_rounds(self.rounds);
        for round in 1..=self.rounds {
            if !cx.next_round() {
                break;
            }
            let hoods =
                Sides::new(graph.forward(), graph.backward()).map(|lists| Neighbourhoods::of(lists, CSLS_NEIGHBOURS));
            cx.objective(mean_best_cosine(hoods.as_ref().map(|side| &side.nearest[..]), Direction::Union));
            let forward = self.matches(graph.forward(), &spaces.target, &hoods.target);
            let backward = self.matches(graph.backward(), &spaces.source, &hoods.source);
            let dictionary = Dictionary::from_matches(self.direction, &forward, &backward).with(&pinned);
            let (a, b) = Reweight::default().maps(spaces, &dictionary);
            if round < self.rounds {
                let (x, y) = spaces.vectors();
                graph.rescore(&x.matmul(&a).unit_rows(), &y.matmul(&b).unit_rows());
            }
            alignment = Alignment::from_maps(spaces, a, b).with_dictionary(dictionary);
        }
        Ok(alignment)
    }
}

impl Polish {
    /// The best of each shortlist of `candidates`.
    fn matches(&self, shortlists: &Neighbours, candidates: &Space, hoods: &Neighbourhoods) -> Vec<usize> {
        let prior = if candidates.vocabulary().order() == RowOrder::Frequency { self.frequency_prior } else { 0.0 };
        // Scores are half the CSLS.
        let cost = |(row, hubness): (usize, &f32)| hubness + prior / 2.0 * log_rank(row);
        let costs: Vec<f32> = hoods.penalties.iter().enumerate().map(cost).collect();
        let lowered = |near: &Neighbour| Neighbour::new(near.index(), near.score - costs[near.index()]);
        let best = |list: &[Neighbour]| list.iter().map(lowered).min_by(Neighbour::best_first).unwrap_or_default();
        shortlists.par_iter().map(|list| best(list).index()).collect()
    }
}
