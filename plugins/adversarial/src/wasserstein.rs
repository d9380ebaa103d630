//! The terms of the Wasserstein GANs' losses. The critic scores real rows high.

use ubdi_api::{
    kernels::{random::Stream, vector},
    prelude::*,
};

use crate::{
    Gradient, Network, Noise, Turn, entrywise,
    tensor::{Tensor, filled, rows, runs, stack, upload},
};

/// `mean f(mapped) − mean f(real)`: minus the critic's estimate of the distance.
pub fn critic_loss(mapped_scores: &[f32], real_scores: &[f32]) -> f64 {
    vector::mean(mapped_scores.iter().copied()) - vector::mean(real_scores.iter().copied())
}

/// The gradient of `weight` times [`critic_loss`], for each of the critic's parameters.
pub fn critic_gradients(
    critic: &Network,
    [mapped, real]: [&Tensor; 2],
    weight: f32,
    noise: Noise,
    stream: &mut Stream,
) -> Vec<Gradient> {
    let share = weight / rows(real) as f32;
    let pass = critic.noisy_forward(stack(&[mapped, real]), noise, stream);
    pass.parameter_gradients(runs(&[share, -share], rows(real), real))
}

/// The gradient of the map's loss, `−mean f(mapped)`.
pub fn map_gradient(critic: &Network, Turn { x, mapped, .. }: Turn, noise: Noise, stream: &mut Stream) -> Gradient {
    let of_scores = filled(-(rows(x) as f32).recip(), [rows(x), 1], x);
    Gradient::of(x, &critic.noisy_forward(mapped.clone(), noise, stream).input_gradient(of_scores))
}

/// Random points between each mapped row and a real one, where the gradient penalty applies.
/// A row draws one mixing share, or one for each coordinate.
pub fn between([mapped, real]: [&Tensor; 2], per_coordinate: bool, stream: &mut Stream) -> Tensor {
    let shape = if per_coordinate { real.dims() } else { [rows(real), 1] };
    let share = upload((0..shape[0] * shape[1]).map(|_| stream.random()).collect(), shape, real);
    let mapped = mapped.clone();
    entrywise!(mapped, real, share => mapped.clone() + (real - mapped) * share)
}
