use ubdi::{
    api::{
        Alignment, Context, Dictionary, Interrupt, Settings, Spaces,
        measure::{Criterion, Gold},
    },
    diagnose::{Diagnosis, Diagnostic::*, Invocation, Subject, diagnose, fewest},
};

use super::{assert_near, noisy, plan, run};

const SHORT: [&str; 2] = ["sdi.patience=3", "success=0.5"];

/// With every other true pair as a seed, and the rest as gold.
fn halved(subject: Subject) -> Subject {
    let half = |rest: usize| subject.gold.as_ref().map(|gold| gold.filter(|pair| pair.source % 2 == rest));
    Subject { seeds: half(0), gold: half(1), ..subject }
}

#[test]
fn the_search_finds_the_size_from_which_a_stub_succeeds() {
    for (limit, enough) in [5, 8, 100, 128].into_iter().flat_map(|limit| (1..140).map(move |enough| (limit, enough))) {
        let mut tried = Vec::new();
        let found = fewest(8, limit, |size| {
            tried.push(size);
            Ok(size >= enough)
        });
        assert_eq!(found.unwrap(), (enough <= limit).then_some(enough));
        assert!(tried.len() <= 12 && tried.iter().all(|size| (1..=limit).contains(size)), "{tried:?}");
    }
}

#[test]
fn the_minimum_seed_size_is_the_median_of_searches_that_end_at_a_border() {
    let found = run(&noisy(0.2), MinSeedSize, &SHORT).min_seed_size.unwrap();
    let mut sizes: Vec<usize> = found.searches.iter().map(|search| search.fewest.unwrap()).collect();
    for (search, &size) in found.searches.iter().zip(&sizes) {
        let score = |pairs| search.trials.iter().find(|trial| trial.pairs == pairs).map(|trial| trial.p_at_1);
        assert!(score(size).unwrap() > 0.5 && (size == 1 || score(size - 1).unwrap() <= 0.5), "{search:?}");
    }
    sizes.sort_unstable();
    assert_eq!((found.value, found.available, sizes.len()), (Some(sizes[1]), 250, 3));
}

#[test]
fn the_threshold_is_the_least_similarity_that_succeeded() {
    let found =
        run(&noisy(0.3), SimilarityThreshold, &["sdi.max-rounds=2", "success=0.5"]).similarity_threshold.unwrap();
    let (won, lost): (Vec<_>, Vec<_>) = found.trials.iter().copied().partition(|trial| trial.p_at_1 > 0.5);
    assert!(!lost.is_empty(), "{found:?}");
    assert_eq!(found.value, won.iter().filter_map(|trial| trial.similarity).reduce(f64::min));
    // Random translations have no similarity, so it follows the share that was kept.
    found.trials.iter().for_each(|trial| assert_near(trial.similarity.unwrap(), trial.pairs as f64 / 1000.0, 0.08));
    assert!(found.start > found.value && found.start_p_at_1 > 0.5, "{found:?}");
    for (start_p_at_1, concern) in [(0.9, false), (0.0, true)] {
        let similarity_threshold = Some(ubdi::diagnose::SimilarityThreshold { start_p_at_1, ..found.clone() });
        let findings = Diagnosis { similarity_threshold, ..Diagnosis::default() }.findings(&Invocation::default());
        assert_eq!(findings[0].concern, concern);
    }
}

#[test]
fn unrelated_spaces_fail_from_every_start() {
    let subject = noisy(30.0);
    let wanted = [SimilarityThreshold, MaxLearningAccuracy, MinSeedSize];
    let found = diagnose(&subject, &wanted, &plan(&["sdi.max-rounds=2", "shuffles=1"]), Settings::default()).unwrap();
    assert!(found.findings(&Invocation::default()).iter().all(|finding| finding.concern));
    assert_eq!((found.similarity_threshold.unwrap().value, found.min_seed_size.unwrap().value), (None, None));
}

#[test]
fn the_maximum_accuracy_never_learns_from_a_scored_word() {
    let value = |subject: &Subject| run(subject, MaxLearningAccuracy, &SHORT).max_learning_accuracy.unwrap();
    let found = value(&halved(noisy(0.05)));
    assert!(found.value > 0.99 && found.pairs == 250, "{found:?}");
    assert_eq!(value(&Subject { seeds: noisy(0.05).gold, ..halved(noisy(0.05)) }).pairs, 250);
    let same = Subject { seeds: noisy(0.05).gold, ..noisy(0.05) };
    let error = diagnose(&same, &[MaxLearningAccuracy], &plan(&[]), Settings::default()).unwrap_err();
    assert!(error.to_string().contains("words that --gold lacks"), "{error}");
}

#[test]
fn an_interrupted_run_is_no_measurement() {
    let interrupt = Interrupt::default();
    interrupt.raise();
    let found = diagnose(&noisy(0.0), &[MinSeedSize], &plan(&[]), Settings { interrupt, ..Settings::default() });
    assert!(found.unwrap_err().to_string().contains("interrupted"));
}

const SMALL_GAN: [&str; 4] = ["gan.hidden=[16]", "gan.epochs=1", "gan.steps=40", "points=5"];

#[test]
fn the_ends_of_the_landscape_score_as_the_two_maps_do() {
    let subject = halved(noisy(0.2));
    let points = run(&subject, LossLandscape, &SMALL_GAN).loss_landscape.unwrap().points;
    assert_eq!(points.iter().map(|point| point.alpha).collect::<Vec<_>>(), [0.0, 0.25, 0.5, 0.75, 1.0]);
    let (spaces, gan) =
        (Spaces::new(subject.source.clone(), subject.target.clone().unwrap()), plan(&SMALL_GAN).adversary);
    let view = gan.view(&spaces, &Context::seeded(0)).unwrap();
    let own = gan.run(&spaces, &mut Context::seeded(0)).unwrap().rotation(&view);
    let gold = Gold::new(subject.gold.as_ref().unwrap(), 0).unwrap();
    for (point, map) in [(points[0], own), (points[4], subject.seeds.as_ref().unwrap().procrustes(&view))] {
        assert_near(point.criterion.unwrap(), Criterion::of_map(&view, &map).value, 1e-5);
        assert_eq!(point.p_at_1, gold.score(&spaces, &Alignment::from_map(&view, map)).p_at_1);
    }
    assert!(points[4].p_at_1 > 0.9 && points[4].loss > points[0].loss, "{points:?}");
    let aside =
        run(&subject, LossLandscape, &[&SMALL_GAN[..], &["offset=0.5"]].concat()).loss_landscape.unwrap().points;
    assert!(aside[4].p_at_1 < points[4].p_at_1, "{aside:?}");
}

#[test]
fn the_landscape_is_flat_where_the_gan_holds_the_gold_map() {
    let same: Dictionary = (0..500).map(|row| (row, row)).collect();
    let subject = Subject { target: Some(noisy(0.0).source), gold: Some(same), ..noisy(0.0) };
    let points = run(&subject, LossLandscape, &["gan.epochs=0", "offset=1"]).loss_landscape.unwrap().points;
    assert_eq!(points.len(), 21);
    for point in &points {
        assert_near(point.loss, points[0].loss, 1e-5);
        assert_near(point.criterion.unwrap(), 1.0, 1e-5);
        assert_eq!(point.p_at_1, 1.0);
    }
}
