//! Each row's best CSLS matches, from a graph of nearest pairs and as little new searching as can be.

use rayon::prelude::*;

use super::Neighbourhoods;
use crate::{Neighbour, Neighbours, Rows, Search};

/// The other side is cut into this many bands, or fewer if they would be too short to search well.
const BANDS: usize = 16;
const MIN_BAND_ROWS: usize = 2048;
/// Rows of either side that are copied for one search.
const SEARCHED_AT_ONCE: usize = 1 << 15;

/// One direction of a [`Csls`](super::Csls), for the first `rows` rows of `x`.
pub(super) struct Matching<'a, X, Y> {
    pub x: &'a X,
    pub y: &'a Y,
    pub rows: usize,
    pub lists: &'a Neighbours,
    pub own: &'a Neighbourhoods,
    pub other: &'a Neighbourhoods,
}

impl<X: Rows, Y: Rows> Matching<'_, X, Y> {
    /// The graph gives the best pairs of most rows. For any other row, only candidates within some
    /// range of penalties could do better, so it is searched against those bands alone.
    pub fn best<const K: usize>(&self) -> Neighbours {
        let Self { x, y, rows, lists, own, other } = *self;
        let listed = |row: usize| {
            let lowered = |pair: &Neighbour| {
                Neighbour::new(pair.index(), pair.score - (own.penalties[row] + other.penalties[pair.index()]))
            };
            lists[row].iter().map(lowered).fold(Leaders([None; K]), Leaders::with)
        };
        let mut best: Vec<Leaders<K>> = (0..rows).into_par_iter().with_min_len(256).map(listed).collect();
        for band in self.bands() {
            let bound = self.bound(&band);
            let open = Vec::from_iter((0..rows).filter(|&row| best[row].floor() < bound(row)));
            if open.is_empty() {
                continue;
            }
            let (candidates, their_penalties) = (y.rows_at(&band), other.penalties_of(&band));
            for open in open.chunks(SEARCHED_AT_ONCE) {
                let penalties = own.penalties_of(open);
                let search = Search::new(&x.rows_at(open), &candidates);
                let found = search.x_penalties(&penalties).y_penalties(&their_penalties).forward(K);
                for (&row, list) in open.iter().zip(found.iter()) {
                    let found = list.iter().map(|pair| Neighbour::new(band[pair.index()], pair.score));
                    best[row] = found.fold(best[row], Leaders::with);
                }
            }
        }
        let mut lists = Neighbours::default();
        best.into_iter().for_each(|leaders| lists.push(leaders.0.into_iter().flatten()));
        lists
    }

    /// Rows of `y` with like penalties, each band in the order of the rows.
    fn bands(&self) -> Vec<Vec<usize>> {
        let penalties = &self.other.penalties;
        let mut order = Vec::from_iter(0..penalties.len());
        order.sort_by(|&a, &b| penalties[a].total_cmp(&penalties[b]));
        let count = (order.len() / MIN_BAND_ROWS).clamp(1, BANDS);
        let sorted = |band: &mut [usize]| {
            band.sort_unstable();
            band.to_vec()
        };
        order.chunks_mut(penalties.len().div_ceil(count).clamp(1, SEARCHED_AT_ONCE)).map(sorted).collect()
    }

    /// The most that a row could score in `band` with a pair outside the graph. Such a pair's cosine is at
    /// most the edge of either neighbourhood, and so at most any weighted mean of the two.
    fn bound(&self, band: &[usize]) -> impl Fn(usize) -> f32 + use<'_, X, Y> {
        let Self { own, other, .. } = *self;
        let parts = [0.0, 0.5, 1.0].map(|weight: f32| {
            let part = |&row: &usize| weight * other.edges[row] - other.penalties[row];
            (weight, band.iter().map(part).fold(f32::MIN, f32::max))
        });
        move |row| {
            let bounds = parts.iter().map(|(weight, part)| (1.0 - weight) * own.edges[row] + part);
            bounds.fold(f32::MAX, f32::min) - own.penalties[row]
        }
    }
}

/// The `K` best distinct pairs so far, best first.
#[derive(Clone, Copy)]
struct Leaders<const K: usize>([Option<Neighbour>; K]);

impl<const K: usize> Leaders<K> {
    fn with(mut self, pair: Neighbour) -> Self {
        let is_new = self.0.iter().flatten().all(|held| held.index() != pair.index());
        let place = self.0.iter().position(|held| held.is_none_or(|held| pair.best_first(&held).is_lt()));
        if let Some(place) = place.filter(|_| is_new) {
            self.0.copy_within(place..K - 1, place + 1);
            self.0[place] = Some(pair);
        }
        self
    }

    /// The score that a pair must beat to join.
    fn floor(&self) -> f32 {
        self.0[K - 1].map_or(f32::NEG_INFINITY, |last| last.score)
    }
}
