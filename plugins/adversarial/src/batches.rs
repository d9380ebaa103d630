use ubdi_api::{RowOrder, kernels::random::Stream, prelude::*};

use crate::tensor::Tensor;

/// How the words of a batch are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sampling {
    /// All equally likely, with replacement.
    Uniform,
    /// In proportion to 1 / rank, in place of corpus counts; uniform if rows are not ranked.
    ByRank,
    /// In passes over the words, each in a new order, so that no batch repeats a word.
    Shuffled,
}

/// An endless supply of rows from one space.
#[derive(Clone, Debug)]
pub struct Batches {
    vectors: Matrix,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Uniform,
    /// The running total of the rows' weights.
    Weighted(Vec<f64>),
    /// The rows that this pass has yet to give.
    Pass(Vec<usize>),
}

impl Batches {
    pub fn new(space: &Space, sampling: Sampling) -> Self {
        let source = match (sampling, space.vocabulary().order()) {
            (Sampling::Shuffled, _) => Source::Pass(Vec::new()),
            (Sampling::ByRank, RowOrder::Frequency) => {
                let totals = (1..=space.len()).scan(0.0, |total, rank| {
                    *total += (rank as f64).recip();
                    Some(*total)
                });
                Source::Weighted(totals.collect())
            }
            _ => Source::Uniform,
        };
        Self { vectors: space.vectors().clone(), source }
    }

    /// `count` batches of `size` rows, one after another. `size` must not exceed the vocabulary.
    pub fn draw(&mut self, count: usize, size: usize, stream: &mut Stream) -> Tensor {
        let words = self.vectors.rows();
        let mut rows = Vec::with_capacity(count * size);
        for _ in 0..count {
            match &mut self.source {
                Source::Uniform => rows.extend((0..size).map(|_| stream.random_range(0..words))),
                Source::Weighted(totals) => rows.extend((0..size).map(|_| {
                    let point = stream.random::<f64>() * totals[words - 1];
                    totals.partition_point(|&total| total < point)
                })),
                Source::Pass(left) => {
                    if left.len() < size {
                        *left = random::permutation(words, stream);
                    }
                    rows.extend(left.drain(left.len() - size..));
                }
            }
        }
        self.vectors.gather(&rows).tensor()
    }
}
