//! Options that say what the rows of the two vector files are.

use std::path::{Path, PathBuf};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use ubdi_api::{Backend, RowKind, Sides, Space, json};
use ubdi_datasets::LoadOptions;

use super::Console;
use crate::{Result, Vectors};

#[derive(Args)]
#[command(next_help_heading = "Rows")]
pub struct Rows {
    /// What the rows are: words with the most frequent first, or sentences or documents in any order [default: words, if they have names]
    #[arg(long = "rows", value_name = "KIND", conflicts_with_all = ["source_frequencies", "target_frequencies"], value_parser = PossibleValuesParser::new(["words", "sentences"]).try_map(|name| serde_json::from_value::<RowKind>(name.into())))]
    kind: Option<RowKind>,
    /// Each row of the source describes the same thing as that row of the target: use them as seed pairs
    #[arg(long, conflicts_with_all = ["dictionary", "source_frequencies", "target_frequencies"])]
    pub paired: bool,
    /// One word a line: the rows of a .npy or safetensors source [default: SOURCE.words.txt, if it exists]
    #[arg(long, value_name = "FILE")]
    source_words: Option<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_words: Option<PathBuf>,
    /// A frequency list, for a source whose most frequent words do not come first
    #[arg(long, value_name = "FILE")]
    source_frequencies: Option<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_frequencies: Option<PathBuf>,
}

impl Rows {
    pub fn options(&self, max_words: usize) -> Sides<LoadOptions> {
        let lists =
            Sides::new((&self.source_words, &self.source_frequencies), (&self.target_words, &self.target_frequencies));
        lists.map(|(words, frequencies)| LoadOptions {
            max_words: Some(max_words),
            word_list: words.clone(),
            frequencies: frequencies.clone(),
            keep_rows: self.paired,
            kind: self.kind,
        })
    }

    /// The value of `--rows`, if it was given.
    pub fn kind_name(&self) -> Option<String> {
        json!(self.kind).as_str().map(str::to_owned)
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.named_files().map(|(_, path)| path)
    }

    /// Each of those files after its option.
    pub fn named_files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let options = [
            ("--source-words", &self.source_words),
            ("--target-words", &self.target_words),
            ("--source-frequencies", &self.source_frequencies),
            ("--target-frequencies", &self.target_frequencies),
        ];
        options.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)))
    }
}

/// Loads a space and says how large it is.
pub fn read_space(path: &Path, options: &LoadOptions, backend: &Backend, console: &Console) -> Result<Space> {
    Ok(Vectors::from(path).read("", options, &console.listener())?.on(backend))
}
