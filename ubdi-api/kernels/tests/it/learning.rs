//! The steps of a round of self-learning, which a GPU runs by code of its own.

use ubdi_kernels::{Graph, Group, Matrix, Search, random};

use crate::oracle::*;

#[test]
fn an_outer_sum_is_the_product_of_the_weighted_rows() {
    let (x, y) = (gaussian(50, 7, 0), gaussian(40, 9, 1));
    for count in [1, 33, 500] {
        let terms: Vec<_> = (0..count).map(|term| (term * 7 % 50, term * 3 % 40, (term % 4) as f32 - 0.5)).collect();
        let expected = Matrix::from_fn(7, 9, |a, b| terms.iter().map(|&(i, j, w)| w * x.row(i)[a] * y.row(j)[b]).sum());
        for backend in exact_backends() {
            let error = x.on(&backend).outer_sum(&y, &terms).max_difference(&expected);
            assert!(error < 1e-3, "{count} terms on {}: {error}", label(&backend));
        }
    }
}

#[test]
fn in_groups_of_unequal_sizes_each_row_finds_its_best() {
    let (x, y) = (gaussian(131, 12, 0).unit_rows(), gaussian(152, 12, 1).unit_rows());
    let (x_penalties, y_penalties) = (gaussian(131, 1, 2).map(|v| v / 9.0), gaussian(152, 1, 3).map(|v| v / 9.0));
    let (x_penalties, y_penalties, table) = (x_penalties.values(), y_penalties.values(), dots(&x, &y));
    let score = |row: usize, column: usize| table[row][column] - f64::from(x_penalties[row] + y_penalties[column]);
    let groups: Vec<Group> =
        (0..3).map(|first| ((first..131).step_by(3).collect(), (first..152).step_by(3).collect())).collect();
    for (backend, slack) in
        exact_backends().into_iter().map(|b| (b, 1e-5)).chain(int8_backends().into_iter().map(|b| (b, 0.02)))
    {
        let search = Search::new(&x.on(&backend), &y).x_penalties(x_penalties).y_penalties(y_penalties);
        let (forward, backward) = search.rough_best_within(&groups);
        for (rows, columns) in &groups {
            for (&row, &column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
                assert!(columns.contains(&forward[row]) && rows.contains(&backward[column]));
                let best = score(row, forward[row]).min(score(backward[column], column));
                assert!(best >= score(row, column) - slack, "{}", label(&backend));
            }
        }
    }
}

#[test]
fn a_graph_is_rescored_with_the_moved_vectors() {
    let (x, y, moved) = (gaussian(90, 10, 0), gaussian(70, 10, 1), gaussian(90, 10, 2));
    let table = dots(&moved, &y);
    for backend in exact_backends() {
        let mut graph = Graph::new(&x.on(&backend), &y, 4);
        graph.rescore(&moved.on(&backend), &y);
        for (row, list) in graph.forward().iter().enumerate() {
            let is_right = list.iter().all(|near| (f64::from(near.score) - table[row][near.index()]).abs() < 1e-4);
            assert!(list.len() >= 4 && is_right, "{}", label(&backend));
        }
    }
}

#[test]
fn the_polar_factor_of_a_wide_spectrum_is_its_rotation() {
    let size = 160;
    let [u, v] = [0, 1].map(|seed| random::orthogonal(size, &mut stream(seed)));
    for (condition, rank) in [(1.0f32, size), (1e3, size), (10.0, size - 20)] {
        let value = |axis: usize| if axis < rank { 500.0 * condition.powf(-(axis as f32) / size as f32) } else { 0.0 };
        let matrix = u.scale_columns(&Vec::from_iter((0..size).map(value))).matmul_transposed(&v);
        for backend in exact_backends() {
            let polar = matrix.on(&backend).polar().on(&ubdi_kernels::Backend::cpu());
            let on_range = u.slice_columns(0..rank).transposed_matmul(&polar);
            let error = on_range.max_difference(&v.slice_columns(0..rank).transpose());
            let skew = polar.transposed_matmul(&polar).max_difference(&Matrix::identity(size));
            assert!(error < 2e-4 && skew < 1e-4, "{condition} on {}: {error}, {skew}", label(&backend));
        }
    }
}

#[test]
fn a_rough_product_is_within_its_stated_error() {
    let x = gaussian(1300, 300, 0).unit_rows();
    for map in [gaussian(270, 300, 1).unit_rows().transpose(), Matrix::identity(300)] {
        let exact = x.matmul(&map);
        for backend in int8_backends() {
            let error = x.on(&backend).rough_matmul(&map).add_scaled(-1.0, &exact);
            let deviation = (error.inner(&error) / error.values().len() as f64).sqrt();
            assert!(deviation > 1e-4 && deviation < 0.0025, "{}: {deviation}", label(&backend));
        }
    }
}
