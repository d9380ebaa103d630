use approx::assert_abs_diff_eq;
use ubdi_api::{Stage, Value, kernels::Svd, prelude::*};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_vecmap_init::signatures;

fn dictionary(parameters: Value, spaces: &Spaces) -> Dictionary {
    let stage = Stage::<dyn Initializer>::from_value(json!({ "vecmap": parameters })).unwrap();
    stage.run(spaces, &mut Context::seeded(0)).unwrap().dictionary(spaces)
}

#[test]
fn clean_spaces_give_the_true_matching_from_both_sides() {
    let pair = Synthetic::default().generate();
    let mut backward = pair.truth.pairs().to_vec();
    backward.sort_by_key(|pair| pair.target);
    assert_eq!(dictionary(json!({}), &pair.spaces), pair.truth.with(&backward.into_iter().collect()));
}

#[test]
fn only_the_leading_words_are_matched() {
    let pair = Synthetic { block: 200, ..Synthetic::default() }.generate();
    let found = dictionary(json!({ "words": 200, "direction": "forward", "csls": 0 }), &pair.spaces);
    assert_eq!(found, pair.truth.filter(|pair| pair.source < 200));
}

#[test]
fn signatures_are_the_sorted_rows_of_the_matrix_square_root() {
    for words in [10, 80] {
        let x = Synthetic { words, ..Synthetic::default() }.generate().spaces.source.vectors().clone();
        let Svd { u, values, .. } = x.svd();
        let root = u.scale_columns(&values).matmul_transposed(&u);
        let sorted = root.map_rows(|_, row| row.sort_by(f32::total_cmp)).unit_rows();
        let expected = sorted.subtract_from_rows(&sorted.column_means()).unit_rows();
        assert_abs_diff_eq!(signatures(&x).max_difference(&expected), 0.0, epsilon = 1e-4);
    }
}
