use std::{borrow::Cow, io};

/// A spreadsheet runs a cell that starts with one of these as a formula.
pub const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Writes source words, target words and scores as TSV that [`load_pairs`](super::load_pairs) reads back, and
/// that a spreadsheet opens as text.
pub fn write_pairs<'a>(
    output: impl io::Write,
    pairs: impl IntoIterator<Item = (&'a str, &'a str, f32)>,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(output);
    for (source, target, score) in pairs {
        table.write_record([&*as_text(source), &*as_text(target), &format!("{score:.4}")])?;
    }
    table.flush()
}

fn as_text(word: &str) -> Cow<'_, str> {
    let is_formula = word.len() > 1 && word.trim_start_matches('\'').starts_with(FORMULA_MARKS);
    if is_formula { format!("'{word}").into() } else { word.into() }
}
