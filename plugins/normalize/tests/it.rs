use approx::assert_abs_diff_eq;
use ubdi_api::{Preprocess, Value, Vocabulary, kernels::vector, prelude::*};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_normalize::unit_center_unit;

fn apply(steps: Value, x: &Matrix) -> Matrix {
    let space = Space::new(Vocabulary::numbered(x.rows()), x.clone());
    let spaces = Preprocess::from_value(steps).unwrap().apply(&Spaces::new(space.clone(), space), &Context::seeded(0));
    spaces.unwrap().source.vectors().clone()
}

/// Vectors off the origin, and a rotation.
fn vectors() -> (Matrix, Matrix) {
    let pair = Synthetic::default().generate();
    (pair.spaces.source.vectors().map(|value| value + 0.5), pair.rotation)
}

fn assert_unit_rows(x: &Matrix) {
    x.iter_rows().for_each(|row| assert_abs_diff_eq!(vector::norm(row), 1.0, epsilon = 1e-6));
}

#[test]
fn unit_gives_length_one_and_center_mean_zero() {
    let (x, _) = vectors();
    assert_unit_rows(&apply(json!(["unit"]), &x));
    assert_abs_diff_eq!(vector::norm(&apply(json!(["center"]), &x).column_means()), 0.0, epsilon = 1e-6);
    assert_eq!(apply(json!(["unit"]), &Matrix::new(2, 2, vec![0.0, 0.0, 0.0, 4.0])).values(), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn unit_and_center_are_idempotent_and_commute_with_a_rotation() {
    let (x, rotation) = vectors();
    for step in ["unit", "center"] {
        let once = apply(json!([step]), &x);
        assert!(apply(json!([step]), &once).max_difference(&once) < 1e-6);
        assert!(apply(json!([step]), &x.matmul(&rotation)).max_difference(&once.matmul(&rotation)) < 1e-5);
    }
}

#[test]
fn standardize_gives_deviation_one_and_leaves_a_constant_column_zero() {
    let x = vectors().0.map_rows(|_, row| row[3] = 0.1);
    let standard = apply(json!(["standardize"]), &x);
    for (index, column) in standard.transpose().iter_rows().enumerate() {
        assert_abs_diff_eq!(vector::mean(column.iter().copied()), 0.0, epsilon = 1e-6);
        assert_abs_diff_eq!(vector::dot(column, column) / 500.0, f32::from(index != 3), epsilon = 1e-5);
    }
}

#[test]
fn iterative_norm_shrinks_the_mean_in_every_round() {
    let (x, _) = vectors();
    let after = [1, 2, 3, 4, 5].map(|rounds| apply(json!([{ "iterative-norm": { "rounds": rounds } }]), &x));
    assert_eq!(after[0], apply(unit_center_unit(), &x));
    after.iter().for_each(assert_unit_rows);
    assert!(after.map(|x| vector::norm(&x.column_means())).is_sorted_by(|earlier, later| *later < earlier / 2.0));
}

#[test]
fn rescale_sets_the_mean_length_and_keeps_the_ratios() {
    let x = Matrix::new(2, 2, vec![30.0, 40.0, 0.0, 150.0]);
    let rescaled = apply(json!([{ "rescale": { "length": 2 } }]), &x);
    assert_abs_diff_eq!(rescaled.values(), [0.6, 0.8, 0.0, 3.0].as_slice(), epsilon = 1e-6);
}
