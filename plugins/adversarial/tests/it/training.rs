use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use ubdi_adversarial::{
    Batches, Descent, Epochs, Gradient, Learner, Optimizer, Sampling,
    check::{gaussian, stream, values},
    orthogonalize,
    tensor::filled,
};
use ubdi_api::{
    Backend, Event, RowOrder, Settings, Vocabulary,
    kernels::random::{self, Stream},
    prelude::*,
};

#[test]
fn optimisers_follow_their_formulas() {
    let number = |value| filled(value, [1, 1], &gaussian(1, 1, 0));
    let after_gradients_2_and_minus_1 = |optimizer| {
        let mut parameters = [number(1.0)];
        let mut descent = Descent::new(optimizer, [0.5, 0.9], 0.1, &parameters);
        for gradient in [2.0, -1.0] {
            descent.step(&mut parameters, vec![Gradient::of(&number(1.0), &number(gradient))]);
        }
        values(&parameters[0])[0]
    };
    let expected = [
        (Optimizer::Sgd, 0.9),
        (Optimizer::Rmsprop, 1.0 - 0.2 / 0.4f64.sqrt() + 0.1 / 0.46f64.sqrt()),
        // The first step is one whole rate long, and the second's mean gradient is zero.
        (Optimizer::Adam, 0.9),
    ];
    for (optimizer, value) in expected {
        assert!((after_gradients_2_and_minus_1(optimizer) - value).abs() < 1e-5, "{optimizer:?}");
    }
}

#[test]
fn orthogonalizing_moves_singular_values_toward_one() {
    let pulled = |map: &Matrix| Matrix::from_tensor(orthogonalize(map.tensor(), 0.1), &Backend::cpu());
    for width in [4, 301] {
        let rotation = random::orthogonal(width, &mut stream(0));
        assert!(pulled(&rotation).max_difference(&rotation) < 1e-5);
        let before: Vec<f32> = (0..width).map(|axis| [1.9, 1.2, 0.7, 0.1][axis % 4]).collect();
        let after: Vec<f32> = before.iter().map(|value| 1.1 * value - 0.1 * value.powi(3)).collect();
        assert!(before.iter().zip(&after).all(|(before, after)| (after - 1.0).abs() < (before - 1.0).abs()));
        let map = |values| rotation.scale_columns(values).matmul_transposed(&rotation);
        assert!(pulled(&map(&before)).max_difference(&map(&after)) < 1e-4);
    }
}

#[test]
fn batches_follow_their_sampling() {
    let counts = |order, sampling, batches| {
        let space = Space::new(Vocabulary::numbered(4).with_order(order), Matrix::identity(4));
        values(&Batches::new(&space, sampling).draw(batches, 2, &mut stream(0)).sum_dim(0))
    };
    let near = |counts: Vec<f64>, expected: [f64; 4]| counts.iter().zip(expected).all(|(a, b)| (a - b).abs() < 200.0);
    assert_eq!(counts(RowOrder::Frequency, Sampling::Shuffled, 20), [10.0; 4]);
    assert!(near(counts(RowOrder::Frequency, Sampling::Uniform, 5000), [2500.0; 4]));
    assert!(near(counts(RowOrder::Frequency, Sampling::ByRank, 5000), [4800.0, 2400.0, 1600.0, 1200.0]));
    assert!(near(counts(RowOrder::Arbitrary, Sampling::ByRank, 5000), [2500.0; 4]));
}

/// Its map is the number that its script has for the steps taken.
#[derive(Clone)]
struct Scripted(&'static [f32], usize);

impl Learner for Scripted {
    fn step(&mut self, _: &mut Stream) {
        self.1 += 1;
    }

    fn map(&self) -> Matrix {
        Matrix::new(1, 1, vec![self.0[self.1]])
    }

    fn after_epoch(&mut self, gain: f64) -> ControlFlow<()> {
        if gain < -10.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

fn kept_step(script: &'static [f32], start_score: Option<f64>, cx: &mut Context) -> usize {
    let epochs = Epochs { count: script.len() - 1, steps: 1 };
    epochs.train(Scripted(script, 0), start_score, |map| map.values()[0].into(), cx).1
}

#[test]
fn the_best_epoch_is_kept() {
    let cx = &mut Context::seeded(0);
    assert_eq!(kept_step(&[9.0, 1.0, 3.0, 2.0], None, cx), 2);
    assert_eq!(kept_step(&[9.0, 1.0, 3.0, 2.0], Some(9.0), cx), 0);
    assert_eq!(kept_step(&[0.0, 1.0, -20.0, 5.0], None, cx), 1);
}

#[test]
fn divergence_warns_and_keeps_the_best_before_it() {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = warnings.clone();
    let observer = move |event: Event| {
        if let Event::Warning(text) = event {
            heard.lock().unwrap().push(text.to_owned());
        }
    };
    let cx = &mut Context::new(Settings { observer: Some(Arc::new(observer)), ..Settings::default() });
    assert_eq!(kept_step(&[0.0, 1.0, f32::NAN, 5.0], None, cx), 1);
    assert!(matches!(&warnings.lock().unwrap()[..], [text] if text.contains("diverged in epoch 2")));
}
