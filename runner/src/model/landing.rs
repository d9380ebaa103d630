//! The map from one space into the other's own coordinates.
//!
//! Undoing the other side's steps would give back its strong axes, which then swamp a cosine. So
//! the map is fitted anew, by ridge regression on the model's mutual pairs, and damps those axes as
//! far as the two spaces differ. Between spaces that differ by a rotation alone, it tends to that rotation.

use ubdi_api::{
    Dictionary, Direction, Matrix, RowOrder, Sides, Space, Spaces, Step, Transform,
    kernels::{Eigen, cached, vector},
};

use super::Model;

/// The most frequent source words, whose mutual pairs the map is fitted on. Of rows in no order,
/// as many pairs are taken from all over the file.
const FITTED_WORDS: usize = 20_000;

#[derive(Clone, Debug)]
pub(super) struct Landing {
    /// The mean of this space's vectors at unit length.
    pub centre: Vec<f32>,
    pub matrix: Matrix,
    /// The mean distance of the other space's vectors from their mean.
    pub scale: f32,
    /// Gives the mapped words the other space's mean.
    pub offset: Vec<f32>,
}

impl Landing {
    /// To where a vector lies as seen from the other space's mean, at unit length.
    pub fn direction(&self) -> Transform {
        centring(self.centre.clone()).then(self.matrix.clone()).then(Step::Normalize)
    }

    pub fn apply(&self, vectors: &Matrix) -> Matrix {
        self.direction().apply(vectors).map_rows(|_, row| {
            row.iter_mut().zip(&self.offset).for_each(|(value, offset)| *value = *value * self.scale + offset)
        })
    }

    fn fit(raw: &Spaces, pairs: &Dictionary) -> Sides<Self> {
        let centres = Sides::new(&raw.source, &raw.target).map(|space| space.then(Step::Normalize).mean());
        let centred = raw.under(centres.clone().map(centring));
        let ((xx, yy), xy) = (pairs.covariances(&centred), pairs.cross_covariance(&centred));
        let ((x, y), rotation) = rayon::join(|| (xx.symmetric_eigen(), yy.symmetric_eigen()), || xy.polar());
        let explained = ((rotation.inner(&xy) / pairs.len().max(1) as f64).powi(2) as f32).clamp(0.01, 0.999);
        let ridge = (1.0 - explained) / explained;
        let power = |axes: &Eigen, exponent: f32| {
            let weights: Vec<f32> = axes.values.iter().map(|value| (value.max(0.0) + ridge).powf(exponent)).collect();
            axes.vectors.scale_columns(&weights).matmul_transposed(&axes.vectors)
        };
        let regression =
            |from, cross: &Matrix, to| power(from, -1.0).matmul(cross).matmul(&power(to, (explained - 1.0) / 2.0));
        Sides::new(
            Self::placed(centres.source, regression(&x, &xy, &y), &raw.source, &raw.target),
            Self::placed(centres.target, regression(&y, &xy.transpose(), &x), &raw.target, &raw.source),
        )
    }

    fn placed(centre: Vec<f32>, matrix: Matrix, from: &Space, to: &Space) -> Self {
        let mean = to.mean();
        let deviations = to.then(Step::Subtract(mean.clone()));
        let scale = vector::mean(deviations.blocks().flat_map(|block| block.row_dots(&block.unit_rows()))) as f32;
        let mut landing = Self { centre, matrix, scale, offset: mean };
        let drift = from.then(landing.direction()).mean();
        vector::add_scaled(&mut landing.offset, -scale, &drift);
        landing
    }
}

fn centring(centre: Vec<f32>) -> Transform {
    Transform::from_iter([Step::Normalize, Step::Subtract(centre), Step::Normalize])
}

impl Model {
    pub(super) fn landings(&self) -> &Sides<Landing> {
        cached(&self.landings, || {
            let (Sides { source, target }, matches) = (self.spaces(), self.matches());
            let words = if source.vocabulary().order() == RowOrder::Frequency { FITTED_WORDS } else { usize::MAX };
            let pairs = Dictionary::from_matches(
                Direction::Intersection,
                &matches.source.best()[..source.len().min(words)],
                &matches.target.best(),
            );
            let sample = pairs.pairs().iter().copied().step_by(pairs.len().div_ceil(FITTED_WORDS).max(1));
            Landing::fit(&Spaces::new(source.raw(), target.raw()), &sample.collect())
        })
    }

    /// The source's words as seen from the target's mean, in the target's axes and at unit length.
    pub(crate) fn landed_source(&self) -> Space {
        self.spaces().source.under(self.landings().source.direction())
    }
}
