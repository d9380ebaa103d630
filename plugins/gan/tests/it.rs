use std::sync::{Arc, Mutex};

use ubdi_adversarial::{
    Activation, Game, Learner, Network, Noise, Rules, Training, Turn, Variant,
    check::{assert_gradient, assert_network_gradients, gaussian, stream, values},
    cosine::round_trip_loss,
    tensor::{Tensor, mean, product, stack},
};
use ubdi_api::{Discriminator, Event, Settings, Stage, prelude::*};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_gan::{AutoencoderGan, AutoencoderRules, Gan, MuseRules};

const DROPOUT: Noise = Noise::Dropout { input: 0.1, hidden: 0.0 };

fn setting() -> (Network, [Tensor; 3]) {
    let [x, y, map] = [gaussian(6, 4, 0), gaussian(6, 4, 1), gaussian(4, 4, 2)];
    (Network::new(&x, &[5, 3], Activation::LeakyRelu(0.2), &mut stream(3)), [x, y, map])
}

/// The first six rows have `label`, and the rest its complement.
fn cross_entropy(logits: &Tensor, label: f64) -> f64 {
    let logits = values(logits);
    let loss = |(row, logit): (usize, &f64)| {
        let (probability, label) = (1.0 / (1.0 + (-logit).exp()), if row < 6 { label } else { 1.0 - label });
        -label * probability.ln() - (1.0 - label) * (1.0 - probability).ln()
    };
    logits.iter().enumerate().map(loss).sum::<f64>() / logits.len() as f64
}

fn assert_critic_gradients(mut rules: impl Rules, label: f64) {
    let (critic, [x, y, _]) = setting();
    let loss = |critic: &Network| {
        cross_entropy(&critic.noisy_forward(stack(&[&x, &y]), DROPOUT, &mut stream(4)).scores, label)
    };
    assert_network_gradients(&critic, &rules.critic_gradients(&critic, [&x, &y], &mut stream(4)).unwrap(), loss);

    let scores = critic.forward(stack(&[&x, &y])).scores;
    let narrow: Vec<f32> = values(&scores).into_iter().map(|score| score as f32).collect();
    assert!((rules.critic_loss(&narrow[..6], &narrow[6..]) - cross_entropy(&scores, label)).abs() < 1e-6);
}

fn assert_map_gradient(rules: &impl Rules, loss: impl Fn(&Tensor) -> f64) {
    let (critic, [x, y, map]) = setting();
    let turn = Turn { map: &map, x: &x, mapped: &product(&x, &map), real: &y };
    assert_gradient(&map, &rules.map_gradient(&critic, turn, &mut stream(4)).dense(&map), loss);
}

#[test]
fn muse_gradients_match_finite_differences() {
    let (rules, (critic, [x, y, _])) = (MuseRules { smoothing: 0.1, dropout: DROPOUT }, setting());
    assert_critic_gradients(rules.clone(), 0.9);
    assert_map_gradient(&rules, |map| cross_entropy(&critic.forward(stack(&[&product(&x, map), &y])).scores, 0.1));
}

#[test]
fn autoencoder_gradients_match_finite_differences() {
    let (critic, [x, y, _]) = setting();
    assert_critic_gradients(AutoencoderRules::new(&AutoencoderGan::default()), 1.0);
    let unit = |rows: Tensor| rows.clone() / rows.square().sum_dim(1).sqrt();
    // The running accuracy starts at one half.
    for (min_accuracy, adversarial) in [(0.51, 0.0), (0.5, 1.0)] {
        let settings = AutoencoderGan { reconstruction: 2.0, pairing: 0.5, min_accuracy, ..AutoencoderGan::default() };
        assert_map_gradient(&AutoencoderRules::new(&settings), |map| {
            let pairing = 1.0 - mean((unit(product(&x, map)) * unit(y.clone())).sum_dim(1));
            let fooling = cross_entropy(&critic.forward(product(&x, map)).scores, 0.0);
            2.0 * round_trip_loss(&x, map) + 0.5 * pairing + adversarial * fooling
        });
    }
}

#[test]
fn a_discriminator_that_is_always_right_rests() {
    let x = gaussian(6, 1, 0).abs() + 5.0;
    let mut critic = Network::new(&x, &[], Activation::Tanh, &mut stream(0));
    critic.parameters[0] = critic.parameters[0].ones_like();
    let mut rules = AutoencoderRules::new(&AutoencoderGan { input_dropout: 0.0, ..AutoencoderGan::default() });
    let steps = (0..100).filter_map(|_| rules.critic_gradients(&critic, [&x, &-x.clone()], &mut stream(0))).count();
    // 1 − 0.5 · 0.9ⁿ passes 0.99 at n = 38.
    assert_eq!(steps, 38);
}

fn pair() -> KnownPair {
    Synthetic { words: 300, width: 8, ..Synthetic::default() }.generate()
}

fn game(pair: &KnownPair, start: &Matrix) -> Game<MuseRules> {
    let training = Training::from(&Gan { hidden: vec![32], ..Gan::default() });
    let rules = MuseRules { smoothing: 0.1, dropout: DROPOUT };
    Game::new(&training, rules, Variant::default(), &pair.spaces, start, &mut stream(0))
}

#[test]
fn training_that_starts_at_the_truth_stays_there() {
    let (pair, stream) = (pair(), &mut stream(1));
    let mut game = game(&pair, &pair.rotation);
    (0..500).for_each(|_| game.step(stream));
    assert_ne!(game.map(), pair.rotation);
    assert!(pair.accuracy(&Alignment::from_map(&pair.spaces, game.map())) > 0.95);
}

#[test]
fn the_rate_is_halved_from_the_second_setback_until_it_runs_out() {
    let pair = pair();
    let mut game = game(&pair, &pair.rotation);
    assert!((0..5).all(|_| game.after_epoch(1.0).is_continue()));
    // After one free setback, 0.1 · 0.98⁶ · 0.49ⁿ passes 1e-6 at n = 16.
    assert_eq!((0..100).position(|_| game.after_epoch(-1.0).is_break()), Some(16));
}

#[test]
fn the_discriminator_is_shown_with_its_map() {
    let (pair, shown) = (pair(), Arc::new(Mutex::new(None)));
    let seen = shown.clone();
    let observer = move |event: Event| {
        if let Event::Probe { name: Discriminator::PROBE, value } = event {
            *seen.lock().unwrap() = value.downcast_ref::<Discriminator>().cloned();
        }
    };
    let cx = &mut Context::new(Settings { observer: Some(Arc::new(observer)), ..Settings::default() });
    let stuck = json!({ "gan": { "hidden": [32], "map-rate": 1e-9, "epochs": 1, "steps": 200 } });
    let alignment = Stage::<dyn Initializer>::from_value(stuck).unwrap().run(&pair.spaces, cx).unwrap();
    let Discriminator { spaces, map, loss } = shown.lock().unwrap().take().unwrap();
    assert_eq!(map, alignment.rotation(&spaces));
    // It sees through the map that it has trained against, and can do no better than chance at the truth.
    assert!(loss(&map) < 0.5 && loss(&pair.rotation) > 0.69, "{} and {}", loss(&map), loss(&pair.rotation));
}
