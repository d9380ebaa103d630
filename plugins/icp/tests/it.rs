use approx::assert_relative_eq;
use ubdi_api::{Stage, kernels::random::SeedableRng, prelude::*};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_icp::{Batch, Icp, Maps, Matching, PrincipalAxes};

#[test]
fn the_gradient_matches_finite_differences() {
    let stream = &mut random::Stream::seed_from_u64(0);
    let [x, y] =
        [9, 7].map(|rows| Batch { rows: random::gaussian(rows, 4, stream), goals: random::gaussian(rows, 4, stream) });
    let half_mean_square = |a: &Matrix, b: &Matrix| {
        let gaps = a.add_scaled(-1.0, b);
        gaps.inner(&gaps) / (2 * a.rows()) as f64
    };
    let side = |batch: &Batch, there: &Matrix, back: &Matrix| {
        let mapped = batch.rows.matmul(there);
        half_mean_square(&mapped, &batch.goals) + 0.25 * half_mean_square(&mapped.matmul(back), &batch.rows)
    };
    let loss = |a: &Matrix, b: &Matrix| side(&x, a, b) + side(&y, b, a);
    let [a, b, direction] = [(); 3].map(|()| random::gaussian(4, 4, stream));
    let slopes = Maps { forward: a.clone(), backward: b.clone() }.gradient(&x, &y, 0.25);
    // The loss is quadratic in either map, so a long step is exact.
    let moved = |map: &Matrix, step| map.add_scaled(step, &direction);
    let in_forward = loss(&moved(&a, 0.5), &b) - loss(&moved(&a, -0.5), &b);
    let in_backward = loss(&a, &moved(&b, 0.5)) - loss(&a, &moved(&b, -0.5));
    assert_relative_eq!(in_forward, slopes.forward.inner(&direction), max_relative = 1e-4);
    assert_relative_eq!(in_backward, slopes.backward.inner(&direction), max_relative = 1e-4);
}

#[test]
fn each_word_is_matched_through_the_map_into_its_own_space() {
    let stream = &mut random::Stream::seed_from_u64(1);
    let [x, y, forward, backward] = [70, 90, 5, 5].map(|rows| random::gaussian(rows, 5, stream));
    let closest = |words: &Matrix, candidates: Matrix| -> (Vec<usize>, Vec<f32>) {
        let best = |word: &[f32]| {
            let distance = |other: &[f32]| word.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
            candidates.iter_rows().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
        };
        words.iter_rows().map(best).unzip()
    };
    let ((f, x_errors), (g, y_errors)) = (closest(&x, y.matmul(&backward)), closest(&y, x.matmul(&forward)));
    let matching = Matching::under(&Maps { forward, backward }, &x, &y);
    assert_eq!((matching.forward, matching.backward), (f, g));
    let error = (x_errors.iter().sum::<f32>() / 70.0).min(y_errors.iter().sum::<f32>() / 90.0);
    assert_relative_eq!(matching.error, f64::from(error), max_relative = 1e-5);
}

#[test]
fn with_the_right_signs_the_search_keeps_the_true_matching() {
    let pair = Synthetic::default().generate();
    let (x, y) = pair.spaces.vectors();
    let axes = [x, y].map(|side| PrincipalAxes::of(side, 10, false));
    let matching = Icp { search_epochs: 5, ..Icp::default() }.search(&axes, 0, &mut Context::seeded(0));
    assert_eq!(matching.forward, pair.truth.targets());
    assert!(matching.error < 0.01, "{}", matching.error);
}

#[test]
fn standardized_rows_ignore_each_vector_s_offset_and_length() {
    let words = Synthetic::default().generate().spaces.source.vectors().clone();
    let moved =
        words.map_rows(|index, row| row.iter_mut().for_each(|value| *value = (*value + 0.5) * (1 + index % 3) as f32));
    let [plain, moved] = [words, moved].map(|side| PrincipalAxes::of(&side, 4, true));
    assert!(plain.coordinates().max_difference(moved.coordinates()) < 1e-3);
}

#[test]
fn restarts_recover_a_noisy_rotation_from_oriented_and_from_random_signs() {
    let pair = Synthetic { words: 400, width: 8, noise: 0.05, ..Synthetic::default() }.generate();
    for (orient, restarts) in [(true, 2), (false, 60)] {
        let stage = json!({ "icp": { "orient-axes": orient, "restarts": restarts, "axes": 5, "search-epochs": 15 } });
        let alignment = Stage::<dyn Initializer>::from_value(stage).unwrap().run(&pair.spaces, &mut Context::seeded(0));
        let accuracy = pair.accuracy(&alignment.unwrap());
        assert!(accuracy > 0.95, "{accuracy} with `orient-axes: {orient}`");
    }
}
