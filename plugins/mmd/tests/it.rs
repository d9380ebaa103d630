use ubdi_adversarial::{
    check::{assert_gradient, gaussian, values},
    tensor::{Tensor, product},
};
use ubdi_api::Matrix;
use ubdi_mmd::Discrepancy;

const DISCREPANCY: Discrepancy = Discrepancy { variance: 32.0 };

#[test]
fn the_loss_is_the_sum_over_pairs_and_bandwidths() {
    let mean_kernel = |a: &Tensor, b: &Tensor| {
        let (a, b, mut sum) = (values(a), values(b), 0.0);
        for (a, b) in a.chunks(3).flat_map(|a| b.chunks(3).map(move |b| (a, b))) {
            let square: f64 = a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum();
            sum += (-6..=3).map(|exponent| (-square / (2.0 * 4.0 * 2f64.powi(exponent))).exp()).sum::<f64>();
        }
        sum / 49.0
    };
    for seed in 1..10 {
        let (z, t) = (gaussian(7, 3, 0), gaussian(7, 3, seed));
        let expected = mean_kernel(&z, &z) - 2.0 * mean_kernel(&z, &t) + mean_kernel(&t, &t);
        let loss = DISCREPANCY.loss(&z, &t);
        assert!(loss > 0.0 && (loss - expected).abs() < 1e-9, "{loss} against {expected}");
        assert!(DISCREPANCY.loss(&t, &t.clone().flip([0])).abs() < 1e-9);
    }
}

#[test]
fn the_gradient_matches_finite_differences() {
    let [x, map, axes, t] = [gaussian(7, 4, 0), gaussian(4, 4, 1) * 0.5, gaussian(4, 3, 2) * 0.5, gaussian(7, 3, 3)];
    let mapped = |map: &Tensor| product(&product(&x, map), &axes);
    let gradient = DISCREPANCY.map_gradient(&x, &axes, &mapped(&map), &t);
    assert_gradient(&map, &gradient.dense(&map), |map| DISCREPANCY.loss(&mapped(map), &t));
}

#[test]
fn bandwidths_follow_the_median_squared_distance() {
    // The squared distances are 1, 4 and 9.
    assert_eq!(Discrepancy::scaled_to(&Matrix::new(3, 1, vec![0.0, 1.0, 3.0])).variance, 8.0 * 4.0);
}
