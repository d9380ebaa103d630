//! Checks hand-written gradients against finite differences, in f64.

use ubdi_api::kernels::{
    burn::tensor::{DType, TensorData},
    random::{self, SeedableRng, Stream},
};

use crate::{Gradient, Network, tensor::Tensor};

const STEP: f64 = 1e-6;

/// Formulas take their constants as f32, which limits how closely a loss and a gradient agree.
const TOLERANCE: f64 = 1e-6;

/// The same stream for the same seed, so that a loss and its gradient see the same noise.
pub fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

/// Standard normal entries, in f64.
pub fn gaussian(rows: usize, columns: usize, seed: u64) -> Tensor {
    random::gaussian(rows, columns, &mut stream(seed)).tensor().cast(DType::F64)
}

pub fn values(tensor: &Tensor) -> Vec<f64> {
    tensor.clone().cast(DType::F64).into_data().try_into_vec().expect("the tensor holds f64")
}

/// Panics unless each entry of `gradient` is the central difference of `loss` at `point`.
#[track_caller]
pub fn assert_gradient(point: &Tensor, gradient: &Tensor, loss: impl Fn(&Tensor) -> f64) {
    assert_eq!(point.dims(), gradient.dims());
    let entries = values(point);
    let loss_at = |index: usize, offset: f64| {
        let mut moved = entries.clone();
        moved[index] += offset;
        loss(&Tensor::from_data(TensorData::new(moved, point.dims()), (&point.device(), DType::F64)))
    };
    for (index, claimed) in values(gradient).into_iter().enumerate() {
        let measured = (loss_at(index, STEP) - loss_at(index, -STEP)) / (2.0 * STEP);
        assert!(
            (claimed - measured).abs() <= TOLERANCE * (1.0 + measured.abs()),
            "entry {index} of {:?}: the gradient is {claimed}, but the loss changes by {measured}",
            point.dims()
        );
    }
}

/// The same for every parameter of a network.
#[track_caller]
pub fn assert_network_gradients(network: &Network, gradients: &[Gradient], loss: impl Fn(&Network) -> f64) {
    assert_eq!(gradients.len(), network.parameters.len());
    for (index, (parameter, gradient)) in network.parameters.iter().zip(gradients).enumerate() {
        assert_gradient(parameter, &gradient.dense(parameter), |moved| {
            let mut network = network.clone();
            network.parameters[index] = moved.clone();
            loss(&network)
        });
    }
}
