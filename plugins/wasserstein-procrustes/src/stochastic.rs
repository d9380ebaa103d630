//! Projected gradient steps on the transport cost between a batch of each side.

use ubdi_api::{kernels::Sinkhorn, prelude::*};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WassersteinProcrustes {
    /// Each epoch doubles the batch and takes a quarter of the steps.
    #[schemars(range(min = 1, max = 16))]
    pub epochs: usize,
    /// Steps in the first epoch.
    #[schemars(range(min = 1))]
    pub steps: usize,
    /// Words drawn from each side in a step of the first epoch.
    #[schemars(range(min = 1))]
    pub batch: usize,
    /// The step size, for a gradient that is the mean over the batch.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub learning_rate: f32,
    /// The weight of the entropy in each step's transport plan.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub epsilon: f32,
    /// The most Sinkhorn iterations in one step.
    #[schemars(range(min = 1))]
    pub sinkhorn_rounds: usize,
    /// The Euclidean norm of the errors of the plan's column sums at which Sinkhorn stops.
    #[schemars(range(min = 0))]
    pub sinkhorn_tolerance: f32,
}

impl Default for WassersteinProcrustes {
    fn default() -> Self {
        Self {
            epochs: 4,
            steps: 640,
            batch: 500,
            learning_rate: 500.0,
            epsilon: 0.05,
            sinkhorn_rounds: 1000,
            sinkhorn_tolerance: 1e-3,
        }
    }
}

register!(
    Plugin::refiner::<WassersteinProcrustes>(
        "wasserstein-procrustes",
        "Learn the matching and the rotation together, by optimal transport between batches"
    )
    .paper(crate::PAPER)
    .preprocess(ubdi_normalize::unit_center_unit)
    .words(20_000)
    .tags(&[Tag::Stochastic])
    .small(|| json!({ "epochs": 2, "steps": 32, "batch": 200, "sinkhorn-rounds": 50 }))
);

impl Refiner for WassersteinProcrustes {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let (x, y) = spaces.vectors();
        let sinkhorn =
            Sinkhorn { epsilon: self.epsilon, tolerance: self.sinkhorn_tolerance, max_rounds: self.sinkhorn_rounds };
        let mut map = start.rotation(spaces).polar();
        // A pinned pair is matched in every step, and weighs against the words as one of them would.
        let (pinned, words) = (start.pinned(), x.rows().min(y.rows()));
        let pull = (!pinned.is_empty()).then(|| pinned.cross_covariance(spaces));
        cx.expect_rounds(self.schedule().map(|(_, steps)| steps).sum());
        for batch in self.schedule().flat_map(|(batch, steps)| std::iter::repeat_n(batch, steps)) {
            if !cx.next_round() {
                break;
            }
            let [x, y] = [x, y].map(|side| side.gather(&random::sample(side.rows(), batch.min(words), cx.random())));
            let mut gradient = Self::gradient(&sinkhorn, &x, &y, &map);
            if let Some(pull) = &pull {
                gradient = gradient.add_scaled(-1.0 / words as f32, pull);
            }
            cx.objective(-gradient.inner(&map));
            map = map.add_scaled(-self.learning_rate, &gradient).polar();
        }
        Ok(Alignment::from_map(spaces, map))
    }
}

impl WassersteinProcrustes {
    /// The gradient in `map` of the entropic transport cost for each word, with `−xW·y` as the costs.
    pub fn gradient(sinkhorn: &Sinkhorn, x: &Matrix, y: &Matrix, map: &Matrix) -> Matrix {
        let plan = sinkhorn.solve(&x.matmul(&map.map(|entry| -entry)).matmul_transposed(y)).plan;
        x.transposed_matmul(&plan.matmul(y)).map(|sum| -sum / x.rows() as f32)
    }

    /// The batch and the steps of each epoch.
    fn schedule(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.epochs).map(|epoch| (self.batch.saturating_mul(1 << epoch), (self.steps >> (2 * epoch)).max(1)))
    }
}
