use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use ubdi_kernels::{Backend, Matrix, Svd, random};

use crate::oracle::*;

#[track_caller]
fn assert_close(found: &Matrix, expected: &Matrix, epsilon: f32) {
    assert_abs_diff_eq!(found.max_difference(expected), 0.0, epsilon = epsilon);
}

#[track_caller]
fn assert_orthonormal_columns(matrix: &Matrix) {
    assert_close(&matrix.transposed_matmul(matrix), &Matrix::identity(matrix.columns()), 1e-5);
}

fn assert_products(rows: usize, inner: usize, columns: usize) {
    let (a, b) = (gaussian(rows, inner, 0), gaussian(columns, inner, 1));
    let expected = Matrix::new(rows, columns, dots(&a, &b).concat().iter().map(|&dot| dot as f32).collect());
    let epsilon = 1e-5 * (inner as f32).max(1.0);
    for backend in Backend::all().unwrap() {
        let a = a.on(&backend);
        for product in
            [a.matmul_transposed(&b), a.matmul(&b.transpose()), a.transpose().transposed_matmul(&b.transpose())]
        {
            assert_close(&product, &expected, epsilon);
            assert_eq!(product.backend(), &backend);
        }
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn products_are_those_of_brute_force(rows in 1..70usize, inner in 1..70usize, columns in 1..70usize) {
        assert_products(rows, inner, columns);
    }

    #[test]
    fn the_svd_rebuilds_its_matrix(rows in 1..30usize, columns in 1..30usize, rank in 1..30usize, seed: u64) {
        let matrix = gaussian(rows, rank, seed).matmul(&gaussian(rank, columns, seed ^ 1));
        for backend in Backend::all().unwrap() {
            let Svd { u, values, v } = matrix.on(&backend).svd();
            prop_assert!(values.is_sorted_by(|a, b| a >= b) && values[values.len() - 1] >= 0.0);
            assert_orthonormal_columns(&u);
            assert_orthonormal_columns(&v);
            assert_close(&u.scale_columns(&values).matmul_transposed(&v), &matrix, 1e-4);
        }
    }

    #[test]
    fn the_polar_factor_is_orthogonal_and_closest(rows in 1..30usize, columns in 1..30usize, rank in 1..40usize, seed: u64) {
        let matrix = gaussian(rows, rank, seed).matmul(&gaussian(rank, columns, seed ^ 1));
        let polar = matrix.polar();
        assert_orthonormal_columns(&if rows < columns { polar.transpose() } else { polar.clone() });
        // No orthogonal matrix has a larger inner product than the sum of the singular values.
        let bound = f64::from(matrix.svd().values.iter().sum::<f32>());
        assert_abs_diff_eq!(polar.inner(&matrix), bound, epsilon = 1e-5 * bound);
    }

    #[test]
    fn eigenvectors_are_ordered_signed_and_rebuild_their_matrix(size in 1..24usize, rows in 1..40usize, seed: u64) {
        let basis = random::orthogonal(size, &mut stream(seed));
        let values: Vec<f32> = (0..size).map(|axis| if axis < rows { 3.0 / (1.0 + axis as f32) } else { 0.0 }).collect();
        let with_values = |values: &[f32]| basis.scale_columns(values).matmul_transposed(&basis);
        let inverse_roots: Vec<f32> = values.iter().map(|&value| if value > 0.0 { value.powf(-0.5) } else { 0.0 }).collect();
        for backend in Backend::all().unwrap() {
            let eigen = with_values(&values).on(&backend).symmetric_eigen();
            assert_abs_diff_eq!(eigen.values.as_slice(), values.as_slice(), epsilon = 1e-5);
            assert_abs_diff_eq!(with_values(&values).symmetric_eigenvalues().as_slice(), values.as_slice(), epsilon = 1e-5);
            prop_assert_eq!(eigen.rank(), size.min(rows));
            assert_orthonormal_columns(&eigen.vectors);
            for vector in eigen.vectors.transpose().iter_rows() {
                prop_assert!(*vector.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap() > 0.0);
            }
            assert_close(&eigen.power(1.0), &with_values(&values), 1e-5);
            assert_close(&eigen.power(-0.5), &with_values(&inverse_roots), 1e-4);
        }
    }
}

#[test]
fn products_span_several_jobs_at_any_thread_count() {
    assert_products(1000, 150, 130);
    assert_products(130, 1500, 110);
    let (a, b) = (gaussian(2000, 140, 0), gaussian(140, 140, 1));
    let products = |threads| on_threads(threads, || (a.matmul(&b), a.transposed_matmul(&a)));
    assert!(products(1) == products(5));
}

#[test]
fn a_product_larger_than_a_device_buffer_is_made_in_blocks() {
    let (a, b) = (gaussian(4200, 2, 0), gaussian(4100, 2, 1));
    let expected = a.matmul_transposed(&b);
    for backend in Backend::all().unwrap() {
        assert_close(&a.on(&backend).matmul_transposed(&b), &expected, 1e-5);
    }
}

#[test]
fn products_take_a_side_without_rows() {
    for backend in Backend::all().unwrap() {
        let (some, none) = (gaussian(3, 4, 0).on(&backend), gaussian(0, 4, 0).on(&backend));
        assert_eq!(none.matmul_transposed(&some).shape(), [0, 3]);
        assert_eq!(some.matmul_transposed(&none).shape(), [3, 0]);
        assert_eq!(none.transposed_matmul(&none), Matrix::from_fn(4, 4, |_, _| 0.0));
    }
}

#[test]
fn the_host_and_the_device_see_the_same_rows() {
    let matrix = gaussian(9, 5, 0);
    for backend in Backend::all().unwrap() {
        let transposed = Matrix::from_tensor(matrix.on(&backend).tensor().transpose(), &backend);
        assert_eq!(transposed, matrix.transpose());
        let slice = transposed.slice_rows(1..4);
        assert_eq!(
            Matrix::from_tensor(slice.tensor() * 2.0, &backend),
            matrix.transpose().gather(&[1, 2, 3]).map(|v| 2.0 * v)
        );
        assert_eq!(Matrix::stack(transposed.blocks(2).map(|(_, block)| block)), transposed);
    }
}

#[test]
fn the_polar_factor_keeps_a_reflection_and_survives_poor_conditioning() {
    let mirror = random::orthogonal(12, &mut stream(0));
    for flip in [1.0, -1.0] {
        let truth = mirror
            .map_rows(|index, row| row.iter_mut().for_each(|value| *value *= if index == 0 { flip } else { 1.0 }));
        for smallest in [1.0f32, 1e-3, 1e-5, 1e-8] {
            let scales: Vec<f32> = (0..12).map(|axis| smallest.powf(axis as f32 / 11.0)).collect();
            assert_close(&truth.scale_rows(&scales).polar(), &truth, 1e-4);
        }
    }
    assert_orthonormal_columns(&Matrix::from_fn(4, 4, |_, _| 0.0).polar());
}

#[test]
fn factors_of_a_matrix_that_is_not_finite_are_not_finite() {
    let matrix = Matrix::from_fn(3, 3, |row, column| if row == column { f32::NAN } else { 1.0 });
    assert!(
        !matrix.polar().is_finite() && !matrix.svd().u.is_finite() && !matrix.symmetric_eigen().vectors.is_finite()
    );
}

#[test]
fn rows_of_any_magnitude_become_unit_and_a_zero_row_stays() {
    let unit = Matrix::new(4, 2, vec![3.0, -4.0, 3e-30, -4e-30, 3e30, -4e30, 0.0, 0.0]).unit_rows();
    assert_close(&unit, &Matrix::new(4, 2, vec![0.6, -0.8, 0.6, -0.8, 0.6, -0.8, 0.0, 0.0]), 1e-6);
}
