use std::{borrow::Cow, io};

/// A spreadsheet runs a cell that starts with one of these as a formula.
pub const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Writes source words, target words and their figures as TSV that [`load_pairs`](super::load_pairs) reads back, and
/// that a spreadsheet opens as text.
pub fn write_pairs<'a>(
    output: impl io::Write,
    pairs: impl IntoIterator<Item = (&'a str, &'a str, impl IntoIterator<Item = String>)>,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(output);
    for (source, target, figures) in pairs {
        [source, target].iter().try_for_each(|word| table.write_field(&*as_spreadsheet_text(word)))?;
        table.write_record(figures)?;
    }
    table.flush()
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
pub fn as_spreadsheet_text(word: &str) -> Cow<'_, str> {
    let is_formula = word.len() > 1 && word.trim_start_matches('\'').starts_with(FORMULA_MARKS);
    if is_formula { format!("'{word}").into() } else { word.into() }
}
