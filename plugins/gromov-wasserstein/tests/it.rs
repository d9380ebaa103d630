use approx::assert_relative_eq;
use ubdi_api::{
    Stage,
    kernels::{Neighbour, Sinkhorn, random::SeedableRng, vector},
    prelude::*,
};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_gromov_wasserstein::{Distortion, GromovWasserstein};

/// The sum over all four indices.
fn distortion(x: &Matrix, y: &Matrix, plan: &Matrix) -> f64 {
    let [cx, cy] = [x, y].map(|side| {
        let distances = side.matmul_transposed(side).map(|cosine| 1.0 - cosine);
        let mean = vector::mean(distances.values().iter().copied()) as f32;
        distances.map(|distance| distance / mean)
    });
    let entries = || (0..x.rows()).flat_map(|i| (0..y.rows()).map(move |j| (i, j, f64::from(plan.row(i)[j]))));
    let against = |(i, j, a): (usize, usize, f64)| {
        entries().map(|(k, l, b)| f64::from(cx.row(i)[k] - cy.row(j)[l]).powi(2) * a * b).sum::<f64>()
    };
    entries().map(against).sum::<f64>() / (x.rows() as f64).powi(2)
}

#[test]
fn the_factored_objective_and_its_gradient_match_the_definition() {
    let stream = &mut random::Stream::seed_from_u64(0);
    let [x, y] =
        [(9, 3), (12, 4)].map(|(rows, width)| random::gaussian(rows, width, stream).map(|z| z + 0.5).unit_rows());
    let sinkhorn = Sinkhorn { epsilon: 0.5, tolerance: 1e-6, max_rounds: 1000 };
    let [plan, other] = [(); 2].map(|()| sinkhorn.solve(&random::gaussian(9, 12, stream)).plan);
    let (value, costs) = Distortion::new(&x, &y).at(&plan);
    assert_relative_eq!(value, distortion(&x, &y, &plan), max_relative = 1e-4);

    let direction = other.add_scaled(-1.0, &plan);
    let moved = |step| distortion(&x, &y, &plan.add_scaled(step, &direction));
    assert_relative_eq!(moved(0.5) - moved(-0.5), 2.0 * costs.inner(&direction) / 9.0, max_relative = 1e-3);
}

#[test]
fn the_coupling_ignores_rotation_and_finds_the_true_matching() {
    let pair = Synthetic { words: 300, ..Synthetic::default() }.generate();
    let spaces = pair.spaces.map(|space| space.then(Step::Subtract(space.mean()))).unit();
    let (x, y) = spaces.vectors();
    let method = GromovWasserstein { max_rounds: 15, ..GromovWasserstein::default() };
    let couple = |y: &Matrix| method.couple(x, y, &mut Context::seeded(0));
    let plan = couple(y);
    let rotated = couple(&y.matmul(&random::orthogonal(16, &mut random::Stream::seed_from_u64(1))));
    assert!(plan.max_difference(&rotated) < 1e-3, "{}", plan.max_difference(&rotated));
    let best: Vec<usize> = plan.iter_rows().map(|row| Neighbour::best_in(row, 1)[0].index()).collect();
    assert_eq!(best, pair.truth.targets());
}

#[test]
fn it_recovers_a_noisy_rotation_even_where_the_plain_kernel_would_underflow() {
    let pair = Synthetic { words: 300, noise: 0.02, ..Synthetic::default() }.generate();
    for epsilon in [5e-4, 1e-5] {
        let stage = json!({ "gromov-wasserstein": { "epsilon": epsilon, "max-rounds": 30 } });
        let alignment = Stage::<dyn Initializer>::from_value(stage).unwrap().run(&pair.spaces, &mut Context::seeded(0));
        let accuracy = pair.accuracy(&alignment.unwrap());
        assert!(accuracy > 0.95, "{accuracy} at ε = {epsilon}");
    }
}
