use std::collections::BTreeSet;

use ubdi_api::{Value, json};
use ubdi_datasets::as_spreadsheet_text;

use crate::grid::{Entry, Results, labels};

const SCORES: [&str; 7] = ["p_at_1", "p_at_5", "p_at_10", "mrr", "coverage", "queries", "candidates"];

/// One row for each pair, pipeline and seed.
pub fn results_csv(results: &Results) -> String {
    let rest = ["verdict", "failed", "criterion", "chosen", "seconds", "processor_seconds"];
    let cells = |entry: &Entry| {
        let (run, scores) = (json!(entry.run()), entry.run().and_then(|run| run.evaluation));
        let cell = |column: &str| match column {
            "failed" => json!(scores.map(|scores| results.plan.has_failed(&scores))),
            "chosen" => json!(entry.is_chosen),
            _ => run.get(column).unwrap_or(&run["evaluation"][column]).clone(),
        };
        vec![SCORES.into_iter().chain(rest).map(cell).collect()]
    };
    let entries: Vec<Entry> = results.runs().filter(|entry| entry.row.diagnostic.is_none()).collect();
    sheet(&entries, "pipeline", &[&SCORES[..], &rest].concat(), cells)
}

/// One row for each number that a diagnostic gave.
pub fn diagnostics_csv(results: &Results) -> String {
    let cells = |entry: &Entry| match entry.outcome.map_or(&[][..], |outcome| outcome.values()) {
        [] => vec![vec![json!(entry.row.diagnostic), Value::Null, Value::Null]],
        values => values.iter().map(|one| vec![json!(one.name), json!(one.at), json!(one.value)]).collect(),
    };
    let entries: Vec<Entry> = results.runs().filter(|entry| entry.row.diagnostic.is_some()).collect();
    sheet(&entries, "name", &["measure", "at", "value"], cells)
}

/// Puts the columns that say which run it is around each of the rows that `cells` gives.
fn sheet(entries: &[Entry], kind: &str, columns: &[&str], cells: impl Fn(&Entry) -> Vec<Vec<Value>>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let swept: BTreeSet<&str> = entries.iter().flat_map(|entry| entry.row.swept.keys().map(String::as_str)).collect();
    let header = [&["pair", kind, "seed", "perturbation", "status"], columns, &["error", "key"]].concat();
    let header: Vec<Value> = header.into_iter().chain(swept.iter().copied()).map(|name| json!(name)).collect();
    let rows = entries.iter().flat_map(|entry| {
        let Entry { pair, row, seed, key, outcome, .. } = entry;
        let status = outcome.map_or("pending", |outcome| outcome.error().map_or("done", |_| "error"));
        let name = labels::with_values(&row.name, &row.swept);
        let before = [json!(pair), json!(name), json!(seed), json!(row.perturbation), json!(status)];
        let values = swept.iter().map(|&path| json!(row.swept.get(path)));
        let after: Vec<Value> = [json!(entry.error()), json!(key)].into_iter().chain(values).collect();
        cells(entry).into_iter().map(move |cells| [&before[..], &cells, &after].concat())
    });
    let mut sheet = csv::Writer::from_writer(Vec::new());
    for row in [header].into_iter().chain(rows) {
        sheet.write_record(row.iter().map(text)).expect("the rows are of one length, and go to memory");
    }
    String::from_utf8(sheet.into_inner().expect("it goes to memory")).expect("every cell is text")
}

fn text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => as_spreadsheet_text(text).into_owned(),
        other => labels::plain(other),
    }
}
