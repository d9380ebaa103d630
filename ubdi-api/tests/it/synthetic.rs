//! The spaces that every other test stands on.

use approx::assert_abs_diff_eq;
use ubdi_api::{kernels::vector, prelude::*};
use ubdi_datasets::synthetic::{KnownPair, Synthetic, Twin};

use crate::assert_close;

/// The length of what the rotation leaves unexplained, as a share of that of the centred source.
fn residual(pair: &KnownPair) -> f64 {
    let (x, y) = pair.truth.rows(&pair.spaces);
    let (rest, centred) = (y.add_scaled(-1.0, &x.matmul(&pair.rotation)), x.subtract_from_rows(&x.column_means()));
    (rest.inner(&rest) / centred.inner(&centred)).sqrt()
}

fn assert_shuffled_in_blocks(pair: &KnownPair, block: usize) {
    let pairs = pair.truth.pairs();
    assert!(pairs.iter().all(|pair| pair.source / block == pair.target / block));
    assert!(pairs.iter().filter(|pair| pair.source == pair.target).count() < pairs.len() / 10);
    assert!(pair.spaces.source.words().iter().all(|word| pair.spaces.target.vocabulary().row(word).is_none()));
}

fn mean_cosine(space: &Space) -> f64 {
    let unit = space.vectors().unit_rows();
    vector::mean(unit.matmul_transposed(&unit).values().iter().copied())
}

#[test]
fn clean_spaces_are_a_rotation_and_a_shuffle_apart() {
    let pair = Synthetic { block: 120, ..Synthetic::default() }.generate();
    assert_eq!(pair.truth.len(), 500);
    assert_abs_diff_eq!(residual(&pair), 0.0, epsilon = 1e-6);
    assert_close(&pair.rotation.transposed_matmul(&pair.rotation), &Matrix::identity(16));
    assert_shuffled_in_blocks(&pair, 120);
}

#[test]
fn the_seed_alone_decides_the_spaces() {
    let target =
        |seed| Synthetic { seed, noise: 0.1, ..Synthetic::default() }.generate().spaces.target.vectors().clone();
    assert_eq!(target(1), target(1));
    assert_ne!(target(1), target(2));
}

#[test]
fn noise_has_the_stated_size() {
    assert_abs_diff_eq!(residual(&Synthetic { noise: 0.3, ..Synthetic::default() }.generate()), 0.3, epsilon = 0.01);
}

#[test]
fn partial_overlap_leaves_words_without_a_counterpart() {
    let pair = Synthetic { overlap: 0.6, ..Synthetic::default() }.generate();
    assert_eq!((pair.truth.len(), pair.spaces.target.len()), (300, 500));
    let shared = Alignment::from_map(&pair.spaces, pair.rotation.clone()).shared(&pair.spaces);
    let cosines = shared.source.vectors().matmul_transposed(shared.target.vectors());
    assert_eq!(cosines.values().iter().filter(|&&cosine| cosine > 0.9999).count(), 300);
    assert_abs_diff_eq!(residual(&pair), 0.0, epsilon = 1e-6);
}

#[test]
fn distortion_is_linear_and_not_orthogonal() {
    let stretches = (0..30).flat_map(|seed| {
        let pair = Synthetic { distortion: 0.3, seed, ..Synthetic::default() }.generate();
        let (x, y) = pair.truth.rows(&pair.spaces);
        let map = x.transposed_matmul(&x).symmetric_eigen().power(-1.0).matmul(&x.transposed_matmul(&y));
        assert_close(&x.matmul(&map), &y);
        map.svd().values
    });
    assert_abs_diff_eq!(vector::mean(stretches.map(|value| value.ln().powi(2))).sqrt(), 0.3, epsilon = 0.03);
}

#[test]
fn a_dominant_direction_makes_the_words_of_each_side_alike() {
    let sides = |dominant_direction| {
        let spaces = Synthetic { dominant_direction, ..Synthetic::default() }.generate().spaces;
        [mean_cosine(&spaces.source), mean_cosine(&spaces.target)]
    };
    assert!(sides(0.0).iter().all(|&cosine| cosine < 0.3) && sides(1.0).iter().all(|&cosine| cosine > 0.6));
}

#[test]
fn a_twin_is_a_noisy_copy_of_the_leading_words_on_the_leading_axes() {
    let original = Synthetic { words: 1500, ..Synthetic::default() }.generate().spaces.source;
    let pair = Twin { words: 1200, axes: Some(6), ..Twin::default() }.of(&original);
    assert_eq!(pair.spaces.source.words(), &original.words()[..1200]);
    assert_abs_diff_eq!(residual(&pair), 0.1, epsilon = 0.005);
    assert_shuffled_in_blocks(&pair, 500);
    let kept = original.vectors().head(1200);
    let strongest = kept.subtract_from_rows(&kept.column_means()).svd().values;
    assert_abs_diff_eq!(pair.spaces.source.vectors().svd().values.as_slice(), &strongest[..6], epsilon = 1e-3);
}
