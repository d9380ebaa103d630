//! The in-place f32 path against plain Burn operations, which f64 takes as other backends do.

use ubdi_adversarial::{
    check::{gaussian, values},
    entrywise,
    tensor::{Entry, Tensor, add_product, gram, part, product, transposed},
};
use ubdi_api::kernels::burn::tensor::DType;

fn assert_paths_agree<const N: usize>(shapes: [[usize; 2]; N], work: impl Fn([Tensor; N]) -> Tensor) {
    let wide: [Tensor; N] = std::array::from_fn(|index| gaussian(shapes[index][0], shapes[index][1], index as u64));
    let narrow = wide.clone().map(|tensor| tensor.cast(DType::F32));
    let before = narrow.each_ref().map(values);
    let (fast, plain) = (work(narrow.clone()), work(wide));
    assert_eq!(fast.dims(), plain.dims());
    for (fast, plain) in values(&fast).into_iter().zip(values(&plain)) {
        assert!((fast - plain).abs() < 1e-4 * (1.0 + plain.abs()), "{fast} against {plain} for {shapes:?}");
    }
    assert_eq!(narrow.each_ref().map(values), before, "a shared tensor was changed");
}

#[test]
fn products_agree_in_every_layout() {
    for [m, k, n] in [[1, 1, 1], [1, 7, 5], [5, 1, 7], [5, 7, 1], [64, 50, 403], [403, 50, 31], [1, 800, 800]] {
        assert_paths_agree([[m, k], [k, n]], |[a, b]| product(&a, &b));
        assert_paths_agree([[k, n]], |[a]| gram(&a));
        assert_paths_agree([[k, m], [n, k]], |[a, b]| product(&transposed(&a), &transposed(&b)));
        assert_paths_agree([[n, m], [3 * m, k], [k, n + 2]], |[sum, a, b]| {
            add_product(transposed(&sum), -0.5, &part(&a, 1, m), &b.narrow(1, 1, n))
        });
    }
}

#[test]
fn formulas_agree_with_rows_and_columns_spread() {
    for [m, n] in [[1, 1], [1, 9], [9, 1], [7, 37], [300, 250]] {
        assert_paths_agree([[2 * m, n], [n, m], [1, n], [m, 1]], |[a, b, row, column]| {
            let (a, b) = (part(&a, 1, m), transposed(&b));
            entrywise!(a, b, row, column => (a * b.step() + row).exponential() - column.at_least(0.1).sigmoid())
        });
        assert_paths_agree([[2 * m, n], [m, n]], |[a, b]| {
            let unshared = part(&(a * 2.0), 1, m);
            entrywise!(unshared, b => unshared.squared() - b)
        });
    }
}
