use ubdi_kernels::{
    Matrix, Sinkhorn, assignment,
    random::{self, SeedableRng, Stream},
};

fn costs(rows: usize, columns: usize) -> Matrix {
    random::gaussian(rows, columns, &mut Stream::seed_from_u64(0))
}

fn solver(epsilon: f32) -> Sinkhorn {
    Sinkhorn { epsilon, tolerance: 1e-5, max_rounds: 20_000 }
}

/// The textbook iteration in f64.
fn reference(costs: &Matrix, epsilon: f64) -> Matrix {
    let [rows, columns] = costs.shape();
    let entry = |row: usize, column: usize| (-f64::from(costs.row(row)[column]) / epsilon).exp();
    let (mut u, mut v) = (vec![1.0; rows], vec![1.0; columns]);
    for _ in 0..1000 {
        for (column, v) in v.iter_mut().enumerate() {
            *v = rows as f64 / columns as f64 / (0..rows).map(|row| u[row] * entry(row, column)).sum::<f64>();
        }
        for (row, u) in u.iter_mut().enumerate() {
            *u = 1.0 / (0..columns).map(|column| entry(row, column) * v[column]).sum::<f64>();
        }
    }
    Matrix::from_fn(rows, columns, |row, column| (u[row] * entry(row, column) * v[column]) as f32)
}

#[test]
fn it_matches_the_textbook_iteration_and_its_marginals_hold() {
    for (rows, columns, epsilon) in [(30, 45, 1.0), (70, 41, 0.1), (1, 5, 0.1), (5, 1, 0.1)] {
        let costs = costs(rows, columns);
        let plan = solver(epsilon).solve(&costs).plan;
        assert!(plan.max_difference(&reference(&costs, epsilon.into())) < 1e-4);
        assert!(plan.transpose().column_sums().iter().all(|sum| (sum - 1.0).abs() < 1e-5));
        assert!(plan.column_sums().iter().all(|sum| (sum - rows as f64 / columns as f64).abs() < 2e-5));
    }
}

#[test]
fn constants_added_to_rows_and_columns_change_nothing_though_they_would_underflow() {
    let costs = costs(40, 50);
    let shifted =
        Matrix::from_fn(40, 50, |row, column| costs.row(row)[column] + (column % 7 * 20) as f32 - (row * 3) as f32);
    assert!(solver(0.2).solve(&shifted).plan.max_difference(&solver(0.2).solve(&costs).plan) < 2e-4);
}

#[test]
fn as_epsilon_vanishes_the_plan_becomes_the_best_assignment() {
    let costs = costs(20, 20);
    let best = assignment(&costs.map(|cost| -cost));
    let permutation = Matrix::from_fn(20, 20, |row, column| f32::from(best[row] == column));
    let gaps = [0.3, 0.03, 0.001].map(|epsilon| solver(epsilon).solve(&costs).plan.max_difference(&permutation));
    assert!(gaps.is_sorted_by(|a, b| a > b) && gaps[2] < 0.01, "{gaps:?}");
}

#[test]
fn a_warm_start_saves_rounds() {
    let (costs, solver) = (costs(60, 60), Sinkhorn { tolerance: 1e-3, ..solver(0.05) });
    let cold = solver.solve(&costs);
    let warm = solver.solve_from(&costs, &cold.potentials);
    assert!(cold.rounds > 20 && warm.rounds == 1 && warm.error <= 1e-3, "{} then {}", cold.rounds, warm.rounds);
}

#[test]
fn the_plan_is_the_same_at_any_thread_count() {
    let (costs, solver) = (costs(900, 700), Sinkhorn { max_rounds: 30, ..solver(0.02) });
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| solver.solve(&costs).plan)
    });
    assert_eq!(one, three);
}

#[test]
fn a_cost_that_is_not_a_number_shows_in_the_plan() {
    assert!(!solver(0.1).solve(&Matrix::new(2, 2, vec![0.0, f32::NAN, 1.0, 0.0])).plan.is_finite());
}
