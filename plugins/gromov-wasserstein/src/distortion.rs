use ubdi_api::{Matrix, kernels::vector};

/// The objective `Σ (C_X[i,k] − C_Y[j,l])² · T[i,j] · T[k,l]`, where each `C` holds the cosine
/// distances of one side, divided by their mean.
///
/// Since `C_X ∝ 1 − XXᵀ`, the coupling enters only through the small matrix `XᵀTY`, and no
/// distance is ever formed.
pub struct Distortion<'a> {
    x: &'a Matrix,
    y: &'a Matrix,
    /// The value if `XᵀTY` were zero.
    constant: f64,
    /// What the squared norm of `XᵀTY` takes off it.
    weight: f64,
}

impl<'a> Distortion<'a> {
    pub fn new(x: &'a Matrix, y: &'a Matrix) -> Self {
        let ((x_mean, x_square), (y_mean, y_square)) = (distance_moments(x), distance_moments(y));
        let weight = 2.0 / (x_mean * y_mean);
        let constant = x_square / x_mean.powi(2) + y_square / y_mean.powi(2) - weight * (x_mean + y_mean - 1.0);
        Self { x, y, constant, weight }
    }

    /// The value at the coupling `T = plan / rows`, and half its gradient in `T`. Terms that are
    /// constant along a row or a column are left out, since they change no transport plan.
    pub fn at(&self, plan: &Matrix) -> (f64, Matrix) {
        let share = 1.0 / plan.rows() as f32;
        let cross = self.x.transposed_matmul(&plan.matmul(self.y)).map(|sum| share * sum);
        let costs = self.x.matmul(&cross.map(|entry| -self.weight as f32 * entry)).matmul_transposed(self.y);
        (self.constant - self.weight * cross.inner(&cross), costs)
    }
}

/// The mean of the entries of `1 − XXᵀ`, and the mean of their squares.
fn distance_moments(x: &Matrix) -> (f64, f64) {
    let (centre, gram) = (x.column_means(), x.transposed_matmul(x));
    let mean_cosine = f64::from(vector::dot(&centre, &centre));
    (1.0 - mean_cosine, 1.0 - 2.0 * mean_cosine + gram.inner(&gram) / (x.rows() as f64).powi(2))
}
