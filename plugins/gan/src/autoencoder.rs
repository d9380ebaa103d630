//! Barone's adversarial autoencoder: the map fools a discriminator while its transpose undoes it.

use ubdi_adversarial::{
    Gradient, Network, Noise, Optimizer, Rules, Start, Training, Turn, Variant, cosine, entrywise, parameters,
    tensor::{Entry, Tensor, mean, rows, runs, stack},
};
use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::cross_entropy;

parameters! {
    pub struct AutoencoderGan {
        /// The weight of the cosine distance between a word and its round trip.
        #[schemars(range(min = 0))]
        pub reconstruction: f32 = 1.0,
        /// The weight of the cosine distance between a mapped word and a random target word.
        #[schemars(range(min = 0))]
        pub pairing: f32 = 1.0,
        /// The map ignores the discriminator while its running accuracy is below this.
        #[schemars(range(min = 0, max = 1))]
        pub min_accuracy: f32 = 0.51,
        /// The discriminator rests while its running accuracy is above this.
        #[schemars(range(min = 0, max = 1))]
        pub max_accuracy: f32 = 0.99,
    }
    ..Training {
        hidden: vec![240, 240],
        start: Start::Random,
        batch: 128,
        critic_steps: 1,
        optimizer: Optimizer::Adam,
        betas: [0.5, 0.9],
        critic_rate: 0.002,
        map_rate: 0.003,
        decay: 1.0,
        shrink: 1.0,
        orthogonality: 0.0,
        epochs: 10,
        steps: 1000,
        ..Training::default()
    }
}

register!(
    ubdi_adversarial::plugin::<AutoencoderGan>("autoencoder-gan", "A GAN whose map must also be undone by its transpose")
        .paper("Barone 2016, Towards cross-lingual distributed representations without parallel text trained with adversarial autoencoders")
        .small(|| {
            json!({
                "hidden": [32], "batch": 64, "critic-steps": 1, "epochs": 16, "steps": 300, "shrink": 1,
                "decay": 0.85, "input-dropout": 0, "critic-rate": 0.02, "map-rate": 0.1,
            })
        })
);

impl Initializer for AutoencoderGan {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        Ok(Training::from(self).initialize(AutoencoderRules::new(self), Variant::default(), spaces, cx))
    }
}

#[derive(Clone, Debug)]
pub struct AutoencoderRules {
    settings: AutoencoderGan,
    dropout: Noise,
    /// The running share of rows that the discriminator gets right.
    accuracy: f32,
}

impl AutoencoderRules {
    pub fn new(settings: &AutoencoderGan) -> Self {
        Self { settings: settings.clone(), dropout: Training::from(settings).noise(), accuracy: 0.5 }
    }
}

impl Rules for AutoencoderRules {
    fn critic_gradients(
        &mut self,
        critic: &Network,
        batch: [&Tensor; 2],
        stream: &mut Stream,
    ) -> Option<Vec<Gradient>> {
        let pass = critic.noisy_forward(stack(&batch), self.dropout, stream);
        let (logits, signs) = (&pass.scores, runs(&[1.0, -1.0], rows(batch[0]), batch[0]));
        let learns = self.accuracy <= self.settings.max_accuracy;
        self.accuracy = 0.9 * self.accuracy + 0.1 * mean(entrywise!(signs, logits => (signs * logits).step())) as f32;
        learns.then(|| pass.parameter_gradients(cross_entropy::gradient(logits, &[1.0, 0.0], 1.0)))
    }

    fn map_gradient(&self, critic: &Network, turn: Turn, _: &mut Stream) -> Gradient {
        let reconstruction = cosine::round_trip_gradient(turn.x, turn.map).scaled(self.settings.reconstruction);
        let (of_pairs, weight) = (cosine::distance_gradient(turn.mapped.clone(), turn.real), self.settings.pairing);
        let mut of_mapped = entrywise!(of_pairs => of_pairs * weight);
        if self.accuracy >= self.settings.min_accuracy {
            let pass = critic.forward(turn.mapped.clone());
            let adversarial = pass.input_gradient(cross_entropy::gradient(&pass.scores, &[0.0], 1.0));
            of_mapped = entrywise!(of_mapped, adversarial => of_mapped + adversarial);
        }
        reconstruction.plus(Gradient::of(turn.x, &of_mapped))
    }

    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
        cross_entropy::loss(mapped_scores, real_scores, 0.0)
    }
}
