//! What the fuzz targets share. `docs/formats.md` says how to run them.

#[path = "../src/parse/mod.rs"]
pub mod parse;

use std::{io::Cursor, sync::Once};

use parse::{
    Input, Result, Rows,
    matrix::{Layout, MatrixRows},
};

pub fn input(bytes: &[u8]) -> Input {
    // With one thread, a run repeats and all its coverage is seen.
    static POOL: Once = Once::new();
    POOL.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());
    Box::new(Cursor::new(bytes.to_vec()))
}

/// Reads to the end or the first error, and checks that each word has a whole vector.
pub fn drain(rows: Result<impl Rows>) {
    let Ok(mut rows) = rows else { return };
    let mut values = Vec::new();
    while let Some(labels) = rows.read(4, &mut values).ok().filter(|labels| !labels.is_empty()) {
        assert!(labels.len() <= 4);
        assert_eq!(values.len(), labels.len() * rows.shape().width);
        values.clear();
    }
}

pub fn drain_matrix(layout: Result<Layout>, input: Input) {
    let names = Box::new((0..).map(|row: usize| (row % 3 != 1).then(|| row.to_string())));
    drain(layout.and_then(|layout| MatrixRows::open(input, layout, names, layout.rows)));
}
