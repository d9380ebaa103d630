//! The Laplacian spectrum of a nearest-neighbour graph, which is a forest.
//!
//! Hubs can join thousands of words into one tree, too many for a dense decomposition. But a
//! tree's matrix factors without fill, leaves first, and its negative pivots count the eigenvalues
//! below any shift (Jacobs and Trevisan 2011). So bisection finds them all in linear memory.

use rayon::prelude::*;

const TOLERANCE: f64 = 1e-8;

/// The eigenvalues of the graph that joins each node to `nearest[node]`, the largest first.
pub fn laplacian_spectrum(nearest: &[usize]) -> Vec<f64> {
    let of_tree = |tree: &Tree| {
        let bound = 2.0 * tree.degrees.iter().copied().fold(1.0, f64::max) + 1.0;
        tree.eigenvalues([(-1.0, 0), (bound, tree.parents.len())])
    };
    let mut spectrum: Vec<f64> = trees(nearest).par_iter().flat_map_iter(of_tree).collect();
    spectrum.sort_by(|a, b| b.total_cmp(a));
    spectrum
}

/// Nodes in breadth-first order. The root is its own parent.
struct Tree {
    parents: Vec<usize>,
    degrees: Vec<f64>,
}

/// Only rounding among tied neighbours can close a cycle; the edge that does so is left out.
fn trees(nearest: &[usize]) -> Vec<Tree> {
    let mut joined = vec![Vec::new(); nearest.len()];
    for (node, &other) in nearest.iter().enumerate() {
        joined[node].push(other);
        joined[other].push(node);
    }
    let (mut seen, mut trees) = (vec![false; nearest.len()], Vec::new());
    for root in 0..nearest.len() {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        let (mut nodes, mut parents, mut degrees) = (vec![root], vec![0], Vec::new());
        while let Some(&node) = nodes.get(degrees.len()) {
            let place = degrees.len();
            nodes.extend(joined[node].iter().filter(|&&other| !std::mem::replace(&mut seen[other], true)));
            degrees.push((nodes.len() - parents.len() + usize::from(place > 0)) as f64);
            parents.resize(nodes.len(), place);
        }
        trees.push(Tree { parents, degrees });
    }
    trees
}

impl Tree {
    /// Those between two shifts, each given with the count of eigenvalues below it.
    fn eigenvalues(&self, [low, high]: [(f64, usize); 2]) -> Vec<f64> {
        let (count, shift) = (high.1 - low.1, low.0.midpoint(high.0));
        if count == 0 || high.0 - low.0 < TOLERANCE {
            return vec![shift.max(0.0); count];
        }
        let middle = (shift, self.count_below(shift).clamp(low.1, high.1));
        [self.eigenvalues([low, middle]), self.eigenvalues([middle, high])].concat()
    }

    /// A zero pivot makes its parent's −∞, which is the right limit.
    fn count_below(&self, shift: f64) -> usize {
        let mut pivots: Vec<f64> = self.degrees.iter().map(|degree| degree - shift).collect();
        for node in (1..pivots.len()).rev() {
            pivots[self.parents[node]] -= pivots[node].recip();
        }
        pivots.iter().filter(|&&pivot| pivot < 0.0).count()
    }
}
