//! Stages look at the leading rows, but a file of sentences may be sorted by topic or by source.

use std::collections::{HashMap, HashSet};

use crate::{
    Dictionary, Pair, RowKind, Sides, Space, Spaces, Vocabulary,
    kernels::random::{self, SeedableRng, SliceRandom, Stream},
};

impl Spaces {
    /// The vectors as loaded, in an order in which any number of leading rows stands for them all.
    ///
    /// Words stay as they are. Of sentences it draws up to `most` rows in a fixed random order,
    /// which differs between the sides, so that parallel files give nothing away. The rows of seed
    /// pairs come first, so that they are not parted.
    pub fn shuffled(&self, most: usize) -> Self {
        if self.row_kind() == RowKind::Words {
            return self.raw();
        }
        let stream = &mut Stream::seed_from_u64(0);
        let mut seeds = self.seeds.clone().unwrap_or_default().pairs().to_vec();
        seeds.shuffle(stream);
        let mut draw = |space: &Space, row_of: fn(&Pair) -> usize| {
            let (others, mut seen) = (random::permutation(space.vocabulary().len(), stream), HashSet::new());
            seeds.iter().map(row_of).chain(others).filter(|&row| seen.insert(row)).take(most).collect::<Vec<_>>()
        };
        let drawn = Sides::new(draw(&self.source, |pair| pair.source), draw(&self.target, |pair| pair.target));
        Self {
            source: gathered(&self.source, &drawn.source),
            target: gathered(&self.target, &drawn.target),
            seeds: self.seeds.is_some().then(|| renumbered(&seeds, drawn)),
        }
    }
}

fn gathered(space: &Space, rows: &[usize]) -> Space {
    let all = space.vocabulary();
    let vocabulary = match all.is_spelled() {
        true => rows.iter().map(|&row| &all.words()[row]).collect(),
        false => Vocabulary::numbered(rows.len()),
    };
    Space::new(vocabulary.with_order(all.order()), space.raw_vectors().gather(rows))
}

fn renumbered(pairs: &[Pair], drawn: Sides<Vec<usize>>) -> Dictionary {
    let places = drawn.map(|rows| rows.into_iter().zip(0..).collect::<HashMap<usize, usize>>());
    let moved = |pair: &Pair| {
        Some(Pair { source: *places.source.get(&pair.source)?, target: *places.target.get(&pair.target)?, ..*pair })
    };
    pairs.iter().filter_map(moved).collect()
}
