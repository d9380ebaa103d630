//! The first phase: WGAN-GP in both directions, with back-translation.

use ubdi_adversarial::{
    Game, Gradient, Network, Noise, Optimizer, Rules, Sampling, Start, Training, Turn, Variant, cosine, tensor::Tensor,
    wasserstein,
};
use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::{RMSPROP, Sinkhorn};

/// The phase that brings a poor start within reach of the Sinkhorn distance.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Adversarial {
    /// How many epochs; 0 skips the phase.
    pub epochs: usize,
    /// The width of each of the critics' tanh layers.
    #[schemars(length(min = 1), inner(range(min = 1, max = 16384)))]
    pub hidden: Vec<usize>,
    /// The deviation of the normal factors on each layer's input.
    #[schemars(range(min = 0))]
    pub noise: f32,
    /// The weight of the gradient penalty.
    #[schemars(range(min = 0))]
    pub penalty: f32,
    /// The critics' steps on each batch.
    #[schemars(range(min = 1, max = 1000))]
    pub critic_steps: usize,
    /// The critics' learning rate.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub critic_rate: f32,
    /// The map's learning rate.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub map_rate: f32,
}

impl Default for Adversarial {
    fn default() -> Self {
        Self {
            epochs: 0,
            hidden: vec![500],
            noise: 0.5,
            penalty: 10.0,
            critic_steps: 5,
            critic_rate: 5e-4,
            map_rate: 5e-3,
        }
    }
}

impl Sinkhorn {
    pub(crate) fn game(&self, spaces: &Spaces, start: &Matrix, steps: usize, stream: &mut Stream) -> Game<CycleRules> {
        let phase = &self.adversarial;
        let training = Training {
            hidden: phase.hidden.clone(),
            leak: 0.0,
            input_dropout: 0.0,
            dropout: 0.0,
            start: Start::Identity,
            max_rank: usize::MAX,
            sampling: Sampling::Shuffled,
            batch: self.batch,
            critic_steps: phase.critic_steps,
            optimizer: Optimizer::Rmsprop,
            betas: RMSPROP,
            critic_rate: phase.critic_rate,
            map_rate: phase.map_rate,
            decay: 1.0,
            shrink: 1.0,
            orthogonality: 0.0,
            epochs: phase.epochs,
            steps,
        };
        let rules = CycleRules {
            noise: Noise::Gaussian(phase.noise),
            penalty: phase.penalty,
            back_translation: self.back_translation,
        };
        let variant = Variant { tanh: true, both_ways: true, one_batch: true, polar: false };
        Game::new(&training, rules, variant, spaces, start, stream)
    }
}

/// The losses of one direction.
#[derive(Clone, Debug)]
pub struct CycleRules {
    pub noise: Noise,
    pub penalty: f32,
    pub back_translation: f32,
}

impl Rules for CycleRules {
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        let distance = wasserstein::critic_gradients(critic, batch, 0.5, self.noise, stream);
        let penalty = critic.forward(wasserstein::between(batch, true, stream)).penalty_gradients(self.penalty);
        Some(Gradient::sums(distance, penalty))
    }

    /// The game takes the mean of the two directions, and back-translation is their sum.
    fn map_gradient(&self, critic: &Network, turn: Turn, stream: &mut Stream) -> Gradient {
        let round_trip = cosine::round_trip_gradient(turn.x, turn.map).scaled(2.0 * self.back_translation);
        wasserstein::map_gradient(critic, turn, self.noise, stream).plus(round_trip)
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        wasserstein::critic_loss(mapped_scores, real_scores)
    }
}
