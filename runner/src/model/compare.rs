//! Ranks the words that both spaces hold by how far they moved.

use serde::Serialize;
use ubdi_api::{
    Sides, Space,
    kernels::{Search, vector},
};

use super::{Model, side::has_direction};
use crate::{Error, Result};

/// How much of a comparison to make.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// How many words to give.
    pub words: usize,
    /// How many neighbours to give on each side.
    pub neighbours: usize,
    /// Only words among this many most frequent on both sides are compared.
    pub max_rank: usize,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { words: 100, neighbours: 5, max_rank: usize::MAX }
    }
}

/// How a word differs between the two spaces.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shift<'a> {
    pub word: &'a str,
    /// One less the cosine of its two vectors in the shared space, from 0 to 2.
    pub distance: f32,
    /// Its place in each vocabulary, from 1.
    pub rank: Sides<usize>,
    /// Its nearest other words within each space.
    pub neighbours: Sides<Vec<&'a str>>,
}

impl Model {
    /// The words that moved most, the farthest first.
    pub fn compare(&self, comparison: Comparison) -> Result<Vec<Shift<'_>>> {
        let Sides { source, target } = self.spaces();
        let spelled = source.vocabulary().is_spelled() && target.vocabulary().is_spelled();
        let counts =
            |space: &Space, row: usize| row < comparison.max_rank && has_direction(space.raw_vectors().row(row));
        let shared = source
            .words()
            .iter()
            .enumerate()
            .filter_map(|(row, word)| Some(Sides::new(row, target.vocabulary().row(word)?)));
        let mut moved: Vec<(f32, Sides<usize>)> = shared
            .filter(|rows| spelled && counts(source, rows.source) && counts(target, rows.target))
            .map(|rows| (vector::dot(source.vectors().row(rows.source), target.vectors().row(rows.target)), rows))
            .collect();
        if moved.is_empty() {
            return Err(Error::Invalid(
                "the two spaces share no word to compare; `compare` is for two corpora of one language".into(),
            ));
        }
        moved.sort_by(|a, b| a.0.total_cmp(&b.0));
        moved.truncate(comparison.words);

        let sources = neighbours(source, moved.iter().map(|(_, rows)| rows.source).collect(), comparison.neighbours);
        let targets = neighbours(target, moved.iter().map(|(_, rows)| rows.target).collect(), comparison.neighbours);
        let shifts = moved.into_iter().zip(sources.into_iter().zip(targets));
        let shifts = shifts.map(|((cosine, rows), (before, after))| Shift {
            word: &source.words()[rows.source],
            distance: (1.0 - cosine).max(0.0),
            rank: rows.map(|row| row + 1),
            neighbours: Sides::new(before, after),
        });
        Ok(shifts.collect())
    }
}

fn neighbours(space: &Space, rows: Vec<usize>, k: usize) -> Vec<Vec<&str>> {
    if k == 0 {
        return vec![Vec::new(); rows.len()];
    }
    let found = Search::new(&space.rows(&rows), space.vectors()).forward(k.min(space.len()) + 1);
    let others = found.iter().zip(rows).map(|(list, own)| {
        let others = list.iter().map(|found| found.index()).filter(|&row| row != own);
        others.take(k).map(|row| space.words()[row].as_str()).collect()
    });
    others.collect()
}
