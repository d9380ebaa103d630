//! The report of a grid.

use kuva::prelude::ColorMap;
use maud::{Markup, html};

use crate::{
    grid::{Cell, Entry, Results, Table},
    html::page::{Page, Tone, list, section},
};

/// From this depth of colour on, text is white.
const DARK: f64 = 0.6;

pub fn html(results: &Results) -> String {
    let runs = Vec::from_iter(results.runs().filter_map(|entry| entry.run()));
    let aligned = runs.iter().filter(|run| run.is_aligned()).count();
    let failures = Vec::from_iter(runs.iter().filter_map(|run| Some(results.plan.has_failed(&run.evaluation?))));
    let failed = failures.iter().filter(|&&has_failed| has_failed).count();
    let judged = format!("{aligned} of {} finished runs were judged aligned", runs.len());
    let scored = format!("{failed} of {} scored runs fell below {}% P@1.", failures.len(), results.plan.fails_below);
    let (verdict, count) = match leader(results) {
        Some(leader) => (leader, Some(format!("{judged}."))),
        None if runs.is_empty() => ("No pipeline has a result".into(), None),
        None => (judged, None),
    };
    let page = Page {
        command: "grid",
        subject: &results.plan.title,
        tone: match results.runs().all(|entry| entry.is_done()) {
            true if !runs.is_empty() && aligned == 0 && failed == failures.len() => Tone::Bad,
            true => Tone::Good,
            false => Tone::Doubtful,
        },
        verdict: &verdict,
        grounds: list((!failures.is_empty()).then_some(scored).into_iter().chain(count).chain(results.notes())),
        sections: html! {
            div.row.tables {
                @for table in results.tables() { (section(&table.title, "", heat_map(&table, results.plan.seeds.len()))) }
            }
            (restarts(results))
        },
    };
    page.into_string()
}

/// The pipeline with the highest score over all pairs, where no gold data chose the seed.
fn leader(results: &Results) -> Option<String> {
    let table = results.table("chosen");
    let measured = table.rows.iter().filter(|row| !row.is_published);
    let scores = measured.filter_map(|row| Some((&row.label, row.cells.last()?.value?)));
    let (label, score) = scores.min_by(|a, b| b.1.total_cmp(&a.1))?;
    let over = if results.plan.pairs.len() > 1 { " on average" } else { "" };
    Some(format!("Best{over}: {label}, with {} {score:.1}%", results.plan.score.name()))
}

fn heat_map(table: &Table, seeds: usize) -> Markup {
    let values = table.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.value);
    let highest = values.fold(f64::MIN_POSITIVE, f64::max);
    let (colours, full) = match table.id.as_str() {
        "chosen" | "best" | "mean" => (ColorMap::Blues, highest.max(50.0)),
        "failures" => (ColorMap::Reds, seeds as f64),
        "aligned" => (ColorMap::Greens, seeds as f64),
        _ => (ColorMap::Purples, highest),
    };
    let style = |cell: &Cell| {
        let depth = 0.85 * (cell.value? / full).clamp(0.0, 1.0);
        Some(format!("background:{};color:{}", colours.map(depth), if depth >= DARK { "#fff" } else { "#000" }))
    };
    html! {
        div.scrolling { table.heat {
            thead { tr { td {} @for column in &table.columns { th scope="col" { (column) } } } }
            tbody { @for row in &table.rows {
                tr.published[row.is_published] {
                    th scope="row" { (row.label) }
                    @for cell in &row.cells { td style=[style(cell)] { (cell.text) } }
                }
            } }
        } }
    }
}

/// Every seed's score. The criterion is not shown, since its values compare only within one pipeline.
fn restarts(results: &Results) -> Markup {
    let plan = &results.plan;
    let score = |entry: &Entry| Some(format!("{:.1}", plan.score.of(&entry.run()?.evaluation?)));
    let by_pair = |row| Vec::from_iter((0..plan.pairs.len()).map(|pair| results.seeds(row, pair)));
    let rows = plan.rows.iter().map(|row| (row.label(), by_pair(row)));
    let rows = Vec::from_iter(rows.filter(|(_, pairs)| pairs.iter().flatten().any(|entry| score(entry).is_some())));
    let table = html! {
        div.scrolling { table {
            tr { td {} @for pair in &plan.pairs { th { (pair) } } }
            @for (label, pairs) in &rows {
                tr {
                    td { (label) }
                    @for seeds in pairs {
                        td { @for entry in seeds { span.seed.chosen[entry.is_chosen] { (score(entry).unwrap_or("–".into())) } } }
                    }
                }
            }
        } }
    };
    let note = format!("{} (%) by seed. The one that the unsupervised criterion chose is bold.", plan.score.name());
    html! { @if plan.seeds.len() > 1 && !rows.is_empty() { (section("Restarts compared", &note, table)) } }
}
