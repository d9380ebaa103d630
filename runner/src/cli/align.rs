use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use clap::Args;
use ubdi_api::{Backend, Sides, Spaces, Tag};
use ubdi_datasets::{LoadOptions, load_pairs, load_space};

use super::{
    Console,
    evaluate::load_gold,
    job::{Job, Method},
};
use crate::{Destination, Error, Result};

#[derive(Args)]
pub struct Align {
    /// The vectors to translate from, most frequent word first
    source: PathBuf,
    /// The vectors to translate into
    target: PathBuf,
    /// The folder to save the model as
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Replace whatever is at the output path
    #[arg(long)]
    force: bool,
    /// Seed pairs to learn from, one pair a line
    #[arg(long, value_name = "SEED_PAIRS")]
    dictionary: Option<PathBuf>,
    /// Known translations to score the result with; training never sees them
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// How many words to load from each space [default: 200000]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    #[command(flatten)]
    method: Method,
}

impl Align {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<ExitCode> {
        let started = Instant::now();
        let mut config = self.method.config()?;
        config.max_vocab = self.max_vocab.unwrap_or(config.max_vocab);
        if config.pipeline().has(Tag::NeedsSeeds) && self.dictionary.is_none() {
            return Err(Error::Invalid("this pipeline learns from seed pairs; give them with --dictionary".into()));
        }
        let dictionaries = [&self.dictionary, &self.gold].into_iter().flatten();
        let inputs: Vec<&Path> =
            [&self.source, &self.target].into_iter().chain(dictionaries).map(PathBuf::as_path).collect();
        let destination = Destination::new(&self.output, self.force, &inputs)?;

        let notify = |notice| console.notice(notice);
        let load = |path: &Path| -> Result<_> {
            let space = load_space(
                path,
                &LoadOptions { max_words: Some(config.max_vocab.get()), ..LoadOptions::default() },
                &notify,
            )?;
            console.info(&format!("{}: {} words, {} dimensions", path.display(), space.len(), space.width()));
            Ok(space.on(backend))
        };
        let spaces = Spaces::new(load(&self.source)?, load(&self.target)?);
        let vocabularies = Sides::new(spaces.source.vocabulary().as_ref(), spaces.target.vocabulary().as_ref());
        let seeds = self.dictionary.as_ref().map(|path| load_pairs(path, vocabularies, &notify)).transpose()?;
        let gold = self.gold.as_ref().map(|path| load_gold(path, vocabularies, console)).transpose()?;
        let spaces = spaces.with_seeds(seeds.map(|seeds| seeds.dictionary));
        Job { spaces, config, gold, destination: Some(destination), started }.run(console)
    }
}
