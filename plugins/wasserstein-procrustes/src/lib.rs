//! The two steps of Grave, Joulin and Berthet (2019): a convex relaxation of graph matching for a
//! rough start, then learning the matching and the rotation together on mini-batches.

mod convex;
mod relaxation;
mod stochastic;

pub use convex::Convex;
pub use relaxation::{Mixture, Relaxation};
pub use stochastic::WassersteinProcrustes;

const PAPER: &str = "Grave, Joulin and Berthet 2019, Unsupervised alignment of embeddings with Wasserstein Procrustes";
