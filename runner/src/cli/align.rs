use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use clap::Args;
use ubdi_api::{Backend, Sides, Spaces, Tag};
use ubdi_datasets::{LoadOptions, load_seed_pairs, load_space, paired_rows};

use super::{
    Console,
    evaluate::load_gold,
    job::{Job, Method},
    rows::Rows,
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
    #[command(flatten)]
    rows: Rows,
}

impl Align {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<ExitCode> {
        let started = Instant::now();
        let mut config = self.method.config()?;
        config.max_vocab = self.max_vocab.unwrap_or(config.max_vocab);
        if config.pipeline().has(Tag::NeedsSeeds) && self.dictionary.is_none() && !self.rows.paired {
            return Err(Error::Invalid("this pipeline learns from seed pairs; give them with --dictionary".into()));
        }
        let dictionaries = [&self.dictionary, &self.gold].into_iter().flatten().chain(self.rows.files());
        let inputs: Vec<&Path> =
            [&self.source, &self.target].into_iter().chain(dictionaries).map(PathBuf::as_path).collect();
        let destination = Destination::new(&self.output, self.force, &inputs)?;

        let notify = |notice| console.notice(notice);
        let load = |path: &Path, options: &LoadOptions| -> Result<_> {
            let space = load_space(path, options, &notify)?;
            console.info(&format!("{}: {} words, {} dimensions", path.display(), space.len(), space.width()));
            Ok(space.on(backend))
        };
        let options = self.rows.options(config.max_vocab.get());
        let spaces = Spaces::new(load(&self.source, &options.source)?, load(&self.target, &options.target)?);
        let vocabularies = Sides::new(spaces.source.vocabulary().as_ref(), spaces.target.vocabulary().as_ref());
        let seeds = match &self.dictionary {
            Some(path) => Some(load_seed_pairs(path, vocabularies, &notify)?.dictionary),
            None => self.rows.paired.then(|| paired_rows(vocabularies)).transpose()?,
        };
        let gold = self.gold.as_ref().map(|path| load_gold(path, vocabularies, seeds.as_ref(), console)).transpose()?;
        let spaces = spaces.with_seeds(seeds);
        Job {
            spaces,
            config,
            is_default_method: self.method.is_default(),
            gold,
            destination: Some(destination),
            started,
        }
        .run(console)
    }
}
