//! The text format of word2vec, fastText and GloVe: an optional header, then a word and its numbers on each line.

mod decimal;
mod row;
mod sheet;

use std::{cmp::Reverse, ops::Range};

use rayon::prelude::*;
pub use row::needs_tab;
use sheet::Sheet;

use super::{
    Input, Label, Result, Rows, Shape, append_zeros, decoded, excerpt, limits,
    lines::{Lines, terminator},
    peek,
};

/// A block ends once it holds this much text, which then stays in the cache while it is parsed.
const BLOCK_BYTES: usize = 1 << 20;
/// The lines that vote on the width of a file without a header.
const SAMPLE_LINES: usize = 9;

pub struct TextRows {
    lines: Lines,
    shape: Shape,
    sheet: Option<Sheet>,
    /// Lines that have been read but not yet parsed.
    text: Vec<u8>,
    spans: Vec<(usize, Range<usize>)>,
}

impl TextRows {
    pub fn open(input: Input) -> Result<Self> {
        let (head, input) = peek(decoded(input), 1 << 16)?;
        let lines = Lines::new(input, terminator(&head));
        let mut file =
            Self { lines, shape: Shape { rows: None, width: 0 }, sheet: None, text: Vec::new(), spans: Vec::new() };
        file.fill(1)?;
        let (number, first) = file.spans.first().cloned().ok_or("the file is empty")?;
        let is_titled = sheet::names_columns(&file.text[first.clone()]);
        if let Some((rows, width)) = header(&file.text[first]).filter(|_| !is_titled) {
            file.shape = Shape::claimed(rows, width)?;
            file.spans.clear();
        }
        file.fill(SAMPLE_LINES)?;
        let mut sample: Vec<&[u8]> = file.spans.iter().map(|(_, span)| &file.text[span.clone()]).collect();
        if is_titled && sample.len() > 1 {
            sample.remove(0);
            file.spans.remove(0);
        }
        file.sheet = Sheet::detect(&sample);
        file.spans.retain(|(_, span)| !file.sheet.is_some_and(|sheet| sheet.is_blank(&file.text[span.clone()])));
        if file.shape.rows.is_none() {
            file.shape.width = width_of(&sample, file.sheet).map_err(|fault| format!("line {number}: {fault}"))?;
        }
        Ok(file)
    }

    /// Reads on until `rows` lines that are not blank are waiting, or a block's worth of text.
    fn fill(&mut self, rows: usize) -> Result<()> {
        while self.spans.len() < rows && (self.spans.is_empty() || self.text.len() < BLOCK_BYTES) {
            let start = self.text.len();
            let Some(number) = self.lines.append_to(&mut self.text)? else { break };
            let line = trim_end(&self.text[start..]);
            let length = if self.sheet.is_some_and(|sheet| sheet.is_blank(line)) { 0 } else { line.len() };
            self.text.truncate(start + length);
            if length > 0 {
                self.spans.push((number, start..self.text.len()));
            }
        }
        Ok(())
    }
}

impl Rows for TextRows {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&mut self, rows: usize, values: &mut Vec<f32>) -> Result<Vec<Label>> {
        self.fill(rows)?;
        let spans: Vec<_> = self.spans.drain(..rows.min(self.spans.len())).collect();
        let values = append_zeros(values, spans.len() * self.shape.width);
        let labels: Vec<Result<Label>> = (spans.into_par_iter().zip(values.par_chunks_mut(self.shape.width)))
            .map(|((place, span), row)| match parse_row(&self.text[span], self.sheet, row) {
                Ok(bytes) => Ok(Label { bytes, place }),
                Err(fault) => Err(format!("line {place}: {fault}").into()),
            })
            .collect();
        if self.spans.is_empty() {
            self.text.clear();
        }
        labels.into_iter().collect()
    }

    fn unit(&self) -> &'static str {
        "line"
    }
}

/// The two counts of a header line.
pub fn header(line: &[u8]) -> Option<(u64, u64)> {
    let count = |field: &[u8]| {
        let digit = |count: u64, byte: &u8| count.saturating_mul(10).saturating_add(u64::from(byte - b'0'));
        field.iter().all(u8::is_ascii_digit).then(|| field.iter().fold(0, digit))
    };
    let mut fields = trim_end(line).split(|byte| b" \t,;\"".contains(byte)).filter(|field| !field.is_empty());
    let counts = (count(fields.next()?)?, count(fields.next()?)?);
    fields.next().is_none().then_some(counts)
}

/// Drops the line's end, with the end-of-file mark of old Windows tools.
fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !b" \t\r\n\x1a".contains(byte)).map_or(0, |last| last + 1)]
}

/// The width that most of the first lines have.
fn width_of(sample: &[&[u8]], sheet: Option<Sheet>) -> Result<usize, String> {
    let widths: Vec<usize> = sample
        .iter()
        .map(|line| sheet.map_or_else(|| row::count_numbers(line), |sheet| sheet.count_numbers(line)))
        .collect();
    let votes = |width: &usize| widths.iter().filter(|other| *other == width).count();
    let width = widths.iter().copied().min_by_key(|width| Reverse(votes(width))).unwrap_or(0);
    let first = sample[0];
    if width == 0 {
        let remedy = match first {
            [b'<', ..] => "this looks like a web page, so download the file again",
            _ if first.contains(&0) => "this is no format that ubdi reads; text must be saved as UTF-8",
            _ => "is this a vector file?",
        };
        return Err(format!("expected a header or a word and its numbers, found {}; {remedy}", excerpt(first)));
    }
    if width > limits::WIDTH {
        return Err(format!("{width} numbers are more than the limit of {}", limits::WIDTH));
    }
    let starts_with_value = |line: &&&[u8]| match sheet {
        Some(sheet) => sheet.starts_with_value(line),
        None => row::fields(line).next().is_some_and(row::is_value),
    };
    if 2 * sample.iter().filter(starts_with_value).count() > sample.len() {
        return Err("the rows hold numbers but no words; put each word first, or save the matrix as .npy".into());
    }
    Ok(width)
}

/// Fills `values` and returns the word.
fn parse_row(line: &[u8], sheet: Option<Sheet>, values: &mut [f32]) -> Result<Vec<u8>, String> {
    match sheet {
        Some(sheet) => sheet.parse(line, values),
        None => row::parse(line, values).map(Vec::from),
    }
}
