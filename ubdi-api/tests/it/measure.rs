use approx::assert_abs_diff_eq;
use ubdi_api::{
    kernels::{Retrieval, Retriever},
    measure::{Criterion, Evaluation, Gold},
    prelude::*,
};
use ubdi_datasets::synthetic::Synthetic;

use crate::stream;

#[test]
fn the_criterion_is_one_at_the_truth_and_lower_elsewhere() {
    let pair = Synthetic::default().generate();
    let truth = Criterion::of_map(&pair.spaces, &pair.rotation);
    assert_abs_diff_eq!(truth.value, 1.0, epsilon = 1e-5);
    assert_eq!(truth.pairs, 500);
    for seed in 1..10 {
        assert!(Criterion::of_map(&pair.spaces, &random::orthogonal(16, &mut stream(seed))).value < 0.9);
    }
}

#[test]
fn the_criterion_ignores_a_rotation_of_both_spaces() {
    let spaces = Synthetic::default().generate().spaces.unit();
    let ((x, y), turn) = (spaces.vectors(), random::orthogonal(16, &mut stream(1)));
    assert_abs_diff_eq!(
        Criterion::of(x, y).value,
        Criterion::of(&x.matmul(&turn), &y.matmul(&turn)).value,
        epsilon = 1e-4
    );
}

#[test]
fn the_criterion_drops_pairs_with_a_rare_target() {
    let y = Matrix::from_fn(10_001, 2, |row, column| f32::from((row == 10_000) == (column == 0)));
    let criterion = |x: &[f32]| Criterion::of(&Matrix::new(x.len() / 2, 2, x.to_vec()), &y);
    assert_eq!(criterion(&[1.0, 0.0, 0.0, 1.0]), Criterion { value: 1.0, pairs: 1 });

    assert_eq!(criterion(&[1.0, 0.0]), Criterion { value: f64::NEG_INFINITY, pairs: 0 });
}

/// Every query ranks the 20 targets in the order of their rows, except that rows 0 and 1 tie.
fn evaluate(pairs: &[(usize, usize)], uncovered: usize) -> Evaluation {
    let x = Matrix::from_fn(5, 2, |_, column| f32::from(column == 0));
    let y = Matrix::from_fn(20, 2, |row, column| if column == 0 { 1.0 } else { row.max(1) as f32 }).unit_rows();
    Gold::new(&pairs.iter().copied().collect(), uncovered).unwrap().evaluate(&Retriever::new(
        &x,
        &y,
        Retrieval::Nearest,
    ))
}

#[test]
fn scores_count_the_best_ranked_translation_of_each_word() {
    let pairs = [(0, 0), (1, 1), (2, 17), (2, 4), (3, 9), (4, 10)];
    let scores = evaluate(&pairs, 0);
    assert_eq!([scores.p_at_1, scores.p_at_5, scores.p_at_10, scores.coverage], [0.2, 0.6, 0.8, 1.0]);
    assert_abs_diff_eq!(scores.mrr, (1.0 + 1.0 / 2.0 + 1.0 / 5.0 + 1.0 / 10.0 + 1.0 / 11.0) / 5.0);
    assert_eq!(evaluate(&[&pairs[..], &pairs[..2]].concat(), 0), scores);
    assert_eq!(evaluate(&pairs, 15), Evaluation { coverage: 0.25, ..scores });
}

#[test]
fn there_is_no_gold_without_a_pair() {
    assert!(Gold::new(&Dictionary::default(), 3).is_none());
}
