use ubdi_adversarial::{
    Activation, Network, Noise,
    check::{assert_gradient, assert_network_gradients, gaussian, stream, values},
    tensor::{Tensor, filled, mean},
};

const NOISES: [Noise; 3] = [Noise::Off, Noise::Dropout { input: 0.2, hidden: 0.4 }, Noise::Gaussian(0.5)];

fn for_each_network(check: impl Fn(&Network, Noise, &Tensor)) {
    let input = gaussian(6, 4, 0);
    for activation in [Activation::LeakyRelu(0.2), Activation::LeakyRelu(0.0), Activation::Tanh] {
        for hidden in [&[5][..], &[5, 3, 4]] {
            let network = Network::new(&input, hidden, activation, &mut stream(1));
            NOISES.into_iter().for_each(|noise| check(&network, noise, &input));
        }
    }
}

fn penalty(network: &Network, noise: Noise, input: &Tensor, weight: f64) -> f64 {
    let pass = network.noisy_forward(input.clone(), noise, &mut stream(2));
    let slope = pass.input_gradient(filled(1.0, pass.scores.dims(), input));
    weight * mean(((slope.square().sum_dim(1) + 1e-12).sqrt() - 1.0).square())
}

#[test]
fn backward_passes_match_finite_differences() {
    for_each_network(|network, noise, input| {
        let weights = gaussian(6, 1, 3);
        let loss = |network: &Network, input: &Tensor| {
            6.0 * mean(network.noisy_forward(input.clone(), noise, &mut stream(2)).scores * weights.clone())
        };
        let pass = network.noisy_forward(input.clone(), noise, &mut stream(2));
        assert_gradient(input, &pass.input_gradient(weights.clone()), |input| loss(network, input));
        assert_network_gradients(network, &pass.parameter_gradients(weights.clone()), |network| loss(network, input));
    });
}

#[test]
fn the_penalty_gradient_matches_finite_differences() {
    for_each_network(|network, noise, input| {
        let gradients = network.noisy_forward(input.clone(), noise, &mut stream(2)).penalty_gradients(3.0);
        assert_network_gradients(network, &gradients, |network| penalty(network, noise, input, 3.0));
    });
}

#[test]
fn a_linear_critic_pays_for_the_length_of_its_weights() {
    let input = gaussian(6, 4, 0);
    let network = Network::new(&input, &[], Activation::Tanh, &mut stream(1));
    let weights = &network.parameters[0];
    let loss = |weights: &Tensor| 3.0 * (mean(weights.clone().square().sum_dim(0)).sqrt() - 1.0).powi(2);
    assert!((penalty(&network, Noise::Off, &input, 3.0) - loss(weights)).abs() < 1e-9);
    assert_gradient(weights, &network.forward(input).penalty_gradients(3.0)[0].dense(weights), loss);
}

#[test]
fn dropout_zeroes_its_share_and_keeps_the_mean() {
    let ones = filled(1.0, [200, 100], &gaussian(1, 1, 0));
    let network = Network::new(&ones, &[], Activation::Tanh, &mut stream(1));
    let pass = network.noisy_forward(ones, Noise::Dropout { input: 0.3, hidden: 0.9 }, &mut stream(2));
    let zeros = values(pass.features()).iter().filter(|&&value| value == 0.0).count();
    assert!((5700..6300).contains(&zeros), "{zeros} of 20,000");
    assert!((mean(pass.features().clone()) - 1.0).abs() < 0.02);
}
