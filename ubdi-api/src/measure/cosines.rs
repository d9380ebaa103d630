//! Mean cosines by which searches compare maps.

use crate::{Direction, Matrix, Sides, kernels::vector};

/// Self-learning's objective, from each word's highest cosine with the other side.
pub fn mean_best_cosine(nearest: Sides<&[f32]>, direction: Direction) -> f64 {
    let Sides { source, target } = nearest.map(|cosines| vector::mean(cosines.iter().copied()));
    match direction {
        Direction::Forward => source,
        Direction::Backward => target,
        Direction::Union | Direction::Intersection => (source + target) / 2.0,
    }
}

/// The mean cosine between a unit vector's images under two orthogonal maps: 1 for the same map,
/// and about 0 for unrelated ones. `second_moment` is [that of the vectors](crate::Space::second_moment).
pub fn map_agreement(second_moment: &Matrix, map: &Matrix, other: &Matrix) -> f64 {
    let weighted = second_moment.matmul(map);
    weighted.inner(other) / weighted.inner(map).max(1e-30)
}
