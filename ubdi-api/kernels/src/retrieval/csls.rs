use rayon::prelude::*;

use super::matching::Matching;
use crate::{Graph, Matrix, Neighbour, Neighbours, Rows, vector};

/// The neighbourhood size of every published method.
pub const CSLS_NEIGHBOURS: usize = 10;

/// Cross-domain similarity local scaling (Conneau et al. 2018) between two sets of unit rows.
///
/// A pair scores `cosine − x_penalty − y_penalty`, which is half its CSLS. A row's penalty is
/// half the mean cosine to its `k` nearest rows on the other side; with `k = 0` there is none.
pub struct Csls<X = Matrix> {
    x: X,
    y: Matrix,
    graph: Graph,
    x_hoods: Neighbourhoods,
    y_hoods: Neighbourhoods,
}

impl Csls {
    pub fn new(x: &Matrix, y: &Matrix, k: usize) -> Self {
        Self::of_graph(x.clone(), y, Graph::new(x, y, k.max(1)), k)
    }
}

impl<X: Rows> Csls<X> {
    /// Holds only a run of the rows of `x` at a time. After each run `proceed` hears the share that is
    /// done, and may give up.
    pub fn in_runs(x: X, y: &Matrix, k: usize, proceed: impl Fn(f64) -> bool) -> Option<Self> {
        let graph = Graph::in_runs(&x, y, k.max(1), proceed)?;
        Some(Self::of_graph(x, y, graph, k))
    }

    fn of_graph(x: X, y: &Matrix, graph: Graph, k: usize) -> Self {
        let (x_hoods, y_hoods) = (Neighbourhoods::of(graph.forward(), k), Neighbourhoods::of(graph.backward(), k));
        Self { x, y: y.clone(), graph, x_hoods, y_hoods }
    }

    pub fn x_penalties(&self) -> &[f32] {
        &self.x_hoods.penalties
    }

    pub fn y_penalties(&self) -> &[f32] {
        &self.y_hoods.penalties
    }

    /// The best row of `y` for each of the first `rows` rows of `x`.
    pub fn forward(&self, rows: usize) -> Vec<Neighbour> {
        self.best::<1>(rows, false).iter().map(|list| list[0]).collect()
    }

    /// The best row of `x` for each of the first `rows` rows of `y`.
    pub fn backward(&self, rows: usize) -> Vec<Neighbour> {
        self.best::<1>(rows, true).iter().map(|list| list[0]).collect()
    }

    /// The best match and the runner-up of each row of `x`, or of `y` if `backward`.
    pub fn best_two(&self, backward: bool) -> Neighbours {
        self.best::<2>(usize::MAX, backward)
    }

    fn best<const K: usize>(&self, rows: usize, backward: bool) -> Neighbours {
        let Self { x, y, graph, x_hoods, y_hoods } = self;
        if backward {
            let (rows, lists) = (rows.min(y.count()), graph.backward());
            Matching { x: y, y: x, rows, lists, own: y_hoods, other: x_hoods }.best::<K>()
        } else {
            let (rows, lists) = (rows.min(x.count()), graph.forward());
            Matching { x, y, rows, lists, own: x_hoods, other: y_hoods }.best::<K>()
        }
    }

    /// By how much CSLS puts the best match ahead of the second, for each of the first `rows`
    /// rows of `x`, or of `y` if `backward`.
    pub fn margins(&self, rows: usize, backward: bool) -> Vec<f32> {
        let best_two = self.best::<2>(rows, backward);
        best_two.iter().map(|list| 2.0 * (list[0].score - list[list.len() - 1].score)).collect()
    }
}

/// What the `k` highest cosines of each row say about it.
pub struct Neighbourhoods {
    /// Half the mean of the `k` highest cosines.
    pub penalties: Vec<f32>,
    /// The highest cosine.
    pub nearest: Vec<f32>,
    /// The k-th highest cosine.
    pub(super) edges: Vec<f32>,
}

impl Neighbourhoods {
    /// Each list must hold at least one neighbour, and may be in any order.
    pub fn of(lists: &Neighbours, k: usize) -> Self {
        let summarize = |keys: &mut Vec<i32>, list: &[Neighbour]| {
            keys.clear();
            keys.extend(list.iter().map(|neighbour| vector::key(neighbour.score)));
            let first = list.len() - k.clamp(1, list.len());
            keys.select_nth_unstable(first);
            let top = keys[first..].iter().map(|&key| vector::from_key(key));
            let penalty = if k == 0 { 0.0 } else { vector::mean(top.clone()) as f32 / 2.0 };
            (penalty, (top.clone().fold(f32::MIN, f32::max), top.fold(f32::MAX, f32::min)))
        };
        let (penalties, (nearest, edges)) = lists.par_iter().map_init(Vec::new, summarize).unzip();
        Self { penalties, nearest, edges }
    }

    pub(super) fn penalties_of(&self, rows: &[usize]) -> Vec<f32> {
        rows.iter().map(|&row| self.penalties[row]).collect()
    }
}
