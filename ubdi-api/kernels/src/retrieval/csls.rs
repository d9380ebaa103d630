use rayon::prelude::*;

use crate::{Graph, Matrix, Neighbour, Neighbours, Search, vector};

/// The neighbourhood size of every published method.
pub const CSLS_NEIGHBOURS: usize = 10;

/// Rows that are copied for one search.
const SEARCHED_AT_ONCE: usize = 1 << 15;

/// Cross-domain similarity local scaling (Conneau et al. 2018) between two sets of unit rows.
///
/// A pair scores `cosine − x_penalty − y_penalty`, which is half its CSLS. A row's penalty is
/// half the mean cosine to its `k` nearest rows on the other side; with `k = 0` there is none.
pub struct Csls {
    x: Matrix,
    y: Matrix,
    graph: Graph,
    x_hoods: Neighbourhoods,
    y_hoods: Neighbourhoods,
}

impl Csls {
    pub fn new(x: &Matrix, y: &Matrix, k: usize) -> Self {
        let graph = Graph::new(x, y, k.max(1));
        let (x_hoods, y_hoods) = (Neighbourhoods::of(graph.forward(), k), Neighbourhoods::of(graph.backward(), k));
        Self { x: x.clone(), y: y.clone(), graph, x_hoods, y_hoods }
    }

    pub fn x_penalties(&self) -> &[f32] {
        &self.x_hoods.penalties
    }

    pub fn y_penalties(&self) -> &[f32] {
        &self.y_hoods.penalties
    }

    /// The best row of `y` for each of the first `rows` rows of `x`.
    pub fn forward(&self, rows: usize) -> Vec<Neighbour> {
        self.matching(rows, false).best()
    }

    /// The best row of `x` for each of the first `rows` rows of `y`.
    pub fn backward(&self, rows: usize) -> Vec<Neighbour> {
        self.matching(rows, true).best()
    }

    /// The best match and the runner-up of each row of `x`, or of `y` if `backward`.
    pub fn best_two(&self, backward: bool) -> Neighbours {
        self.matching(usize::MAX, backward).best_two()
    }

    fn matching(&self, rows: usize, backward: bool) -> Matching<'_> {
        let Self { x, y, graph, x_hoods, y_hoods } = self;
        if backward {
            Matching { x: y.head(rows), y: x, lists: graph.backward(), own: y_hoods, other: x_hoods }
        } else {
            Matching { x: x.head(rows), y, lists: graph.forward(), own: x_hoods, other: y_hoods }
        }
    }

    /// By how much CSLS puts the best match ahead of the second, for each of the first `rows`
    /// rows of `x`, or of `y` if `backward`.
    pub fn margins(&self, rows: usize, backward: bool) -> Vec<f32> {
        let (own, other, hoods) =
            if backward { (&self.y, &self.x, &self.x_hoods) } else { (&self.x, &self.y, &self.y_hoods) };
        let best_two = Search::new(&own.head(rows), other).y_penalties(&hoods.penalties).forward(2);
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
    edges: Vec<f32>,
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
}

/// One direction of a [`Csls`]. Each row's best pairs come from the graph where no pair outside it
/// can be better, and from a new search for the other rows.
struct Matching<'a> {
    x: Matrix,
    y: &'a Matrix,
    lists: &'a Neighbours,
    own: &'a Neighbourhoods,
    other: &'a Neighbourhoods,
}

impl Matching<'_> {
    fn best(&self) -> Vec<Neighbour> {
        let best_listed = |row: usize| self.listed(row).min_by(Neighbour::best_first).unwrap_or_default();
        let mut best: Vec<Neighbour> = (0..self.x.rows()).into_par_iter().with_min_len(256).map(best_listed).collect();
        let (open, found) = self.search_unless_settled(1, |row| best[row].score);
        for (&row, list) in open.iter().zip(found.iter()) {
            best[row] = list[0];
        }
        best
    }

    fn best_two(&self) -> Neighbours {
        let best_listed = |row: usize| {
            let mut list: Vec<Neighbour> = self.listed(row).collect();
            list.sort_unstable_by(Neighbour::best_first);
            list[..list.len().min(2)].to_vec()
        };
        let mut best: Vec<_> = (0..self.x.rows()).into_par_iter().with_min_len(256).map(best_listed).collect();
        let (open, found) = self.search_unless_settled(2, |row| best[row].get(1).map_or(f32::MIN, |pair| pair.score));
        for (&row, list) in open.iter().zip(found.iter()) {
            best[row] = list.to_vec();
        }
        best.into_iter().collect()
    }

    /// A row's pairs in the graph, with their penalties taken off.
    fn listed(&self, row: usize) -> impl Iterator<Item = Neighbour> {
        self.lists[row].iter().map(move |pair| {
            Neighbour::new(pair.index(), pair.score - (self.own.penalties[row] + self.other.penalties[pair.index()]))
        })
    }

    /// The rows whose `k`-th listed score a pair outside the graph could beat, and their `k` best.
    fn search_unless_settled(&self, k: usize, listed_score: impl Fn(usize) -> f32) -> (Vec<usize>, Neighbours) {
        let Self { x, y, own, other, .. } = self;
        // Outside the graph a cosine is at most the edge of either neighbourhood, and so at most any
        // weighted mean of the two.
        let bound = |weight: f32| {
            let other_part = other
                .edges
                .iter()
                .zip(&other.penalties)
                .map(|(edge, penalty)| weight * edge - penalty)
                .fold(f32::MIN, f32::max);
            move |row: usize| (1.0 - weight) * own.edges[row] - own.penalties[row] + other_part
        };
        let bounds = [bound(0.0), bound(0.5)];
        let open: Vec<usize> =
            (0..x.rows()).filter(|&row| bounds.iter().all(|bound| listed_score(row) < bound(row))).collect();
        let search = |rows: &[usize]| {
            let penalties: Vec<f32> = rows.iter().map(|&row| own.penalties[row]).collect();
            Search::new(&x.gather(rows), y).x_penalties(&penalties).y_penalties(&other.penalties).forward(k)
        };
        let parts: Vec<Neighbours> = open.chunks(SEARCHED_AT_ONCE).map(search).collect();
        let found = parts.iter().flat_map(Neighbours::iter).collect();
        (open, found)
    }
}
