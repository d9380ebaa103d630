//! Checks what an experiment says of its tables: which to show, and the published figures.

use super::{
    PlannedRow, Table,
    experiment::{Experiment, unknown},
    plan::Published,
    variants::Variant,
};
use crate::Result;

/// Gives the figures of the pairs that run.
pub fn check(experiment: &Experiment, variants: &[Variant]) -> Result<Published> {
    let (file, perturbations) = (&experiment.file, experiment.perturbations());
    let under_each = |variant| perturbations.iter().map(move |perturbation| PlannedRow::new(variant, perturbation));
    let planned: Vec<PlannedRow> = variants.iter().flat_map(under_each).collect();
    for (place, table) in file.tables.iter().enumerate() {
        rows_of(table, &planned).map_err(|cause| experiment.mistake(&[&"tables", &place], cause))?;
    }
    let mut published = Published::new();
    for (table, figures) in &file.published.0 {
        let rows = rows_of(table, &planned).map_err(|cause| experiment.mistake(&[&"published", table], cause))?;
        for (row, figures) in &figures.0 {
            let mistake = |cause: String| Err(experiment.mistake(&[&"published", table, row], cause));
            if !rows.contains(row) {
                return mistake(unknown("row", row, rows.iter().map(String::as_str)));
            }
            if figures.len() != file.pairs.len() || figures.iter().flatten().any(|figure| !figure.is_finite()) {
                return mistake(format!("`{row}` needs a number or `null` for each of the {} pairs", file.pairs.len()));
            }
            let kept = experiment.pairs.iter().map(|&place| figures[place]).collect();
            published.entry(table.clone()).or_default().insert(row.clone(), kept);
        }
    }
    Ok(published)
}

fn rows_of(table: &str, rows: &[PlannedRow]) -> Result<Vec<String>, String> {
    let ids: Vec<&str> = Table::ids().filter(|id| rows.iter().any(|row| row.is_in_table(id))).collect();
    if !ids.contains(&table) {
        return Err(unknown("table", table, ids));
    }
    Ok(rows.iter().filter(|row| row.is_in_table(table)).map(PlannedRow::label).collect())
}
