use crate::tensor::{Tensor, add_product, filled, transposed};

/// The gradient of a matrix, kept as a sum of products `weight · inputsᵀ · deltas`.
///
/// Plain SGD adds these straight into the weights, so the gradient is never stored.
#[derive(Clone, Debug, Default)]
pub struct Gradient {
    terms: Vec<(f32, Tensor, Tensor)>,
}

impl Gradient {
    /// Of `W`, where `deltas` is the gradient of `inputs · W`.
    pub fn of(inputs: &Tensor, deltas: &Tensor) -> Self {
        Self { terms: vec![(1.0, inputs.clone(), deltas.clone())] }
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        self
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        self.terms.iter_mut().for_each(|term| term.0 *= factor);
        self
    }

    /// From the gradient of `Wᵀ`, that of `W`.
    pub fn transposed(self) -> Self {
        Self { terms: self.terms.into_iter().map(|(weight, inputs, deltas)| (weight, deltas, inputs)).collect() }
    }

    /// The sums of two networks' gradients, parameter by parameter.
    pub fn sums(a: Vec<Self>, b: Vec<Self>) -> Vec<Self> {
        a.into_iter().zip(b).map(|(a, b)| a.plus(b)).collect()
    }

    /// `sum + factor · self`
    pub fn add_to(&self, sum: Tensor, factor: f32) -> Tensor {
        self.terms
            .iter()
            .fold(sum, |sum, (weight, inputs, deltas)| add_product(sum, factor * weight, &transposed(inputs), deltas))
    }

    /// Written out, in the shape of the `parameter` that it belongs to.
    pub fn dense(&self, parameter: &Tensor) -> Tensor {
        self.add_to(filled(0.0, parameter.dims(), parameter), 1.0)
    }
}
