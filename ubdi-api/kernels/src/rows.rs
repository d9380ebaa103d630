use crate::Matrix;

/// Vectors that need not all be held at once, since any of them can be made when asked for.
pub trait Rows: Sync {
    /// How many rows are worth making at once.
    const RUN_ROWS: usize = 1 << 16;

    fn count(&self) -> usize;

    /// The given rows, in the given order.
    fn rows_at(&self, rows: &[usize]) -> Matrix;
}

impl Rows for Matrix {
    fn count(&self) -> usize {
        self.rows()
    }

    fn rows_at(&self, rows: &[usize]) -> Matrix {
        self.gather(rows)
    }
}
