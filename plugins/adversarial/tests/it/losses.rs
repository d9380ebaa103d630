use ubdi_adversarial::{
    check::{assert_gradient, gaussian, stream, values},
    cosine::{round_trip_gradient, round_trip_loss},
    tensor::filled,
    wasserstein::between,
};
use ubdi_api::kernels::{burn::tensor::DType, random};

#[test]
fn a_round_trip_is_free_only_for_an_orthogonal_map() {
    let (x, rotation) = (gaussian(20, 5, 0), random::orthogonal(5, &mut stream(1)).tensor().cast(DType::F64));
    assert!(round_trip_loss(&x, &rotation).abs() < 1e-9);
    let map = gaussian(5, 5, 2);
    assert!(round_trip_loss(&x, &map) > 0.05);
    assert_gradient(&map, &round_trip_gradient(&x, &map).dense(&map), |map| round_trip_loss(&x, map));
}

#[test]
fn penalised_points_lie_between_their_ends() {
    let [mapped, real] = [2.0, 3.0].map(|value| filled(value, [50, 2], &gaussian(1, 1, 0)));
    for per_coordinate in [false, true] {
        let points = values(&between([&mapped, &real], per_coordinate, &mut stream(0)));
        assert!(points.iter().all(|point| (2.0..=3.0).contains(point)));
        assert!(points.iter().any(|&point| point < 2.2) && points.iter().any(|&point| point > 2.8));
        assert!(points.chunks(2).all(|row| (row[0] != row[1]) == per_coordinate));
    }
}
