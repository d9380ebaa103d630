//! Cluster matching, from mini-vec2vec. Cluster centres are matched by their mutual geometry, and
//! each word is described by its cosines to the matched centres. Wrong matchings are outvoted.

mod kmeans;
mod swaps;

pub use kmeans::{kmeans, spread_centres};
pub use swaps::match_centres;
use ubdi_api::{
    kernels::{Search, random::Stream},
    prelude::*,
};
use ubdi_normalize as _;

/// On small data, neighbourhoods shrink to one word in this many,
const WORDS_FOR_EACH_NEIGHBOUR: usize = 100;
/// and the final clusters keep this many words each.
const WORDS_IN_A_FINAL_CLUSTER: usize = 20;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Clusters {
    /// How often both sides are clustered and their centres matched.
    #[schemars(range(min = 1))]
    pub runs: usize,
    /// Words drawn from each side for one run.
    #[schemars(range(min = 1))]
    pub run_words: usize,
    /// Clusters in one run.
    #[schemars(range(min = 1))]
    pub clusters: usize,
    /// Random permutations from which the search for a run's matching starts.
    #[schemars(range(min = 1))]
    pub matching_starts: usize,
    /// A word is paired with the mean of this many targets, and at most one in a hundred.
    #[schemars(range(min = 1))]
    pub neighbours: usize,
    /// Rounds of averaging the map with Procrustes on its nearest neighbours.
    pub refinements: usize,
    /// Source words drawn for one such round.
    #[schemars(range(min = 1))]
    pub refinement_words: usize,
    /// Clusters of the last correction, and at most one for twenty words. With fewer clusters
    /// than dimensions it is skipped.
    pub final_clusters: usize,
    /// The most iterations of each k-means.
    #[schemars(range(min = 1))]
    pub kmeans_rounds: usize,
}

impl Default for Clusters {
    fn default() -> Self {
        Self {
            runs: 30,
            run_words: 10_000,
            clusters: 20,
            matching_starts: 30,
            neighbours: 50,
            refinements: 100,
            refinement_words: 1000,
            final_clusters: 500,
            kmeans_rounds: 300,
        }
    }
}

register!(
    Plugin::initializer::<Clusters>(
        "clusters",
        "Match k-means centres by their geometry, many times, and let the matchings vote"
    )
    .paper("Dar 2025, mini-vec2vec: scaling universal geometry alignment with linear transformations")
    .preprocess(|| json!(["center", "unit"]))
    .words(20_000)
    .strength(Strength::RecoversInBestOfSeveral)
    .tags(&[Tag::Stochastic])
    .small(|| json!({ "runs": 6, "clusters": 10, "refinements": 15, "kmeans-rounds": 10 }))
);

impl Initializer for Clusters {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let (x, y) = spaces.vectors();
        let words = x.rows().min(y.rows());
        let (neighbours, unit_y) = (self.neighbours.min(words.div_ceil(WORDS_FOR_EACH_NEIGHBOUR)), y.unit_rows());
        // Procrustes from `sources` to the means of the targets whose keys are nearest their queries.
        let fit = |sources: &Matrix, queries: Matrix, keys: &Matrix| {
            let goals = Search::new(&queries.unit_rows(), keys).forward(neighbours).mean_rows(y);
            sources.transposed_matmul(&goals).polar()
        };
        cx.expect_rounds(self.runs + self.refinements + 1);

        let runs = cx.parallel(0..self.runs, |run, cx| {
            let wanted = !cx.is_interrupted() && cx.next_round();
            (wanted || run == 0).then(|| self.matched_centres(x, y, cx.random()))
        });
        let (x_anchors, y_anchors): (Vec<_>, Vec<_>) = runs.into_iter().flatten().unzip();
        let signatures = |side: &Matrix, anchors| side.matmul_transposed(&Matrix::stack(anchors).unit_rows());
        let mut map = fit(x, signatures(x, x_anchors), &signatures(y, y_anchors).unit_rows());

        for _ in 0..self.refinements {
            if !cx.next_round() {
                return Ok(Alignment::from_map(spaces, map));
            }
            let sources = x.gather(&random::sample(x.rows(), self.refinement_words, cx.random()));
            map = midpoint(&map, &fit(&sources, sources.matmul(&map), &unit_y));
        }

        let clusters = self.final_clusters.min(words / WORDS_IN_A_FINAL_CLUSTER);
        // Fewer centres than dimensions would leave part of the correction arbitrary.
        if cx.next_round() && clusters >= x.columns() {
            let x_centres = kmeans(x, spread_centres(x, clusters, cx.random()), self.kmeans_rounds);
            let y_centres = kmeans(y, x_centres.matmul(&map), self.kmeans_rounds);
            map = midpoint(&map, &x_centres.transposed_matmul(&y_centres).polar());
        }
        Ok(Alignment::from_map(spaces, map))
    }
}

impl Clusters {
    /// The centres of a sample of each side, with matching centres in the same row.
    fn matched_centres(&self, x: &Matrix, y: &Matrix, stream: &mut Stream) -> (Matrix, Matrix) {
        let clusters = self.clusters.min(self.run_words).min(x.rows()).min(y.rows());
        let [x, y] = [x, y].map(|side| {
            let points = side.gather(&random::sample(side.rows(), self.run_words, stream));
            kmeans(&points, spread_centres(&points, clusters, stream), self.kmeans_rounds)
        });
        let order = match_centres(&x, &y, self.matching_starts, stream);
        (x, y.gather(&order))
    }
}

fn midpoint(a: &Matrix, b: &Matrix) -> Matrix {
    a.add_scaled(1.0, b).map(|sum| sum / 2.0)
}
