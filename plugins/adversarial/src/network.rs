//! The critic: a multilayer perceptron with one linear output, and its derivatives.

use ubdi_api::{kernels::random::Stream, prelude::*};

use crate::{
    Gradient, Noise, entrywise,
    tensor::{Entry, Tensor, filled, product, row_dots, rows, transposed, upload},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    /// With this slope below zero.
    LeakyRelu(f32),
    Tanh,
}

impl Activation {
    fn apply(self, sums: Tensor, bias: &Tensor) -> Tensor {
        match self {
            Self::LeakyRelu(leak) => entrywise!(sums, bias => {
                let a = sums + bias;
                a.clone().at_least(0.0) * (1.0 - leak) + a * leak
            }),
            Self::Tanh => entrywise!(sums, bias => ((sums + bias) * 2.0).sigmoid() * 2.0 - 1.0),
        }
    }

    /// `values` times the slope at the points where the activation gave `hidden`.
    fn times_slope(self, values: Tensor, hidden: &Tensor) -> Tensor {
        match self {
            Self::LeakyRelu(leak) => entrywise!(values, hidden => values * (hidden.step() * (1.0 - leak) + leak)),
            Self::Tanh => entrywise!(values, hidden => values * (-hidden.squared() + 1.0)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    /// The weights and then the bias of each layer in turn.
    pub parameters: Vec<Tensor>,
    activation: Activation,
}

/// A forward pass, with what its backward pass needs.
pub struct Pass<'a> {
    network: &'a Network,
    layers: Vec<LayerInput>,
    /// One for each row, as a column.
    pub scores: Tensor,
}

struct LayerInput {
    clean: Tensor,
    noise: Option<Tensor>,
    noisy: Tensor,
}

impl Network {
    /// Weights and biases start uniform within ±1/√(layer's inputs). `like` gives the width of
    /// the input, the device and the precision.
    pub fn new(like: &Tensor, hidden: &[usize], activation: Activation, stream: &mut Stream) -> Self {
        let widths = [&[like.dims()[1]], hidden, &[1]].concat();
        let mut parameters = Vec::new();
        for (&inputs, &outputs) in widths.iter().zip(&widths[1..]) {
            let bound = (inputs as f32).sqrt().recip();
            for rows in [inputs, 1] {
                let values = (0..rows * outputs).map(|_| stream.random_range(-bound..bound)).collect();
                parameters.push(upload(values, [rows, outputs], like));
            }
        }
        Self { parameters, activation }
    }

    pub fn forward(&self, input: Tensor) -> Pass<'_> {
        self.pass(input, |_, _| None)
    }

    pub fn noisy_forward(&self, input: Tensor, noise: Noise, stream: &mut Stream) -> Pass<'_> {
        self.pass(input, |layer, input| noise.factors(layer, input, stream))
    }

    /// Holds every weight and bias within `±limit`.
    pub fn clip(&mut self, limit: f32) {
        for parameter in &mut self.parameters {
            parameter.inplace(|value| entrywise!(value => value.clamp(-limit, limit)));
        }
    }

    fn pass(&self, mut values: Tensor, mut draw: impl FnMut(usize, &Tensor) -> Option<Tensor>) -> Pass<'_> {
        let mut layers = Vec::new();
        for layer in 0..self.depth() {
            let noise = draw(layer, &values);
            let noisy = times(values.clone(), &noise);
            let (sums, bias) = (product(&noisy, self.weights(layer)), &self.parameters[2 * layer + 1]);
            layers.push(LayerInput { clean: values, noise, noisy });
            values = match layer + 1 < self.depth() {
                true => self.activation.apply(sums, bias),
                false => entrywise!(sums, bias => sums + bias),
            };
        }
        Pass { network: self, layers, scores: values }
    }

    fn depth(&self) -> usize {
        self.parameters.len() / 2
    }

    fn weights(&self, layer: usize) -> &Tensor {
        &self.parameters[2 * layer]
    }
}

impl Pass<'_> {
    /// The last hidden layer, as the output unit saw it.
    pub fn features(&self) -> &Tensor {
        &self.layers[self.layers.len() - 1].noisy
    }

    /// The gradient of each parameter, given that of the scores.
    pub fn parameter_gradients(&self, of_scores: Tensor) -> Vec<Gradient> {
        self.gradients(&self.deltas(of_scores, &[]))
    }

    /// The same, for a loss that also reads the [features](Self::features).
    pub fn parameter_gradients_with(&self, of_scores: Tensor, of_features: Tensor) -> Vec<Gradient> {
        let last = self.layers.len() - 1;
        self.gradients(&self.deltas(of_scores, &[(last, times(of_features, &self.layers[last].noise))]))
    }

    /// The gradient of the input, given that of the scores.
    pub fn input_gradient(&self, of_scores: Tensor) -> Tensor {
        self.through(0, &self.deltas(of_scores, &[])[0])
    }

    /// The gradient of `weight · mean (‖∇f‖ − 1)²` for each parameter, where `∇f` is the gradient
    /// of a row's score with respect to that row.
    ///
    /// `∇f` is a chain of products that runs backward, so its own gradient runs forward.
    pub fn penalty_gradients(&self, weight: f32) -> Vec<Gradient> {
        let (network, count) = (self.network, rows(&self.scores));
        let deltas = self.deltas(filled(1.0, [count, 1], &self.scores), &[]);
        let slope = self.through(0, &deltas[0]);
        let (squares, scale) = (row_dots(&slope, &slope), 2.0 * weight / count as f32);
        let excess = entrywise!(squares => (-(squares + 1e-12).sqrt().recip() + 1.0) * scale);
        let mut error = entrywise!(slope, excess => slope * excess);

        let (mut gradients, mut of_hidden) = (Vec::new(), Vec::new());
        for (layer, delta) in deltas.iter().enumerate() {
            error = times(error, &self.layers[layer].noise);
            gradients.extend([Gradient::of(&error, delta), Gradient::default()]);
            let Some(next) = self.layers.get(layer + 1) else { break };
            let (sums, hidden) = (product(&error, network.weights(layer)), &next.clean);
            // A leaky ReLU's slope is locally constant, but that of tanh moves with its output.
            if network.activation == Activation::Tanh {
                let above = self.through(layer + 1, &deltas[layer + 1]);
                of_hidden.push((layer + 1, entrywise!(above, sums, hidden => above * sums * hidden * -2.0)));
            }
            error = network.activation.times_slope(sums, hidden);
        }
        if of_hidden.is_empty() {
            return gradients;
        }
        Gradient::sums(gradients, self.gradients(&self.deltas(filled(0.0, [count, 1], &self.scores), &of_hidden)))
    }

    /// The gradient of each layer's weighted sums. `of_hidden` lists the layers whose clean input
    /// the loss reads directly, each with that gradient.
    fn deltas(&self, of_scores: Tensor, of_hidden: &[(usize, Tensor)]) -> Vec<Tensor> {
        let mut deltas = vec![of_scores];
        for layer in (1..self.layers.len()).rev() {
            let mut gradient = self.through(layer, &deltas[0]);
            for (_, direct) in of_hidden.iter().filter(|(read, _)| *read == layer) {
                gradient = entrywise!(gradient, direct => gradient + direct);
            }
            deltas.insert(0, self.network.activation.times_slope(gradient, &self.layers[layer].clean));
        }
        deltas
    }

    /// From the gradient of a layer's sums, that of its clean input.
    fn through(&self, layer: usize, delta: &Tensor) -> Tensor {
        times(product(delta, &transposed(self.network.weights(layer))), &self.layers[layer].noise)
    }

    fn gradients(&self, deltas: &[Tensor]) -> Vec<Gradient> {
        let ones = filled(1.0, self.scores.dims(), &self.scores);
        let layers = self.layers.iter().zip(deltas);
        layers.flat_map(|(input, delta)| [Gradient::of(&input.noisy, delta), Gradient::of(&ones, delta)]).collect()
    }
}

fn times(values: Tensor, noise: &Option<Tensor>) -> Tensor {
    match noise {
        Some(noise) => entrywise!(values, noise => values * noise),
        None => values,
    }
}
