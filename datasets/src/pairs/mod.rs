//! Dictionaries: reading them as people save them, and finding their words in two vocabularies.

mod layout;
mod lookup;
mod matcher;
mod write;

use std::{collections::HashSet, path::Path};

use layout::Sheet;
use matcher::Matcher;
use ubdi_api::{Dictionary, Pair, Sides, Vocabulary};
pub use write::{as_spreadsheet_text, write_pairs};

use crate::{Error, Notice, Notify, error::InFile, input, parse::limits, remote::papers};

/// The pairs of a dictionary whose words are both in the vocabularies.
#[derive(Clone, Debug)]
pub struct MatchedPairs {
    /// Each distinct pair once, in the file's order.
    pub dictionary: Dictionary,
    /// The distinct source words with no pair in the vocabularies.
    pub uncovered: usize,
}

/// Reads a dictionary, finds its words in the vocabularies and reports the coverage.
///
/// The source is a file, `-`, or `muse:fi-en`, which here means MUSE's test dictionary.
pub fn load_pairs(source: &Path, vocabularies: Sides<&Vocabulary>, notify: Notify) -> Result<MatchedPairs, Error> {
    load(source, "test", vocabularies, notify)
}

/// Like [`load_pairs`], but `muse:fi-en` means MUSE's training dictionary.
pub fn load_seed_pairs(source: &Path, vocabularies: Sides<&Vocabulary>, notify: Notify) -> Result<MatchedPairs, Error> {
    load(source, "train", vocabularies, notify)
}

fn load(source: &Path, split: &str, vocabularies: Sides<&Vocabulary>, notify: Notify) -> Result<MatchedPairs, Error> {
    let name = input::name_of(source);
    let path = match input::named(source, "muse") {
        Some(languages) => papers::muse(languages, split, notify).in_file(&name)?,
        None => source.into(),
    };
    let text = input::read_text(&path, limits::LIST_BYTES)?;
    Matcher::new(&name, vocabularies, notify).match_text(&text).in_file(&name)
}

/// Like [`load_pairs`], for source words and translations that the caller holds. Messages start with `name`.
pub fn match_pairs(
    name: &str,
    pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    vocabularies: Sides<&Vocabulary>,
    notify: Notify,
) -> Result<MatchedPairs, Error> {
    let sheet = Sheet::of_pairs(pairs.into_iter().map(|(source, target)| [source.into(), target.into()]));
    sheet.and_then(|sheet| Matcher::new(name, vocabularies, notify).match_sheet(sheet)).in_file(name)
}

/// Each row with the row of the same number, for two files that describe the same things in the same order.
pub fn paired_rows(vocabularies: Sides<&Vocabulary>) -> Result<Dictionary, Error> {
    let Sides { source, target } = vocabularies.map(Vocabulary::len);
    if source != target {
        return Err(Error::new(
            "paired rows",
            format!("the source has {source} and the target has {target}; they must be equally many"),
        ));
    }
    Ok((0..source).map(|row| Pair::new(row, row)).collect())
}

/// Warns if seed pairs and gold pairs share source words, which makes the score too high.
pub fn warn_of_overlap(seeds: &Dictionary, gold: &Dictionary, notify: Notify) {
    let sources = |pairs: &Dictionary| pairs.pairs().iter().map(|pair| pair.source).collect::<HashSet<_>>();
    let gold = sources(gold);
    let shared = gold.intersection(&sources(seeds)).count();
    if shared > 0 {
        notify(Notice::Warning(format!(
            "the seed and gold dictionaries overlap in {shared} of the {} gold source words, so the score will be \
             too high; remove those words from one of them",
            gold.len()
        )));
    }
}
