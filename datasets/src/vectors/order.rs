//! The order of a vocabulary: noticing that it is not by frequency, and restoring that.

use std::{
    cmp::Ordering,
    collections::{BinaryHeap, HashMap},
    path::Path,
};

use any_ascii::any_ascii;
use ubdi_api::{Matrix, Space, Vocabulary};

use super::{Block, reader::make_room};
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

/// Keeps the most frequent words of all the blocks, which have about `room` rows. Words that are not listed come last.
pub fn by_frequency(
    name: &str,
    blocks: impl IntoIterator<Item = Result<Block, Error>>,
    width: usize,
    room: usize,
    list: &Path,
    max_words: Option<usize>,
    notify: Notify,
) -> Result<Space, Error> {
    let ranks = lists::frequency_ranks(&input::read_text(list, limits::LIST_BYTES)?).in_file(list.display())?;
    let most = max_words.unwrap_or(usize::MAX);
    // Each kept word's rank, its row in the source, and the row of `values` that holds its vector.
    let mut kept = BinaryHeap::<(usize, usize, usize, String)>::new();
    let (mut values, mut rows, mut listed) = (Vec::new(), 0, 0);
    make_room(&mut values, room.min(most), width);
    for block in blocks {
        let block = block?;
        for (word, vector) in block.words.into_iter().zip(block.vectors.iter_rows()) {
            let rank = ranks.get(&word).copied().inspect(|_| listed += 1).unwrap_or(usize::MAX);
            if kept.len() < most {
                kept.push((rank, rows, kept.len(), word));
                values.extend_from_slice(vector);
            } else if let Some(mut rarest) = kept.peek_mut().filter(|rarest| rank < rarest.0) {
                values[rarest.2 * width..][..width].copy_from_slice(vector);
                *rarest = (rank, rows, rarest.2, word);
            }
            rows += 1;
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

    let (slots, words): (_, Vec<_>) = kept.into_sorted_vec().into_iter().map(|(_, _, slot, word)| (slot, word)).unzip();
    gather_in_place(&mut values, width, slots);
    let vectors = Matrix::new(words.len(), width, values);
    Ok(Space::new(Vocabulary::new(words), vectors))
}

/// Gives each row the values of its source, one cycle of the permutation at a time.
fn gather_in_place(values: &mut [f32], width: usize, mut sources: Vec<usize>) {
    let span = |row: usize| row * width..(row + 1) * width;
    for start in 0..sources.len() {
        let mut row = start;
        loop {
            let source = std::mem::replace(&mut sources[row], row);
            if source == start {
                break;
            }
            let [here, there] = values.get_disjoint_mut([span(row), span(source)]).expect("two rows of the matrix");
            here.swap_with_slice(there);
            row = source;
        }
    }
}
