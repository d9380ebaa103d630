use approx::assert_relative_eq;
use ubdi_api::{
    Stage,
    kernels::{nearest, random::SeedableRng},
    prelude::*,
};
use ubdi_clusters::{kmeans, match_centres, spread_centres};
use ubdi_datasets::synthetic::Synthetic;

#[test]
fn the_swap_search_finds_the_permutation_of_rotated_centres() {
    let stream = &mut random::Stream::seed_from_u64(0);
    for _ in 0..5 {
        let (x, order) = (random::gaussian(12, 6, stream), random::permutation(12, stream));
        let y = x.gather(&order).matmul(&random::orthogonal(6, stream));
        assert_eq!(match_centres(&y, &x, 100, stream), order);
    }
}

#[test]
fn kmeans_finds_separated_clusters_of_unequal_size() {
    let stream = &mut random::Stream::seed_from_u64(1);
    let centres = random::gaussian(5, 8, stream);
    let labels: Vec<usize> = (0..300).map(|point: usize| (point / 5).min(4)).collect();
    let points = centres.gather(&labels).add_scaled(0.01, &random::gaussian(300, 8, stream));
    let found = kmeans(&points, spread_centres(&points, 5, stream), 50);
    assert!(found.gather(&nearest(&centres, &found)).max_difference(&centres) < 0.02);
}

#[test]
fn kmeans_ends_with_each_centre_the_mean_of_its_points_even_from_empty_clusters() {
    let points = random::gaussian(400, 3, &mut random::Stream::seed_from_u64(2));
    let centres = kmeans(&points, points.gather(&[0; 6]), 300);
    let labels = nearest(&points, &centres);
    for (cluster, centre) in centres.iter_rows().enumerate() {
        let members: Vec<usize> = (0..400).filter(|&point| labels[point] == cluster).collect();
        assert!(!members.is_empty());
        assert_relative_eq!(points.gather(&members).column_means()[..], centre, epsilon = 1e-5);
    }
}

#[test]
fn its_defaults_recover_a_noisy_rotation() {
    let pair = Synthetic { words: 800, noise: 0.05, ..Synthetic::default() }.generate();
    let stage = Stage::<dyn Initializer>::from_value(json!("clusters")).unwrap();
    let accuracy = pair.accuracy(&stage.run(&pair.spaces, &mut Context::seeded(0)).unwrap());
    assert!(accuracy > 0.95, "{accuracy}");
}
