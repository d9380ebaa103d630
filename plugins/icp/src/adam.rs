use ubdi_api::{Matrix, kernels::vector::vectorized};

const MEAN_DECAY: f32 = 0.5;
const SQUARE_DECAY: f32 = 0.999;
const GUARD: f32 = 1e-8;

/// Adam for one matrix on the host.
pub struct Adam {
    rate: f32,
    steps: i32,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Adam {
    pub fn new(rate: f32, entries: usize) -> Self {
        Self { rate, steps: 0, means: vec![0.0; entries], squares: vec![0.0; entries] }
    }

    pub fn step(&mut self, matrix: &Matrix, gradient: &Matrix) -> Matrix {
        self.steps += 1;
        let rate = self.rate / (1.0 - MEAN_DECAY.powi(self.steps));
        let square_scale = 1.0 / (1.0 - SQUARE_DECAY.powi(self.steps));
        let mut values = matrix.values().to_vec();
        let entries = values.iter_mut().zip(gradient.values()).zip(self.means.iter_mut().zip(&mut self.squares));
        vectorized(
            #[inline(always)]
            || {
                for ((value, slope), (mean, square)) in entries {
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
                    *value -= rate * *mean / ((square_scale * *square).sqrt() + GUARD);
                }
            },
        );
        Matrix::new(matrix.rows(), matrix.columns(), values)
    }
}
