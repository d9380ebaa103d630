use ubdi_api::{
    Provenance,
    kernels::random::{SeedableRng, Stream},
    measure::{CrossValidation, Evaluation, Evidence, Gold, Judgement, Reason, Verdict},
    prelude::*,
};
use ubdi_datasets::synthetic::Synthetic;

/// A random map, fitted to its own matches until they look as good as they can.
fn self_taught(spaces: &Spaces, seed: u64) -> Alignment {
    let unit = spaces.unit();
    let start = Alignment::from_map(&unit, random::orthogonal(unit.source.width(), &mut Stream::seed_from_u64(seed)));
    (0..10).fold(start, |alignment, _| {
        Alignment::from_map(&unit, alignment.induce(&unit, Direction::Union).procrustes(&unit))
    })
}

fn unrelated(words: usize, width: usize, seed: u64) -> Spaces {
    let space = |seed| Synthetic { words, width, seed, ..Synthetic::default() }.generate().spaces.source;
    Spaces::new(space(2 * seed), space(2 * seed + 1))
}

#[test]
fn the_true_map_is_aligned_at_any_size_and_width() {
    for (words, width) in [(200, 8), (500, 20), (500, 300), (3000, 64)] {
        let pair = Synthetic { words, width, noise: 0.2, ..Synthetic::default() }.generate();
        let judgement = Judgement::of(&pair.spaces, &Alignment::from_map(&pair.spaces, pair.rotation.clone()));
        assert_eq!(judgement.verdict, Verdict::Aligned, "{words} × {width}: {judgement:?}");
    }
}

#[test]
fn on_unrelated_spaces_the_significance_is_about_standard_normal() {
    let shapes = [(300, 12), (500, 20), (400, 100), (1500, 40)].into_iter().cycle();
    let significance = |(seed, (words, width))| {
        let spaces = unrelated(words, width, seed);
        let judgement = Judgement::of(&spaces, &self_taught(&spaces, seed));
        assert_ne!(judgement.verdict, Verdict::Aligned, "{words} × {width}: {judgement:?}");
        judgement.evidence.unwrap().significance
    };
    let values: Vec<f64> = (0..24).zip(shapes).map(significance).collect();
    let mean_square = values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64;
    assert!((0.3..3.0).contains(&mean_square), "{values:?}");
}

/// With about as many words as dimensions, a map can memorise pairs that are mostly wrong.
#[test]
fn a_map_that_learned_wrong_pairs_by_heart_is_not_aligned() {
    let pair = Synthetic { words: 400, width: 300, noise: 0.1, ..Synthetic::default() }.generate();
    let wrong_target = |right: &Pair| {
        if right.source.is_multiple_of(25) { *right } else { Pair::new(right.source, (right.target + 1) % 400) }
    };
    let alignment = Alignment::from_dictionary(pair.truth.pairs().iter().map(wrong_target).collect());
    assert!(pair.accuracy(&alignment) < 0.1);
    assert_ne!(Judgement::of(&pair.spaces, &alignment).verdict, Verdict::Aligned);
}

#[test]
fn spaces_too_small_to_test_are_unsure() {
    for (words, width) in [(50, 16), (500, 3)] {
        let pair = Synthetic { words, width, ..Synthetic::default() }.generate();
        let alignment = Alignment::from_dictionary(pair.truth.clone());
        assert_eq!(Evidence::gather(&pair.spaces, &alignment), None);
        assert_eq!(Judgement::of(&pair.spaces, &alignment).verdict, Verdict::Unsure);
    }
}

#[test]
fn held_out_pairs_decide_only_when_they_are_clear() {
    let spaces = unrelated(500, 20, 0);
    let alignment = self_taught(&spaces, 0);
    let judge = |p_at_1: f64, queries: usize| {
        let scores =
            Evaluation { p_at_1, p_at_5: 1.0, p_at_10: 1.0, mrr: 1.0, coverage: 1.0, queries, candidates: 500 };
        let provenance = Provenance { held_out: Some(scores), ..Provenance::default() };
        let judgement = Judgement::of(&spaces, &alignment.clone().with_provenance(provenance));
        (judgement.reason == Reason::HeldOut).then_some(judgement.verdict)
    };
    assert_eq!(
        [judge(0.3, 200), judge(0.01, 200), judge(0.2, 20)],
        [Some(Verdict::Aligned), Some(Verdict::Failed), None]
    );
}

/// Procrustes on `seeds`, marked as a run that was given them.
fn taught(spaces: &Spaces, seeds: Dictionary) -> (Spaces, Alignment) {
    let alignment = Alignment::from_map(spaces, seeds.procrustes(spaces));
    (
        spaces.clone().with_seeds(Some(seeds)),
        alignment.with_provenance(Provenance { seeds: true, ..Provenance::default() }),
    )
}

#[test]
fn seed_pairs_that_a_map_only_memorised_fail() {
    let (spaces, alignment) = taught(&unrelated(400, 300, 0), (0..200).map(|row| (row, row)).collect());
    let memorised = Gold::new(spaces.seeds.as_ref().unwrap(), 0).unwrap().score(&spaces, &alignment);
    assert!(memorised.p_at_1 > 0.5, "{memorised:?}");
    let judgement = Judgement::of(&spaces, &alignment);
    assert!(judgement.cross_validation.unwrap().scores.p_at_1 < 0.03, "{judgement:?}");
    assert_eq!(judgement.verdict, Verdict::Failed);
}

#[test]
fn good_seed_pairs_vouch_only_for_a_map_that_follows_them() {
    let pair = Synthetic { words: 80, width: 16, noise: 0.2, ..Synthetic::default() }.generate();
    let (spaces, alignment) = taught(&pair.spaces, pair.truth.filter(|pair| pair.source < 50));
    let judgement = Judgement::of(&spaces, &alignment);
    assert_eq!((judgement.verdict, judgement.reason), (Verdict::Aligned, Reason::CrossValidated));

    let astray = self_taught(&spaces, 0).with_provenance(alignment.provenance());
    assert!(pair.accuracy(&astray) < 0.1);
    assert_eq!(Judgement::of(&spaces, &astray).verdict, Verdict::Unsure);
}

#[test]
fn cross_validation_estimates_the_score_on_other_words() {
    let pair = Synthetic { words: 1500, width: 50, noise: 1.2, ..Synthetic::default() }.generate();
    let (spaces, alignment) = taught(&pair.spaces, pair.truth.filter(|pair| pair.source % 5 == 0));
    let others = Gold::new(&pair.truth.filter(|pair| pair.source % 5 != 0), 0).unwrap().score(&spaces, &alignment);
    let estimate = CrossValidation::of(&spaces, &alignment).unwrap().scores;
    assert_eq!(estimate.queries, 300);
    assert!((0.1..0.9).contains(&others.p_at_1), "{others:?}");
    assert!((estimate.p_at_1 - others.p_at_1).abs() < 0.1, "{estimate:?} against {others:?}");
}
