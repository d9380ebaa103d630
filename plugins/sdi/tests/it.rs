use ubdi_api::{RowOrder, Stage, StageReport, Value, Vocabulary, prelude::*};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_sdi as _;

fn run(parameters: Value, spaces: &Spaces, start: Dictionary, seed: u64) -> (Alignment, StageReport) {
    let stage = Stage::<dyn Refiner>::from_value(json!({ "sdi": parameters })).unwrap();
    let mut cx = Context::seeded(seed);
    (stage.run(spaces, Alignment::from_dictionary(start), &mut cx).unwrap(), cx.reports()[0].clone())
}

/// The true pairs, with all but one in `every` given a wrong target.
fn spoiled(pair: &KnownPair, every: usize) -> Dictionary {
    let words = pair.truth.len();
    let spoil = |right: &Pair| {
        if right.source.is_multiple_of(every) {
            *right
        } else {
            Pair::new(right.source, (right.target * 7 + 13) % words)
        }
    };
    pair.truth.pairs().iter().map(spoil).collect()
}

#[test]
fn from_the_truth_it_stops_one_round_past_its_patience() {
    let pair = Synthetic::default().generate();
    let (alignment, report) = run(json!({ "keep": 1 }), &pair.spaces, pair.truth.clone(), 0);
    assert_eq!((report.rounds, pair.accuracy(&alignment)), (51, 1.0));
}

#[test]
fn with_no_gain_it_spends_its_patience_at_each_of_five_shares() {
    let pair = Synthetic::default().generate();
    let (_, report) = run(json!({ "threshold": 1, "patience": 6 }), &pair.spaces, pair.truth.clone(), 0);
    assert_eq!(report.rounds, 5 * 7);
}

#[test]
fn without_dropout_and_csls_the_objective_never_falls() {
    let pair = Synthetic { noise: 0.3, ..Synthetic::default() }.generate();
    let (_, report) =
        run(json!({ "keep": 1, "csls": 0, "patience": 5, "refresh": 1 }), &pair.spaces, spoiled(&pair, 20), 0);
    let objectives: Vec<f64> = report.objectives.iter().map(|&(_, value)| value).collect();
    assert!(objectives.is_sorted_by(|a, b| *a <= b + 1e-6), "{objectives:?}");
    assert!(objectives[objectives.len() - 1] > objectives[0] + 0.01);
}

#[test]
fn a_seed_that_is_four_fifths_wrong_ends_at_the_true_matching() {
    let pair = Synthetic::default().generate();
    for direction in ["union", "forward", "backward", "intersection"] {
        let (alignment, _) = run(json!({ "patience": 10, "direction": direction }), &pair.spaces, spoiled(&pair, 5), 1);
        assert_eq!(pair.accuracy(&alignment), 1.0, "{direction}");
    }
}

/// Both samplers must show a word its best candidate as often as a mask would.
#[test]
fn the_true_match_is_seen_as_often_as_the_keep_share_says() {
    let pair = Synthetic { words: 3000, width: 48, ..Synthetic::default() }.generate();
    for keep in [0.1, 0.2, 0.4, 0.8] {
        let (alignment, _) = run(json!({ "keep": keep, "max-rounds": 1 }), &pair.spaces, pair.truth.clone(), 2);
        let found = alignment.dictionary(&pair.spaces);
        let share = found.filter(|found| pair.truth.pairs()[found.source] == *found).len() as f64 / found.len() as f64;
        assert!((share - keep).abs() < 0.025, "{share} at {keep}");
    }
}

#[test]
fn reusing_a_search_ends_where_searching_every_round_does() {
    let pair = Synthetic { words: 1000, width: 24, noise: 0.4, ..Synthetic::default() }.generate();
    let [(reused, few), (fresh, all)] =
        [10, 1].map(|refresh| run(json!({ "patience": 30, "refresh": refresh }), &pair.spaces, spoiled(&pair, 5), 0));
    assert!((pair.accuracy(&reused) - pair.accuracy(&fresh)).abs() < 0.01);
    assert_eq!(all.notes["searches"], all.rounds);
    assert!(few.notes["searches"].as_u64().unwrap() < few.rounds as u64 / 5);
}

#[test]
fn pinned_pairs_stay_and_may_lie_beyond_the_words_in_view() {
    let pair = Synthetic { block: 100, ..Synthetic::default() }.generate();
    let rare: Dictionary =
        pair.truth.pairs()[400..].iter().map(|&pair| Pair { pinned: true, weight: 3.0, ..pair }).collect();
    let (alignment, _) = run(json!({ "patience": 3, "words": 200 }), &pair.spaces, rare.clone(), 0);
    assert_eq!(alignment.pinned(), rare);
    assert_eq!(alignment.dictionary(&pair.spaces).len(), 2 * 200 + 100);
    assert_eq!(pair.accuracy(&alignment), 1.0);
}

#[test]
fn the_rank_prior_draws_pairs_toward_like_ranks_only_where_order_is_frequency() {
    let pair = Synthetic { noise: 0.5, ..Synthetic::default() }.generate();
    let unordered = pair.spaces.map(|space| {
        Space::new(Vocabulary::new(space.words().to_vec()).with_order(RowOrder::Arbitrary), space.vectors().clone())
    });
    for keep in [0.1, 0.5] {
        let rank_gap = |spaces: &Spaces, prior: f32| {
            let (alignment, _) =
                run(json!({ "keep": keep, "max-rounds": 1, "rank-prior": prior }), spaces, pair.truth.clone(), 0);
            alignment.dictionary(spaces).pairs().iter().map(|pair| pair.source.abs_diff(pair.target)).sum::<usize>()
        };
        assert!(rank_gap(&pair.spaces, 0.3) * 10 < rank_gap(&pair.spaces, 0.0) * 8, "at {keep}");
        assert_eq!(rank_gap(&unordered, 0.3), rank_gap(&unordered, 0.0));
    }
}
