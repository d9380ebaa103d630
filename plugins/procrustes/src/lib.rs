//! Orthogonal Procrustes: once on the incoming dictionary, or alternated with building a new one
//! from the frequent words, as MUSE does.

use ubdi_api::{
    kernels::{CSLS_NEIGHBOURS, Csls},
    measure::Criterion,
    prelude::*,
};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Procrustes {
    /// How often to build a dictionary and solve again; 0 solves once, on the incoming dictionary.
    pub rounds: usize,
    /// Which matches make each round's dictionary.
    pub direction: Direction,
    /// A pair is kept only if both its words are among this many most frequent.
    #[schemars(range(min = 1))]
    pub max_rank: usize,
    /// Keep only this many pairs: those whose best match leads the second by most.
    #[schemars(range(min = 1))]
    pub max_pairs: Option<usize>,
    /// Keep only the pairs whose CSLS leads the second-best by more than this.
    #[schemars(range(min = 0))]
    pub min_margin: Option<f32>,
}

impl Default for Procrustes {
    fn default() -> Self {
        Self { rounds: 5, direction: Direction::Forward, max_rank: 15_000, max_pairs: None, min_margin: None }
    }
}

register!(
    Plugin::refiner::<Procrustes>(
        "procrustes",
        "Solve for the best orthogonal map, once or in rounds with a rebuilt dictionary"
    )
    .paper("Conneau et al. 2018, Word translation without parallel data")
);

impl Refiner for Procrustes {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        if self.rounds == 0 {
            let dictionary = start.dictionary(spaces);
            return Ok(Alignment::from_map(spaces, dictionary.procrustes(spaces)).with_dictionary(dictionary));
        }
        cx.expect_rounds(self.rounds);
        let (unit, pinned) = (spaces.unit(), start.pinned());
        let judge = |map: Matrix| {
            let (x, y) = (spaces.source.vectors().matmul(&map).unit_rows(), unit.target.vectors());
            let csls = Csls::new(&x, y, CSLS_NEIGHBOURS);
            Round {
                criterion: Criterion::from_csls(&csls, &x, y).value,
                dictionary: self.dictionary(&csls).with(&pinned),
                map,
            }
        };
        let mut current = judge(start.rotation(spaces));
        let mut best = current.clone();
        for _ in 0..self.rounds {
            if current.dictionary.is_empty() || !cx.next_round() {
                break;
            }
            current = judge(current.dictionary.procrustes(spaces));
            cx.objective(current.criterion);
            if current.criterion > best.criterion {
                best = current.clone();
            }
        }
        let alignment = Alignment::from_map(spaces, best.map);
        Ok(if best.dictionary.is_empty() { alignment } else { alignment.with_dictionary(best.dictionary) })
    }
}

/// A map, its score, and the dictionary that it induces.
#[derive(Clone)]
struct Round {
    map: Matrix,
    criterion: f64,
    dictionary: Dictionary,
}

impl Procrustes {
    /// A frequent word whose best match is rare is dropped, not matched again.
    fn dictionary(&self, csls: &Csls) -> Dictionary {
        let frequent = Dictionary::from_csls(csls, self.direction, self.max_rank)
            .filter(|pair| pair.source.max(pair.target) < self.max_rank);
        if self.max_pairs.is_none() && self.min_margin.is_none() {
            return frequent;
        }
        let backward = self.direction == Direction::Backward;
        let margins = csls.margins(self.max_rank, backward);
        let margin = |pair: &Pair| margins[if backward { pair.target } else { pair.source }];
        let mut pairs =
            frequent.filter(|pair| self.min_margin.is_none_or(|least| margin(pair) > least)).pairs().to_vec();
        pairs.sort_by(|a, b| margin(b).total_cmp(&margin(a)));
        pairs.into_iter().take(self.max_pairs.unwrap_or(usize::MAX)).collect()
    }
}
