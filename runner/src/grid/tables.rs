//! The papers' tables: a row for each pipeline, and a column for each pair.

use serde::Serialize;

use super::{
    Entry, Measured, Outcome, PlannedRow, Results,
    summaries::{Figure, Summary, mean},
};

#[derive(Clone, Debug, Serialize)]
pub struct Table {
    pub id: String,
    pub title: String,
    /// The pairs, and then `mean` if there are several.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub label: String,
    /// Whether it holds a paper's figures for the row above.
    pub is_published: bool,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub value: Option<f64>,
    pub text: String,
}

/// The diagnostics' numbers that get a table. Their sizes and settings are only in the CSV.
const MEASURES: &[&str] = &[
    "top_variance.source.share",
    "top_variance.source.mean_cosine",
    "top_variance.source.without_top_axis.share",
    "top_variance.source.without_top_axis.mean_cosine",
    "top_variance.target.share",
    "top_variance.target.mean_cosine",
    "top_variance.target.without_top_axis.share",
    "top_variance.target.without_top_axis.mean_cosine",
    "eigenvector_similarity.value",
    "eigenvector_similarity.narrowed",
    "hubness.value",
    "hubness.without_top_axis",
    "hubness.chance",
    "dictionary_similarity.value",
    "dictionary_similarity.chance",
    "dictionary_similarity.accuracy",
    "structural_similarity.value",
    "max_start_accuracy.value",
    "similarity_threshold.value",
    "similarity_threshold.start",
    "max_learning_accuracy.value",
    "min_seed_size.value",
    "loss_landscape.loss",
    "loss_landscape.p_at_1",
    "loss_landscape.criterion",
];

impl Table {
    /// Every table that a grid can have.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        Summary::ALL.map(Summary::id).into_iter().chain(MEASURES.iter().copied())
    }
}

impl Results {
    /// Those that the experiment asks for, or else all that have a figure.
    pub fn tables(&self) -> Vec<Table> {
        if !self.plan.tables.is_empty() {
            return self.plan.tables.iter().map(|id| self.table(id)).collect();
        }
        let has_figure = |table: &Table| table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.value.is_some());
        Table::ids().map(|id| self.table(id)).filter(has_figure).collect()
    }

    /// The table with an id such as `chosen` or `hubness.value`, whether it is asked for or not.
    pub fn table(&self, id: &str) -> Table {
        let summary = Summary::ALL.into_iter().find(|summary| summary.id() == id);
        let write = |value| summary.map_or_else(|| significant(value), |summary| summary.write(value));
        let mut rows = Vec::new();
        for row in self.plan.rows.iter().filter(|row| row.is_in_table(id)) {
            let pairs: Vec<Vec<Entry>> = (0..self.plan.pairs.len()).map(|pair| self.seeds(row, pair)).collect();
            let mut add = |label: String, of: &dyn Fn(&[Entry]) -> Figure| {
                let cells = pairs.iter().map(|entries| (of(entries), entries.iter().all(Entry::is_done)));
                rows.push(Row { label, is_published: false, cells: with_mean(cells.collect(), write, write) });
            };
            match summary {
                Some(summary) => add(row.label(), &|entries| summary.of(&self.plan, entries)),
                None => {
                    for at in places_on_curve(&pairs, id) {
                        let label = at.map_or(row.label(), |at| format!("{}, at {}", row.label(), significant(at)));
                        add(label, &|entries| {
                            let here = measured(entries, id).filter(|measured| measured.at == at);
                            Some((mean(here.map(|measured| measured.value))?, String::new()))
                        });
                    }
                }
            }
            if let Some(figures) = self.plan.published.get(id).and_then(|rows| rows.get(&row.label())) {
                let cells = figures.iter().map(|figure| (figure.map(|figure| (figure, String::new())), true));
                let cells = with_mean(cells.collect(), |figure| figure.to_string(), write);
                rows.push(Row { label: format!("{} (published)", row.label()), is_published: true, cells });
            }
        }
        let columns = self.plan.pairs.iter().cloned().chain((self.plan.pairs.len() > 1).then(|| "mean".into()));
        let title = summary.map_or(id.into(), |summary| summary.title(&self.plan));
        Table { id: id.into(), title, columns: columns.collect(), rows }
    }
}

impl PlannedRow {
    /// A diagnostic's tables are named after it, as in `top_variance.source.share`.
    pub(super) fn is_in_table(&self, id: &str) -> bool {
        match &self.diagnostic {
            Some(name) => id.split_once('.').is_some_and(|(start, _)| start == name.replace('-', "_")),
            None => Summary::ALL.iter().any(|summary| summary.id() == id),
        }
    }
}

fn measured<'a>(entries: &'a [Entry], id: &'a str) -> impl Iterator<Item = &'a Measured> {
    entries.iter().filter_map(|entry| entry.outcome).flat_map(Outcome::values).filter(move |one| one.name == id)
}

/// A number that is on no curve has the one place `None`.
fn places_on_curve(pairs: &[Vec<Entry>], id: &str) -> Vec<Option<f64>> {
    let mut places: Vec<f64> =
        pairs.iter().flat_map(|entries| measured(entries, id)).filter_map(|one| one.at).collect();
    places.sort_by(f64::total_cmp);
    places.dedup();
    if places.is_empty() { vec![None] } else { places.into_iter().map(Some).collect() }
}

/// Takes each pair's value and whether all its runs are done. The mean is given only over all pairs.
fn with_mean(
    pairs: Vec<(Figure, bool)>,
    write: impl Fn(f64) -> String,
    write_mean: impl Fn(f64) -> String,
) -> Vec<Cell> {
    let cell = |value, text: Option<String>, is_whole| Cell {
        value,
        text: text.unwrap_or("–".into()) + if is_whole { "" } else { "*" },
    };
    let mut cells: Vec<Cell> = (pairs.iter())
        .map(|(figure, is_whole)| {
            let text = figure.as_ref().map(|(value, rest)| write(*value) + rest);
            cell(figure.as_ref().map(|figure| figure.0), text, *is_whole)
        })
        .collect();
    if cells.len() > 1 {
        let overall = cells.iter().map(|cell| cell.value).collect::<Option<Vec<f64>>>().and_then(mean);
        cells.push(cell(overall, overall.map(write_mean), pairs.iter().all(|(_, is_whole)| *is_whole)));
    }
    cells
}

/// To four digits, or to the unit if it has more.
fn significant(value: f64) -> String {
    if value.fract() == 0.0 {
        return value.to_string();
    }
    format!("{value:.*}", (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize)
}
