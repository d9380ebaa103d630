use ubdi_api::{
    Value,
    kernels::{CSLS_NEIGHBOURS, Csls, Neighbour, random, vector},
    measure::{Band, Confidence, Judgement},
    prelude::*,
};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};

use crate::stream;

/// For each source word under `map`, the confidence of its best translation and whether that is right.
fn outcomes(pair: &KnownPair, map: Matrix) -> Vec<(f32, bool)> {
    let alignment = Alignment::from_maps(&pair.spaces, map, Step::Normalize);
    let confidence = Confidence::of_report(&json!(Judgement::of(&pair.spaces, &alignment)));
    let shared = alignment.shared(&pair.spaces);
    let csls = Csls::new(shared.source.vectors(), shared.target.vectors(), CSLS_NEIGHBOURS);
    let (forward, backward) = (csls.best_two(false), csls.backward(usize::MAX));
    let outcome = |truth: &Pair| {
        let list = &forward[truth.source];
        let mut chances = confidence.chances(None, list, |found| backward[found.index()].index() == truth.source);
        (chances.next().unwrap(), list[0].index() == truth.target)
    };
    pair.truth.pairs().iter().map(outcome).collect()
}

fn pair(noise: f32) -> KnownPair {
    Synthetic { words: 2000, width: 32, noise, ..Synthetic::default() }.generate()
}

#[test]
fn confidence_follows_precision_as_noise_grows() {
    for noise in [0.1, 0.6, 1.0] {
        let pair = pair(noise);
        let outcomes = outcomes(&pair, pair.rotation.clone());
        let estimated = vector::mean(outcomes.iter().map(|outcome| outcome.0));
        let measured = vector::mean(outcomes.iter().map(|outcome| f32::from(outcome.1)));
        assert!((estimated - measured).abs() < 0.2, "at noise {noise}, {estimated} for {measured}");
    }
}

#[test]
fn the_surer_half_is_right_more_often() {
    let pair = pair(1.0);
    let mut outcomes = outcomes(&pair, pair.rotation.clone());
    outcomes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (lower, upper) = outcomes.split_at(outcomes.len() / 2);
    let right = |half: &[(f32, bool)]| half.iter().filter(|outcome| outcome.1).count();
    assert!(2 * right(upper) > 3 * right(lower), "{} against {}", right(upper), right(lower));
}

#[test]
fn a_wrong_map_is_given_no_confidence() {
    let outcomes = outcomes(&pair(0.1), random::orthogonal(32, &mut stream(1)));
    assert!(outcomes.iter().all(|outcome| outcome.0 <= 0.05));
}

#[test]
fn a_perfect_score_is_believed_only_with_evidence_or_held_out_pairs() {
    let list = [Neighbour::new(0, 0.5), Neighbour::new(1, 0.0)];
    let chances = |report: Value| Vec::from_iter(Confidence::of_report(&report).chances(Some(0), &list, |_| true));
    let evidence = json!({ "agreement": 0.6, "significance": 150.0, "reproduced": 0.9 });
    assert!(chances(json!({ "verdict": "failed", "evidence": evidence }))[0] <= 0.05);
    assert!(chances(json!({ "verdict": "unsure", "evidence": null }))[0] <= 0.05);
    for report in [
        json!({ "verdict": "aligned", "evidence": evidence }),
        json!({ "verdict": "aligned", "evidence": null, "used": { "held_out": { "p_at_1": 0.9 } } }),
    ] {
        let chances = chances(report);
        assert!(chances[0] > 0.95 && chances[1] < 0.05, "{chances:?}");
    }
}

#[test]
fn bands_cover_every_word_once() {
    let confidences = [vec![1.0; 1000], vec![0.5; 200]].concat();
    let frequent = Band { first: 1, last: 1000, precision: 1.0, sure: 1000 };
    assert_eq!(Band::split(&confidences, true), [frequent, Band { first: 1001, last: 1200, precision: 0.5, sure: 0 }]);
    assert_eq!(Band::split(&confidences[..1000], true), [frequent]);
    assert_eq!(Band::split(&confidences, false), [Band { last: 1200, precision: 11.0 / 12.0, ..frequent }]);
    assert_eq!(Band::split(&[], true), []);
}
