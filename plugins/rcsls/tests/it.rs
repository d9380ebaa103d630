use approx::assert_relative_eq;
use ubdi_api::{
    Stage, Value,
    kernels::{Neighbour, random::SeedableRng},
    prelude::*,
};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_rcsls::Loss;

fn distorted() -> KnownPair {
    Synthetic { words: 600, noise: 0.1, distortion: 1.2, ..Synthetic::default() }.generate()
}

fn seeds(pair: &KnownPair) -> Dictionary {
    pair.truth.filter(|pair| pair.source % 3 == 0)
}

fn refine(pair: &KnownPair, start: Alignment, parameters: Value) -> (Alignment, Vec<f64>) {
    let cx = &mut Context::seeded(0);
    let stage = Stage::<dyn Refiner>::from_value(json!({ "rcsls": parameters })).unwrap();
    let alignment = stage.run(&pair.spaces, start, cx).unwrap();
    (alignment, cx.reports()[0].objectives.iter().map(|&(_, value)| value).collect())
}

fn last_map(alignment: &Alignment) -> Matrix {
    let Some(Step::Multiply(map)) = alignment.given_transforms().unwrap().source.steps().last() else { panic!() };
    map.clone()
}

#[test]
fn the_loss_is_the_weighted_mean_of_negative_csls() {
    let pair = distorted();
    let (spaces, map) = (pair.spaces.unit(), &pair.rotation);
    let weighted = |pair: &Pair| Pair { weight: 1.0 + (pair.source % 5) as f32, ..*pair };
    let pairs: Dictionary = seeds(&pair).pairs().iter().map(weighted).collect();
    let scores = spaces.source.vectors().matmul(map).matmul_transposed(spaces.target.vectors());
    let by_target = scores.transpose();
    let radius = |row: &[f32]| Neighbour::best_in(row, 4).iter().map(|near| near.score).sum::<f32>() / 4.0;
    let term = |&Pair { source, target, weight, .. }: &Pair| {
        weight * (radius(scores.row(source)) + radius(by_target.row(target)) - 2.0 * scores.row(source)[target])
    };
    let expected = pairs.pairs().iter().map(term).sum::<f32>() / pairs.weights().iter().sum::<f32>();
    let loss = Loss::new(&spaces, &pairs, 4);
    assert_relative_eq!(loss.at(map).value, f64::from(expected), epsilon = 1e-5);
    assert_relative_eq!(loss.at(&map.map(|entry| 3.0 * entry)).value, 3.0 * f64::from(expected), epsilon = 3e-5);
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (pair, stream) = (distorted(), &mut random::Stream::seed_from_u64(1));
    let spaces = pair.spaces.unit();
    let (loss, map) = (Loss::new(&spaces, &seeds(&pair), 10), random::orthogonal(16, stream));
    for _ in 0..5 {
        let direction = random::gaussian(16, 16, stream);
        let value = |step| loss.at(&map.add_scaled(step, &direction)).value;
        assert_relative_eq!(
            (value(5e-4) - value(-5e-4)) / 1e-3,
            loss.at(&map).gradient.inner(&direction),
            epsilon = 2e-3
        );
    }
}

#[test]
fn a_step_that_raises_the_loss_is_taken_back() {
    let pair = distorted();
    let start = Alignment::from_dictionary(seeds(&pair));
    let (alignment, losses) =
        refine(&pair, start, json!({ "learning-rate": 1000, "preprocess": ["unit"], "steps": 14 }));
    assert!(losses.is_sorted_by(|a, b| b <= a), "{losses:?}");
    assert_eq!(losses[0], losses[1], "the first steps are too long");
    assert!(losses[13] < losses[0]);
    assert_eq!(Loss::new(&pair.spaces.unit(), &seeds(&pair), 10).at(&last_map(&alignment)).value, losses[13]);
}

#[test]
fn it_beats_procrustes_on_distorted_spaces_from_seeds_from_a_map_and_in_batches() {
    let pair = distorted();
    let seeded = Alignment::from_dictionary(seeds(&pair));
    let mapped = Alignment::from_map(&pair.spaces, seeds(&pair).procrustes(&pair.spaces));
    let before = pair.accuracy(&mapped);
    for (start, batch) in [(seeded.clone(), None), (mapped, None), (seeded, Some(100))] {
        let after = pair.accuracy(&refine(&pair, start, json!({ "learning-rate": 1, "steps": 40, "batch": batch })).0);
        assert!(after > before + 0.03, "{before} to {after} with batch {batch:?}");
    }
}

#[test]
fn spectral_clipping_and_weight_decay_shrink_the_map() {
    let pair = distorted();
    let largest =
        |parameters| last_map(&refine(&pair, Alignment::from_dictionary(seeds(&pair)), parameters).0).svd().values[0];
    let free = largest(json!({ "learning-rate": 1 }));
    assert!(free > 1.05, "{free}");
    assert!(largest(json!({ "learning-rate": 1, "spectral": true })) < 1.0001);
    assert!(largest(json!({ "learning-rate": 1, "weight-decay": 0.1 })) < 0.9 * free);
}
