//! Ways to rank the rows of one side as translations of a row of the other.

mod csls;
mod matching;

pub use csls::{CSLS_NEIGHBOURS, Csls, Neighbourhoods};
use rayon::prelude::*;

use crate::{Matrix, Search, vector};

/// Scores held at once: 64 MiB.
const BLOCK_SCORES: usize = 1 << 24;

/// How a query ranks its candidates. All but `Nearest` discount hubs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Retrieval {
    /// By cosine.
    Nearest,
    /// By twice the cosine, less each word's mean cosine to its `k` nearest on the other side.
    Csls { k: usize },
    /// By how high the query stands in the candidate's own ranking, then by cosine.
    InvertedNearest,
    /// By the log of the chance that the candidate picks the query, under a softmax.
    InvertedSoftmax { beta: f32 },
}

impl Default for Retrieval {
    fn default() -> Self {
        Self::Csls { k: CSLS_NEIGHBOURS }
    }
}

/// Scores rows of `x` against every row of `y`. Both must have unit or zero rows.
pub struct Retriever {
    x: Matrix,
    y: Matrix,
    retrieval: Retrieval,
    /// What each candidate's scores are lowered by.
    y_penalties: Vec<f32>,
}

impl Retriever {
    pub fn new(x: &Matrix, y: &Matrix, retrieval: Retrieval) -> Self {
        let y_penalties = match retrieval {
            Retrieval::Nearest | Retrieval::InvertedNearest => vec![0.0; y.rows()],
            Retrieval::Csls { k } => {
                Search::new(y, x).forward(k).mean_scores().iter().map(|radius| radius / 2.0).collect()
            }
            Retrieval::InvertedSoftmax { beta } => map_cosine_rows(y, x, |cosines| log_sum_exp(cosines, beta)),
        };
        Self { x: x.clone(), y: y.clone(), retrieval, y_penalties }
    }

    /// CSLS from known [penalties](Csls::y_penalties), for which `x` need hold only the queries.
    pub fn csls(x: &Matrix, y: &Matrix, k: usize, y_penalties: Vec<f32>) -> Self {
        assert_eq!(y_penalties.len(), y.rows());
        Self { x: x.clone(), y: y.clone(), retrieval: Retrieval::Csls { k }, y_penalties }
    }

    pub fn candidates(&self) -> usize {
        self.y.rows()
    }

    /// Calls `read(position in queries, scores of every candidate)` for each of the given rows of `x`.
    pub fn map_scores<T: Send>(&self, queries: &[usize], read: impl Fn(usize, &[f32]) -> T + Sync) -> Vec<T> {
        // Ranking makes a pass over all pairs for each block, so it takes larger ones.
        let budget = if self.retrieval == Retrieval::InvertedNearest { 8 * BLOCK_SCORES } else { BLOCK_SCORES };
        let block = (budget / self.y.rows().max(1)).max(1);
        let mut results = Vec::with_capacity(queries.len());
        for queries in queries.chunks(block) {
            let scores = match self.retrieval {
                Retrieval::InvertedNearest => self.negated_ranks(queries),
                _ => self.x.gather(queries).matmul_transposed(&self.y),
            };
            let first = results.len();
            let rows = scores.values().par_chunks_exact(self.y.rows().max(1)).enumerate();
            results.par_extend(rows.map(|(offset, row)| read(first + offset, &self.discounted(row))));
        }
        results
    }

    fn discounted(&self, cosines: &[f32]) -> Vec<f32> {
        let (scale, own_radius) = match self.retrieval {
            Retrieval::Nearest | Retrieval::InvertedNearest => (1.0, 0.0),
            Retrieval::Csls { k } => {
                (2.0, vector::mean(crate::Neighbour::best_in(cosines, k).iter().map(|near| near.score)) as f32)
            }
            Retrieval::InvertedSoftmax { beta } => (beta, 0.0),
        };
        cosines.iter().zip(&self.y_penalties).map(|(cosine, penalty)| scale * (cosine - penalty) - own_radius).collect()
    }

    /// A quarter of each cosine, less the number of rows of `x` that the candidate prefers.
    fn negated_ranks(&self, queries: &[usize]) -> Matrix {
        let by_candidate = map_cosine_rows(&self.y, &self.x, |cosines| {
            // Cosines plus two are positive, so their bits order as they do.
            let key = |cosine: f32| (cosine + 2.0).to_bits();
            let mut sorted: Vec<u32> = cosines.iter().map(|&cosine| key(cosine)).collect();
            sorted.sort_unstable();
            let preferred = |cosine: f32| sorted.len() - sorted.partition_point(|&other| other <= key(cosine));
            queries.iter().map(|&query| cosines[query] / 4.0 - preferred(cosines[query]) as f32).collect::<Vec<f32>>()
        });
        Matrix::from_fn(queries.len(), self.y.rows(), |query, candidate| by_candidate[candidate][query])
    }
}

/// Calls `read` on each row of `x · yᵀ`, holding only a block of it at a time.
fn map_cosine_rows<T: Send>(x: &Matrix, y: &Matrix, read: impl Fn(&[f32]) -> T + Sync) -> Vec<T> {
    let mut results = Vec::with_capacity(x.rows());
    for (_, block) in x.blocks((BLOCK_SCORES / y.rows().max(1)).next_multiple_of(384).max(384)) {
        results.par_extend(block.matmul_transposed(y).values().par_chunks_exact(y.rows().max(1)).map(&read));
    }
    results
}

/// `log(Σ exp(beta · value)) / beta`
fn log_sum_exp(values: &[f32], beta: f32) -> f32 {
    let top = values.iter().fold(f32::MIN, |top, &value| top.max(value));
    let sum: f64 = values.iter().map(|value| f64::from((beta * (value - top)).exp())).sum();
    top + sum.ln() as f32 / beta
}
