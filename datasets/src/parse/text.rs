//! The text format of word2vec, fastText and GloVe: an optional header, then a word and its numbers on each line.

use std::{cmp::Reverse, ops::Range};

use rayon::prelude::*;

use super::{
    Input, Label, RawBlock, Result, Rows, Shape, decoded, excerpt, limits,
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
    /// Lines that have been read but not yet parsed.
    text: Vec<u8>,
    spans: Vec<(usize, Range<usize>)>,
}

impl TextRows {
    pub fn open(input: Input) -> Result<Self> {
        let (head, input) = peek(decoded(input), 1 << 16)?;
        let lines = Lines::new(input, terminator(&head));
        let mut file = Self { lines, shape: Shape { rows: None, width: 0 }, text: Vec::new(), spans: Vec::new() };
        file.fill(1)?;
        let (number, first) = file.spans.first().cloned().ok_or("the file is empty")?;
        if let Some((rows, width)) = header(&file.text[first.clone()]) {
            file.shape = Shape::claimed(rows, width)?;
            file.text.clear();
            file.spans.clear();
        } else {
            file.fill(SAMPLE_LINES)?;
            let sample: Vec<&[u8]> = file.spans.iter().map(|(_, span)| &file.text[span.clone()]).collect();
            file.shape.width = width_of(&sample).map_err(|fault| format!("line {number}: {fault}"))?;
        }
        Ok(file)
    }

    /// Reads on until `rows` lines that are not blank are waiting, or a block's worth of text.
    fn fill(&mut self, rows: usize) -> Result<()> {
        while self.spans.len() < rows && self.text.len() < BLOCK_BYTES {
            let start = self.text.len();
            let Some(number) = self.lines.append_to(&mut self.text)? else { break };
            self.text.truncate(start + trim_end(&self.text[start..]).len());
            if self.text.len() > start {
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

    fn read(&mut self, rows: usize) -> Result<RawBlock> {
        self.fill(rows)?;
        let spans: Vec<_> = self.spans.drain(..rows.min(self.spans.len())).collect();
        let mut values = vec![0.0; spans.len() * self.shape.width];
        let labels: Vec<Result<Label>> = (spans.into_par_iter().zip(values.par_chunks_mut(self.shape.width)))
            .map(|((place, span), row)| match parse_row(&self.text[span], row) {
                Ok(word) => Ok(Label { bytes: word.to_vec(), place }),
                Err(fault) => Err(format!("line {place}: {fault}").into()),
            })
            .collect();
        if self.spans.is_empty() {
            self.text.clear();
        }
        Ok(RawBlock { labels: labels.into_iter().collect::<Result<_>>()?, values })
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
    let mut fields = fields(trim_end(line));
    let counts = (count(fields.next()?)?, count(fields.next()?)?);
    fields.next().is_none().then_some(counts)
}

/// Whether a space between this word and its numbers would leave it unclear where the word ends.
pub fn needs_tab(word: &[u8]) -> bool {
    let trimmed = trim_blanks(word);
    let padded = !trimmed.is_empty() && trimmed.len() < word.len();
    padded || word.contains(&b'\t') || ends_in_value(word)
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Drops the line's end, with the end-of-file mark of old Windows tools.
fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !b" \t\r\n\x1a".contains(byte)).map_or(0, |last| last + 1)]
}

fn trim_blanks(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|byte| !is_blank(byte)).unwrap_or(text.len());
    &text[start..text.iter().rposition(|byte| !is_blank(byte)).map_or(start, |last| last + 1)]
}

fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.split(is_blank).filter(|field| !field.is_empty())
}

fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}

/// Whether a field looks like a coordinate. Whole numbers are common in phrases, and do not.
fn is_value(field: &[u8]) -> bool {
    number(field).is_some() && field.iter().any(|byte| b".-eE".contains(byte)) && !field.ends_with(b".")
}

fn ends_in_value(word: &[u8]) -> bool {
    fields(word).skip(1).last().is_some_and(is_value)
}

/// How many numbers end a line, leaving a field for its word.
fn count_numbers(line: &[u8]) -> usize {
    let numbers = fields(line).rev().take_while(|field| number(field).is_some()).count();
    numbers.min(fields(line).count().saturating_sub(1))
}

/// The width that most of the first lines have.
fn width_of(sample: &[&[u8]]) -> Result<usize, String> {
    let widths: Vec<usize> = sample.iter().map(|line| count_numbers(line)).collect();
    let votes = |width: &usize| widths.iter().filter(|other| *other == width).count();
    let width = widths.iter().copied().min_by_key(|width| Reverse(votes(width))).unwrap_or(0);
    let first = sample[0];
    if width == 0 {
        let remedy = match first {
            [b'<', ..] => "this looks like a web page, so download the file again",
            _ if first.contains(&0) => "this is no format that ubdi reads; text must be saved as UTF-8",
            _ if first.contains(&b',') || first.contains(&b';') => {
                "separate the columns with spaces or tabs, and write decimals with a point"
            }
            _ => "is this a vector file?",
        };
        return Err(format!("expected a header or a word and its numbers, found {}; {remedy}", excerpt(first)));
    }
    if width > limits::WIDTH {
        return Err(format!("{width} numbers are more than the limit of {}", limits::WIDTH));
    }
    if 2 * sample.iter().filter(|line| fields(line).next().is_some_and(is_value)).count() > sample.len() {
        return Err("the rows hold numbers but no words; put each word first, or save the matrix as .npy".into());
    }
    Ok(width)
}

/// Fills `row` and returns the word.
fn parse_row<'a>(line: &'a [u8], row: &mut [f32]) -> Result<&'a [u8], String> {
    let word = parse_plain_row(line, row).map_or_else(|| parse_awkward_row(line, row), Ok)?;
    if word.len() > limits::WORD_BYTES {
        return Err(format!("the word is longer than the limit of {} bytes", limits::WORD_BYTES));
    }
    Ok(word)
}

/// The usual row: a word without blanks, and one blank before each number.
fn parse_plain_row<'a>(line: &'a [u8], row: &mut [f32]) -> Option<&'a [u8]> {
    let (word, mut rest) = line.split_at(line.iter().position(is_blank)?);
    for value in row {
        let (_, text) = rest.split_first().filter(|(separator, _)| is_blank(separator))?;
        let length;
        (*value, length) = fast_float2::parse_partial(text).ok()?;
        rest = &text[length..];
    }
    rest.is_empty().then_some(word)
}

/// Takes the numbers from the right, so that the word may hold blanks.
fn parse_awkward_row<'a>(line: &'a [u8], row: &mut [f32]) -> Result<&'a [u8], String> {
    let width = row.len();
    let miscount =
        || format!("expected a word and {width} numbers, found {}; mend or remove the line", count_numbers(line));
    let (mut word, mut separator) = (line, line.len());
    for value in row.iter_mut().rev() {
        let end = word.iter().rposition(|byte| !is_blank(byte)).ok_or_else(miscount)?;
        separator = word[..end].iter().rposition(is_blank).ok_or_else(miscount)?;
        let field = &word[separator + 1..=end];
        *value = number(field).ok_or_else(|| {
            let remedy = if field.contains(&b',') { "write decimals with a point" } else { "mend or remove the line" };
            format!("expected a word and {width} numbers, but {} is no number; {remedy}", excerpt(field))
        })?;
        word = &word[..separator];
    }
    // One tab before numbers that are separated by spaces marks the end of the word exactly.
    let marked = line[separator] == b'\t' && !line[separator + 1..].contains(&b'\t');
    match trim_blanks(word) {
        trimmed if marked || trimmed.is_empty() => Ok(word),
        trimmed if line[separator] == b'\t' && !trimmed.contains(&b'\t') => Ok(trimmed),
        trimmed if ends_in_value(trimmed) => {
            Err(format!("{}, or put a tab after the word if it is {}", miscount(), excerpt(trimmed)))
        }
        trimmed => Ok(trimmed),
    }
}
