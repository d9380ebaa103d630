//! A plan with the outcomes that there are so far.

use std::collections::HashMap;

use super::{Outcome, Plan, PlannedRow, Run, key::Key};

/// How many errors the notes spell out.
const ERRORS_SHOWN: usize = 10;

pub struct Results {
    pub(super) plan: Plan,
    outcomes: HashMap<Key, Outcome>,
}

/// One pair, row and seed.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub pair: &'a str,
    pub row: &'a PlannedRow,
    pub seed: u64,
    /// The seeds of a pipeline that uses none have one key.
    pub key: Key,
    /// There is none until it has run.
    pub outcome: Option<&'a Outcome>,
    /// Whether its criterion is the highest among the seeds. The first wins a tie.
    pub is_chosen: bool,
}

impl<'a> Entry<'a> {
    pub fn run(&self) -> Option<&'a Run> {
        self.outcome?.run()
    }

    pub fn error(&self) -> Option<&'a str> {
        self.outcome?.error()
    }

    pub fn is_done(&self) -> bool {
        self.outcome.is_some() && self.error().is_none()
    }
}

impl Results {
    pub(super) fn new(plan: Plan, outcomes: HashMap<Key, Outcome>) -> Self {
        Self { plan, outcomes }
    }

    /// Says whether anything changed.
    pub(super) fn update(&mut self, outcomes: HashMap<Key, Outcome>) -> bool {
        std::mem::replace(&mut self.outcomes, outcomes) != self.outcomes
    }

    /// By pair, then row, then seed.
    pub(super) fn runs(&self) -> impl Iterator<Item = Entry<'_>> {
        let of_pair = move |pair| self.plan.rows.iter().flat_map(move |row| self.seeds(row, pair));
        (0..self.plan.pairs.len()).flat_map(of_pair)
    }

    /// The runs of one cell of a table.
    pub(super) fn seeds<'a>(&'a self, row: &'a PlannedRow, pair: usize) -> Vec<Entry<'a>> {
        let entry = |(&seed, &key)| Entry {
            pair: &self.plan.pairs[pair],
            row,
            seed,
            key,
            outcome: self.outcomes.get(&key),
            is_chosen: false,
        };
        let mut entries: Vec<Entry> = self.plan.seeds.iter().zip(&row.runs[pair]).map(entry).collect();
        let criterion = |entry: &Entry| entry.run().and_then(|run| run.criterion).unwrap_or(f64::NEG_INFINITY);
        let finished = entries.iter_mut().filter(|entry| entry.run().is_some());
        if let Some(chosen) = finished.min_by(|a, b| criterion(b).total_cmp(&criterion(a))) {
            chosen.is_chosen = true;
        }
        entries
    }

    /// Sentences to read before the tables.
    pub fn notes(&self) -> Vec<String> {
        let (total, done) = (self.runs().count(), self.runs().filter(Entry::is_done).count());
        let erred: Vec<Entry> = self.runs().filter(|entry| entry.error().is_some()).collect();
        let mut notes = self.plan.notes.clone();
        let seeds = self.plan.seeds.len();
        notes.push(format!("{done} of {total} runs are done, with {seeds} seed{}.", if seeds == 1 { "" } else { "s" }));
        if done < total {
            let (errors, waiting) = (erred.len(), total - done - erred.len());
            notes
                .push(format!("Ended in an error: {errors}. Not yet run: {waiting}. A cell marked * lacks some runs."));
        }
        let describe =
            |entry: &Entry| Some(format!("Error in {}, {}: {}", entry.pair, entry.row.description(), entry.error()?));
        let mut errors: Vec<String> = erred.iter().filter_map(describe).collect();
        errors.dedup();
        notes.extend(errors.into_iter().take(ERRORS_SHOWN));
        notes
    }
}
