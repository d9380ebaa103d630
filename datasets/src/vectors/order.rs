//! The order of a vocabulary: noticing that it is not by frequency, and restoring that.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    path::Path,
};

use any_ascii::any_ascii;
use ubdi_api::{Matrix, Space, Vocabulary};

use super::{LoadOptions, VectorReader};
use crate::{
    Error, Notice, Notify,
    error::InFile,
    input,
    parse::{limits, lists},
};

/// Fewer words can be in order by chance.
const FEWEST_WORDS: usize = 12;
/// How many words, evenly spread, are compared. Ties in frequency are often sorted, so neighbours prove little.
const SAMPLE_WORDS: usize = 200;

/// Whether a word is what a row without one is known by.
pub fn is_row_number(row: usize, word: &str) -> bool {
    word.parse() == Ok(row) && word.len() == row.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Whether nearly all words ascend, or descend, by code point or as a dictionary sorts them.
pub fn is_alphabetical(words: &[String]) -> bool {
    let sample = words.iter().step_by(words.len().div_ceil(SAMPLE_WORDS).max(1));
    // Serial names such as `w0001` or `aab` ascend too, but they follow the order and do not set it.
    let sample: Vec<&String> = sample.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect();
    let mut lengths = HashMap::<usize, usize>::new();
    sample.iter().for_each(|word| *lengths.entry(word.chars().count()).or_default() += 1);
    if sample.len() < FEWEST_WORDS || lengths.values().any(|&count| 5 * count > 4 * sample.len()) {
        return false;
    }
    let keys: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, |word| {
        any_ascii(word).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }];
    keys.iter().any(|key| {
        let keys: Vec<String> = sample.iter().map(|word| key(word)).collect();
        let count = |order| keys.windows(2).filter(|pair| pair[0].cmp(&pair[1]) == order).count();
        20 * count(Ordering::Less).max(count(Ordering::Greater)) >= 19 * (keys.len() - 1)
    })
}

/// Streams the whole source and keeps its most frequent words. Words that are not listed come last.
pub fn by_frequency(source: &Path, list: &Path, options: &LoadOptions, notify: Notify) -> Result<Space, Error> {
    let ranks = lists::frequency_ranks(&input::read_text(list, limits::LIST_BYTES)?).in_file(list.display())?;
    let reader = VectorReader::open(source, &LoadOptions { max_words: None, ..options.clone() }, notify)?;
    let (width, name) = (reader.width(), input::name_of(source));
    let (mut kept, mut rows, mut listed) = (BTreeMap::new(), 0, 0);
    for block in reader {
        let block = block?;
        for (word, vector) in block.words.into_iter().zip(block.vectors.iter_rows()) {
            let rank = ranks.get(&word).copied();
            listed += usize::from(rank.is_some());
            kept.insert((rank.unwrap_or(usize::MAX), rows), (word, vector.to_vec()));
            rows += 1;
            if options.max_words.is_some_and(|most| kept.len() > most) {
                kept.pop_last();
            }
        }
    }
    if listed == 0 {
        return Err(Error::new(
            list.display(),
            format!("it lists none of the words of {name}; check the language and letter case"),
        ));
    }
    let message = format!("{name}: {listed} of {rows} words are in {}, and come first by frequency", list.display());
    notify(if 2 * listed < kept.len() { Notice::Warning(message) } else { Notice::Info(message) });

    let (mut words, mut values) = (Vec::new(), Vec::with_capacity(kept.len() * width));
    for (word, vector) in kept.into_values() {
        words.push(word);
        values.extend(vector);
    }
    let vectors = Matrix::new(words.len(), width, values);
    Ok(Space::new(Vocabulary::new(words), vectors))
}
