//! The results as files for people and their tools. Names from the experiment stay text in each.

mod csv;
mod html;
mod latex;
mod markdown;

pub use html::html;
pub use latex::latex;
pub use markdown::markdown;

pub use self::csv::{diagnostics_csv, results_csv};
use super::Table;

/// A table with more columns than this, and fewer rows, is turned on its side.
const WIDEST: usize = 10;

/// The header and the rows, each with its label first.
fn lines(table: &Table) -> Vec<Vec<&str>> {
    let header = [""].into_iter().chain(table.columns.iter().map(String::as_str)).collect();
    let rows = (table.rows.iter())
        .map(|row| [row.label.as_str()].into_iter().chain(row.cells.iter().map(|cell| cell.text.as_str())).collect());
    let lines: Vec<Vec<&str>> = [header].into_iter().chain(rows).collect();
    if table.columns.len() <= WIDEST.max(table.rows.len()) {
        return lines;
    }
    (0..=table.columns.len()).map(|column| lines.iter().map(|line| line[column]).collect()).collect()
}
