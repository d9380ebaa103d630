use ubdi_api::Matrix;

/// The objective `‖K_X·P − P·K_Y‖²` over doubly stochastic `P`, where `K_X = X̃X̃ᵀ` is the square
/// root of `XXᵀ`, and `K_Y` is that of `YYᵀ` rescaled to the same norm.
pub struct Relaxation {
    x: Matrix,
    y: Matrix,
    x_gram: Matrix,
    y_gram: Matrix,
}

/// All that the objective needs of a `P`, which is therefore never stored.
pub struct Mixture {
    /// `PᵀX̃`
    x: Matrix,
    /// `PỸ`
    y: Matrix,
}

impl Mixture {
    /// The mixture of `P + share · (S − P)`, where `other` is that of `S`.
    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let blend = |from: &Matrix, to: &Matrix| from.add_scaled(share, &to.add_scaled(-1.0, from));
        Self { x: blend(&self.x, &other.x), y: blend(&self.y, &other.y) }
    }
}

impl Relaxation {
    pub fn new(x: &Matrix, y: &Matrix) -> Self {
        let root = |side: &Matrix| side.matmul(&side.transposed_matmul(side).symmetric_eigen().power(-0.25));
        // The norm of K_X is that of X.
        let scale = (x.inner(x) / y.inner(y)).powf(0.25) as f32;
        let (x, y) = (root(x), root(y).map(|value| scale * value));
        Self { x_gram: x.transposed_matmul(&x), y_gram: y.transposed_matmul(&y), x, y }
    }

    /// `X̃` and `Ỹ`.
    pub fn factors(&self) -> (&Matrix, &Matrix) {
        (&self.x, &self.y)
    }

    pub fn mixture(&self, p: &Matrix) -> Mixture {
        Mixture { x: self.x.transposed_matmul(p).transpose(), y: p.matmul(&self.y) }
    }

    /// The mixture of the `P` whose entries are all equal.
    pub fn uniform(&self) -> Mixture {
        let means = |side: &Matrix| {
            let mean = side.column_means();
            side.map_rows(|_, row| row.copy_from_slice(&mean))
        };
        Mixture { x: means(&self.x), y: means(&self.y) }
    }

    /// `X̃ᵀPỸ`
    pub fn cross_covariance(&self, p: &Mixture) -> Matrix {
        self.x.transposed_matmul(&p.y)
    }

    /// The value, and half its gradient: `K_X²·P + P·K_Y² − 2·K_X·P·K_Y`.
    pub fn at(&self, p: &Mixture) -> (f64, Matrix) {
        let (x_part, y_part, cross) = (p.x.matmul(&self.x_gram), p.y.matmul(&self.y_gram), self.cross_covariance(p));
        let value = x_part.inner(&p.x) + y_part.inner(&p.y) - 2.0 * cross.inner(&cross);
        let left = self.x.beside(&y_part.add_scaled(-2.0, &self.x.matmul(&cross)));
        (value, left.matmul_transposed(&x_part.beside(&self.y)))
    }
}
