use ubdi_adversarial::{
    Activation, Network, Noise, Rules, Turn,
    check::{assert_gradient, assert_network_gradients, gaussian, stream, values},
    cosine::{Directions, round_trip_loss},
    tensor::{filled, mean, part, product, stack},
    wasserstein::between,
};
use ubdi_api::{Stage, prelude::*};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_sinkhorn::{CycleRules, Distance, Sinkhorn};

#[test]
fn two_points_a_side_give_the_plan_in_closed_form() {
    let (a, b) = (Directions::of(gaussian(2, 3, 0)).unit, Directions::of(gaussian(2, 3, 1)).unit);
    let costs = values(&(a.clone().matmul(b.clone().transpose()) * -2.0 + 2.0).sqrt());
    let (straight, crossed) = ((costs[0] + costs[3]) / 2.0, (costs[1] + costs[2]) / 2.0);
    let share = 1.0 / (1.0 + ((straight - crossed) / 0.5).exp());
    let distance = Distance { epsilon: 0.5, rounds: 200 }.between(a * 3.0, b);
    assert!((distance - (share * straight + (1.0 - share) * crossed)).abs() < 1e-6);
}

#[test]
fn the_gradient_through_the_rounds_matches_finite_differences() {
    let [x, y, map] = [gaussian(8, 4, 0), gaussian(8, 4, 1), gaussian(4, 4, 2)];
    for sinkhorn_rounds in [1, 2, 20] {
        let method = Sinkhorn { sinkhorn_rounds, back_translation: 0.3, ..Sinkhorn::default() };
        assert_gradient(&map, &method.gradient([&x, &y], &map).dense(&map), |map| method.loss([&x, &y], map, 0.3));
    }
}

#[test]
fn the_adversarial_gradients_match_finite_differences() {
    let ([x, y, map], noise) = ([gaussian(6, 4, 0), gaussian(6, 4, 1), gaussian(4, 4, 2)], Noise::Gaussian(0.5));
    let critic = Network::new(&x, &[7], Activation::Tanh, &mut stream(3));
    let mut rules = CycleRules { noise, penalty: 10.0, back_translation: 0.1 };
    let gradients = rules.critic_gradients(&critic, [&x, &y], &mut stream(4)).unwrap();
    assert_network_gradients(&critic, &gradients, |critic| {
        let stream = &mut stream(4);
        let scores = critic.noisy_forward(stack(&[&x, &y]), noise, stream).scores;
        let slope = critic.forward(between([&x, &y], true, stream)).input_gradient(filled(1.0, [6, 1], &x));
        let penalty = mean((slope.square().sum_dim(1).sqrt() - 1.0).square());
        0.5 * (mean(part(&scores, 0, 6)) - mean(part(&scores, 1, 6))) + 10.0 * penalty
    });
    let turn = Turn { map: &map, x: &x, mapped: &product(&x, &map), real: &y };
    assert_gradient(&map, &rules.map_gradient(&critic, turn, &mut stream(4)).dense(&map), |map| {
        0.2 * round_trip_loss(&x, map) - mean(critic.noisy_forward(product(&x, map), noise, &mut stream(4)).scores)
    });
}

#[test]
fn the_distance_is_least_at_the_truth() {
    let pair = Synthetic { words: 200, width: 8, ..Synthetic::default() }.generate();
    let (x, y) = pair.spaces.vectors();
    let loss = |map: &Matrix| Sinkhorn::default().loss([&x.tensor(), &y.tensor()], &map.tensor(), 0.0);
    assert!((1..10).all(|seed| loss(&pair.rotation) < loss(&random::orthogonal(8, &mut stream(seed)))));
}

#[test]
fn the_adversarial_phase_alone_improves_a_poor_start() {
    let pair = Synthetic { words: 256, width: 6, ..Synthetic::default() }.generate();
    let turn = Matrix::identity(6).add_scaled(0.35, &random::gaussian(6, 6, &mut stream(1))).polar();
    let start = Alignment::from_map(&pair.spaces, pair.rotation.matmul(&turn));
    let phase = json!({ "epochs": 150, "hidden": [32], "critic-rate": 0.01, "penalty": 0.1, "noise": 0.1 });
    let stage = json!({ "sinkhorn": { "preprocess": [], "batch": 64, "epochs": 0, "adversarial": phase } });
    let stage = Stage::<dyn Refiner>::from_value(stage).unwrap();
    let end = stage.run(&pair.spaces, start.clone(), &mut Context::seeded(0)).unwrap();
    let (before, after) = (pair.accuracy(&start), pair.accuracy(&end));
    assert!(before < 0.5 && after > 0.8, "from {before} to {after}");
}
