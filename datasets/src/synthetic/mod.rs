//! Pairs of spaces whose true matching is known.

mod clusters;
mod perturbation;
mod twin;

pub use clusters::Synthetic;
pub use perturbation::{Amount, Perturbation, Perturbed};
pub use twin::Twin;
use ubdi_api::{
    Alignment, Dictionary, Matrix, Space, Spaces, Vocabulary,
    kernels::{
        random::{self, SliceRandom, Stream},
        vector,
    },
    measure::Gold,
};

/// Two spaces and the answer.
#[derive(Clone, Debug)]
pub struct KnownPair {
    pub spaces: Spaces,
    /// Each source row that has a counterpart, with that target row, in source order.
    pub truth: Dictionary,
    /// The orthogonal map from source to target, before noise and distortion.
    pub rotation: Matrix,
}

impl KnownPair {
    pub fn gold(&self) -> Gold {
        Gold::new(&self.truth, 0).expect("the spaces share at least one word")
    }

    /// P@1 by CSLS, in [0, 1].
    pub fn accuracy(&self, alignment: &Alignment) -> f64 {
        self.gold().score(&self.spaces, alignment).p_at_1
    }
}

/// A permutation that moves no row out of its block, so that frequency ranks stay roughly right.
fn shuffled_in_blocks(rows: usize, block: usize, stream: &mut Stream) -> Vec<usize> {
    let mut order: Vec<usize> = (0..rows).collect();
    order.chunks_mut(block.max(1)).for_each(|block| block.shuffle(stream));
    order
}

/// Adds Gaussian noise whose deviation is `share` of that of the centred coordinates.
fn with_noise(vectors: &Matrix, share: f32, stream: &mut Stream) -> Matrix {
    let centred = vectors.subtract_from_rows(&vectors.column_means());
    let deviation = (centred.inner(&centred) / centred.values().len() as f64).sqrt() as f32;
    vectors.add_scaled(share * deviation, &random::gaussian(vectors.rows(), vectors.columns(), stream))
}

/// Adds `strength · (5 + 3z) · u` to each row, in units of the mean length: `u` is one random
/// direction and `z` is standard normal. Strength 1 makes all words look alike, as Li et al.
/// (2020) found in Japanese.
pub fn with_dominant_direction(vectors: &Matrix, strength: f32, stream: &mut Stream) -> Matrix {
    let length = vector::mean(vectors.iter_rows().map(vector::norm)) as f32;
    let direction = random::gaussian(1, vectors.columns(), stream).unit_rows();
    let amounts = random::gaussian(vectors.rows(), 1, stream).map(|z| 5.0 + 3.0 * z);
    vectors.add_scaled(strength * length, &amounts.matmul(&direction))
}

/// Names rows `{prefix}0`, `{prefix}1` and so on, which says nothing of their meaning.
fn named(prefix: &str, vectors: Matrix) -> Space {
    Space::new((0..vectors.rows()).map(|row| format!("{prefix}{row}")).collect::<Vocabulary>(), vectors)
}

/// Pairs the rows that hold the same point, given the point that each row of each side holds.
fn matching(source_points: &[usize], target_points: &[usize]) -> Dictionary {
    let target_rows: std::collections::HashMap<usize, usize> = target_points.iter().copied().zip(0..).collect();
    source_points.iter().enumerate().filter_map(|(row, point)| Some((row, *target_rows.get(point)?))).collect()
}
