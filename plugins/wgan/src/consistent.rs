//! CT-GAN: WGAN-GP whose critic must also agree with itself on a real word under two dropouts.

use ubdi_adversarial::{
    Gradient, Network, Rules, Training, Turn, Variant, entrywise, parameters,
    tensor::{Entry, Tensor, filled, part, row_dots, rows, runs, stack},
};
use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::{PenalisedRules, WganGp};

/// The weight of the last hidden layer's disagreement, beside that of the score.
const FEATURE_WEIGHT: f32 = 0.1;

parameters! {
    pub struct CtGan {
        /// The weight of the gradient penalty: λ.
        #[schemars(range(min = 0))]
        pub penalty: f32 = 10.0,
        /// The weight of the consistency term, which vanishes without dropout: λ₂.
        #[schemars(range(min = 0))]
        pub consistency: f32 = 2.0,
        /// How much of a word's weighted disagreement goes unpunished: M.
        #[schemars(range(min = 0))]
        pub margin: f32 = 0.0,
    }
    ..Training { dropout: 0.1, steps: 1000, ..Training::from(&WganGp::default()) }
}

register!(
    ubdi_adversarial::plugin::<CtGan>("ct-gan", "WGAN-GP whose critic is also kept smooth around real words")
        .paper("Wei et al. 2018, Improving the improved training of Wasserstein GANs")
        .small(|| {
            json!({
                "hidden": [32], "batch": 64, "critic-steps": 2, "epochs": 12, "steps": 300, "shrink": 1,
                "decay": 0.78, "critic-rate": 0.02, "map-rate": 0.15, "orthogonality": 0.1, "penalty": 0.02,
                "dropout": 0.03, "consistency": 0.1,
            })
        })
);

impl Initializer for CtGan {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let training = Training::from(self);
        let penalised = PenalisedRules { penalty: self.penalty, dropout: training.noise() };
        let rules = ConsistentRules { penalised, consistency: self.consistency, margin: self.margin };
        Ok(training.initialize(rules, Variant::default(), spaces, cx))
    }
}

#[derive(Clone, Debug)]
pub struct ConsistentRules {
    pub penalised: PenalisedRules,
    pub consistency: f32,
    pub margin: f32,
}

impl Rules for ConsistentRules {
    /// Adds `mean max(0, λ₂·[(f′ − f″)² + 0.1·mean (h′ − h″)²] − M)` to WGAN-GP's loss. The first
    /// pass over the real rows serves the Wasserstein term too.
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        let ([mapped, real], size) = (batch, rows(batch[0]));
        let pass = critic.noisy_forward(stack(&[mapped, real, real]), self.penalised.dropout, stream);
        let gap = |values: &Tensor| part(values, 1, size) - part(values, 2, size);
        let (score_gap, feature_gap) = (gap(&pass.scores), gap(pass.features()));

        let (weight, margin, share) = (self.consistency, self.margin, (size as f32).recip());
        let per_unit = FEATURE_WEIGHT / feature_gap.dims()[1] as f32;
        let squares = row_dots(&feature_gap, &feature_gap);
        let pull = entrywise!(squares, score_gap => {
            ((score_gap.squared() + squares * per_unit) * weight - margin).step() * (2.0 * weight * share)
        });
        let of_three_runs = |of_gap: Tensor| stack(&[&filled(0.0, of_gap.dims(), real), &of_gap, &-of_gap.clone()]);
        let of_scores = of_three_runs(score_gap * pull.clone()) + runs(&[share, -share, 0.0], size, real);
        let of_features = of_three_runs(entrywise!(feature_gap, pull => feature_gap * pull * per_unit));

        let gradients = pass.parameter_gradients_with(of_scores, of_features);
        Some(Gradient::sums(gradients, self.penalised.penalty_gradients(critic, batch, stream)))
    }

    fn map_gradient(&self, critic: &Network, turn: Turn, stream: &mut Stream) -> Gradient {
        self.penalised.map_gradient(critic, turn, stream)
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        self.penalised.critic_loss(mapped_scores, real_scores)
    }
}
