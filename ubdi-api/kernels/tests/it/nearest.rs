use ubdi_kernels::{
    nearest,
    random::{self, SeedableRng, Stream},
};

#[test]
fn it_finds_the_closest_row_among_rows_of_very_different_lengths() {
    let stream = &mut Stream::seed_from_u64(0);
    for (queries, candidates) in [(5, 3), (1100, 1200)] {
        let [x, y] = [queries, candidates].map(|rows| {
            let lengths: Vec<f32> = (0..rows).map(|row| (row % 13) as f32).collect();
            random::gaussian(rows, 6, stream).scale_rows(&lengths)
        });
        for (query, found) in x.iter_rows().zip(nearest(&x, &y)) {
            let distance = |other: &[f32]| query.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
            let least = y.iter_rows().map(distance).fold(f32::MAX, f32::min);
            assert!(distance(y.row(found)) <= least + 1e-3, "row {found} is not at {least}");
        }
    }
}
