//! Graph matching, relaxed from permutations to doubly stochastic matrices and solved by Frank-Wolfe.

use ubdi_api::{kernels::Sinkhorn, prelude::*};

use crate::Relaxation;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Convex {
    /// Steps of Frank-Wolfe.
    #[schemars(range(min = 1))]
    pub rounds: usize,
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

impl Default for Convex {
    fn default() -> Self {
        Self { rounds: 100, epsilon: 0.05, sinkhorn_rounds: 1000, sinkhorn_tolerance: 1e-3 }
    }
}

register!(
    Plugin::initializer::<Convex>(
        "convex",
        "Match the two similarity graphs by a convex relaxation, for a rough start"
    )
    .paper(crate::PAPER)
    .preprocess(ubdi_normalize::unit_center_unit)
    .words(2500)
    .small(|| json!({ "rounds": 50, "sinkhorn-rounds": 30 }))
);

impl Initializer for Convex {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let square = spaces.head(spaces.source.len().min(spaces.target.len()));
        let (x, y) = square.vectors();
        let relaxation = Relaxation::new(x, y);
        let sinkhorn =
            Sinkhorn { epsilon: self.epsilon, tolerance: self.sinkhorn_tolerance, max_rounds: self.sinkhorn_rounds };
        let mut p = relaxation.uniform();
        cx.expect_rounds(self.rounds);
        for round in 1..=self.rounds {
            if !cx.next_round() {
                break;
            }
            let (value, costs) = relaxation.at(&p);
            p = p.toward(&relaxation.mixture(&sinkhorn.solve(&costs).plan), 2.0 / (2.0 + round as f32));
            cx.objective(value);
        }
        Ok(Alignment::from_map(spaces, relaxation.cross_covariance(&p).polar()))
    }
}
