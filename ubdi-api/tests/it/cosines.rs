use approx::assert_abs_diff_eq;
use ubdi_api::{
    kernels::{random, vector},
    measure::map_agreement,
};

use crate::{space, stream};

#[test]
fn two_maps_agree_by_the_mean_cosine_of_their_images() {
    let x = random::gaussian(200, 4, &mut stream(0)).scale_columns(&[5.0, 2.0, 1.0, 0.1]).unit_rows();
    let [a, b] = [1, 2].map(|seed| random::orthogonal(4, &mut stream(seed)));
    let expected = vector::mean(x.matmul(&a).row_dots(&x.matmul(&b)));
    assert_abs_diff_eq!(map_agreement(&space(x).second_moment(), &a, &b), expected, epsilon = 1e-5);
}
