//! One space's topics, by independent component analysis.

use ubdi_api::{
    kernels::{random::Stream, vector},
    prelude::*,
};

const ICA_ROUNDS: usize = 20;
const COMMONEST_ONE_IN: usize = 20;
/// Keeps the logs of the very first ranks from standing apart.
const RANK_OFFSET: f32 = 10.0;

pub struct Topics {
    vectors: Matrix,
    /// The centred vectors on their principal axes, each of unit variance.
    white: Matrix,
    rank: usize,
}

/// One set of topics, described in ways that no rotation changes.
pub struct TopicSet {
    /// A unit row for each topic.
    pub centres: Matrix,
    /// The cosines between different topics, standardised.
    pub cosines: Matrix,
    /// How often different topics are strong in the same words, standardised.
    pub overlaps: Matrix,
    /// A row for each topic: its tightness and size and, where ranks are frequencies, the mean and
    /// spread of its log ranks and its share of the commonest words. Columns are standardised.
    pub traits: Matrix,
}

impl Topics {
    pub fn new(vectors: &Matrix) -> Self {
        let centred = vectors.subtract_from_rows(&vectors.column_means());
        let axes = centred.transposed_matmul(&centred).map(|sum| sum / centred.rows() as f32).symmetric_eigen();
        let white = centred.matmul(&axes.vectors.scale_columns(&axes.value_powers(-0.5)));
        Self { vectors: vectors.clone(), white, rank: axes.rank() }
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn draw(&self, count: usize, by_frequency: bool, stream: &mut Stream) -> TopicSet {
        let components = self.independent_components(count, stream);
        // How much each word belongs to each topic; a column sums to one.
        let weights = components.map(|value| value.max(0.0).powi(3));
        let weights = weights
            .scale_columns(&weights.column_sums().iter().map(|sum| sum.max(1e-30).recip() as f32).collect::<Vec<_>>());
        let means = weights.transposed_matmul(&self.vectors);
        let centres = means.unit_rows();
        let strengths = components.map(f32::abs);
        let strengths = strengths.subtract_from_rows(&strengths.column_means());

        let tightness = means.iter_rows().map(vector::norm).collect();
        let size =
            weights.map(|weight| weight * weight).column_sums().iter().map(|sum| sum.max(1e-30).ln() as f32).collect();
        let of_ranks = by_frequency.then(|| rank_traits(&weights)).into_iter().flatten();
        let traits: Vec<Vec<f32>> =
            [tightness, size].into_iter().chain(of_ranks).map(|values| standardized(&values)).collect();
        TopicSet {
            cosines: graph(&centres.matmul_transposed(&centres)),
            overlaps: graph(&strengths.transposed_matmul(&strengths)),
            traits: Matrix::from_fn(count, traits.len(), |topic, which| traits[which][topic]),
            centres,
        }
    }

    /// A column for each component, signed so that its long tail is positive.
    fn independent_components(&self, count: usize, stream: &mut Stream) -> Matrix {
        let white = self.white.slice_columns(0..count);
        // The fixed-point iteration for the most skewed orthogonal directions.
        let mut rotation = random::orthogonal(count, stream);
        for _ in 0..ICA_ROUNDS {
            rotation = white.transposed_matmul(&white.matmul(&rotation).map(|value| value * value)).polar();
        }
        let components = white.matmul(&rotation);
        let signs: Vec<f32> =
            components.map(|value| value.powi(3)).column_sums().iter().map(|skew| skew.signum() as f32).collect();
        components.scale_columns(&signs)
    }
}

fn rank_traits(weights: &Matrix) -> [Vec<f32>; 3] {
    let words = weights.rows();
    let mean_of = |value: &dyn Fn(usize) -> f32| {
        weights.transposed_matmul(&Matrix::from_fn(words, 1, |row, _| value(row))).values().to_vec()
    };
    let log_rank = |row: usize| ((row as f32 + RANK_OFFSET) / words as f32).ln();
    let means = mean_of(&log_rank);
    let spreads =
        mean_of(&|row| log_rank(row).powi(2)).iter().zip(&means).map(|(square, mean)| square - mean * mean).collect();
    let common =
        mean_of(&|row| f32::from(row < words / COMMONEST_ONE_IN)).iter().map(|share| (share + 1e-3).ln()).collect();
    [means, spreads, common]
}

/// Standardised weights between different topics, and none from a topic to itself.
fn graph(weights: &Matrix) -> Matrix {
    let without_loops = |weights: &Matrix| weights.map_rows(|topic, row| row[topic] = 0.0);
    without_loops(&Matrix::new(weights.rows(), weights.rows(), standardized(without_loops(weights).values())))
}

fn standardized(values: &[f32]) -> Vec<f32> {
    let mean = vector::mean(values.iter().copied()) as f32;
    let deviation = vector::mean(values.iter().map(|value| (value - mean).powi(2))).sqrt().max(1e-6) as f32;
    values.iter().map(|value| (value - mean) / deviation).collect()
}
