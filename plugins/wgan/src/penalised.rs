//! WGAN-GP: the critic pays for any slope but 1 between mapped and real words.

use ubdi_adversarial::{
    Gradient, Network, Noise, Optimizer, Rules, Training, Turn, Variant, parameters, tensor::Tensor, wasserstein,
};
use ubdi_api::{kernels::random::Stream, prelude::*};

parameters! {
    pub struct WganGp {
        /// The weight of the gradient penalty: λ.
        #[schemars(range(min = 0))]
        pub penalty: f32 = 10.0,
    }
    ..Training {
        hidden: vec![128, 128],
        input_dropout: 0.0,
        optimizer: Optimizer::Adam,
        betas: [0.5, 0.9],
        critic_rate: 1e-3,
        map_rate: 3e-3,
        decay: 0.95,
        shrink: 1.0,
        orthogonality: 0.01,
        epochs: 10,
        steps: 1500,
        ..Training::default()
    }
}

register!(
    ubdi_adversarial::plugin::<WganGp>("wgan-gp", "A Wasserstein GAN with a penalty on its critic's gradient")
        .paper("Gulrajani et al. 2017, Improved training of Wasserstein GANs")
        .small(|| {
            json!({
                "hidden": [32], "batch": 64, "critic-steps": 2, "epochs": 10, "steps": 300, "shrink": 1,
                "decay": 0.7, "critic-rate": 0.02, "map-rate": 0.1, "orthogonality": 0.1, "penalty": 0.02,
            })
        })
);

impl Initializer for WganGp {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let training = Training::from(self);
        let rules = PenalisedRules { penalty: self.penalty, dropout: training.noise() };
        Ok(training.initialize(rules, Variant::default(), spaces, cx))
    }
}

#[derive(Clone, Debug)]
pub struct PenalisedRules {
    pub penalty: f32,
    pub dropout: Noise,
}

impl PenalisedRules {
    pub(crate) fn penalty_gradients(
        &self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Vec<Gradient> {
        let between = wasserstein::between(batch, false, stream);
        critic.noisy_forward(between, self.dropout, stream).penalty_gradients(self.penalty)
    }
}

impl Rules for PenalisedRules {
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        let distance = wasserstein::critic_gradients(critic, batch, 1.0, self.dropout, stream);
        Some(Gradient::sums(distance, self.penalty_gradients(critic, batch, stream)))
    }

    fn map_gradient(&self, critic: &Network, turn: Turn, stream: &mut Stream) -> Gradient {
        wasserstein::map_gradient(critic, turn, self.dropout, stream)
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        wasserstein::critic_loss(mapped_scores, real_scores)
    }
}
