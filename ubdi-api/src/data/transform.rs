use crate::{Matrix, kernels::vector};

/// One operation on every row.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Subtract(Vec<f32>),
    /// Multiplies from the right.
    Multiply(Matrix),
    /// Scales to unit length; a zero row stays zero.
    Normalize,
}

/// A list of steps. It is plain data, so a saved model maps vectors without any plugin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transform {
    steps: Vec<Step>,
}

impl Transform {
    pub fn identity() -> Self {
        Self::default()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// This transform followed by `next`.
    pub fn then(&self, next: impl Into<Self>) -> Self {
        let mut steps = self.steps.clone();
        for step in next.into().steps {
            if step != Step::Normalize || steps.last() != Some(&Step::Normalize) {
                steps.push(step);
            }
        }
        Self { steps }
    }

    /// The width of the result for vectors of the given width, if the steps fit them.
    pub fn output_width(&self, width: usize) -> Option<usize> {
        self.steps.iter().try_fold(width, |width, step| match step {
            Step::Subtract(offset) => (offset.len() == width).then_some(width),
            Step::Multiply(matrix) => (matrix.rows() == width).then_some(matrix.columns()),
            Step::Normalize => Some(width),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.steps.iter().all(|step| match step {
            Step::Subtract(offset) => offset.iter().all(|value| value.is_finite()),
            Step::Multiply(matrix) => matrix.is_finite(),
            Step::Normalize => true,
        })
    }

    pub fn apply(&self, vectors: &Matrix) -> Matrix {
        if self.runs().count() <= 1 || vectors.rows() == 0 {
            return self.apply_at_once(vectors);
        }
        let width = self.output_width(vectors.columns()).expect("the steps fit the vectors");
        vectors.map_blocks(width, |block| self.apply_at_once(&block))
    }

    fn apply_at_once(&self, vectors: &Matrix) -> Matrix {
        self.runs().fold(vectors.clone(), |vectors, run| match run {
            [Step::Multiply(matrix)] => vectors.matmul(matrix),
            _ => vectors.map_rows(
                #[inline(always)]
                |_, row| {
                    for step in run {
                        match step {
                            Step::Subtract(offset) => vector::add_scaled(row, -1.0, offset),
                            Step::Normalize => vector::normalize(row),
                            Step::Multiply(_) => unreachable!("a product is a run of its own"),
                        }
                    }
                },
            ),
        })
    }

    /// Each product alone, and the steps between products together, since they need one pass.
    fn runs(&self) -> impl Iterator<Item = &[Step]> {
        self.steps.chunk_by(|a, b| !matches!(a, Step::Multiply(_)) && !matches!(b, Step::Multiply(_)))
    }
}

impl From<Step> for Transform {
    fn from(step: Step) -> Self {
        Self { steps: vec![step] }
    }
}

impl From<Matrix> for Transform {
    fn from(matrix: Matrix) -> Self {
        Step::Multiply(matrix).into()
    }
}

impl FromIterator<Step> for Transform {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect() }
    }
}
