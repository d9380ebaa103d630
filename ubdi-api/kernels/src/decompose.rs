//! Decompositions of small matrices, computed on the host in f64.
//!
//! A matrix with an entry that is not finite gives factors that are not finite, never a panic.

use faer::{Accum, Mat, MatRef, Par, Side, linalg::matmul::matmul};

use crate::Matrix;

/// Eigenvalues below this share of the largest are rounding error of the f32 input.
const NULL_EIGENVALUE: f32 = 1e-6;

/// Narrower products are not worth waking a thread for.
const MIN_HALVED_COLUMNS: usize = 192;

/// The thin decomposition `U · diag(values) · Vᵀ`, with the largest value first.
#[derive(Clone, Debug)]
pub struct Svd {
    pub u: Matrix,
    pub values: Vec<f32>,
    pub v: Matrix,
}

/// The eigendecomposition of a symmetric matrix, with the largest value first.
#[derive(Clone, Debug)]
pub struct Eigen {
    pub values: Vec<f32>,
    /// One eigenvector a column, signed so that its largest entry is positive.
    pub vectors: Matrix,
}

impl Eigen {
    /// How many eigenvalues stand clear of rounding error.
    pub fn rank(&self) -> usize {
        let floor = self.values.first().map_or(0.0, |largest| largest * NULL_EIGENVALUE);
        self.values.iter().take_while(|&&value| value > floor).count()
    }

    /// Each eigenvalue to the given power, and zero for those past the rank.
    pub fn value_powers(&self, exponent: f32) -> Vec<f32> {
        let rank = self.rank();
        let power = |(index, value): (usize, &f32)| if index < rank { value.powf(exponent) } else { 0.0 };
        self.values.iter().enumerate().map(power).collect()
    }

    /// The matrix to the given power on its range, and zero on its null space.
    pub fn power(&self, exponent: f32) -> Matrix {
        self.vectors.scale_columns(&self.value_powers(exponent)).matmul_transposed(&self.vectors)
    }
}

impl Matrix {
    pub fn svd(&self) -> Svd {
        let rank = self.rows().min(self.columns());
        match self.widened().and_then(|wide| wide.thin_svd().ok()) {
            Some(svd) => Svd {
                u: self.narrowed(svd.U()),
                values: svd.S().column_vector().iter().map(|&value| value as f32).collect(),
                v: self.narrowed(svd.V()),
            },
            None => Svd {
                u: self.undefined(self.rows(), rank),
                values: vec![f32::NAN; rank],
                v: self.undefined(self.columns(), rank),
            },
        }
    }

    /// Reads only the lower triangle.
    pub fn symmetric_eigen(&self) -> Eigen {
        let size = self.rows();
        let Some(eigen) = self.widened().and_then(|wide| wide.self_adjoint_eigen(Side::Lower).ok()) else {
            return Eigen { values: vec![f32::NAN; size], vectors: self.undefined(size, size) };
        };
        let vectors = eigen.U().reverse_cols();
        let signs: Vec<f32> = vectors
            .col_iter()
            .map(|vector| {
                vector.iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(1.0, |top| top.signum() as f32)
            })
            .collect();
        Eigen {
            values: eigen.S().column_vector().iter().rev().map(|&value| value as f32).collect(),
            vectors: self.narrowed(vectors).scale_columns(&signs),
        }
    }

    /// The values of [`symmetric_eigen`](Self::symmetric_eigen), without the cost of the vectors.
    pub fn symmetric_eigenvalues(&self) -> Vec<f32> {
        match self.widened().and_then(|wide| wide.self_adjoint_eigenvalues(Side::Lower).ok()) {
            Some(values) => values.iter().rev().map(|&value| value as f32).collect(),
            None => vec![f32::NAN; self.rows()],
        }
    }

    /// The closest matrix with orthonormal rows or columns: `U · Vᵀ`. It may be a reflection.
    pub fn polar(&self) -> Self {
        #[cfg(feature = "wgpu")]
        if let Some(polar) = crate::resident::polar(self) {
            return polar;
        }
        let Some(wide) = self.widened() else { return self.undefined(self.rows(), self.columns()) };
        let polar =
            well_conditioned_polar(&wide).or_else(|| wide.thin_svd().ok().map(|svd| svd.U() * svd.V().transpose()));
        polar.map_or_else(|| self.undefined(self.rows(), self.columns()), |polar| self.narrowed(polar.as_ref()))
    }

    fn widened(&self) -> Option<Mat<f64>> {
        let view = self.view();
        self.is_finite()
            .then(|| Mat::from_fn(self.rows(), self.columns(), |row, column| f64::from(view[(row, column)])))
    }

    fn narrowed(&self, wide: MatRef<f64>) -> Self {
        Self::from_fn(wide.nrows(), wide.ncols(), |row, column| wide[(row, column)] as f32).on(self.backend())
    }

    fn undefined(&self, rows: usize, columns: usize) -> Self {
        self.sibling(rows, columns, vec![f32::NAN; rows * columns])
    }
}

/// `M · (MᵀM)^(-1/2)`, which is faster than the SVD but squares the condition number.
fn well_conditioned_polar(matrix: &Mat<f64>) -> Option<Mat<f64>> {
    let eigen = in_halves(matrix.transpose(), matrix.as_ref()).self_adjoint_eigen(Side::Lower).ok()?;
    let (values, vectors) = (eigen.S().column_vector(), eigen.U());
    let size = values.nrows();
    (size > 0 && values[0] > 1e-11 * values[size - 1]).then(|| {
        let scaled = Mat::from_fn(size, size, |row, column| vectors[(row, column)] / values[column].sqrt());
        in_halves(in_halves(matrix.as_ref(), scaled.as_ref()).as_ref(), vectors.transpose())
    })
}

/// `left · right` on two threads, since self-learning waits for it in every round.
fn in_halves(left: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    let cut = if right.ncols() < MIN_HALVED_COLUMNS { 0 } else { right.ncols() / 8 * 4 };
    let ((first, second), (a, b)) = (product.as_mut().split_at_col_mut(cut), right.split_at_col(cut));
    rayon::join(
        || matmul(first, Accum::Replace, left, a, 1.0, Par::Seq),
        || matmul(second, Accum::Replace, left, b, 1.0, Par::Seq),
    );
    product
}
