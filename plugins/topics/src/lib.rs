//! Matches the topics of two spaces.
//!
//! Independent components of word vectors are topics (numbers, places, verbs of motion), much the
//! same in every language, and skewness fixes their signs (Yamagiwa, Oyama and Shimodaira 2023).
//! That turns a search over rotations into the matching of two small graphs. One matching is
//! noisy, so several are summed, as mini-vec2vec does with cluster centres (Dar 2025).

mod components;
mod matching;

use ubdi_api::{Backend, RowOrder, Value, prelude::*};

use ubdi_normalize as _;
use ubdi_spectral as _;

use crate::components::Topics;

/// The space in which a search does best: few axes and little whitening.
pub fn search_space() -> Value {
    json!(["unit", "center", "unit", { "pca": { "width": 100, "whitening": 0.1, "rows": 6000 } }, "unit"])
}

/// A topic of fewer words than this is noise.
const WORDS_PER_TOPIC: usize = 20;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct MatchTopics {
    /// The most topics on a side, if the width and the words allow. Each draw has its own
    /// number, from three fifths of this upward.
    #[schemars(range(min = 1, max = 1000))]
    topics: usize,
    /// How many times to find the topics of both sides.
    #[schemars(range(min = 1, max = 10_000))]
    draws: usize,
    /// How many matchings of each draw to add to the sum.
    #[schemars(range(min = 1, max = 10_000))]
    matchings: usize,
    /// How many random starts each matching takes the best of.
    #[schemars(range(min = 1))]
    restarts: usize,
}

impl Default for MatchTopics {
    fn default() -> Self {
        Self { topics: 100, draws: 12, matchings: 3, restarts: 6 }
    }
}

register!(
    Plugin::initializer::<MatchTopics>("topics", "Match the independent components of both spaces, which are much the same in every language")
        .paper("Yamagiwa, Oyama and Shimodaira 2023, Discovering universal geometry in embeddings with ICA, and Dar 2025, mini-vec2vec")
        .preprocess(search_space)
        .words(6000)
        .strength(Strength::RecoversInBestOfSeveral)
        .tags(&[Tag::Stochastic])
        .small(|| json!({ "draws": 3 }))
);

impl Initializer for MatchTopics {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        // The matrices are too small to gain from a device.
        let [x, y] = [&spaces.source, &spaces.target].map(|space| Topics::new(&space.vectors().on(&Backend::cpu())));
        let by_frequency =
            [&spaces.source, &spaces.target].iter().all(|space| space.vocabulary().order() == RowOrder::Frequency);
        let words = spaces.source.len().min(spaces.target.len());
        let most = self.topics.min(x.rank()).min(y.rank()).min(words / WORDS_PER_TOPIC).max(1);

        cx.expect_rounds(self.draws);
        let maps = cx.parallel(0..self.draws, |draw, cx| {
            // One draw is made even after an interrupt, so that there is a result.
            if !cx.next_round() && draw > 0 {
                return Vec::new();
            }
            let count = cx.random().random_range((3 * most).div_ceil(5)..=most);
            let [x, y] = [&x, &y].map(|side| side.draw(count, by_frequency, cx.random()));
            let matchings = (0..self.matchings).map(|_| matching::best_matching(&x, &y, self.restarts, cx.random()));
            matchings.map(|partners| x.centres.transposed_matmul(&y.centres.gather(&partners))).collect()
        });
        let sum = maps
            .into_iter()
            .flatten()
            .reduce(|sum, map| sum.add_scaled(1.0, &map))
            .expect("the first draw is always made");
        Ok(Alignment::from_rough_map(spaces, &sum))
    }
}
