//! ContrastiveBLI's first stage. It takes VecMap's two re-weighted maps, pushes each pair away
//! from its nearest wrong neighbours, mines more pairs with the result, and starts over.

mod loss;
mod mining;

use std::collections::HashSet;

pub use loss::Loss;
pub use mining::mine;
use ubdi_api::prelude::*;
use ubdi_reweight::Reweight;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Contrastive {
    /// How often to build a dictionary, solve for the maps and train them.
    #[schemars(range(min = 1))]
    rounds: usize,
    /// Steps of gradient descent in each round.
    #[schemars(range(min = 1))]
    steps: usize,
    /// The step size at the start of each round.
    #[schemars(extend("exclusiveMinimum" = 0))]
    learning_rate: f32,
    /// What the step size is multiplied by after each step.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    decay: f32,
    /// The norm to which the joint gradient of the two maps is clipped.
    #[schemars(extend("exclusiveMinimum" = 0))]
    max_gradient: f32,
    /// How many wrong neighbours each word of a pair is pushed from.
    #[schemars(range(min = 1))]
    negatives: usize,
    /// Those neighbours come from this many of the most frequent words.
    #[schemars(range(min = 1))]
    negative_words: usize,
    /// How many pairs to mine in each direction.
    #[schemars(range(min = 1))]
    mined_pairs: usize,
    /// Translations are mined for this many of the most frequent words.
    #[schemars(range(min = 1))]
    mining_words: usize,
    /// Where there are seed pairs, train on them alone; mined pairs then only give the starting maps.
    train_on_seeds: bool,
}

impl Default for Contrastive {
    fn default() -> Self {
        Self {
            rounds: 2,
            steps: 3,
            learning_rate: 10.0,
            decay: 1.0,
            max_gradient: 0.15,
            negatives: 20,
            negative_words: 60_000,
            mined_pairs: 3000,
            mining_words: 20_000,
            train_on_seeds: false,
        }
    }
}

register!(
    Plugin::refiner::<Contrastive>(
        "contrastive",
        "Push each pair away from its nearest wrong neighbours, and mine more pairs"
    )
    .paper("Li et al. 2022, Improving word translation via two-stage contrastive learning")
    .preprocess(ubdi_normalize::unit_center_unit)
    .words(60_000)
    .small(|| json!({ "learning-rate": 0.2, "negatives": 10, "mined-pairs": 200 }))
);

impl Refiner for Contrastive {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        cx.expect_rounds(self.rounds.saturating_mul(self.steps));
        let seeds = seeds_in(&start, spaces);
        let starts_from_seeds = !seeds.is_empty() && start.given_dictionary().map(Dictionary::len) == Some(seeds.len());
        let pool = spaces.head(self.negative_words);
        let mut alignment = start;
        for round in 0..self.rounds {
            let mut dictionary = seeds.clone();
            if round > 0 || !starts_from_seeds {
                dictionary =
                    dictionary.with(&mine(&alignment.shared(spaces), self.mining_words, self.mined_pairs, &seeds));
            }
            let (a, b) = Reweight::default().maps(spaces, &dictionary);
            let pairs = if self.train_on_seeds && !seeds.is_empty() { &seeds } else { &dictionary };
            let maps = self.train(&pool, pairs, Sides::new(a, b), cx);
            alignment = Alignment::from_maps(spaces, maps.source, maps.target).with_dictionary(dictionary);
            if cx.is_interrupted() {
                break;
            }
        }
        cx.note("seed-pairs", seeds.len());
        Ok(alignment)
    }
}

impl Contrastive {
    fn train(&self, pool: &Spaces, pairs: &Dictionary, mut maps: Sides<Matrix>, cx: &mut Context) -> Sides<Matrix> {
        let mut rate = self.learning_rate;
        for _ in 0..self.steps {
            if !cx.next_round() {
                break;
            }
            let (value, Sides { source: da, target: db }) = Loss::around(&maps, pool, pairs, self.negatives).at(&maps);
            let norm = (da.inner(&da) + db.inner(&db)).sqrt() as f32;
            let step = rate * (self.max_gradient / norm).min(1.0);
            maps = Sides::new(maps.source.add_scaled(-step, &da), maps.target.add_scaled(-step, &db));
            rate *= self.decay;
            cx.objective(value);
        }
        maps
    }
}

/// The incoming pairs that stay in every round: the pinned ones, or else the user's own.
fn seeds_in(start: &Alignment, spaces: &Spaces) -> Dictionary {
    let pinned = start.pinned();
    match (start.given_dictionary(), &spaces.seeds) {
        (Some(incoming), Some(seeds)) if pinned.is_empty() => {
            let held: HashSet<_> = incoming.pairs().iter().map(|pair| (pair.source, pair.target)).collect();
            seeds.filter(|pair| held.contains(&(pair.source, pair.target)))
        }
        _ => pinned,
    }
}
