//! The best few entries of each row and each column of `X · Yᵀ`, without storing the product.

mod exact;
#[cfg(feature = "wgpu")]
mod gpu;
mod graph;
mod groups;
mod int8;
mod nearest;
mod neighbours;

pub use graph::Graph;
pub use groups::Group;
pub use int8::InstructionSet;
pub use nearest::nearest;
pub use neighbours::{Neighbour, Neighbours};

use crate::{Kernel, Matrix};

/// With fewer rows than this on either side, packing costs more than int8 saves.
const MIN_INT8_ROWS: usize = 32;

/// Past this many neighbours, rescoring them costs more than int8 saves.
const MAX_INT8_K: usize = 1000;

/// A search by the score `x[i] · y[j] − x_penalty[i] − y_penalty[j]`, on the backend of `x`.
///
/// Lists hold `min(k, candidates)` neighbours, best first, with ties going to the lowest index.
#[derive(Clone)]
pub struct Search<'a> {
    x: Side<'a>,
    y: Side<'a>,
}

#[derive(Clone)]
struct Side<'a> {
    vectors: Matrix,
    penalties: Option<&'a [f32]>,
}

impl Side<'_> {
    fn len(&self) -> usize {
        self.vectors.rows()
    }

    #[inline(always)]
    fn penalty(&self, row: usize) -> f32 {
        self.penalties.map_or(0.0, |penalties| penalties[row])
    }
}

impl<'a> Search<'a> {
    pub fn new(x: &Matrix, y: &Matrix) -> Self {
        assert_eq!(x.columns(), y.columns(), "both sides of a search have one width");
        let side = |vectors: Matrix| Side { vectors, penalties: None };
        Self { x: side(x.clone()), y: side(y.on(x.backend())) }
    }

    /// Lowers every score of row `i` of `x` by `penalties[i]`.
    pub fn x_penalties(mut self, penalties: &'a [f32]) -> Self {
        assert_eq!(penalties.len(), self.x.len());
        self.x.penalties = Some(penalties);
        self
    }

    /// Lowers every score of row `j` of `y` by `penalties[j]`.
    pub fn y_penalties(mut self, penalties: &'a [f32]) -> Self {
        assert_eq!(penalties.len(), self.y.len());
        self.y.penalties = Some(penalties);
        self
    }

    /// The `k` best rows of `y` for each row of `x`.
    pub fn forward(&self, k: usize) -> Neighbours {
        self.lists(k, 0).0
    }

    /// The `k` best rows of `y` for each row of `x`, and of `x` for each row of `y`, in one pass.
    pub fn two_way(&self, k: usize) -> (Neighbours, Neighbours) {
        self.lists(k, k)
    }

    /// Nearly the best row of `y` for each row of `x`, and the reverse, for callers that add
    /// noise of their own: the int8 kernel does not rescore, so it may take a close second.
    pub fn rough_best(&self) -> (Vec<usize>, Vec<usize>) {
        match self.int8_set(1) {
            Some(set) => int8::rough_best(self, set),
            None => {
                let (forward, backward) = exact::search(self, 1, 1);
                (forward.best(), backward.best())
            }
        }
    }

    fn lists(&self, forward_k: usize, backward_k: usize) -> (Neighbours, Neighbours) {
        let Some(set) = self.int8_set(forward_k.max(backward_k)) else {
            return exact::search(self, forward_k, backward_k);
        };
        let (forward, backward) = self.shortlists(set, forward_k, backward_k);
        (self.rescored(forward).best_of_each(forward_k), self.reversed().rescored(backward).best_of_each(backward_k))
    }

    /// Lists that hold the best neighbours and perhaps a few more, in no order and with no scores.
    fn candidates(&self, k: usize) -> (Neighbours, Neighbours) {
        match self.int8_set(k) {
            Some(set) => self.shortlists(set, k, k),
            None => exact::search(self, k, k),
        }
    }

    fn shortlists(&self, set: InstructionSet, forward_k: usize, backward_k: usize) -> (Neighbours, Neighbours) {
        let (forward, backward) = int8::shortlists(self, set, forward_k, backward_k);
        (self.completed(forward, forward_k), self.reversed().completed(backward, backward_k))
    }

    /// Searches in f32 for the rows that int8 left empty because it could not tell their
    /// neighbours apart.
    fn completed(&self, lists: Neighbours, k: usize) -> Neighbours {
        let crowded: Vec<usize> = (0..lists.len()).filter(|&row| lists[row].is_empty()).collect();
        if crowded.is_empty() || k == 0 {
            return lists;
        }
        let penalties: Vec<f32> = crowded.iter().map(|&row| self.x.penalty(row)).collect();
        let x = Side { vectors: self.x.vectors.gather(&crowded), penalties: Some(&penalties) };
        let (found, _) = exact::search(&Search { x, y: self.y.clone() }, k, 0);
        let mut found = found.iter();
        lists.iter().map(|list| if list.is_empty() { found.next().unwrap_or(list) } else { list }).collect()
    }

    fn rescored(&self, mut lists: Neighbours) -> Neighbours {
        lists.score(&self.x.vectors, &self.y.vectors, |row, column| self.x.penalty(row) + self.y.penalty(column));
        lists
    }

    fn reversed(&self) -> Self {
        Self { x: self.y.clone(), y: self.x.clone() }
    }

    fn int8_set(&self, k: usize) -> Option<InstructionSet> {
        match self.x.vectors.backend().kernel() {
            Kernel::Int8(set) if self.x.len().min(self.y.len()) >= MIN_INT8_ROWS && k <= MAX_INT8_K => Some(set),
            _ => None,
        }
    }
}
