//! `ubdi grid`.

mod experiments;
mod folder;
mod mistakes;
mod runs;
mod tables;

use std::collections::HashMap;

use ubdi::api::Value;

use super::{desk_with, json_of};
use crate::desk::*;

const PAIR: &str = "pairs:\n  - { name: s-t, source: s.vec, target: t.vec, gold: gold.tsv }\n";

/// With `e.yaml`, which runs `experiment` on a small pair that is noisy enough for seeds to matter.
fn desk(experiment: &str) -> Desk {
    let pair = ubdi::datasets::synthetic::Synthetic { words: 300, width: 12, noise: 0.5, ..Default::default() };
    let desk = desk_with(&pair.generate());
    desk.write("e.yaml", format!("{PAIR}{experiment}"));
    desk
}

/// Runs `e.yaml` into `out`, and gives how many runs were new and how many were reused.
#[track_caller]
fn new_and_reused(desk: &Desk, options: &str) -> (u64, u64) {
    let runs = &json_of(&mut desk.ubdi(&format!("grid e.yaml -o out {options}")))["runs"];
    (runs["new"].as_u64().unwrap(), runs["reused"].as_u64().unwrap())
}

type Record = HashMap<String, String>;

fn records(desk: &Desk, file: &str) -> Vec<Record> {
    csv::Reader::from_path(desk.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn column<'a>(records: &'a [Record], name: &str) -> Vec<&'a str> {
    records.iter().map(|record| record[name].as_str()).collect()
}

/// The texts of a row's cells, from what `--json` printed.
#[track_caller]
fn cells<'a>(printed: &'a Value, table: &str, row: &str) -> Vec<&'a str> {
    let find = |list: &'a Value, key: &str, name: &str| {
        list.as_array().unwrap().iter().find(|item| item[key] == name).unwrap_or_else(|| panic!("no {name} in {list}"))
    };
    let row = find(&find(&printed["tables"], "id", table)["rows"], "label", row);
    row["cells"].as_array().unwrap().iter().map(|cell| cell["text"].as_str().unwrap()).collect()
}
