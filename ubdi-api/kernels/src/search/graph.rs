use rayon::prelude::*;

use super::{Neighbour, Neighbours, Search};
use crate::Matrix;

/// The pairs of rows in which either is among the other's nearest, with their dot products.
///
/// A pair is scored once and listed from both ends. When the vectors have moved only a little,
/// [`rescore`](Self::rescore) costs a small fraction of a new search. Lists are in index order.
#[derive(Clone, Debug)]
pub struct Graph {
    forward: Neighbours,
    backward: Neighbours,
    /// For each backward entry, the position of the same pair among the forward entries.
    mirrors: Vec<u32>,
}

impl Graph {
    /// Joins each row of either matrix to at least its `depth` nearest rows of the other.
    pub fn new(x: &Matrix, y: &Matrix, depth: usize) -> Self {
        let (chosen, chosen_by) = Search::new(x, y).candidates(depth);
        let (chosen_by, _) = chosen_by.transposed(x.rows());
        let union = |(chosen, chosen_by): (&[Neighbour], &[Neighbour])| {
            let mut list = [chosen, chosen_by].concat();
            list.sort_unstable_by_key(|neighbour| neighbour.index());
            list.dedup_by_key(|neighbour| neighbour.index());
            list
        };
        let lists: Vec<_> = chosen.par_iter().zip(chosen_by.par_iter()).map(union).collect();
        let forward: Neighbours = lists.into_iter().collect();
        let (backward, mirrors) = forward.transposed(y.rows());
        let mut graph = Self { forward, backward, mirrors };
        graph.rescore(x, y);
        graph
    }

    /// Keeps the pairs and computes their dot products anew.
    pub fn rescore(&mut self, x: &Matrix, y: &Matrix) {
        self.score_forward(x, y);
        let scored = &self.forward.entries;
        let backward = self.backward.entries.par_iter_mut().zip(&self.mirrors).with_min_len(1 << 14);
        backward.for_each(|(entry, &mirror)| entry.score = scored[mirror as usize].score);
    }

    fn score_forward(&mut self, x: &Matrix, y: &Matrix) {
        #[cfg(feature = "wgpu")]
        {
            let lists = self.forward.iter().enumerate();
            let pairs = lists.flat_map(|(row, list)| list.iter().map(move |entry| (row, entry.index())));
            if let Some(dots) = crate::resident::pair_dots(x, y, pairs) {
                return self.forward.entries.iter_mut().zip(dots).for_each(|(entry, dot)| entry.score = dot);
            }
        }
        self.forward.score(x, y, |_, _| 0.0);
    }

    /// The rows of `y` that are joined to each row of `x`.
    pub fn forward(&self) -> &Neighbours {
        &self.forward
    }

    /// The rows of `x` that are joined to each row of `y`.
    pub fn backward(&self) -> &Neighbours {
        &self.backward
    }
}
