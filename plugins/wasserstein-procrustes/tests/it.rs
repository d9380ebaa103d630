use approx::assert_relative_eq;
use ubdi_api::{
    Stage,
    kernels::{Sinkhorn, random::SeedableRng},
    prelude::*,
};
use ubdi_datasets::synthetic::Synthetic;
use ubdi_wasserstein_procrustes::{Convex, Relaxation, WassersteinProcrustes};

const SINKHORN: Sinkhorn = Sinkhorn { epsilon: 0.25, tolerance: 1e-6, max_rounds: 5000 };

fn unit_sides(rows: usize, stream: &mut random::Stream) -> [Matrix; 2] {
    [(); 2].map(|()| random::gaussian(rows, 4, stream).unit_rows())
}

fn kernels(relaxation: &Relaxation) -> [Matrix; 2] {
    <[&Matrix; 2]>::from(relaxation.factors()).map(|factor| factor.matmul_transposed(factor))
}

#[test]
fn the_factored_relaxation_and_its_gradient_match_the_definition() {
    let stream = &mut random::Stream::seed_from_u64(0);
    let [x, y] = unit_sides(15, stream);
    let relaxation = Relaxation::new(&x, &y.map(|value| 3.0 * value));
    let [kx, ky] = kernels(&relaxation);
    assert!(kx.matmul(&kx).max_difference(&x.matmul_transposed(&x)) < 1e-4);
    assert_relative_eq!(kx.inner(&kx), ky.inner(&ky), max_relative = 1e-4);

    let objective = |p: &Matrix| {
        let gap = kx.matmul(p).add_scaled(-1.0, &p.matmul(&ky));
        gap.inner(&gap)
    };
    let (p, direction) = (SINKHORN.solve(&random::gaussian(15, 15, stream)).plan, random::gaussian(15, 15, stream));
    let (value, costs) = relaxation.at(&relaxation.mixture(&p));
    assert_relative_eq!(value, objective(&p), max_relative = 1e-4);
    let moved = |step| objective(&p.add_scaled(step, &direction));
    assert_relative_eq!(moved(0.5) - moved(-0.5), 2.0 * costs.inner(&direction), max_relative = 1e-3);
}

#[test]
fn convex_follows_frank_wolfe_on_a_doubly_stochastic_matrix() {
    let spaces = Synthetic { words: 60, width: 4, ..Synthetic::default() }.generate().spaces.unit();
    let (x, y) = spaces.vectors();
    let relaxation = Relaxation::new(x, y);
    let [kx, ky] = kernels(&relaxation);
    let mut p = Matrix::from_fn(60, 60, |_, _| 1.0 / 60.0);
    for round in 1..=8 {
        let gap = kx.matmul(&p).add_scaled(-1.0, &p.matmul(&ky));
        let plan = SINKHORN.solve(&kx.matmul(&gap).add_scaled(-1.0, &gap.matmul(&ky))).plan;
        p = p.add_scaled(2.0 / (2 + round) as f32, &plan.add_scaled(-1.0, &p));
        assert!(p.column_sums().iter().chain(&p.transpose().column_sums()).all(|sum| (sum - 1.0).abs() < 1e-4));
    }
    let (x_root, y_root) = relaxation.factors();
    let convex = Convex { rounds: 8, epsilon: 0.25, sinkhorn_rounds: 5000, sinkhorn_tolerance: 1e-6 };
    let map = convex.initialize(&spaces, &mut Context::seeded(0)).unwrap().rotation(&spaces);
    assert!(map.max_difference(&x_root.transposed_matmul(&p.matmul(y_root)).polar()) < 1e-2);
}

#[test]
fn convex_lowers_its_objective_and_recovers_most_clean_pairs() {
    let stage = Stage::<dyn Initializer>::from_value(json!("convex")).unwrap();
    let accuracy = |seed| {
        let (pair, cx) = (Synthetic { words: 300, seed, ..Synthetic::default() }.generate(), &mut Context::seeded(0));
        let accuracy = pair.accuracy(&stage.run(&pair.spaces, cx).unwrap());
        let objectives = &cx.reports()[0].objectives;
        assert!(objectives[99].1 < objectives[0].1, "{objectives:?}");
        accuracy
    };
    let accuracies: Vec<f64> = (0..5).map(accuracy).collect();
    assert!(accuracies.iter().filter(|&&accuracy| accuracy > 0.9).count() >= 3, "{accuracies:?}");
}

#[test]
fn the_batch_gradient_matches_finite_differences_of_the_entropic_cost() {
    let stream = &mut random::Stream::seed_from_u64(1);
    let [x, y] = unit_sides(20, stream);
    let cost = |map: &Matrix| {
        let costs = x.matmul(map).matmul_transposed(&y).map(|score| -score);
        let plan = SINKHORN.solve(&costs).plan;
        plan.inner(&costs.add_scaled(SINKHORN.epsilon, &plan.map(f32::ln))) / 20.0
    };
    let (map, direction) = (random::orthogonal(4, stream), random::gaussian(4, 4, stream));
    let difference = (cost(&map.add_scaled(0.01, &direction)) - cost(&map.add_scaled(-0.01, &direction))) / 0.02;
    let gradient = WassersteinProcrustes::gradient(&SINKHORN, &x, &y, &map);
    assert_relative_eq!(difference, gradient.inner(&direction), max_relative = 0.01);
}

#[test]
fn with_whole_batches_a_start_near_the_rotation_ends_at_it_and_stays_orthogonal() {
    let pair = Synthetic { words: 300, ..Synthetic::default() }.generate();
    let spaces = pair.spaces.map(|space| space.then(Step::Subtract(space.mean()))).unit();
    let noise = random::gaussian(16, 16, &mut random::Stream::seed_from_u64(2));
    let start = pair.rotation.add_scaled(0.12, &noise).polar();
    assert!(start.max_difference(&pair.rotation) > 0.2);
    let method = WassersteinProcrustes { epochs: 2, steps: 24, ..WassersteinProcrustes::default() };
    let map =
        method.refine(&spaces, Alignment::from_map(&spaces, start), &mut Context::seeded(0)).unwrap().rotation(&spaces);
    assert!(map.transposed_matmul(&map).max_difference(&Matrix::identity(16)) < 1e-5);
    assert!(map.max_difference(&pair.rotation) < 0.01, "{}", map.max_difference(&pair.rotation));
}

#[test]
fn pinned_pairs_pull_a_lost_map_to_the_rotation() {
    let pair = Synthetic { words: 300, ..Synthetic::default() }.generate();
    let spaces = pair.spaces.map(|space| space.then(Step::Subtract(space.mean()))).unit();
    let lost = random::orthogonal(16, &mut random::Stream::seed_from_u64(3));
    let method = WassersteinProcrustes { epochs: 1, steps: 24, ..WassersteinProcrustes::default() };
    let accuracy = |pinned: bool| {
        let known = pair.truth.pairs()[..40].iter().map(|&pair| Pair { weight: 4.0, pinned, ..pair });
        let start = Alignment::from_map(&spaces, lost.clone()).with_dictionary(known.collect());
        pair.accuracy(&method.refine(&spaces, start, &mut Context::seeded(0)).unwrap())
    };
    let (free, pinned) = (accuracy(false), accuracy(true));
    assert!(free < 0.2 && pinned > 0.9, "{free} without pins, {pinned} with them");
}
