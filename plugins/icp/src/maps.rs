use ubdi_api::{Backend, Matrix};

/// An unconstrained map each way, on the host.
#[derive(Clone, Debug)]
pub struct Maps {
    /// From the source to the target.
    pub forward: Matrix,
    pub backward: Matrix,
}

/// Words of one side, and their matches on the other.
pub struct Batch {
    pub rows: Matrix,
    pub goals: Matrix,
}

impl Maps {
    /// An orthogonal map and its inverse.
    pub fn orthogonal(forward: &Matrix) -> Self {
        let forward = forward.on(&Backend::cpu());
        Self { backward: forward.transpose(), forward }
    }

    /// The gradient of `½·mean‖xA − goal‖² + ½·cycle_weight·mean‖xAB − x‖²`, plus the same for `y`
    /// with the maps exchanged.
    pub fn gradient(&self, x: &Batch, y: &Batch, cycle_weight: f32) -> Self {
        let ((forward_by_x, backward_by_x), (backward_by_y, forward_by_y)) = rayon::join(
            || x.gradient(&self.forward, &self.backward, cycle_weight),
            || y.gradient(&self.backward, &self.forward, cycle_weight),
        );
        Self {
            forward: forward_by_x.add_scaled(1.0, &forward_by_y),
            backward: backward_by_y.add_scaled(1.0, &backward_by_x),
        }
    }
}

impl Batch {
    /// The gradients for the map that leads `there` and for the one that leads `back`.
    fn gradient(&self, there: &Matrix, back: &Matrix, cycle_weight: f32) -> (Matrix, Matrix) {
        let share = 1.0 / self.rows.rows() as f32;
        let mapped = self.rows.matmul(there);
        let trip_errors = mapped.matmul(back).add_scaled(-1.0, &self.rows);
        let errors =
            mapped.add_scaled(-1.0, &self.goals).add_scaled(cycle_weight, &trip_errors.matmul_transposed(back));
        (
            self.rows.transposed_matmul(&errors).map(|sum| share * sum),
            mapped.transposed_matmul(&trip_errors).map(|sum| share * cycle_weight * sum),
        )
    }
}
