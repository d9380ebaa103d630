//! The first Wasserstein GAN: the critic's weights are clipped.

use ubdi_adversarial::{
    Gradient, Network, Noise, Optimizer, Rules, Start, Training, Turn, Variant, parameters, tensor::Tensor, wasserstein,
};
use ubdi_api::{kernels::random::Stream, prelude::*};

parameters! {
    pub struct Wgan {
        /// The largest magnitude of any of the critic's weights and biases.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub clip: f32 = 0.1,
    }
    ..Training {
        hidden: vec![256],
        leak: 0.0,
        input_dropout: 0.0,
        start: Start::Random,
        batch: 128,
        optimizer: Optimizer::Rmsprop,
        betas: [0.0, 0.9],
        critic_rate: 0.002,
        map_rate: 0.01,
        decay: 1.0,
        shrink: 1.0,
        orthogonality: 0.05,
        epochs: 10,
        steps: 800,
        ..Training::default()
    }
}

register!(
    ubdi_adversarial::plugin::<Wgan>("wgan", "A Wasserstein GAN whose critic has clipped weights")
        .paper("Zhang et al. 2017, Earth mover's distance minimization for unsupervised bilingual lexicon induction")
        .preprocess(|| json!(["unit"]))
        .small(|| {
            json!({
                "hidden": [32], "batch": 64, "critic-steps": 2, "epochs": 10, "steps": 400, "shrink": 1,
                "decay": 0.7, "clip": 0.3, "critic-rate": 0.01, "map-rate": 0.1, "orthogonality": 0.1,
            })
        })
);

impl Initializer for Wgan {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let training = Training::from(self);
        let rules = ClippedRules { clip: self.clip, dropout: training.noise() };
        Ok(training.initialize(rules, Variant { polar: true, ..Variant::default() }, spaces, cx))
    }
}

#[derive(Clone, Debug)]
pub struct ClippedRules {
    pub clip: f32,
    pub dropout: Noise,
}

impl Rules for ClippedRules {
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        Some(wasserstein::critic_gradients(critic, batch, 0.5, self.dropout, stream))
    }

    fn constrain(&self, critic: &mut Network) {
        critic.clip(self.clip);
    }

    fn map_gradient(&self, critic: &Network, turn: Turn, stream: &mut Stream) -> Gradient {
        wasserstein::map_gradient(critic, turn, Noise::Off, stream)
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        wasserstein::critic_loss(mapped_scores, real_scores)
    }
}
