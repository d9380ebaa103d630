use rayon::prelude::*;

use super::{Neighbour, Neighbours, Search};
use crate::{Matrix, Rows};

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
        let mut graph = Self::joining(chosen, chosen_by);
        graph.rescore(x, y);
        graph
    }

    /// See [`Csls::in_runs`](crate::Csls::in_runs).
    pub(crate) fn in_runs<X: Rows>(x: &X, y: &Matrix, depth: usize, proceed: impl Fn(f64) -> bool) -> Option<Self> {
        let (mut chosen, mut chosen_by) = (Neighbours::default(), Neighbours::from_iter(vec![[]; y.rows()]));
        let length = x.count().div_ceil(x.count().div_ceil(X::RUN_ROWS).max(1)).max(1);
        for first in (0..x.count()).step_by(length) {
            let run = Vec::from_iter(first..x.count().min(first + length));
            let (forward, backward) = Search::new(&x.rows_at(&run), y).two_way(depth);
            forward.iter().for_each(|list| chosen.push(list.iter().copied()));
            let mut rivals = Neighbours::default();
            for (earlier, later) in chosen_by.iter().zip(backward.iter()) {
                let later = later.iter().map(|found| Neighbour::new(first + found.index(), found.score));
                rivals.push(earlier.iter().copied().chain(later));
            }
            chosen_by = rivals.best_of_each(depth);
            proceed(chosen.len() as f64 / x.count() as f64).then_some(())?;
        }
        Some(Self::joining(chosen, chosen_by))
    }

    /// The pairs keep the scores that they come with.
    fn joining(chosen: Neighbours, chosen_by: Neighbours) -> Self {
        let (columns, (by_row, _)) = (chosen_by.len(), chosen_by.transposed(chosen.len()));
        drop(chosen_by);
        let mut both = Neighbours::default();
        both.entries.reserve_exact(chosen.entries.len() + by_row.entries.len());
        chosen.iter().zip(by_row.iter()).for_each(|(own, others)| both.push(own.iter().chain(others).copied()));
        drop((chosen, by_row));
        both.edit(|_, list| list.sort_unstable_by_key(|neighbour| neighbour.index()));
        let mut forward = Neighbours::default();
        forward.entries.reserve_exact(both.entries.len());
        for list in both.iter() {
            forward.push(list.chunk_by(|a, b| a.index() == b.index()).map(|copies| copies[0]));
        }
        drop(both);
        let (backward, mirrors) = forward.transposed(columns);
        Self { forward, backward, mirrors }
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
