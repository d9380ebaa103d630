//! Options that say what the rows of the two vector files are.

use std::path::PathBuf;

use clap::Args;
use ubdi_api::Sides;
use ubdi_datasets::LoadOptions;

#[derive(Args)]
#[command(next_help_heading = "Rows")]
pub struct Rows {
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
        })
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.source_words, &self.target_words, &self.source_frequencies, &self.target_frequencies]
            .into_iter()
            .flatten()
    }
}
