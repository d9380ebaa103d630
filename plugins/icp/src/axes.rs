use ubdi_api::{
    Matrix,
    kernels::{
        random::{RngExt, Stream},
        vector,
    },
};

/// Words on their leading singular vectors, scaled so that the entries have deviation one.
/// Each axis points toward its longer tail.
pub struct PrincipalAxes {
    coordinates: Matrix,
}

impl PrincipalAxes {
    pub fn of(words: &Matrix, count: usize, standardize_rows: bool) -> Self {
        let words = if standardize_rows { &words.map_rows(|_, row| standardize(row)) } else { words };
        let axes = words.transposed_matmul(words).symmetric_eigen().vectors;
        let coordinates = words.matmul(&axes.slice_columns(0..count.min(words.columns())));
        let skews = coordinates.map(|value| value.powi(3)).column_sums();
        let coordinates = coordinates.scale_columns(&skews.iter().map(|skew| skew.signum() as f32).collect::<Vec<_>>());
        let mean = vector::mean(coordinates.values().iter().copied()) as f32;
        let deviation = vector::mean(coordinates.values().iter().map(|value| (value - mean).powi(2))).sqrt() as f32;
        Self { coordinates: if deviation > 0.0 { coordinates.map(|value| value / deviation) } else { coordinates } }
    }

    pub fn coordinates(&self) -> &Matrix {
        &self.coordinates
    }

    /// The coordinates, with each axis reversed by the given chance.
    pub fn flipped(&self, chance: f64, stream: &mut Stream) -> Matrix {
        let sign = |_| if stream.random_bool(chance) { -1.0 } else { 1.0 };
        self.coordinates.scale_columns(&(0..self.coordinates.columns()).map(sign).collect::<Vec<_>>())
    }
}

/// Up to a factor that all rows share.
fn standardize(row: &mut [f32]) {
    let mean = vector::mean(row.iter().copied()) as f32;
    row.iter_mut().for_each(|value| *value -= mean);
    vector::normalize(row);
}
