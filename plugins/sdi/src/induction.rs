//! One round's dictionary, from each word's shortlist of candidates.

use rayon::prelude::*;
use ubdi_api::{
    kernels::{Graph, Neighbour, Neighbourhoods, Neighbours, random::Stream, vector},
    prelude::*,
};

use crate::Sdi;

pub struct Induction<'a> {
    rule: &'a Sdi,
    spaces: &'a Spaces,
    /// Measures how far a change of the map moves the words.
    second_moment: Matrix,
    shortlists: Option<Shortlists>,
    searches: usize,
    age: usize,
}

struct Shortlists {
    graph: Graph,
    /// The map and the depth with which they were searched.
    map: Matrix,
    depth: usize,
}

impl<'a> Induction<'a> {
    pub fn new(rule: &'a Sdi, spaces: &'a Spaces) -> Self {
        Self { rule, spaces, second_moment: spaces.source.second_moment(), shortlists: None, searches: 0, age: 0 }
    }

    /// How many full searches the rounds so far have needed.
    pub fn searches(&self) -> usize {
        self.searches
    }

    /// The matches when each candidate is seen with chance `keep`, and the mean best cosine.
    pub fn round(&mut self, map: &Matrix, keep: f64, stream: &mut Stream) -> (Dictionary, f64) {
        let Sdi { csls, direction, .. } = *self.rule;
        let graph = self.shortlists_for(map, keep);
        let (x_hoods, y_hoods) =
            (Neighbourhoods::of(graph.forward(), csls), Neighbourhoods::of(graph.backward(), csls));
        let (mut forward, mut backward, mut best_cosines) = (Vec::new(), Vec::new(), Vec::new());
        if direction.uses_forward() {
            forward = choose(graph.forward(), &y_hoods.penalties, keep, stream);
            best_cosines.push(vector::mean(x_hoods.nearest.iter().copied()));
        }
        if direction.uses_backward() {
            backward = choose(graph.backward(), &x_hoods.penalties, keep, stream);
            best_cosines.push(vector::mean(y_hoods.nearest.iter().copied()));
        }
        let objective = best_cosines.iter().sum::<f64>() / best_cosines.len() as f64;
        (Dictionary::from_matches(direction, &forward, &backward), objective)
    }

    fn shortlists_for(&mut self, map: &Matrix, keep: f64) -> &Graph {
        let (x, y) = (self.spaces.source.vectors().matmul(map), self.spaces.target.vectors());
        let env = |k: &str, d: f64| std::env::var(k).ok().and_then(|v| v.parse().ok()).unwrap_or(d);
        let depth = ((env("DEPTH", 3.0) / keep).ceil() as usize).max(self.rule.csls + 2);
        self.age += 1;
        if std::env::var("TRACE").is_ok() {
            eprintln!(
                "keep {keep} age {} drift {:?}",
                self.age,
                self.shortlists.as_ref().map(|old| self.drift(&old.map, map))
            );
        }
        let current = self.shortlists.take().filter(|old| {
            old.depth == depth
                && (self.drift(&old.map, map) < self.rule.drift || (self.age as f64) < env("MINAGE", 0.0))
                && (self.age as f64) < env("MAXAGE", 1e9)
        });
        let shortlists = match current {
            Some(mut shortlists) => {
                shortlists.graph.rescore(&x, y);
                shortlists
            }
            None => {
                self.searches += 1;
                self.age = 0;
                Shortlists { graph: Graph::new(&x, y, depth), map: map.clone(), depth }
            }
        };
        &self.shortlists.insert(shortlists).graph
    }

    /// The root mean square distance between the words under two maps, over their length.
    fn drift(&self, before: &Matrix, after: &Matrix) -> f32 {
        let mean_square = |map: &Matrix| self.second_moment.matmul(map).inner(map);
        (mean_square(&after.add_scaled(-1.0, before)) / mean_square(after)).sqrt() as f32
    }
}

/// Each row's best CSLS candidate among those that a random mask leaves.
///
/// No mask is drawn: the winner is the candidate of rank r with chance `keep · (1 − keep)^r`.
fn choose(lists: &Neighbours, penalties: &[f32], keep: f64, stream: &mut Stream) -> Vec<usize> {
    let draws: Vec<f64> = (0..lists.len()).map(|_| stream.random()).collect();
    let pick = |candidates: &mut Vec<Neighbour>, (list, draw): (&[Neighbour], f64)| {
        let rank = ((1.0 - draw).ln() / (1.0 - keep).ln()) as usize;
        candidates.clear();
        candidates.extend(list.iter().map(|near| Neighbour::new(near.index(), near.score - penalties[near.index()])));
        candidates.select_nth_unstable_by(rank.min(list.len() - 1), Neighbour::best_first).1.index()
    };
    lists.par_iter().zip(draws).map_init(Vec::new, pick).collect()
}
