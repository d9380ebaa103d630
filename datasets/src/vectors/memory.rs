//! Rows that the caller already holds.

use super::{Block, LoadOptions, checks::Checks, open, order, space_of};
use ubdi_api::Space;

use crate::{
    Error, Notify,
    error::InFile,
    parse::{Label, Result, limits},
};

/// A space of row-major `values`, with the checks and options of [`load_space`](super::load_space).
///
/// Rows without words are known by their numbers. Messages start with `name`, and count rows from 0. The space keeps
/// the memory of `values`, unless a frequency list reorders them.
pub fn space_from_rows(
    name: &str,
    words: Option<Vec<String>>,
    mut values: Vec<f32>,
    width: usize,
    options: &LoadOptions,
    notify: Notify,
) -> Result<Space, Error> {
    let rows = count_rows(values.len(), width).in_file(name)?;
    let names = match (words, &options.word_list) {
        (Some(_), Some(_)) => return Err(Error::new(name, "it has its own words, and takes no word list")),
        (Some(words), None) if words.len() != rows => {
            let problem = format!("there are {} words for {rows} rows; give one word for each row", words.len());
            return Err(Error::new(name, problem));
        }
        (Some(words), None) => words,
        (None, Some(list)) => open::read_words(list, Some(rows))?,
        (None, None) => (0..rows).map(|row| row.to_string()).collect(),
    };
    let mut checks = Checks::new(width, "row", options.words_to_read(), options.keep_rows);
    let labels = names.into_iter().enumerate().map(|(place, word)| Label { bytes: word.into_bytes(), place });
    let mut words = Vec::new();
    checks.sift(labels, &mut words, &mut values).in_file(name)?;
    checks.warn(name, notify);
    if 2 * words.len() < rows {
        values.shrink_to_fit();
    }
    let block = Block::new(words, width, values);
    match &options.frequencies {
        Some(list) => order::by_frequency(name, [Ok(block)], width, rows, list, options.max_words, notify),
        None => Ok(space_of(name, block, options, notify)),
    }
}

fn count_rows(values: usize, width: usize) -> Result<usize> {
    if values == 0 || width == 0 {
        return Err("there are no vectors".into());
    }
    if !values.is_multiple_of(width) {
        return Err(format!("{values} numbers do not make whole rows of {width}").into());
    }
    let rows = values / width;
    if rows > limits::WORDS || width > limits::WIDTH {
        let (most, widest) = (limits::WORDS, limits::WIDTH);
        return Err(format!("there are {rows} rows of {width} numbers, and the limits are {most} and {widest}").into());
    }
    Ok(rows)
}
