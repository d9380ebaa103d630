use ubdi_adversarial::{
    Activation, Game, Learner, Network, Noise, Rules, Training, Turn, Variant,
    check::{assert_gradient, assert_network_gradients, gaussian, stream, values},
    tensor::{Tensor, filled, mean, part, product, stack},
    wasserstein::between,
};
use ubdi_api::{kernels::random::Stream, prelude::*};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_wgan::{ClippedRules, ConsistentRules, PenalisedRules, Wgan};

const DROPOUT: Noise = Noise::Dropout { input: 0.1, hidden: 0.5 };

fn setting() -> (Network, [Tensor; 3]) {
    let [x, y, map] = [gaussian(6, 4, 0), gaussian(6, 4, 1), gaussian(4, 4, 2)];
    (Network::new(&x, &[7, 5], Activation::LeakyRelu(0.2), &mut stream(3)), [x, y, map])
}

fn distance(scores: &Tensor) -> f64 {
    mean(part(scores, 0, 6)) - mean(part(scores, 1, 6))
}

fn penalty(critic: &Network, batch: [&Tensor; 2], stream: &mut Stream) -> f64 {
    let pass = critic.noisy_forward(between(batch, false, stream), DROPOUT, stream);
    let slope = pass.input_gradient(filled(1.0, [6, 1], batch[0]));
    mean(((slope.square().sum_dim(1) + 1e-12).sqrt() - 1.0).square())
}

fn assert_gradients(
    mut rules: impl Rules,
    map_noise: Noise,
    loss: impl Fn(&Network, [&Tensor; 2], &mut Stream) -> f64,
) {
    let (critic, [x, y, map]) = setting();
    let gradients = rules.critic_gradients(&critic, [&x, &y], &mut stream(4)).unwrap();
    assert_network_gradients(&critic, &gradients, |critic| loss(critic, [&x, &y], &mut stream(4)));

    let turn = Turn { map: &map, x: &x, mapped: &product(&x, &map), real: &y };
    assert_gradient(&map, &rules.map_gradient(&critic, turn, &mut stream(4)).dense(&map), |map| {
        -mean(critic.noisy_forward(product(&x, map), map_noise, &mut stream(4)).scores)
    });
}

#[test]
fn wgan_gradients_match_finite_differences() {
    assert_gradients(ClippedRules { clip: 0.01, dropout: DROPOUT }, Noise::Off, |critic, batch, stream| {
        0.5 * distance(&critic.noisy_forward(stack(&batch), DROPOUT, stream).scores)
    });
}

#[test]
fn wgan_gp_gradients_match_finite_differences() {
    assert_gradients(PenalisedRules { penalty: 10.0, dropout: DROPOUT }, DROPOUT, |critic, batch, stream| {
        distance(&critic.noisy_forward(stack(&batch), DROPOUT, stream).scores) + 10.0 * penalty(critic, batch, stream)
    });
}

#[test]
fn ct_gan_gradients_match_finite_differences() {
    for margin in [0.0, 0.05] {
        let penalised = PenalisedRules { penalty: 10.0, dropout: DROPOUT };
        assert_gradients(ConsistentRules { penalised, consistency: 2.0, margin }, DROPOUT, |critic, [x, y], stream| {
            let pass = critic.noisy_forward(stack(&[x, y, y]), DROPOUT, stream);
            let gap = |values: &Tensor| (part(values, 1, 6) - part(values, 2, 6)).square().mean_dim(1);
            let terms = (((gap(&pass.scores) + gap(pass.features()) * 0.1) * 2.0) - margin).clamp_min(0.0);
            let excused = values(&terms).iter().filter(|&&term| term == 0.0).count();
            assert!(excused < 6 && (excused > 0) == (margin > 0.0), "the margin excuses {excused} rows");
            distance(&pass.scores) + mean(terms) + 10.0 * penalty(critic, [x, y], stream)
        });
    }
}

#[test]
fn ct_gan_without_dropout_is_wgan_gp() {
    let (critic, [x, y, _]) = setting();
    let mut penalised = PenalisedRules { penalty: 10.0, dropout: Noise::Dropout { input: 0.0, hidden: 0.0 } };
    let mut consistent = ConsistentRules { penalised: penalised.clone(), consistency: 2.0, margin: 0.0 };
    let a = penalised.critic_gradients(&critic, [&x, &y], &mut stream(4)).unwrap();
    let b = consistent.critic_gradients(&critic, [&x, &y], &mut stream(4)).unwrap();
    for ((a, b), parameter) in a.iter().zip(&b).zip(&critic.parameters) {
        assert!(mean((a.dense(parameter) - b.dense(parameter)).abs()) < 1e-12);
    }
}

#[test]
fn a_clipped_critic_measures_no_distance_at_the_truth_alone() {
    let pair = Synthetic { words: 300, width: 8, ..Synthetic::default() }.generate();
    let spaces = pair.spaces.unit();
    let estimate = |map: &Matrix| {
        let training = Training::from(&Wgan { hidden: vec![32], map_rate: 1e-9, ..Wgan::default() });
        let (rules, stream) = (ClippedRules { clip: 0.01, dropout: Noise::Off }, &mut stream(0));
        let mut game = Game::new(&training, rules, Variant::default(), &spaces, map, stream);
        (0..50).for_each(|_| game.step(stream));
        assert!(game.critic().parameters.iter().flat_map(values).all(|weight| weight.abs() <= 0.01));
        let score = |vectors: &Matrix| mean(game.critic().forward(vectors.tensor()).scores);
        score(spaces.target.vectors()) - score(&spaces.source.vectors().matmul(map))
    };
    let (at_truth, elsewhere) = (estimate(&pair.rotation), estimate(&random::orthogonal(8, &mut stream(5))));
    assert!(at_truth.abs() < 0.01 * elsewhere, "{at_truth} against {elsewhere}");
}
