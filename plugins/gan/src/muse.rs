//! MUSE's GAN: a nearly orthogonal map learns to have its words taken for the target's.

use ubdi_adversarial::{
    Gradient, Network, Noise, Optimizer, Rules, Sampling, Start, Training, Turn, Variant, parameters,
    tensor::{Tensor, stack},
};
use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::cross_entropy;

parameters! {
    #[serde(default)]
    pub struct Gan {
        /// How far the discriminator's labels lie from 0 and 1.
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 0.5))]
        pub smoothing: f32,
    }
}

impl Default for Gan {
    fn default() -> Self {
        Self {
            smoothing: 0.1,
            hidden: vec![256, 256],
            leak: 0.2,
            input_dropout: 0.1,
            dropout: 0.0,
            start: Start::Identity,
            max_rank: 75_000,
            sampling: Sampling::Uniform,
            batch: 32,
            critic_steps: 5,
            optimizer: Optimizer::Sgd,
            betas: [0.9, 0.999],
            critic_rate: 0.1,
            map_rate: 0.1,
            decay: 0.98,
            shrink: 0.5,
            orthogonality: 0.001,
            epochs: 5,
            steps: 3000,
        }
    }
}

register!(
    Plugin::initializer::<Gan>("gan", "MUSE's GAN: a nearly orthogonal map learns to fool a discriminator")
        .paper("Conneau et al. 2018, Word translation without parallel data")
        .preprocess(ubdi_normalize::center_rescale)
        .words(20_000)
        .strength(Strength::RecoversInBestOfSeveral)
        .tags(&[Tag::Stochastic, Tag::DependsOnAxes])
        .small(|| {
            json!({
                "hidden": [32], "batch": 64, "critic-steps": 2, "epochs": 16, "steps": 300, "shrink": 1,
                "decay": 0.85, "input-dropout": 0, "critic-rate": 0.3, "map-rate": 3, "orthogonality": 0.1,
            })
        })
);

impl Initializer for Gan {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let training = Training::from(self);
        let rules = MuseRules { smoothing: self.smoothing, dropout: training.noise() };
        Ok(training.initialize(rules, Variant::default(), spaces, cx))
    }
}

#[derive(Clone, Debug)]
pub struct MuseRules {
    pub smoothing: f32,
    pub dropout: Noise,
}

impl Rules for MuseRules {
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        let pass = critic.noisy_forward(stack(&batch), self.dropout, stream);
        let labels = [1.0 - self.smoothing, self.smoothing];
        Some(pass.parameter_gradients(cross_entropy::gradient(&pass.scores, &labels, 1.0)))
    }

    /// The same loss with the labels flipped. The real half of its mean has no gradient.
    fn map_gradient(&self, critic: &Network, turn: Turn, _: &mut Stream) -> Gradient {
        let pass = critic.forward(turn.mapped.clone());
        Gradient::of(turn.x, &pass.input_gradient(cross_entropy::gradient(&pass.scores, &[self.smoothing], 0.5)))
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        cross_entropy::loss(mapped_scores, real_scores, self.smoothing)
    }
}
