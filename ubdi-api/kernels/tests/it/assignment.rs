use proptest::prelude::*;
use ubdi_kernels::{
    Matrix, assignment,
    random::{self, SeedableRng, Stream},
};

/// The best sum of the rows from `row` on, over the columns that are not in the set `taken`.
fn best_sum(scores: &Matrix, row: usize, taken: u32) -> f32 {
    if row == scores.rows() {
        return 0.0;
    }
    let free = (0..scores.columns()).filter(|column| taken >> column & 1 == 0);
    free.map(|column| scores.row(row)[column] + best_sum(scores, row + 1, taken | 1 << column)).fold(f32::MIN, f32::max)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_matches_brute_force_even_among_ties(rows in 0..6usize, spare in 0..5usize, seed: u64) {
        let scores = random::gaussian(rows, rows + spare, &mut Stream::seed_from_u64(seed)).map(|z| (3.0 * z).round());
        let columns = assignment(&scores);
        prop_assert!((0..rows).all(|row| !columns[..row].contains(&columns[row])));
        let sum: f32 = columns.iter().enumerate().map(|(row, &column)| scores.row(row)[column]).sum();
        prop_assert_eq!(sum, best_sum(&scores, 0, 0));
    }
}

#[test]
fn products_are_largest_in_sorted_order() {
    let ranks = random::permutation(100, &mut Stream::seed_from_u64(0));
    assert_eq!(assignment(&Matrix::from_fn(100, 100, |row, column| (ranks[row] * column) as f32)), ranks);
}

#[test]
fn scores_that_are_not_finite_count_as_zero() {
    assert_eq!(assignment(&Matrix::new(2, 2, vec![f32::INFINITY, 1.0, f32::NAN, 0.5])), [1, 0]);
}
