use ubdi_api::prelude::*;

use crate::{
    Gradient, entrywise,
    tensor::{Entry, Tensor, add_product, filled, gram},
};

/// The rule that turns a gradient into a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Optimizer {
    /// Plain gradient descent, with no momentum.
    Sgd,
    /// Divides by a running root mean square, which decays by the second of the betas.
    Rmsprop,
    /// Momentum too, which decays by the first of the betas.
    Adam,
}

/// An optimiser at work on one list of parameters.
#[derive(Clone, Debug)]
pub struct Descent {
    pub rate: f32,
    optimizer: Optimizer,
    betas: [f32; 2],
    steps: i32,
    means: Vec<Tensor>,
    squares: Vec<Tensor>,
}

impl Descent {
    pub fn new(optimizer: Optimizer, betas: [f32; 2], rate: f32, parameters: &[Tensor]) -> Self {
        let zeros = |needed: bool| {
            parameters.iter().filter(|_| needed).map(|parameter| filled(0.0, parameter.dims(), parameter)).collect()
        };
        let (means, squares) = (zeros(optimizer == Optimizer::Adam), zeros(optimizer != Optimizer::Sgd));
        Self { rate, optimizer, betas, steps: 0, means, squares }
    }

    pub fn step(&mut self, parameters: &mut [Tensor], gradients: Vec<Gradient>) {
        self.steps = self.steps.saturating_add(1);
        for (index, (parameter, gradient)) in parameters.iter_mut().zip(gradients).enumerate() {
            parameter.inplace(|value| self.stepped(index, value, &gradient));
        }
    }

    fn stepped(&mut self, index: usize, value: Tensor, gradient: &Gradient) -> Tensor {
        let (rate, [beta1, beta2]) = (self.rate, self.betas);
        if self.optimizer == Optimizer::Sgd {
            return gradient.add_to(value, -rate);
        }
        let g = gradient.dense(&value);
        // The running means of an idle unit would decay into denormal numbers, which are slow.
        let floor = 1e-30f32;
        self.squares[index].inplace(|s| entrywise!(s, g => s * beta2 + g.squared() * (1.0 - beta2) + floor));
        let s = &self.squares[index];
        if self.optimizer == Optimizer::Rmsprop {
            return entrywise!(value, g, s => value - g * rate / (s + 1e-6).sqrt());
        }
        self.means[index].inplace(|m| entrywise!(m, g => m * beta1 + g * (1.0 - beta1) + floor));
        let m = &self.means[index];
        let (rate, unbias) = (rate / (1.0 - beta1.powi(self.steps)), (1.0 - beta2.powi(self.steps)).recip());
        entrywise!(value, m, s => value - m * rate / ((s * unbias).sqrt() + 1e-8))
    }
}

/// `(1 + β)·W − β·WWᵀW`, which pulls each singular value toward 1 (Cissé et al. 2017).
pub fn orthogonalize(map: Tensor, beta: f32) -> Tensor {
    if beta == 0.0 {
        return map;
    }
    let (gram, grown) = (gram(&map), map.clone());
    add_product(entrywise!(grown => grown * (1.0 + beta)), -beta, &map, &gram)
}
