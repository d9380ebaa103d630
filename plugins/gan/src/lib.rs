//! GANs whose discriminator gives the probability that a vector is a mapped source word.

mod autoencoder;
mod cross_entropy;
mod muse;

pub use autoencoder::{AutoencoderGan, AutoencoderRules};
pub use muse::{Gan, MuseRules};
