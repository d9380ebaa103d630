use ubdi_api::{Dictionary, Direction, Matrix, kernels::nearest};

use crate::Maps;

/// For each word, the word of the other side that is mapped closest to it.
pub struct Matching {
    pub forward: Vec<usize>,
    pub backward: Vec<usize>,
    /// The mean squared distance to the match, on the side where that is less.
    pub error: f64,
}

impl Matching {
    pub fn under(maps: &Maps, x: &Matrix, y: &Matrix) -> Self {
        let (forward, x_error) = closest(x, &y.matmul(&maps.backward));
        let (backward, y_error) = closest(y, &x.matmul(&maps.forward));
        Self { forward, backward, error: x_error.min(y_error) }
    }

    pub fn pairs(&self, direction: Direction) -> Dictionary {
        Dictionary::from_matches(direction, &self.forward, &self.backward)
    }
}

fn closest(words: &Matrix, candidates: &Matrix) -> (Vec<usize>, f64) {
    let matches = nearest(words, candidates);
    let gaps = words.add_scaled(-1.0, &candidates.gather(&matches));
    (matches, gaps.inner(&gaps) / words.rows() as f64)
}
