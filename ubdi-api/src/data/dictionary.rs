use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Matrix, Space, Spaces,
    kernels::{CSLS_NEIGHBOURS, Csls, Neighbour},
};

/// A source row and a target row that are taken to be translations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub source: usize,
    pub target: usize,
    pub weight: f32,
    /// Whether self-learning keeps the pair in every round.
    pub pinned: bool,
}

impl Pair {
    pub fn new(source: usize, target: usize) -> Self {
        Self { source, target, weight: 1.0, pinned: false }
    }
}

/// Which nearest neighbours make a dictionary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// Each source word with its best target.
    Forward,
    /// Each target word with its best source.
    Backward,
    /// Both lists, so that a mutual pair counts twice.
    #[default]
    Union,
    /// The pairs that are in both lists.
    Intersection,
}

impl Direction {
    pub fn uses_forward(self) -> bool {
        self != Self::Backward
    }

    pub fn uses_backward(self) -> bool {
        self != Self::Forward
    }
}

/// A list of pairs. A pair that is repeated counts that many times.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dictionary {
    pairs: Vec<Pair>,
}

impl Dictionary {
    /// Joins the best target of each leading source row and the best source of each leading target row.
    pub fn from_matches(direction: Direction, forward: &[usize], backward: &[usize]) -> Self {
        let forward_pairs = forward.iter().enumerate().map(|(source, &target)| Pair::new(source, target));
        let backward_pairs = backward.iter().enumerate().map(|(target, &source)| Pair::new(source, target));
        match direction {
            Direction::Forward => forward_pairs.collect(),
            Direction::Backward => backward_pairs.collect(),
            Direction::Union => forward_pairs.chain(backward_pairs).collect(),
            Direction::Intersection => {
                forward_pairs.filter(|pair| backward.get(pair.target) == Some(&pair.source)).collect()
            }
        }
    }

    /// The best CSLS matches of the first `queries` rows of each side, among all rows of the other.
    pub fn from_csls(csls: &Csls, direction: Direction, queries: usize) -> Self {
        let indices = |matches: Vec<Neighbour>| matches.into_iter().map(Neighbour::index).collect::<Vec<_>>();
        let forward = if direction.uses_forward() { indices(csls.forward(queries)) } else { Vec::new() };
        let backward = if direction.uses_backward() { indices(csls.backward(queries)) } else { Vec::new() };
        Self::from_matches(direction, &forward, &backward)
    }

    /// The best CSLS matches between two sets of unit rows in one space.
    pub fn induce(x: &Matrix, y: &Matrix, direction: Direction) -> Self {
        Self::from_csls(&Csls::new(x, y, CSLS_NEIGHBOURS), direction, usize::MAX)
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn filter(&self, keep: impl Fn(&Pair) -> bool) -> Self {
        self.pairs.iter().copied().filter(keep).collect()
    }

    /// The pairs that stay in every round.
    pub fn pinned(&self) -> Self {
        self.filter(|pair| pair.pinned)
    }

    /// These pairs followed by those of `other`.
    pub fn with(mut self, other: &Self) -> Self {
        self.pairs.extend(&other.pairs);
        self
    }

    pub fn sources(&self) -> Vec<usize> {
        self.pairs.iter().map(|pair| pair.source).collect()
    }

    pub fn targets(&self) -> Vec<usize> {
        self.pairs.iter().map(|pair| pair.target).collect()
    }

    /// The targets of each source.
    pub fn translations(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut translations = BTreeMap::<_, Vec<_>>::new();
        self.pairs.iter().for_each(|pair| translations.entry(pair.source).or_default().push(pair.target));
        translations
    }

    pub fn weights(&self) -> Vec<f32> {
        self.pairs.iter().map(|pair| pair.weight).collect()
    }

    /// The papers' X_D and Y_D: one row for each pair, without the weights.
    pub fn rows(&self, spaces: &Spaces) -> (Matrix, Matrix) {
        (spaces.source.rows(&self.sources()), spaces.target.rows(&self.targets()))
    }

    /// `X_Dᵀ Y_D`, with each pair weighted.
    pub fn cross_covariance(&self, spaces: &Spaces) -> Matrix {
        weighted_outer_sum(
            &spaces.source,
            &spaces.target,
            self.pairs.iter().map(|pair| (pair.source, pair.target, pair.weight)),
        )
    }

    /// `X_Dᵀ X_D` and `Y_Dᵀ Y_D`, with each pair weighted.
    pub fn covariances(&self, spaces: &Spaces) -> (Matrix, Matrix) {
        let of = |space: &Space, row: fn(&Pair) -> usize| {
            weighted_outer_sum(space, space, self.pairs.iter().map(|pair| (row(pair), row(pair), pair.weight)))
        };
        (of(&spaces.source, |pair| pair.source), of(&spaces.target, |pair| pair.target))
    }

    /// The orthogonal `W` that minimises `‖X_D W − Y_D‖`.
    pub fn procrustes(&self, spaces: &Spaces) -> Matrix {
        self.cross_covariance(spaces).polar()
    }
}

/// `Σ weight · left[i]ᵀ right[j]`
fn weighted_outer_sum(left: &Space, right: &Space, terms: impl Iterator<Item = (usize, usize, f32)>) -> Matrix {
    let mut terms: Vec<_> = terms.collect();
    let mut is_used = vec![false; left.vocabulary().len()];
    terms.iter().for_each(|term| is_used[term.0] = true);
    let distinct = Vec::from_iter((0..is_used.len()).filter(|&row| is_used[row]));
    let (left, right) = (Rows::of(left, distinct.into_iter()), Rows::of(right, terms.iter().map(|term| term.1)));
    terms.iter_mut().for_each(|term| *term = (left.place(term.0), right.place(term.1), term.2));
    left.vectors.outer_sum(&right.vectors, &terms)
}

/// Some rows of a space: all those in view if much of them is needed, or else a copy of the few.
struct Rows {
    vectors: Matrix,
    places: Option<HashMap<usize, usize>>,
}

impl Rows {
    fn of(space: &Space, rows: impl ExactSizeIterator<Item = usize> + Clone) -> Self {
        if 2 * rows.len() >= space.len() && rows.clone().all(|row| row < space.len()) {
            return Self { vectors: space.vectors().clone(), places: None };
        }
        let mut distinct: Vec<usize> = rows.collect();
        distinct.sort_unstable();
        distinct.dedup();
        Self { vectors: space.rows(&distinct), places: Some(distinct.into_iter().zip(0..).collect()) }
    }

    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        self.places.as_ref().map_or(row, |places| places[&row])
    }
}

impl FromIterator<Pair> for Dictionary {
    fn from_iter<I: IntoIterator<Item = Pair>>(pairs: I) -> Self {
        Self { pairs: pairs.into_iter().collect() }
    }
}

impl FromIterator<(usize, usize)> for Dictionary {
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        pairs.into_iter().map(|(source, target)| Pair::new(source, target)).collect()
    }
}
