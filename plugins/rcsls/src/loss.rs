use ubdi_api::{Dictionary, Matrix, Spaces, kernels::Search};

/// The weighted mean over pairs of `−2·xW·y + xW·ȳ + x̄W·y`, where ȳ is the mean of the targets
/// nearest to `xW`, and x̄ that of the sources which map nearest to `y`.
pub struct Loss<'a> {
    spaces: &'a Spaces,
    sources: Matrix,
    targets: Matrix,
    shares: Vec<f32>,
    neighbours: usize,
}

/// The loss at one map.
pub struct Slope {
    pub value: f64,
    pub gradient: Matrix,
}

impl<'a> Loss<'a> {
    pub fn new(spaces: &'a Spaces, dictionary: &Dictionary, neighbours: usize) -> Self {
        let (sources, targets) = dictionary.rows(spaces);
        let total: f32 = dictionary.weights().iter().sum();
        let shares = dictionary.weights().iter().map(|weight| weight / total).collect();
        Self { spaces, sources, targets, shares, neighbours }
    }

    pub fn at(&self, map: &Matrix) -> Slope {
        let (x, y) = self.spaces.vectors();
        // A neighbourhood's mean less the pair's own word.
        let excess = |queries: Matrix, words: &Matrix, own: &Matrix| {
            let means = Search::new(&queries, words).forward(self.neighbours).mean_rows(words);
            means.add_scaled(-1.0, own).scale_rows(&self.shares)
        };
        let around_sources = excess(self.sources.matmul(map), y, &self.targets);
        // x′W·y = x′·yWᵀ, so only the pairs are mapped and never the vocabulary.
        let around_targets = excess(self.targets.matmul_transposed(map), x, &self.sources);
        let gradient = self
            .sources
            .transposed_matmul(&around_sources)
            .add_scaled(1.0, &around_targets.transposed_matmul(&self.targets));
        // For given neighbours the loss is linear in the map.
        Slope { value: gradient.inner(map), gradient }
    }
}
