//! MUSE's GAN: a nearly orthogonal map learns to have its words taken for the target's.

use ubdi_adversarial::{
    Gradient, Network, Noise, Rules, Training, Turn, Variant, parameters,
    tensor::{Tensor, stack},
};
use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::cross_entropy;

parameters! {
    pub struct Gan {
        /// How far the discriminator's labels lie from 0 and 1.
        #[schemars(range(min = 0), extend("exclusiveMaximum" = 0.5))]
        pub smoothing: f32 = 0.1,
    }
    ..Training::default()
}

register!(
    ubdi_adversarial::plugin::<Gan>("gan", "MUSE's GAN: a nearly orthogonal map learns to fool a discriminator")
        .paper("Conneau et al. 2018, Word translation without parallel data")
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
