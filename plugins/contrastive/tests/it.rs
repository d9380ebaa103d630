use std::collections::BTreeSet;

use approx::assert_relative_eq;
use ubdi_api::{
    Stage, Value,
    kernels::{Neighbour, random::SeedableRng},
    prelude::*,
};
use ubdi_contrastive::{Loss, mine};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};

fn distorted() -> KnownPair {
    Synthetic { words: 600, noise: 0.2, distortion: 0.9, ..Synthetic::default() }.generate()
}

fn seeds(pair: &KnownPair) -> Dictionary {
    pair.truth.filter(|pair| pair.source % 20 == 0)
}

fn random_maps(seed: u64) -> Sides<Matrix> {
    let stream = &mut random::Stream::seed_from_u64(seed);
    Sides::new((), ()).map(|()| random::gaussian(16, 16, stream))
}

fn refine(spaces: &Spaces, start: Alignment, parameters: Value) -> (Alignment, Vec<f64>) {
    let cx = &mut Context::seeded(0);
    let stage = Stage::<dyn Refiner>::from_value(json!({ "contrastive": parameters })).unwrap();
    let alignment = stage.run(spaces, start, cx).unwrap();
    (alignment, cx.reports()[0].objectives.iter().map(|&(_, value)| value).collect())
}

#[test]
fn equal_similarities_give_the_log_of_the_number_of_candidates() {
    let pair = distorted();
    let alike = pair.spaces.map(|space| Space::new(space.vocabulary().clone(), space.vectors().map(|_| 1.0)));
    let maps = random_maps(0);
    assert_relative_eq!(Loss::around(&maps, &alike, &seeds(&pair), 7).at(&maps).0, 15f64.ln(), epsilon = 1e-5);
}

#[test]
fn the_loss_is_the_cross_entropy_against_the_nearest_words_other_than_the_partner() {
    let pair = distorted();
    let (pairs, maps) = (seeds(&pair), Sides::new(pair.rotation.map(|entry| 2.0 * entry), Matrix::identity(16)));
    let (x, y) = pair.spaces.vectors();
    let cosines = x.matmul(&maps.source).unit_rows().matmul_transposed(&y.unit_rows());
    let by_target = cosines.transpose();
    let wrong = |row: &[f32], partner: usize| {
        let others = Neighbour::best_in(row, 6).into_iter().filter(|word| word.index() != partner);
        others.take(5).map(|word| word.score.exp()).sum::<f32>()
    };
    let term = |&Pair { source, target, .. }: &Pair| {
        let right = cosines.row(source)[target].exp();
        -(right / (right + wrong(cosines.row(source), target) + wrong(by_target.row(target), source))).ln()
    };
    let expected = pairs.pairs().iter().map(term).sum::<f32>() / pairs.len() as f32;
    let loss = Loss::around(&maps, &pair.spaces, &pairs, 5);
    assert_relative_eq!(loss.at(&maps).0, f64::from(expected), epsilon = 1e-5);
    for (place, pair) in pairs.pairs().iter().enumerate() {
        assert!(loss.negatives().source[place].iter().all(|word| word.index() != pair.source));
        assert!(loss.negatives().target[place].iter().all(|word| word.index() != pair.target));
    }
}

#[test]
fn the_gradient_matches_finite_differences_with_norms_and_negatives_frozen() {
    let (pair, maps) = (distorted(), random_maps(1));
    let loss = Loss::around(&maps, &pair.spaces, &seeds(&pair), 8);
    let slopes = loss.at(&maps).1;
    for (seed, (on_source, on_target)) in (2..).zip([(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]) {
        let Sides { source: da, target: db } = random_maps(seed);
        let moved = |step: f32| {
            Sides::new(maps.source.add_scaled(step * on_source, &da), maps.target.add_scaled(step * on_target, &db))
        };
        let expected =
            f64::from(on_source) * slopes.source.inner(&da) + f64::from(on_target) * slopes.target.inner(&db);
        assert_relative_eq!((loss.at(&moved(0.02)).0 - loss.at(&moved(-0.02)).0) / 0.04, expected, max_relative = 0.01);
    }
}

#[test]
fn mining_ranks_without_the_query_radius_and_avoids_seed_words() {
    let pair = distorted();
    let (shared, seeds) = (Alignment::from_map(&pair.spaces, pair.rotation.clone()).shared(&pair.spaces), seeds(&pair));
    let cosines = shared.source.vectors().matmul_transposed(shared.target.vectors());
    let surest = |cosines: &Matrix| {
        let radius = |row| Neighbour::best_in(row, 10).iter().map(|near| near.score).sum::<f32>() / 10.0;
        let radii: Vec<f32> = cosines.transpose().iter_rows().map(radius).collect();
        let scores = cosines.head(300).map(|cosine| 2.0 * cosine).subtract_from_rows(&radii);
        let mut best: Vec<_> = scores.iter_rows().map(|row| Neighbour::best_in(row, 1)[0]).enumerate().collect();
        best.sort_by(|a, b| a.1.best_first(&b.1));
        best.into_iter().take(100).map(|(query, best)| (query, best.index()))
    };
    let both: BTreeSet<_> = surest(&cosines).chain(surest(&cosines.transpose()).map(|(y, x)| (x, y))).collect();
    let fresh = |(x, y): &(usize, usize)| !seeds.sources().contains(x) && !seeds.targets().contains(y);
    assert_eq!(mine(&shared, 300, 100, &seeds), both.into_iter().filter(fresh).collect());
}

#[test]
fn the_first_round_trains_on_the_seeds_and_later_ones_keep_them() {
    let pair = distorted();
    let spaces = pair.spaces.clone().with_seeds(Some(seeds(&pair)));
    let run = |rounds| {
        let parameters =
            json!({ "rounds": rounds, "steps": 10, "learning-rate": 0.3, "negatives": 10, "mined-pairs": 300 });
        refine(&spaces, Alignment::from_dictionary(seeds(&pair)), parameters)
    };
    let ((once, losses), (thrice, _)) = (run(1), run(3));
    assert_eq!(once.given_dictionary(), Some(&seeds(&pair)));
    assert!(losses[9] < losses[0], "{losses:?}");
    assert!(thrice.given_dictionary().unwrap().pairs().starts_with(seeds(&pair).pairs()));
    let (before, after) = (pair.accuracy(&once), pair.accuracy(&thrice));
    assert!(after > before + 0.03, "{before} to {after}");
}

#[test]
fn it_improves_a_map_without_seeds() {
    let pair = distorted();
    let start = Alignment::from_map(&pair.spaces, pair.rotation.clone());
    let parameters = json!({ "learning-rate": 0.3, "negatives": 10, "mined-pairs": 300 });
    let (before, after) = (pair.accuracy(&start), pair.accuracy(&refine(&pair.spaces, start, parameters).0));
    assert!(after > before + 0.03, "{before} to {after}");
}

#[test]
fn a_step_is_no_longer_than_the_clipped_gradient() {
    let pair = distorted();
    let maps = |rate: f32| {
        let parameters = json!({ "rounds": 1, "steps": 1, "learning-rate": rate, "max-gradient": 0.01 });
        let (alignment, _) = refine(&pair.spaces, Alignment::from_dictionary(pair.truth.clone()), parameters);
        let last = |side: &Transform| match side.steps().last() {
            Some(Step::Multiply(map)) => map.clone(),
            other => panic!("{other:?}"),
        };
        let Sides { source, target } = alignment.given_transforms().unwrap().as_ref().map(last);
        source.beside(&target)
    };
    let step = maps(3.0).add_scaled(-1.0, &maps(1.0));
    assert_relative_eq!(step.inner(&step).sqrt(), 0.02, max_relative = 1e-3);
}
