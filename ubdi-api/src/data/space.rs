use std::sync::{Arc, OnceLock};

use crate::{
    Backend, Dictionary, Matrix, RowKind, Sides, Step, Transform, Vocabulary,
    kernels::{Rows, cached},
};

/// Rows that are copied at once, so that no statistic copies a whole large space.
const BLOCK_ROWS: usize = 6144;

/// Words and their vectors, most frequent first.
///
/// A space is a view: the vectors as loaded, a transform, and a number of leading words. Views
/// cost nothing to make, and their vectors are computed when they are first read.
#[derive(Clone, Debug)]
pub struct Space {
    vocabulary: Arc<Vocabulary>,
    raw: Matrix,
    transform: Transform,
    len: usize,
    vectors: Arc<OnceLock<Matrix>>,
}

impl Space {
    pub fn new(vocabulary: impl Into<Arc<Vocabulary>>, vectors: Matrix) -> Self {
        let vocabulary = vocabulary.into();
        assert_eq!(vocabulary.len(), vectors.rows(), "one vector for each word");
        Self {
            len: vocabulary.len(),
            vocabulary,
            raw: vectors,
            transform: Transform::identity(),
            vectors: Arc::default(),
        }
    }

    /// The number of words in view.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn width(&self) -> usize {
        self.transform.output_width(self.raw.columns()).expect("checked when the view was made")
    }

    /// The words in view.
    pub fn words(&self) -> &[String] {
        &self.vocabulary.words()[..self.len]
    }

    /// Every loaded word, in view or not.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.vocabulary
    }

    /// The vectors of the words in view. [`Matrix::tensor`] gives them as a Burn tensor.
    pub fn vectors(&self) -> &Matrix {
        cached(&self.vectors, || self.transform.apply(&self.raw.head(self.len)))
    }

    /// The vectors of the given rows, which may lie beyond the words in view.
    pub fn rows(&self, rows: &[usize]) -> Matrix {
        match self.vectors.get() {
            Some(vectors) if rows.iter().all(|&row| row < self.len) => vectors.gather(rows),
            _ if rows.is_empty() => self.transform.apply(&self.raw.gather(rows)),
            _ => Matrix::stack(rows.chunks(BLOCK_ROWS).map(|rows| self.transform.apply(&self.raw.gather(rows)))),
        }
    }

    /// The vectors in view, a block of rows at a time, for statistics that need no full copy.
    pub fn blocks(&self) -> impl Iterator<Item = Matrix> {
        let block = |start: usize| self.transform.apply(&self.raw.slice_rows(start..self.len.min(start + BLOCK_ROWS)));
        (0..self.len).step_by(BLOCK_ROWS).map(block)
    }

    /// The mean vector.
    pub fn mean(&self) -> Vec<f32> {
        let mut sums = vec![0.0; self.width()];
        for block in self.blocks() {
            sums.iter_mut().zip(block.column_sums()).for_each(|(sum, part)| *sum += part);
        }
        sums.iter().map(|sum| (sum / self.len.max(1) as f64) as f32).collect()
    }

    /// The mean outer product of each vector with itself: `XᵀX / n`, with no centring.
    pub fn second_moment(&self) -> Matrix {
        let zeros = Matrix::new(self.width(), self.width(), vec![0.0; self.width().pow(2)]);
        let share = 1.0 / self.len as f32;
        self.blocks().fold(zeros, |sum, block| sum.add_scaled(share, &block.transposed_matmul(&block)))
    }

    /// The steps from the vectors as loaded to this view.
    pub fn transform(&self) -> &Transform {
        &self.transform
    }

    pub fn backend(&self) -> &Backend {
        self.raw.backend()
    }

    /// A view of the first `words` words of this one, or of all if there are fewer.
    pub fn head(&self, words: usize) -> Self {
        if words >= self.len {
            return self.clone();
        }
        let vectors = self.vectors.get().map_or_else(OnceLock::new, |vectors| vectors.head(words).into());
        Self { len: words, vectors: Arc::new(vectors), ..self.clone() }
    }

    /// This view followed by further steps.
    pub fn then(&self, steps: impl Into<Transform>) -> Self {
        self.under(self.transform.then(steps))
    }

    /// The same words under another transform of the vectors as loaded.
    pub fn under(&self, transform: Transform) -> Self {
        if transform == self.transform {
            return self.clone();
        }
        assert!(transform.output_width(self.raw.columns()).is_some(), "the steps do not fit the width of the vectors");
        Self { transform, vectors: Arc::default(), ..self.clone() }
    }

    /// The vectors of every loaded word, as loaded.
    pub fn raw_vectors(&self) -> &Matrix {
        &self.raw
    }

    /// Every loaded word, as loaded.
    pub fn raw(&self) -> Self {
        Self::new(self.vocabulary.clone(), self.raw.clone())
    }

    pub fn on(&self, backend: &Backend) -> Self {
        Self { raw: self.raw.on(backend), vectors: Arc::default(), ..self.clone() }
    }
}

impl Rows for Space {
    fn count(&self) -> usize {
        self.len
    }

    fn rows_at(&self, rows: &[usize]) -> Matrix {
        self.rows(rows)
    }
}

/// The two spaces to align, and the user's seed pairs if there are any.
#[derive(Clone, Debug)]
pub struct Spaces {
    pub source: Space,
    pub target: Space,
    pub seeds: Option<Dictionary>,
}

impl Spaces {
    pub fn new(source: Space, target: Space) -> Self {
        Self { source, target, seeds: None }
    }

    pub fn with_seeds(self, seeds: Option<Dictionary>) -> Self {
        Self { seeds, ..self }
    }

    pub fn row_kind(&self) -> RowKind {
        RowKind::of(self.source.vocabulary(), self.target.vocabulary())
    }

    /// The source's vectors and the target's: the papers' X and Y.
    pub fn vectors(&self) -> (&Matrix, &Matrix) {
        (self.source.vectors(), self.target.vectors())
    }

    /// Both spaces changed in the same way.
    pub fn map(&self, mut change: impl FnMut(&Space) -> Space) -> Self {
        Self { source: change(&self.source), target: change(&self.target), seeds: self.seeds.clone() }
    }

    pub fn head(&self, words: usize) -> Self {
        self.map(|space| space.head(words))
    }

    pub fn raw(&self) -> Self {
        self.map(Space::raw)
    }

    pub fn unit(&self) -> Self {
        self.map(|space| space.then(Step::Normalize))
    }

    pub fn transforms(&self) -> Sides<Transform> {
        Sides::new(self.source.transform().clone(), self.target.transform().clone())
    }

    /// The same words under other transforms of the vectors as loaded.
    pub fn under(&self, transforms: Sides<Transform>) -> Self {
        Self {
            source: self.source.under(transforms.source),
            target: self.target.under(transforms.target),
            seeds: self.seeds.clone(),
        }
    }

    /// Both spaces at the width of the wider, with zeros after the narrower's coordinates.
    pub fn padded(&self) -> Self {
        let width = self.source.width().max(self.target.width());
        self.map(
            |space| if space.width() == width { space.clone() } else { space.then(Matrix::eye(space.width(), width)) },
        )
    }
}
