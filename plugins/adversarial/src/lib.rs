//! What the gradient-trained plugins share: one training loop, the game between a map and a
//! critic, the critic's network, the optimisers and the common losses.
//!
//! A GAN plugin declares its [`parameters!`], registers them as a [`plugin`], states its [`Rules`],
//! and calls [`Training::initialize`]. Gradients are written by hand on Burn tensors, since at these batch
//! sizes an autodiff graph costs as much as the arithmetic. All randomness comes from the
//! caller's stream.

mod batches;
pub mod check;
pub mod cosine;
mod epochs;
mod game;
mod gradient;
mod network;
mod noise;
mod optimizer;
mod parameters;
pub mod tensor;
pub mod wasserstein;

pub use batches::{Batches, Sampling};
pub use epochs::{Epochs, Learner};
pub use game::{Game, Rules, Turn, Variant};
pub use gradient::Gradient;
pub use network::{Activation, Network, Pass};
pub use noise::Noise;
pub use optimizer::{Descent, Optimizer, orthogonalize};
pub use parameters::{Start, Training, plugin};
