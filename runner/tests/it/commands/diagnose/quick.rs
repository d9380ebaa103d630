use std::collections::HashSet;

use ubdi::{
    api::{
        Context, Dictionary, Matrix, Settings, Space, Spaces,
        kernels::{
            random::{self, SeedableRng, Stream},
            vector::dot,
        },
    },
    datasets::synthetic::Synthetic,
    diagnose::{
        Diagnostic::{self, *},
        Invocation, Plan, Subject, diagnose,
    },
};

use super::{assert_near, noisy, run, space, subject_of};

fn gaussian(rows: usize, columns: usize, seed: u64) -> Matrix {
    random::gaussian(rows, columns, &mut Stream::seed_from_u64(seed))
}

fn alone(vectors: Matrix) -> Subject {
    Subject { source: space(vectors), target: None, gold: None, seeds: None }
}

fn pair(source: Matrix, target: Matrix) -> Subject {
    Subject { target: Some(space(target)), ..alone(source) }
}

fn normalized(space: &Space) -> Matrix {
    let unit = space.vectors().unit_rows();
    unit.subtract_from_rows(&unit.column_means()).unit_rows()
}

/// The first of the rows with the highest product.
fn nearest(query: &[f32], rows: &Matrix, except: Option<usize>) -> usize {
    let others = (0..rows.rows()).filter(|&row| Some(row) != except);
    others.min_by(|&a, &b| dot(query, rows.row(b)).total_cmp(&dot(query, rows.row(a)))).unwrap()
}

#[test]
fn the_top_share_is_even_for_a_ball_and_whole_for_a_line() {
    let ball = run(&alone(gaussian(20_000, 10, 0)), TopVariance, &[]).top_variance.unwrap();
    assert_near(ball.source.spread.share, 0.1, 0.006);
    assert_near(ball.source.spread.spectrum.iter().sum(), 1.0, 1e-9);
    assert!(ball.target.is_none());
    let line = run(&alone(gaussian(50, 1, 0).matmul(&gaussian(1, 6, 1))), TopVariance, &[]).top_variance.unwrap();
    assert_near(line.source.spread.share, 1.0, 1e-5);
    assert!(line.source.without_top_axis.is_none());
}

#[test]
fn the_mean_cosine_is_that_of_every_pair_even_with_zero_rows() {
    let vectors = gaussian(60, 5, 0)
        .map_rows(|row, values| values.iter_mut().for_each(|v| *v = (*v + 0.7) * f32::from(row % 9 > 0)));
    let unit = vectors.unit_rows();
    let cosines =
        (0..60).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| f64::from(dot(unit.row(a), unit.row(b))));
    let found = run(&alone(vectors), TopVariance, &[]).top_variance.unwrap().source.spread.mean_cosine;
    assert_near(found, cosines.sum::<f64>() / (60.0 * 59.0 / 2.0), 1e-6);
}

#[test]
fn a_planted_direction_is_a_concern_until_it_is_dropped() {
    let planted = subject_of(&Synthetic { dominant_direction: 1.0, ..Synthetic::default() }.generate());
    let side = run(&planted, TopVariance, &[]).top_variance.unwrap().target.unwrap();
    assert!(side.spread.share > 0.8 && side.spread.mean_cosine > 0.5, "{side:?}");
    let after = side.without_top_axis.unwrap();
    assert!(after.mean_cosine < 0.2, "{after:?}");
    let dropped = run(&planted, TopVariance, &["preprocess=[dropmax]"]);
    assert_near(dropped.top_variance.as_ref().unwrap().target.as_ref().unwrap().spread.share, after.share, 1e-6);
    let found = [run(&planted, TopVariance, &[]), dropped, run(&noisy(0.0), TopVariance, &[])];
    assert_eq!(found.map(|found| found.findings(&Invocation::default())[0].concern), [true, false, false]);
}

fn dense_spectrum(rows: &Matrix) -> (Vec<f64>, usize) {
    let size = rows.rows();
    let edge = |row: usize| (row, nearest(rows.row(row), rows, Some(row)));
    let edges: HashSet<_> = (0..size).map(edge).map(|(a, b)| (a.min(b), a.max(b))).collect();
    let mut laplacian = vec![0.0; size * size];
    for &(a, b) in &edges {
        for (row, column, entry) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
            laplacian[row * size + column] += entry;
        }
    }
    (Matrix::new(size, size, laplacian).symmetric_eigen().values.into_iter().map(f64::from).collect(), edges.len())
}

#[test]
fn graph_spectra_and_their_distance_equal_the_dense_ones() {
    // Narrow spaces make chains, and wide ones with an offset make hubs.
    for (seed, width, offset) in [(0, 2, 0.0), (1, 3, 0.0), (2, 12, 0.0), (3, 60, 1.0)] {
        let side = |rows, seed| gaussian(rows, width, seed).map(|value| value + offset);
        let (x, y) = (side(150, seed).unit_rows(), side(170, seed + 10).unit_rows());
        let found =
            run(&pair(x.clone(), y.clone()), EigenvectorSimilarity, &["normalize=[]"]).eigenvector_similarity.unwrap();
        let dense = [dense_spectrum(&x), dense_spectrum(&y.head(150))];
        for (spectrum, (expected, edges)) in [&found.spectra.source, &found.spectra.target].into_iter().zip(&dense) {
            assert_eq!(spectrum.len(), 150);
            spectrum.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, 1e-5));
            assert_near(spectrum.iter().sum(), 2.0 * *edges as f64, 1e-5);
        }
        let enough =
            |k: &usize| dense.iter().any(|(values, edges)| values[..*k].iter().sum::<f64>() >= 1.8 * *edges as f64);
        let k = (1..).find(enough).unwrap();
        assert_eq!(found.compared, k);
        assert_near(found.value, (0..k).map(|at| (dense[0].0[at] - dense[1].0[at]).powi(2)).sum(), 1e-3);
    }
}

#[test]
fn one_star_of_many_words_has_its_known_spectrum() {
    let same = Matrix::from_fn(3000, 2, |row, column| if row == 0 && column == 1 { 0.0 } else { 1.0 });
    let found =
        run(&pair(same.clone(), same), EigenvectorSimilarity, &["normalize=[]"]).eigenvector_similarity.unwrap();
    for (place, expected) in [(0, 3000.0), (1, 1.0), (2998, 1.0), (2999, 0.0)] {
        assert_near(found.spectra.source[place], expected, 1e-6);
    }
}

#[test]
fn graphs_of_a_rotated_copy_are_alike_and_the_distance_is_symmetric() {
    let value = |subject: &Subject| run(subject, EigenvectorSimilarity, &[]).eigenvector_similarity.unwrap().value;
    assert_near(value(&noisy(0.0)), 0.0, 1e-9);
    let forward = noisy(0.8);
    let backward =
        Subject { source: forward.target.clone().unwrap(), target: Some(forward.source.clone()), ..noisy(0.8) };
    assert!(value(&forward) > 0.1);
    assert_eq!(value(&forward), value(&backward));
}

#[test]
fn hubness_is_whole_for_a_bijection_and_least_for_one_hub() {
    for gold in [noisy(0.0).gold, None] {
        let found = run(&Subject { gold: gold.clone(), ..noisy(0.0) }, Hubness, &[]).hubness.unwrap();
        assert_eq!((found.value, found.curve[9], found.from_known_pairs), (1.0, 0.1, gold.is_some()));
        assert_near(found.chance, 0.632, 0.001);
    }
    let one_way = Matrix::from_fn(200, 4, |row, column| (row + 1) as f32 * (column + 1) as f32);
    let subject = Subject { gold: Some([(0, 7)].into_iter().collect()), ..pair(one_way, gaussian(50, 4, 0)) };
    let diagnosis = run(&subject, Hubness, &["normalize=[]"]);
    assert!(diagnosis.findings(&Invocation::default())[0].concern);
    let found = diagnosis.hubness.unwrap();
    assert_eq!((found.value, found.hubs[0].word.as_str(), found.hubs[0].wins), (1.0 / 50.0, "w7", 200));
}

#[test]
fn hubness_counts_the_targets_that_brute_force_reaches() {
    let subject = noisy(0.7);
    let spaces = Spaces::new(space(normalized(&subject.source)), space(normalized(subject.target.as_ref().unwrap())));
    let mapped = spaces.source.vectors().matmul(&subject.gold.as_ref().unwrap().procrustes(&spaces));
    let reached: HashSet<usize> = mapped.iter_rows().map(|row| nearest(row, spaces.target.vectors(), None)).collect();
    assert!(reached.len() < 450);
    assert_eq!(run(&subject, Hubness, &[]).hubness.unwrap().value, reached.len() as f64 / 500.0);
}

#[test]
fn dictionary_similarity_is_one_for_the_truth_and_nothing_for_chance() {
    let found = run(&noisy(0.0), DictionarySimilarity, &[]).dictionary_similarity.unwrap();
    assert_near(found.value.unwrap(), 1.0, 1e-5);
    assert_near(found.chance.unwrap(), 0.0, 0.06);
    assert_eq!((found.accuracy, found.pairs), (Some(1.0), 1000));
}

#[test]
fn dictionary_similarity_takes_the_best_gold_translation_and_skips_words_without_one() {
    let gold: Dictionary = (0..300).map(|pair| (pair % 100 * 3, pair * 7 % 500)).collect();
    let subject = Subject { gold: Some(gold.clone()), ..noisy(0.5) };
    let spaces = Spaces::new(subject.source.clone(), subject.target.clone().unwrap());
    let start = Plan::default().start.run(&spaces, &mut Context::seeded(0)).unwrap().dictionary(&spaces);
    let y = normalized(&spaces.target);
    let best = start.pairs().iter().filter_map(|pair| {
        let answers = gold.pairs().iter().filter(|answer| answer.source == pair.source);
        answers.map(|answer| f64::from(dot(y.row(answer.target), y.row(pair.target)))).reduce(f64::max)
    });
    let best: Vec<f64> = best.collect();
    let found = run(&subject, DictionarySimilarity, &[]).dictionary_similarity.unwrap();
    assert_eq!(found.pairs, best.len());
    assert_near(found.value.unwrap(), best.iter().sum::<f64>() / best.len() as f64, 1e-5);
}

#[test]
fn structural_similarity_falls_from_one_as_noise_grows() {
    let value = |noise| run(&noisy(noise), StructuralSimilarity, &[]).structural_similarity.unwrap().value.unwrap();
    let values = [0.0, 0.1, 0.4, 1.5].map(value);
    assert_near(values[0], 1.0, 1e-3);
    assert!(values.is_sorted_by(|a, b| a > b) && values[3] < 0.5, "{values:?}");
}

#[test]
fn the_start_can_only_reach_translations_inside_its_block() {
    let value = |gold: Dictionary| {
        let subject = Subject { gold: Some(gold), ..noisy(0.0) };
        run(&subject, MaxStartAccuracy, &["vecmap.words=100"]).max_start_accuracy.unwrap().value
    };
    assert_eq!(value((0..500).map(|row| (row, row)).collect()), Some(1.0));
    assert_eq!(value((0..400).map(|row| (row, row + 100)).collect()), Some(0.0));
    assert_eq!(value([(0, 100), (0, 99), (1, 100), (100, 0)].into_iter().collect()), Some(0.5));
    assert_eq!(value([(100, 0)].into_iter().collect()), None);
}

#[test]
fn numbers_do_not_depend_on_what_else_is_asked_even_at_unequal_widths() {
    let narrow = space(noisy(0.3).source.vectors().slice_columns(0..11).head(450));
    let gold = noisy(0.3).gold.map(|gold| gold.filter(|pair| pair.source < 450));
    let subject = Subject { source: narrow, gold, ..noisy(0.3) };
    let quick: Vec<Diagnostic> = Diagnostic::all().filter(|one| one.is_quick()).collect();
    let together = diagnose(&subject, &quick, &Plan::default(), Settings::default()).unwrap().numbers();
    assert_eq!(together, quick.iter().flat_map(|&one| run(&subject, one, &[]).numbers()).collect::<Vec<_>>());
    assert!(together.iter().any(|(name, _)| name == "top_variance.target.without_top_axis.mean_cosine"));
}

#[test]
fn a_start_is_judged_by_its_lead_over_chance() {
    let mut found = run(&noisy(0.0), DictionarySimilarity, &[]);
    for (chance, concern) in [(0.0, false), (0.26, true)] {
        let similarity = found.dictionary_similarity.as_mut().unwrap();
        (similarity.value, similarity.chance) = (Some(0.25), Some(chance));
        assert_eq!(found.findings(&Invocation::default())[0].concern, concern);
    }
}
