//! What stages show of their insides, through [`Context::probe`](crate::Context::probe).

use std::sync::Arc;

use crate::{Matrix, Spaces};

/// The name of the probe that shows a `Sides<Matrix>`: the signatures by which an initializer matches words.
pub const SIGNATURES_PROBE: &str = "signatures";

/// The discriminator of an adversarial stage, frozen at the checkpoint that the stage kept.
#[derive(Clone)]
pub struct Discriminator {
    /// The words that it was trained on, as the stage saw them.
    pub spaces: Spaces,
    /// The map that it played against, from the source vectors of `spaces` to the target's.
    pub map: Matrix,
    /// Its loss over all those words, without dropout, when the source goes through a given map.
    pub loss: Arc<dyn Fn(&Matrix) -> f64 + Send + Sync>,
}

impl Discriminator {
    /// The name of its probe.
    pub const PROBE: &'static str = "discriminator";
}
