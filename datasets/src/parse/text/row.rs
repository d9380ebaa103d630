//! One line of text in which blanks separate a word and its numbers.

use super::decimal::leading_number;
use crate::parse::excerpt;

/// Whether a space between this word and its numbers would leave it unclear where the word ends.
pub fn needs_tab(word: &[u8]) -> bool {
    let trimmed = trim_blanks(word);
    let padded = !trimmed.is_empty() && trimmed.len() < word.len();
    padded || word.contains(&b'\t') || ends_in_value(word)
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn trim_blanks(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|byte| !is_blank(byte)).unwrap_or(text.len());
    &text[start..text.iter().rposition(|byte| !is_blank(byte)).map_or(start, |last| last + 1)]
}

pub fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.split(is_blank).filter(|field| !field.is_empty())
}

pub fn number(field: &[u8]) -> Option<f32> {
    fast_float2::parse(field).ok()
}

/// Whether a field looks like a coordinate. Whole numbers are common in phrases, and do not.
pub fn is_value(field: &[u8]) -> bool {
    number(field).is_some() && field.iter().any(|byte| b".-eE".contains(byte)) && !field.ends_with(b".")
}

fn ends_in_value(word: &[u8]) -> bool {
    fields(word).skip(1).last().is_some_and(is_value)
}

/// How many numbers end a line, leaving a field for its word.
pub fn count_numbers(line: &[u8]) -> usize {
    let numbers = fields(line).rev().take_while(|field| number(field).is_some()).count();
    numbers.min(fields(line).count().saturating_sub(1))
}

/// Fills `row` and returns the word.
pub fn parse<'a>(line: &'a [u8], row: &mut [f32]) -> Result<&'a [u8], String> {
    parse_plain_row(line, row).map_or_else(|| parse_awkward_row(line, row), Ok)
}

pub fn miscount(width: usize, found: usize) -> String {
    format!("expected a word and {width} numbers, found {found}; mend or remove the line")
}

pub fn no_number(width: usize, field: &[u8]) -> String {
    format!("expected a word and {width} numbers, but {} is no number; mend or remove the line", excerpt(field))
}

/// The usual row: a word without blanks, and one blank before each number.
fn parse_plain_row<'a>(line: &'a [u8], row: &mut [f32]) -> Option<&'a [u8]> {
    let (word, mut rest) = line.split_at(line.iter().position(is_blank)?);
    for value in row {
        let (_, text) = rest.split_first().filter(|(separator, _)| is_blank(separator))?;
        let length;
        (*value, length) = leading_number(text)?;
        rest = &text[length..];
    }
    rest.is_empty().then_some(word)
}

/// Takes the numbers from the right, so that the word may hold blanks.
fn parse_awkward_row<'a>(line: &'a [u8], row: &mut [f32]) -> Result<&'a [u8], String> {
    let width = row.len();
    let miscount = || miscount(width, count_numbers(line));
    let (mut word, mut separator) = (line, line.len());
    for value in row.iter_mut().rev() {
        let end = word.iter().rposition(|byte| !is_blank(byte)).ok_or_else(miscount)?;
        separator = word[..end].iter().rposition(is_blank).ok_or_else(miscount)?;
        let field = &word[separator + 1..=end];
        *value = number(field).ok_or_else(|| no_number(width, field))?;
        word = &word[..separator];
    }
    // One tab before numbers that are separated by spaces marks the end of the word exactly.
    let marked = line[separator] == b'\t' && !line[separator + 1..].contains(&b'\t');
    match trim_blanks(word) {
        trimmed if marked || trimmed.is_empty() => Ok(word),
        trimmed if line[separator] == b'\t' && trimmed.contains(&b'\t') => {
            Err(format!("expected a word and {width} numbers, found more columns; mend or remove the line"))
        }
        trimmed if line[separator] == b'\t' => Ok(trimmed),
        trimmed if ends_in_value(trimmed) => {
            Err(format!("{}, or put a tab after the word if it is {}", miscount(), excerpt(trimmed)))
        }
        trimmed => Ok(trimmed),
    }
}
