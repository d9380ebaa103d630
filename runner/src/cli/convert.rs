use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;
use ubdi_api::json;
use ubdi_datasets::{Converted, LoadOptions, convert, is_stream};

use super::Console;
use crate::Result;

#[derive(Args)]
pub struct Convert {
    /// Vectors in any format, `-` for standard input, `hf:OWNER/MODEL` or `fasttext:LANGUAGE`
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// .vec or .txt (text), .bin (word2vec), .npy or .safetensors, with .gz, .bz2, .xz or .zst to compress;
    /// `-` for text on standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// How many words to keep [default: all]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// One word a line: the rows of a .npy or safetensors file, or any words to compute from a fastText .bin
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// A frequency list to put the most frequent words first
    #[arg(long, value_name = "FILE")]
    frequencies: Option<PathBuf>,
}

impl Convert {
    pub fn run(&self, console: &Console) -> Result<()> {
        let options = LoadOptions {
            max_words: self.max_vocab.map(NonZeroUsize::get),
            word_list: self.words.clone(),
            frequencies: self.frequencies.clone(),
            ..LoadOptions::default()
        };
        let Converted { words, width } =
            convert(&self.input, &self.output, &options, &|notice| console.notice(notice))?;
        // A stream may be standard output, which the vectors have to themselves.
        if is_stream(&self.output) {
            return Ok(());
        }
        console.info(&format!("{}: {words} words, {width} dimensions", self.output.display()));
        console.result(&json!({ "words": words, "dimensions": width }), |_| Ok(()))
    }
}
