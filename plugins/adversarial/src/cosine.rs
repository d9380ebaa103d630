//! Losses on the directions of vectors.

use crate::{
    Gradient, entrywise,
    tensor::{Tensor, mean, product, row_dots, rows, transposed},
};

/// Rows scaled to unit length. A zero row stays zero.
pub struct Directions {
    pub unit: Tensor,
    scales: Tensor,
}

impl Directions {
    pub fn of(vectors: Tensor) -> Self {
        let squares = row_dots(&vectors, &vectors);
        let scales = entrywise!(squares => (squares + 1e-12).sqrt().recip());
        Self { unit: entrywise!(vectors, scales => vectors * scales), scales }
    }

    /// From the gradient of the unit rows, that of the vectors.
    pub fn backward(&self, gradient: Tensor) -> Tensor {
        let (unit, scales, along) = (&self.unit, &self.scales, row_dots(&gradient, &self.unit));
        entrywise!(gradient, unit, along, scales => (gradient - unit * along) * scales)
    }
}

/// The gradient of `1 − mean cos(vectors, goals)` with respect to `vectors`.
pub fn distance_gradient(vectors: Tensor, goals: &Tensor) -> Tensor {
    let (goals, share) = (Directions::of(goals.clone()).unit, -(rows(goals) as f32).recip());
    Directions::of(vectors).backward(entrywise!(goals => goals * share))
}

/// `1 − mean cos(x, xWWᵀ)`: how far words land from themselves when mapped there and back.
pub fn round_trip_loss(x: &Tensor, map: &Tensor) -> f64 {
    let back = product(&product(x, map), &transposed(map));
    1.0 - mean(row_dots(&Directions::of(back).unit, &Directions::of(x.clone()).unit))
}

/// The gradient of [`round_trip_loss`] with respect to the map.
pub fn round_trip_gradient(x: &Tensor, map: &Tensor) -> Gradient {
    let there = product(x, map);
    let of_back = distance_gradient(product(&there, &transposed(map)), x);
    Gradient::of(x, &product(&of_back, map)).plus(Gradient::of(&of_back, &there))
}
