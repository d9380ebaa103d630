use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Arc,
};

use clap::Args;
use ubdi_api::{
    Backend, Sides, Space, Spaces,
    kernels::{Retrieval, Retriever},
};
use ubdi_datasets::{LoadOptions, load_space};

use super::{Console, between::Between};
use crate::{
    Error, Model, OutputFile, Pairs, Ranking, Result, Scorecard, config::DEFAULT_MAX_VOCAB, retriever_of_aligned,
};

#[derive(Args)]
#[command(
    override_usage = "ubdi evaluate [OPTIONS] <DIR> <GOLD>\n       ubdi evaluate [OPTIONS] <SOURCE> <TARGET> <GOLD>"
)]
pub struct Evaluate {
    /// The folder that `align` saved, or source vectors that any tool has aligned
    #[arg(value_name = "DIR|SOURCE")]
    first: PathBuf,
    /// After a folder, known translations, one pair a line; after source vectors, the target's
    #[arg(value_name = "GOLD|TARGET")]
    second: PathBuf,
    /// After two vector files, the known translations
    #[arg(value_name = "GOLD")]
    third: Option<PathBuf>,
    #[command(flatten)]
    between: Between,
    /// How many words to load from each of two vector files [default: 200000]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// How a word ranks its candidates
    #[arg(long, value_enum, default_value_t = Ranking::Csls)]
    retrieval: Ranking,
    /// The inverse temperature of inverted-softmax
    #[arg(long, default_value_t = Ranking::BETA, value_parser = positive)]
    beta: f32,
    /// Write each scored word with its prediction, as TSV
    #[arg(long, value_name = "FILE", help_heading = "Word by word")]
    predictions: Option<PathBuf>,
    /// Write a random sample of the errors, with an empty column to label them in, as TSV
    #[arg(long, value_name = "FILE", help_heading = "Word by word")]
    errors: Option<PathBuf>,
    /// How many errors to sample
    #[arg(long, value_name = "N", default_value = "200", requires = "errors", help_heading = "Word by word")]
    sample: NonZeroUsize,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "errors", help_heading = "Word by word")]
    seed: u64,
    /// Replace those files if they exist
    #[arg(long, help_heading = "Word by word")]
    force: bool,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

/// What is scored.
enum Subject {
    Model(Box<Model>),
    Files(Box<Spaces>),
}

impl Subject {
    fn spaces(&self) -> Sides<&Space> {
        match self {
            Self::Model(model) => model.spaces(),
            Self::Files(spaces) => Sides::new(&spaces.source, &spaces.target),
        }
    }

    fn retriever(&self, retrieval: Retrieval) -> Result<Retriever> {
        match self {
            Self::Model(model) => Ok(model.retriever(retrieval)),
            Self::Files(spaces) => retriever_of_aligned(spaces, retrieval),
        }
    }
}

impl Evaluate {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let [predictions, errors] = self.outputs()?;
        let subject = self.load(backend, console)?;
        let vocabularies = subject.spaces().map(Space::vocabulary).map(Arc::as_ref);
        let gold = Pairs::from(self.third.as_ref().unwrap_or(&self.second)).as_gold(
            vocabularies,
            None,
            &console.listener(),
        )?;
        let scorecard = Scorecard::new(&gold, &subject.retriever(self.retrieval.with_beta(self.beta))?, vocabularies);
        if let Some(file) = predictions {
            file.write(|out| scorecard.write_predictions(out))?;
        }
        if let Some(file) = errors {
            file.write(|out| scorecard.write_errors(out, self.sample.get(), self.seed))?;
        }
        let scores = scorecard.scores();
        console.result(&scores, |out| write_indented(out, &scores.lines()))
    }

    fn outputs(&self) -> Result<[Option<OutputFile>; 2]> {
        let inputs = Vec::from_iter([&self.first, &self.second].into_iter().chain(&self.third).map(PathBuf::as_path));
        let output = |path: &Option<PathBuf>| path.as_ref().map(|path| OutputFile::new(path, self.force, &inputs));
        match [output(&self.predictions).transpose()?, output(&self.errors).transpose()?] {
            [Some(one), Some(other)] if one == other => {
                Err(Error::Invalid("--predictions and --errors name one file; give each its own".into()))
            }
            outputs => Ok(outputs),
        }
    }

    fn load(&self, backend: &Backend, console: &Console) -> Result<Subject> {
        let options =
            LoadOptions { max_words: Some(self.max_vocab.unwrap_or(DEFAULT_MAX_VOCAB).get()), ..Default::default() };
        let load = |path| load_space(path, &options, &|notice| console.notice(notice)).map(|space| space.on(backend));
        let fault = match self.third {
            None if self.first.is_file() => {
                "a vector file is scored with its partner: ubdi evaluate SOURCE TARGET GOLD"
            }
            None if self.max_vocab.is_some() => "a model is scored on all its words; give --max-vocab to `ubdi align`",
            None => return Ok(Subject::Model(self.between.open(&self.first)?.on(backend).load()?.into())),
            Some(_) if self.between.is_given() => {
                "--from and --to choose among a model's spaces; drop them for two files"
            }
            Some(_) => return Ok(Subject::Files(Spaces::new(load(&self.first)?, load(&self.second)?).into())),
        };
        Err(Error::Invalid(fault.into()))
    }
}

/// Indents the lines after the first.
pub fn write_indented(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    if lines.is_empty() { Ok(()) } else { writeln!(out, "{}", lines.join("\n  ")) }
}
