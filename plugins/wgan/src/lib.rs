//! GANs whose critic estimates the Wasserstein distance. They differ in how they bound its slope.

mod clipped;
mod consistent;
mod penalised;

pub use clipped::{ClippedRules, Wgan};
pub use consistent::{ConsistentRules, CtGan};
pub use penalised::{PenalisedRules, WganGp};
