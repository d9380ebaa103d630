use approx::assert_abs_diff_eq;
use ubdi_api::{
    Vocabulary,
    kernels::{
        Csls,
        random::{SeedableRng, Stream},
    },
    measure::Criterion,
    prelude::*,
};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_procrustes::Procrustes;

fn refine(method: Procrustes, spaces: &Spaces, start: Alignment) -> Alignment {
    method.refine(spaces, start, &mut Context::seeded(0)).unwrap()
}

fn one_shot(spaces: &Spaces, pairs: Dictionary) -> Matrix {
    refine(Procrustes { rounds: 0, ..Procrustes::default() }, spaces, Alignment::from_dictionary(pairs))
        .rotation(spaces)
}

fn from_truth(method: Procrustes, pair: &KnownPair) -> Alignment {
    refine(method, &pair.spaces, Alignment::from_map(&pair.spaces, pair.rotation.clone()))
}

#[track_caller]
fn assert_close(found: &Matrix, expected: &Matrix) {
    assert_abs_diff_eq!(found.max_difference(expected), 0.0, epsilon = 1e-3);
}

#[test]
fn as_many_clean_pairs_as_dimensions_give_the_map_or_its_mirror_image() {
    let pair = Synthetic::default().generate();
    for sign in [1.0, -1.0] {
        let mirror = Matrix::identity(16).map_rows(|_, row| row[0] *= sign);
        let target = Space::new(Vocabulary::numbered(500), pair.spaces.target.vectors().matmul(&mirror));
        let map =
            one_shot(&Spaces::new(pair.spaces.source.clone(), target), pair.truth.filter(|pair| pair.source < 16));
        assert_close(&map, &pair.rotation.matmul(&mirror));
    }
}

#[test]
fn any_dictionary_gives_an_orthogonal_map() {
    let spaces = Synthetic::default().generate().spaces;
    for pairs in [1, 5, 300] {
        let map = one_shot(&spaces, (0..pairs).map(|row| (row, row / 2)).collect());
        assert_close(&map.transposed_matmul(&map), &Matrix::identity(16));
    }
}

#[test]
fn the_truth_is_a_fixed_point_that_draws_a_nearby_map() {
    let pair = Synthetic::default().generate();
    for distance in [0.0, 0.1] {
        let near = pair.rotation.add_scaled(distance, &random::gaussian(16, 16, &mut Stream::seed_from_u64(1))).polar();
        let end = refine(Procrustes::default(), &pair.spaces, Alignment::from_map(&pair.spaces, near));
        assert_close(&end.rotation(&pair.spaces), &pair.rotation);
        assert_eq!(end.dictionary(&pair.spaces), pair.truth);
    }
}

#[test]
fn the_incoming_map_wins_if_no_round_beats_it() {
    let pair = Synthetic { distortion: 0.5, ..Synthetic::default() }.generate();
    let inverse = pair.truth.covariances(&pair.spaces).0.symmetric_eigen().power(-1.0);
    let linear = inverse.matmul(&pair.truth.cross_covariance(&pair.spaces));
    assert!(Criterion::of_map(&pair.spaces, &linear).value > 0.9999);
    let end = refine(Procrustes::default(), &pair.spaces, Alignment::from_map(&pair.spaces, linear.clone()));
    assert_eq!(end.rotation(&pair.spaces), linear);
}

#[test]
fn a_frequent_word_whose_best_match_is_rare_is_dropped() {
    let pair = Synthetic::default().generate();
    let end = from_truth(Procrustes { max_rank: 200, ..Procrustes::default() }, &pair);
    assert_eq!(end.dictionary(&pair.spaces), pair.truth.filter(|pair| pair.source < 200 && pair.target < 200));
}

#[test]
fn margins_keep_the_surest_pairs_and_an_empty_dictionary_keeps_the_map() {
    let pair = Synthetic::default().generate();
    let shared = Alignment::from_map(&pair.spaces, pair.rotation.clone()).shared(&pair.spaces);
    let margins = Csls::new(shared.source.vectors(), shared.target.vectors(), 10).margins(500, false);
    let mut surest = Vec::from_iter(0..500);
    surest.sort_by(|&a, &b| margins[b].total_cmp(&margins[a]));
    let kept = |method| from_truth(method, &pair).dictionary(&pair.spaces).sources();
    assert_eq!(kept(Procrustes { max_pairs: Some(40), ..Procrustes::default() }), surest[..40]);
    let min_margin = Some(margins[surest[29]].midpoint(margins[surest[30]]));
    assert_eq!(kept(Procrustes { min_margin, ..Procrustes::default() }), surest[..30]);

    let end = from_truth(Procrustes { min_margin: Some(9.0), ..Procrustes::default() }, &pair);
    assert_eq!(end, Alignment::from_map(&pair.spaces, pair.rotation.clone()));
}
