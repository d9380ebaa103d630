use std::collections::{BTreeSet, HashSet};

use ubdi_api::{
    Dictionary, Spaces,
    kernels::{CSLS_NEIGHBOURS, Csls, Neighbour},
};

/// The `count` surest CSLS matches of the first `words` words, in each direction, that use no
/// word of the seeds. `shared` holds unit rows in one space.
pub fn mine(shared: &Spaces, words: usize, count: usize, seeds: &Dictionary) -> Dictionary {
    let (x, y) = shared.vectors();
    let csls = Csls::new(x, y, CSLS_NEIGHBOURS);
    let forward = surest(&csls.forward(words), csls.x_penalties(), count);
    let backward = surest(&csls.backward(words), csls.y_penalties(), count);
    let mined: BTreeSet<_> = forward.into_iter().chain(backward.into_iter().map(|(y, x)| (x, y))).collect();
    let (sources, targets): (HashSet<_>, HashSet<_>) =
        seeds.pairs().iter().map(|pair| (pair.source, pair.target)).unzip();
    mined.into_iter().filter(|(source, target)| !sources.contains(source) && !targets.contains(target)).collect()
}

/// Queries with their matches. The ranking leaves out the query's own penalty.
fn surest(matches: &[Neighbour], own_penalties: &[f32], count: usize) -> Vec<(usize, usize)> {
    let scores: Vec<f32> = matches.iter().zip(own_penalties).map(|(best, penalty)| best.score + penalty).collect();
    Neighbour::best_in(&scores, count).iter().map(|query| (query.index(), matches[query.index()].index())).collect()
}
