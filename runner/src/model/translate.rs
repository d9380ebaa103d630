use serde::Serialize;
use ubdi_api::{
    Sides, Space,
    kernels::{Neighbour, Neighbours, Search},
};

use super::{Side, has_direction};

/// A word of the other language, and its CSLS with the query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Translation<'a> {
    pub word: &'a str,
    pub score: f32,
}

impl<'a> Translation<'a> {
    /// A search's score is half the CSLS.
    pub(super) fn new(space: &'a Space, found: Neighbour) -> Self {
        Self { word: &space.words()[found.index()], score: 2.0 * found.score }
    }
}

/// Answers queries in one direction.
pub struct Translator<'a> {
    from: &'a Side,
    to: &'a Side,
}

impl<'a> Translator<'a> {
    pub(super) fn new(sides: Sides<&'a Side>) -> Self {
        Self { from: sides.source, to: sides.target }
    }

    /// The `k` best translations of each word, best first; none for a word that has no vector.
    pub fn translate(&self, words: &[impl AsRef<str>], k: usize) -> Vec<Vec<Translation<'a>>> {
        let (from, to) = (&self.from.space, &self.to.space);
        let row = |word: &str| from.vocabulary().row(word).filter(|&row| has_direction(from, row));
        let rows: Vec<Option<usize>> = words.iter().map(|word| row(word.as_ref())).collect();
        let known: Vec<usize> = rows.iter().flatten().copied().collect();
        let best = self.best(&known, k);
        let translation = |&found: &Neighbour| Translation::new(to, found);
        let mut lists = best.iter();
        rows.iter()
            .map(|row| row.and_then(|_| lists.next()).unwrap_or_default().iter().map(translation).collect())
            .collect()
    }

    pub(super) fn best(&self, rows: &[usize], k: usize) -> Neighbours {
        let penalties: Vec<f32> = rows.iter().map(|&row| self.from.penalties[row]).collect();
        let search = Search::new(&self.from.space.rows(rows), self.to.space.vectors());
        search.x_penalties(&penalties).y_penalties(&self.to.penalties).forward(k)
    }
}
