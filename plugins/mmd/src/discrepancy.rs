//! The squared maximum mean discrepancy under a sum of Gaussian kernels, and its gradient.

use ubdi_adversarial::{
    Gradient, entrywise,
    tensor::{Entry, Tensor, mean, product, row_dots, row_sums, rows, transposed},
};
use ubdi_api::Matrix;

/// Each kernel has half the σ² of the one before, and so is that one squared.
const KERNELS: usize = 10;

/// The first kernel's σ², in median squared distances.
const WIDEST: f32 = 8.0;

/// The most frequent words whose distances give that median.
const MEDIAN_WORDS: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Discrepancy {
    /// The σ² of the widest kernel.
    pub variance: f32,
}

impl Discrepancy {
    /// With bandwidths around the median squared distance between distinct rows of `vectors`.
    pub fn scaled_to(vectors: &Matrix) -> Self {
        let vectors = vectors.head(MEDIAN_WORDS);
        let dots = vectors.matmul_transposed(&vectors);
        let dot = |i: usize, j: usize| dots.row(i)[j];
        let pairs = (0..dots.rows()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let mut squares: Vec<f32> =
            pairs.map(|(i, j)| dot(i, i) + dot(j, j) - 2.0 * dot(i, j)).filter(|square| *square > 0.0).collect();
        let middle = squares.len() / 2;
        let median = if squares.is_empty() { 1.0 } else { *squares.select_nth_unstable_by(middle, f32::total_cmp).1 };
        Self { variance: WIDEST * median }
    }

    /// `mean k(z, z′) − 2·mean k(z, t) + mean k(t, t′)`, over all pairs of rows.
    pub fn loss(self, z: &Tensor, t: &Tensor) -> f64 {
        let kernel = |a, b| mean(self.kernels(a, b, 1.0));
        kernel(z, z) - 2.0 * kernel(z, t) + kernel(t, t)
    }

    /// The gradient of the [loss](Self::loss) with respect to `W`, where `z` is `x · W · axes`.
    /// `z` and `t` have equally many rows.
    pub fn map_gradient(self, x: &Tensor, axes: &Tensor, z: &Tensor, t: &Tensor) -> Gradient {
        let (from_real, from_mapped) = (self.offsets(z, t), self.offsets(z, z));
        let scale = 2.0 / (self.variance * (rows(z) as f32).powi(2));
        let of_z = entrywise!(from_real, from_mapped => (from_real - from_mapped) * scale);
        Gradient::of(&product(&transposed(&of_z), x), &transposed(axes))
    }

    /// `Σ_j κ(a_i, b_j)·(a_i − b_j)`, where κ weighs each kernel by the widest σ² over its own.
    fn offsets(self, a: &Tensor, b: &Tensor) -> Tensor {
        let weights = self.kernels(a, b, 2.0);
        let (centres, totals) = (product(&weights, b), row_sums(&weights));
        entrywise!(centres, a, totals => a * totals - centres)
    }

    /// For each pair of rows, the sum of the kernels, each with `growth` times the weight of the last.
    fn kernels(self, a: &Tensor, b: &Tensor, growth: f32) -> Tensor {
        let (dots, scale) = (product(a, &transposed(b)), -0.5 / self.variance);
        let (a_squares, b_squares) = (row_dots(a, a), transposed(&row_dots(b, b)));
        entrywise!(dots, a_squares, b_squares => {
            let mut kernel = ((a_squares + b_squares - dots * 2.0).at_least(0.0) * scale).exponential();
            let (mut sum, mut weight) = (kernel.clone(), 1.0);
            for _ in 1..KERNELS {
                // The floor keeps the square clear of denormal numbers, which are slow.
                (kernel, weight) = (kernel.at_least(1e-15).squared(), weight * growth);
                sum = kernel.clone() * weight + sum;
            }
            sum
        })
    }
}
