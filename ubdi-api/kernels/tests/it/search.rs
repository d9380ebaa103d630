use std::collections::BTreeSet;

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use ubdi_kernels::{
    Backend, Graph, Kernel, Matrix, Neighbour, Neighbours, Search,
    random::{self, RngExt},
    vector,
};

use crate::oracle::*;

/// Shapes of data that strain the rounding to int8 in different ways.
#[derive(Clone, Copy, Debug)]
enum Data {
    Unit,
    UnequalNorms,
    DominantDirection,
    OneLargeCoordinate,
    AllPositive,
    SomeZeroRows,
    Tiny,
    Huge,
}

const DATA: [Data; 8] = [
    Data::Unit,
    Data::UnequalNorms,
    Data::DominantDirection,
    Data::OneLargeCoordinate,
    Data::AllPositive,
    Data::SomeZeroRows,
    Data::Tiny,
    Data::Huge,
];

impl Data {
    fn draw(self, rows: usize, width: usize, seed: u64) -> Matrix {
        let (unit, amounts) = (gaussian(rows, width, seed).unit_rows(), gaussian(rows, 1, !seed));
        match self {
            Self::Unit => unit,
            Self::UnequalNorms => unit.scale_rows(amounts.map(|z| (1.5 * z).exp()).values()),
            Self::DominantDirection => {
                unit.add_scaled(1.0, &amounts.map(|z| 5.0 + 3.0 * z).matmul(&gaussian(1, width, 0).unit_rows()))
            }
            Self::OneLargeCoordinate => unit.map_rows(|_, row| row[0] += 4.0),
            Self::AllPositive => unit.map(f32::abs),
            Self::SomeZeroRows => unit.scale_rows(amounts.map(|z| f32::from(z > -0.5)).values()),
            Self::Tiny => unit.map(|value| value * 1e-14),
            Self::Huge => unit.map(|value| value * 1e12),
        }
    }
}

struct Case {
    x: Matrix,
    y: Matrix,
    x_penalties: Vec<f32>,
    y_penalties: Vec<f32>,
    scores: Table,
    /// The largest magnitude that a score could have.
    scale: f64,
}

impl Case {
    fn new(x: Matrix, y: Matrix, x_penalties: Vec<f32>, y_penalties: Vec<f32>) -> Self {
        let mut scores = dots(&x, &y);
        for (row, &own) in scores.iter_mut().zip(&x_penalties) {
            row.iter_mut().zip(&y_penalties).for_each(|(score, &other)| *score -= f64::from(own + other));
        }
        let scale = f64::from(longest(&x) * longest(&y)).max(largest_magnitude(&scores));
        Self { x, y, x_penalties, y_penalties, scores, scale }
    }

    /// With penalties whose deviation is `share` of the largest dot product.
    fn penalized(x: Matrix, y: Matrix, share: f32) -> Self {
        let deviation = share * longest(&x) * longest(&y);
        let penalties = |rows, seed| gaussian(rows, 1, seed).map(|z| deviation * (z + 1.0)).values().to_vec();
        let (x_penalties, y_penalties) = (penalties(x.rows(), 1), penalties(y.rows(), 2));
        Self::new(x, y, x_penalties, y_penalties)
    }

    /// The share of the scale that an f32 sum of this many terms may be off by.
    fn rounding(&self) -> f64 {
        f64::from(f32::EPSILON) * (4.0 + (self.x.columns() as f64).sqrt())
    }

    fn search(&self, backend: &Backend) -> Search<'_> {
        Search::new(&self.x.on(backend), &self.y).x_penalties(&self.x_penalties).y_penalties(&self.y_penalties)
    }

    /// f32 may swap scores that differ by its rounding. Int8 may lose a close rival now and then.
    fn assert_found(&self, k: usize, backend: &Backend) {
        let (forward, backward) = self.search(backend).two_way(k);
        assert_eq!(self.search(backend).forward(k), forward, "{}", label(backend));
        let shortfalls = [(&forward, &self.scores), (&backward, &transposed(&self.scores))]
            .map(|(lists, scores)| self.shortfalls(lists, scores, k))
            .concat();
        let missed = shortfalls.iter().filter(|&&shortfall| shortfall > self.rounding()).count();
        let allowed = if backend.kernel() == Kernel::Exact { 0 } else { 1 + shortfalls.len() / 1000 };
        assert!(missed <= allowed, "{}: {missed} of {} lists miss a neighbour", label(backend), shortfalls.len());
        assert!(shortfalls.iter().all(|&shortfall| shortfall < 0.005), "{}: a clear winner is lost", label(backend));
    }

    /// By how much of the scale each list falls short of the true one, at its worst rank.
    fn shortfalls(&self, lists: &Neighbours, scores: &Table, k: usize) -> Vec<f64> {
        assert_eq!(lists.len(), scores.len());
        let shortfall = |(list, scores): (&[Neighbour], &Vec<f64>)| {
            assert_eq!(BTreeSet::from_iter(indices(list)).len(), k.min(scores.len()));
            assert!(list.is_sorted_by(|a, b| a.best_first(b).is_lt()));
            for found in list {
                assert_abs_diff_eq!(
                    f64::from(found.score),
                    scores[found.index()],
                    epsilon = self.rounding() * self.scale
                );
            }
            let gaps = list.iter().zip(best(scores, k)).map(|(found, truth)| scores[truth] - scores[found.index()]);
            gaps.fold(0.0, f64::max) / self.scale.max(f64::MIN_POSITIVE)
        };
        lists.iter().zip(scores).map(shortfall).collect()
    }

    fn assert_same_indices(&self, k: usize, backend: &Backend) {
        let (forward, backward) = self.search(backend).two_way(k);
        for (lists, scores) in [(forward, &self.scores), (backward, &transposed(&self.scores))] {
            for (list, scores) in lists.iter().zip(scores) {
                assert_eq!(indices(list), best(scores, k), "{}", label(backend));
            }
        }
    }
}

fn longest(vectors: &Matrix) -> f32 {
    vectors.iter_rows().map(vector::norm).fold(0.0, f32::max)
}

fn indices(list: &[Neighbour]) -> Vec<usize> {
    list.iter().map(|neighbour| neighbour.index()).collect()
}

/// Entries of −2 to 2, so that every backend's scores are exact and many are equal.
fn small_integers(rows: usize, width: usize, seed: u64) -> Matrix {
    let stream = &mut stream(seed);
    Matrix::from_fn(rows, width, |_, _| stream.random_range(-2..=2) as f32)
}

fn integer_case(rows: usize, columns: usize) -> Case {
    let penalties = |rows| small_integers(rows, 1, 3).values().to_vec();
    Case::new(small_integers(rows, 6, 1), small_integers(columns, 6, 2), penalties(rows), penalties(columns))
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn lists_are_those_of_brute_force(
        (rows, columns, width, k) in (1..260usize, 1..600usize, 1..70usize, 1..40usize),
        data in prop::sample::select(&DATA),
        penalty in prop::sample::select(&[0.0, 0.1, 3.0]),
        seed: u64,
    ) {
        let case = Case::penalized(data.draw(rows, width, seed), data.draw(columns, width, seed ^ 1), penalty);
        every_backend().iter().for_each(|backend| case.assert_found(k, backend));
    }

    #[test]
    fn the_rough_best_is_nearly_the_best(
        (rows, columns, width) in (1..260usize, 1..300usize, 1..70usize),
        penalty in prop::sample::select(&[0.0, 0.1]),
        seed: u64,
    ) {
        let case = Case::penalized(Data::Unit.draw(rows, width, seed), Data::Unit.draw(columns, width, seed ^ 1), penalty);
        for backend in every_backend() {
            let (forward, backward) = case.search(&backend).rough_best();
            let slack = if backend.kernel() == Kernel::Exact { case.rounding() } else { 0.02 };
            for (found, scores) in [(forward, &case.scores), (backward, &transposed(&case.scores))] {
                prop_assert_eq!(found.len(), scores.len());
                for (&index, scores) in found.iter().zip(scores) {
                    prop_assert!(scores[best(scores, 1)[0]] - scores[index] <= slack * case.scale, "{}", label(&backend));
                }
            }
        }
    }
}

#[test]
fn wide_vectors_of_every_shape_are_searched() {
    for data in DATA {
        for width in [300, 1027] {
            let case = Case::penalized(data.draw(70, width, 1), data.draw(131, width, 2), 0.0);
            every_backend().iter().for_each(|backend| case.assert_found(5, backend));
        }
    }
}

#[test]
fn equal_scores_go_to_the_lowest_index() {
    let case = integer_case(230, 1100);
    for backend in exact_backends() {
        [1, 7, 150].into_iter().for_each(|k| case.assert_same_indices(k, &backend));
    }
}

#[test]
fn lists_run_on_across_the_tiles_of_a_device() {
    for case in [integer_case(4200, 50), integer_case(50, 8300)] {
        exact_backends().iter().for_each(|backend| case.assert_same_indices(9, backend));
    }
}

#[test]
fn repeated_rows_go_to_the_lowest_index() {
    for copies in [3, 80] {
        let distinct = Data::Unit.draw(640 / copies, 24, 0);
        let rows = distinct.gather(&Vec::from_iter((0..640).map(|row| row % distinct.rows())));
        let first_copies = Vec::from_iter((0..640).map(|row| row % distinct.rows()));
        for backend in every_backend() {
            let search = Search::new(&rows.on(&backend), &rows);
            let (forward, backward) = search.two_way(2);
            for (row, list) in forward.iter().enumerate().chain(backward.iter().enumerate()) {
                assert_eq!(indices(list), [first_copies[row], first_copies[row] + distinct.rows()]);
            }
            assert_eq!(search.rough_best(), (first_copies.clone(), first_copies.clone()), "{}", label(&backend));
        }
    }
}

#[test]
fn zero_vectors_list_the_first_rows() {
    let case = Case::penalized(Matrix::from_fn(70, 5, |_, _| 0.0), Data::Unit.draw(90, 5, 0), 0.0);
    every_backend().iter().for_each(|backend| case.assert_same_indices(4, backend));
}

#[test]
fn k_may_be_zero_or_exceed_the_rows_and_a_side_may_be_empty() {
    let case = Case::penalized(Data::Unit.draw(40, 8, 0), Data::Unit.draw(75, 8, 1), 0.1);
    let lengths = |lists: Neighbours| lists.iter().map(<[_]>::len).collect::<Vec<_>>();
    for backend in every_backend() {
        [0, 60, usize::MAX].into_iter().for_each(|k| case.assert_found(k, &backend));
        let (x, none) = (case.x.on(&backend), case.x.on(&backend).head(0));
        assert_eq!(<[_; 2]>::from(Search::new(&x, &none).two_way(3)).map(lengths), [vec![0; 40], vec![]]);
        assert_eq!(<[_; 2]>::from(Search::new(&none, &x).two_way(3)).map(lengths), [vec![], vec![0; 40]]);
    }
}

#[test]
fn a_row_that_is_not_finite_spoils_no_other() {
    let (x, y) = (Data::Unit.draw(50, 8, 0), Data::Unit.draw(200, 8, 1));
    let expected = Search::new(&x.on(&Backend::cpu().exact()), &y).forward(1).best();
    for flaw in [f32::NAN, f32::INFINITY] {
        let flawed = |vectors: &Matrix| Matrix::stack([vectors.clone(), Matrix::from_fn(1, 8, |_, _| flaw)]);
        for backend in every_backend() {
            let found = Search::new(&flawed(&x).on(&backend), &flawed(&y)).forward(1).best();
            assert_eq!(found[..50], expected, "{flaw} on {}", label(&backend));
            assert!(found[50] <= 200);
        }
    }
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    for data in [Data::Unit, Data::DominantDirection] {
        let (x, y) = (data.draw(900, 21, 0), data.draw(2200, 21, 1));
        let results = |backend: &Backend, threads| {
            let (x, search) = (x.on(backend), Search::new(&x.on(backend), &y));
            on_threads(threads, || (search.two_way(6), search.rough_best(), Graph::new(&x, &y, 6).forward().clone()))
        };
        for group in [vec![Backend::cpu().exact()], int8_backends()] {
            let expected = results(&group[0], 1);
            group.iter().for_each(|backend| assert!(results(backend, 5) == expected, "{}", label(backend)));
        }
    }
}

#[test]
fn a_graph_joins_near_rows_from_both_ends() {
    let (x, y) = (Data::Unit.draw(150, 20, 0), Data::Unit.draw(210, 20, 1));
    let moved = x.matmul(&random::orthogonal(20, &mut stream(2)));
    let pairs = |lists: &Neighbours| -> Vec<_> {
        let rows = lists.iter().enumerate();
        rows.flat_map(|(row, list)| list.iter().map(move |other| (row, other.index(), other.score))).collect()
    };
    let assert_scored = |graph: &Graph, scores: &Table| {
        let mut mirrored: Vec<_> = pairs(graph.backward()).into_iter().map(|(j, i, score)| (i, j, score)).collect();
        mirrored.sort_by_key(|&(i, j, _)| (i, j));
        assert_eq!(pairs(graph.forward()), mirrored);
        mirrored.iter().for_each(|&(i, j, score)| assert_abs_diff_eq!(f64::from(score), scores[i][j], epsilon = 1e-6));
    };
    for backend in every_backend() {
        let (mut graph, scores) = (Graph::new(&x.on(&backend), &y, 4), dots(&x, &y));
        assert_scored(&graph, &scores);
        for (lists, scores) in [(graph.forward(), &scores), (graph.backward(), &transposed(&scores))] {
            for (list, scores) in lists.iter().zip(scores) {
                assert!(best(scores, 4).iter().all(|near| indices(list).contains(near)), "{}", label(&backend));
            }
        }
        let before: Vec<_> = graph.forward().iter().map(indices).collect();
        assert!(before.concat().len() <= 4 * (150 + 210), "the graph is no shortlist");
        graph.rescore(&moved, &y);
        assert_scored(&graph, &dots(&moved, &y));
        assert_eq!(graph.forward().iter().map(indices).collect::<Vec<_>>(), before);
    }
}
