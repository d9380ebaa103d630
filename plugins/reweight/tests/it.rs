use approx::assert_abs_diff_eq;
use ubdi_api::{Stage, Value, Vocabulary, prelude::*};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_reweight::{Dewhiten, Reweight};

fn noisy() -> KnownPair {
    Synthetic { noise: 0.6, distortion: 0.3, ..Synthetic::default() }.generate()
}

fn mapped(method: &Reweight, pair: &KnownPair) -> (Matrix, Matrix) {
    let ((a, b), (x, y)) = (method.maps(&pair.spaces, &pair.truth), pair.truth.rows(&pair.spaces));
    (x.matmul(&a), y.matmul(&b))
}

#[track_caller]
fn assert_close(found: &Matrix, expected: &Matrix) {
    assert_abs_diff_eq!(found.max_difference(expected), 0.0, epsilon = 2e-4);
}

#[test]
fn clean_pairs_meet_and_keep_their_geometry_however_few() {
    for pairs in [500, 9] {
        let pair = Synthetic::default().generate();
        let pair = KnownPair { truth: pair.truth.filter(|pair| pair.source < pairs), ..pair };
        let ((x, y), original) = (mapped(&Reweight::default(), &pair), pair.truth.rows(&pair.spaces).0);
        assert_close(&x, &y);
        assert_close(&x.matmul_transposed(&x), &original.matmul_transposed(&original));
    }
}

#[test]
fn without_reweighting_both_maps_are_orthogonal() {
    let (pair, method) = (noisy(), Reweight { source_exponent: 0.0, target_exponent: 0.0, ..Reweight::default() });
    for map in <[_; 2]>::from(method.maps(&pair.spaces, &pair.truth)) {
        assert_close(&map.transposed_matmul(&map), &Matrix::identity(16));
    }
}

#[test]
fn before_dewhitening_the_axes_are_the_canonical_ones_scaled_by_their_correlations() {
    let pair = noisy();
    let (x, y) = pair.truth.rows(&pair.spaces);
    let correlations = x.polar().transposed_matmul(&y.polar()).svd().values;
    let diagonal = Matrix::identity(5).scale_columns(&correlations[..5]);
    let none = Dewhiten::None;
    let method = Reweight { source_dewhiten: none, target_dewhiten: none, width: Some(5), ..Reweight::default() };
    let (x, y) = mapped(&method, &pair);
    assert_close(&x.transposed_matmul(&x), &diagonal);
    assert_close(&x.transposed_matmul(&y), &diagonal.matmul(&diagonal));
}

#[test]
fn full_weight_on_the_source_with_the_targets_variances_is_least_squares() {
    let pair = noisy();
    let method = Reweight {
        source_exponent: 1.0,
        target_exponent: 0.0,
        source_dewhiten: Dewhiten::Target,
        ..Reweight::default()
    };
    let (x, y) = mapped(&method, &pair);
    let residual = y.add_scaled(-1.0, &x);
    assert_close(&x.polar().transposed_matmul(&residual), &Matrix::from_fn(16, 16, |_, _| 0.0));
}

fn polished(parameters: Value, spaces: &Spaces, start: Alignment) -> Alignment {
    let stage = Stage::<dyn Refiner>::from_value(json!({ "polish": parameters })).unwrap();
    stage.run(spaces, start, &mut Context::seeded(0)).unwrap()
}

#[test]
fn one_round_of_polish_reweights_the_mutual_pairs() {
    let pair = noisy();
    let start = Alignment::from_map(&pair.spaces, pair.rotation.clone());
    let mutual = start.induce(&pair.spaces, Direction::Intersection);
    let (a, b) = Reweight::default().maps(&pair.spaces, &mutual);
    let result = polished(json!({ "rounds": 1, "preprocess": [] }), &pair.spaces, start);
    assert_eq!(result, Alignment::from_maps(&pair.spaces, a, b).with_dictionary(mutual));
}

#[test]
fn polish_mends_most_errors_of_a_rough_rotation() {
    let pair = Synthetic { noise: 0.1, distortion: 0.5, ..Synthetic::default() }.generate();
    let start = Alignment::from_map(&pair.spaces, pair.truth.filter(|pair| pair.source < 14).procrustes(&pair.spaces));
    let before = pair.accuracy(&start);
    let after = pair.accuracy(&polished(json!({ "rounds": 6 }), &pair.spaces, start));
    assert!(before < 0.95 && 1.0 - after < (1.0 - before) / 2.0, "{before} then {after}");
}

#[test]
fn the_frequency_prior_leans_to_frequent_words_only_where_rows_are_ordered() {
    let pair = noisy();
    let mean_target = |spaces: &Spaces, prior: f32| {
        let parameters = json!({ "rounds": 1, "direction": "forward", "frequency-prior": prior });
        let result = polished(parameters, spaces, Alignment::from_map(spaces, pair.rotation.clone()));
        result.dictionary(spaces).targets().iter().sum::<usize>() / spaces.source.len()
    };
    assert!(mean_target(&pair.spaces, 0.3) < mean_target(&pair.spaces, 0.0) * 9 / 10);
    let numbered = pair.spaces.map(|space| Space::new(Vocabulary::numbered(space.len()), space.vectors().clone()));
    assert_eq!(mean_target(&numbered, 0.3), mean_target(&numbered, 0.0));
}
