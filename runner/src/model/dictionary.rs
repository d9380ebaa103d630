//! The induced dictionary.

use std::io;

use ubdi_api::{
    Sides,
    kernels::{Neighbour, Neighbours, Search, cached},
};

use super::{Model, Side, Translation, side::has_direction};

impl Model {
    /// Each source word with its best translation. A word whose vector is zero has none.
    pub fn dictionary(&self) -> impl Iterator<Item = (&str, Translation<'_>)> {
        let (source, translator, matches) = (self.spaces().source, self.translator(false), self.matches());
        let best = move |row: usize| {
            let is_mutual = |found: Neighbour| matches.target[found.index()][0].index() == row;
            translator.rated(Some(row), &matches.source[row], is_mutual).swap_remove(0)
        };
        let known = (0..source.len()).filter(|&row| has_direction(source.raw_vectors().row(row)));
        known.map(move |row| (source.words()[row].as_str(), best(row)))
    }

    /// The pairs of the dictionary that reach `min_confidence`.
    pub fn sure_pairs(&self, min_confidence: f32) -> impl Iterator<Item = (&str, Translation<'_>)> {
        self.dictionary().filter(move |(_, best)| best.confidence >= min_confidence)
    }

    /// Writes the pairs that reach `min_confidence`, as in `dictionary.tsv`.
    pub fn write_dictionary(&self, output: impl io::Write, min_confidence: f32) -> io::Result<()> {
        let rows = self.sure_pairs(min_confidence).map(|(word, best)| (word, best.word, best.figures()));
        ubdi_datasets::write_pairs(output, rows)
    }

    /// Each word's best match and runner-up.
    pub(super) fn matches(&self) -> Sides<&Neighbours> {
        fn of<'a>(own: &'a Side, other: &Side) -> &'a Neighbours {
            cached(&own.matches, || {
                let search = Search::new(own.space().vectors(), other.space().vectors());
                search.x_penalties(&own.penalties).y_penalties(&other.penalties).forward(2)
            })
        }
        let Sides { source, target } = &self.sides;
        Sides::new(of(source, target), of(target, source))
    }
}
