use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use ubdi_kernels::{Csls, Kernel, Matrix, Neighbour, Retrieval, Retriever, Rows, Search};

use crate::oracle::*;

/// Unit rows that lean one way by `bias`, which makes hubs.
fn words(rows: usize, width: usize, bias: f32, seed: u64) -> Matrix {
    gaussian(rows, width, seed).map(|value| value + bias).unit_rows()
}

fn radii(cosines: &Table, k: usize) -> Vec<f64> {
    let radius =
        |row: &Vec<f64>| best(row, k).iter().map(|&near| row[near]).sum::<f64>() / k.clamp(1, row.len()) as f64;
    cosines.iter().map(radius).collect()
}

fn entrywise(cosines: &Table, score: impl Fn(usize, usize, f64) -> f64) -> Table {
    let row = |(i, row): (usize, &Vec<f64>)| row.iter().enumerate().map(|(j, &cosine)| score(i, j, cosine)).collect();
    cosines.iter().enumerate().map(row).collect()
}

fn csls(cosines: &Table, k: usize) -> Table {
    let (x_radii, y_radii) = (radii(cosines, k), radii(&transposed(cosines), k));
    entrywise(cosines, |i, j, cosine| 2.0 * cosine - x_radii[i] - y_radii[j])
}

fn all_scores(x: &Matrix, y: &Matrix, retrieval: Retrieval) -> Table {
    let queries = Vec::from_iter(0..x.rows());
    Retriever::new(x, y, retrieval).map_scores(&queries, |_, scores| scores.iter().map(|&score| score.into()).collect())
}

#[track_caller]
fn assert_tables_close(found: &Table, expected: &Table, epsilon: f64) {
    assert_abs_diff_eq!(found.concat().as_slice(), expected.concat().as_slice(), epsilon = epsilon);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn csls_matches_are_those_of_brute_force(
        (rows, columns, width, k) in (1..200usize, 1..200usize, 2..40usize, 0..14usize),
        bias in prop::sample::select(&[0.0, 0.5, 3.0]),
        seed: u64,
    ) {
        let (x, y) = (words(rows, width, bias, seed), words(columns, width, bias, seed ^ 1));
        let expected = csls(&dots(&x, &y), k);
        for backend in every_backend() {
            // Int8 may lose the last of a neighbourhood to a close rival.
            let epsilon = if backend.kernel() == Kernel::Exact { 1e-5 } else { 1e-3 };
            let found = Csls::new(&x.on(&backend), &y, k);
            let sides = [(found.forward(usize::MAX), &expected, false), (found.backward(usize::MAX), &transposed(&expected), true)];
            for (matches, scores, backward) in sides {
                prop_assert_eq!(matches.len(), scores.len());
                for ((found, margin), scores) in matches.iter().zip(found.margins(usize::MAX, backward)).zip(scores) {
                    let leaders = best(scores, 2);
                    let (top, second) = (scores[leaders[0]], scores[*leaders.last().unwrap()]);
                    assert_abs_diff_eq!(scores[found.index()], top, epsilon = epsilon);
                    assert_abs_diff_eq!(2.0 * f64::from(found.score), top, epsilon = epsilon);
                    assert_abs_diff_eq!(f64::from(margin), top - second, epsilon = epsilon);
                }
                for (list, scores) in found.best_two(backward).iter().zip(scores) {
                    let leaders = best(scores, 2);
                    prop_assert_eq!(list.len(), leaders.len());
                    for (found, leader) in list.iter().zip(leaders) {
                        assert_abs_diff_eq!(scores[found.index()], scores[leader], epsilon = epsilon);
                        assert_abs_diff_eq!(2.0 * f64::from(found.score), scores[leader], epsilon = epsilon);
                    }
                }
            }
            let leading: Vec<Neighbour> = found.forward(usize::MAX).into_iter().take(7).collect();
            prop_assert!(found.forward(7).iter().map(|found| found.index()).eq(leading.iter().map(|found| found.index())));
        }
    }
}

#[test]
fn every_retrieval_scores_by_its_formula() {
    let (x, y) = (words(90, 12, 0.4, 0), words(130, 12, 0.4, 1));
    let cosines = dots(&x, &y);
    let by_candidate = transposed(&cosines);
    let log_sums: Vec<f64> =
        by_candidate.iter().map(|column| column.iter().map(|cosine| (30.0 * cosine).exp()).sum::<f64>().ln()).collect();
    let softmax = entrywise(&cosines, |_, j, cosine| 30.0 * cosine - log_sums[j]);
    for backend in every_backend() {
        let scores = |retrieval| all_scores(&x.on(&backend), &y.on(&backend), retrieval);
        assert_tables_close(&scores(Retrieval::Nearest), &cosines, 1e-6);
        for k in [0, 10, 500] {
            assert_tables_close(&scores(Retrieval::Csls { k }), &csls(&cosines, k), 1e-5);
        }
        assert_tables_close(&scores(Retrieval::InvertedSoftmax { beta: 30.0 }), &softmax, 1e-4);
        for (found, own) in scores(Retrieval::InvertedNearest).iter().zip(&cosines) {
            let rank = |j: usize| by_candidate[j].iter().filter(|&&other| other > own[j]).count();
            let mut expected = best(own, usize::MAX);
            expected.sort_by_key(|&j| rank(j));
            assert_eq!(best(found, 10), expected[..10], "{}", label(&backend));
        }
    }
}

#[test]
fn the_other_words_count_even_if_they_are_no_queries() {
    let (x, y) = (words(90, 12, 0.4, 0), words(130, 12, 0.4, 1));
    for retrieval in [Retrieval::Csls { k: 10 }, Retrieval::InvertedNearest, Retrieval::InvertedSoftmax { beta: 30.0 }]
    {
        let (all, queries) = (all_scores(&x, &y, retrieval), [71, 3, 71]);
        Retriever::new(&x, &y, retrieval).map_scores(&queries, |place, scores| {
            let scores = vec![scores.iter().map(|&score| score.into()).collect()];
            assert_tables_close(&scores, &vec![all[queries[place]].clone()], 1e-4);
        });
    }
}

#[test]
fn a_hub_wins_fewer_queries_once_hubs_are_discounted() {
    let x = words(300, 60, 0.6, 0);
    let y = Matrix::stack([Matrix::new(1, 60, x.column_means()).unit_rows(), words(300, 60, 0.6, 1)]);
    let wins = |retrieval| all_scores(&x, &y, retrieval).iter().filter(|scores| best(scores, 1) == [0]).count();
    let plain = wins(Retrieval::Nearest);
    assert!(plain > 60, "the hub wins only {plain}");
    for retrieval in [Retrieval::Csls { k: 10 }, Retrieval::InvertedNearest, Retrieval::InvertedSoftmax { beta: 30.0 }]
    {
        assert!(wins(retrieval) < plain / 2, "{retrieval:?}: {} against {plain}", wins(retrieval));
    }
}

/// A matrix that counts as long.
struct ShortRuns(Matrix);

impl Rows for ShortRuns {
    const RUN_ROWS: usize = 1000;

    fn count(&self) -> usize {
        self.0.rows()
    }

    fn rows_at(&self, rows: &[usize]) -> Matrix {
        self.0.gather(rows)
    }
}

#[test]
fn csls_in_bands_and_runs_finds_what_a_search_of_all_pairs_does() {
    let (x, y) = (words(4300, 24, 0.5, 1), words(6500, 24, 0.5, 2));
    let (whole, in_runs) = (Csls::new(&x, &y, 10), Csls::in_runs(ShortRuns(x.clone()), &y, 10, |_| true).unwrap());
    assert_abs_diff_eq!(in_runs.x_penalties(), whole.x_penalties(), epsilon = 1e-4);
    assert_abs_diff_eq!(in_runs.y_penalties(), whole.y_penalties(), epsilon = 1e-4);

    let search = Search::new(&x.on(&x.backend().exact()), &y);
    let (forward, backward) = search.x_penalties(whole.x_penalties()).y_penalties(whole.y_penalties()).two_way(2);
    let scores = |lists: &ubdi_kernels::Neighbours| Vec::from_iter(lists.iter().flatten().map(|found| found.score));
    for (expected, is_backward) in [(forward, false), (backward, true)] {
        for found in [whole.best_two(is_backward), in_runs.best_two(is_backward)] {
            assert_abs_diff_eq!(scores(&found).as_slice(), scores(&expected).as_slice(), epsilon = 1e-3);
            let same = found.best().into_iter().zip(expected.best()).filter(|(found, expected)| found == expected);
            assert!(same.count() + 2 >= expected.len());
        }
    }
}

#[test]
fn csls_in_runs_tells_its_progress_and_stops_when_told() {
    let (x, y, heard) = (words(3000, 8, 0.0, 1), words(100, 8, 0.0, 2), std::cell::RefCell::new(Vec::new()));
    let proceed = |done: f64| {
        heard.borrow_mut().push(done);
        done < 0.5
    };
    assert!(Csls::in_runs(ShortRuns(x), &y, 10, proceed).is_none());
    assert_eq!(heard.take(), [1.0 / 3.0, 2.0 / 3.0]);
}

#[test]
fn the_best_of_a_long_row_are_those_of_a_sort() {
    let scores: Vec<f32> = gaussian(1, 3000, 0).values().iter().map(|score| (score * 8.0).round()).collect();
    let wide = Vec::from_iter(scores.iter().copied().map(f64::from));
    for k in [0, 1, 10, 700, 5000, usize::MAX] {
        let found = Vec::from_iter(Neighbour::best_in(&scores, k).into_iter().map(Neighbour::index));
        assert_eq!(found, best(&wide, k.min(3000)), "k = {k}");
    }
}
