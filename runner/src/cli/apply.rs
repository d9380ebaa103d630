use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::{Args, ValueEnum};
use ubdi_api::Backend;
use ubdi_datasets::{LoadOptions, is_stream, word_list_beside, word_list_of};

use super::{Console, between::Between};
use crate::{Coordinates, Error, OutputFile, Result};

#[derive(Args)]
pub struct Apply {
    /// The folder that `align` saved
    #[arg(value_name = "DIR")]
    model: PathBuf,
    /// Vectors in any format, or `-` for standard input
    vectors: PathBuf,
    /// The file to write, in the format that its extension chooses; `-` for text on standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// Which space the vectors are from
    #[arg(long, value_enum, default_value_t = Side::Source)]
    side: Side,
    /// Whose coordinates to write [default: the other side's]
    #[arg(long, value_enum)]
    into: Option<Goal>,
    #[command(flatten)]
    between: Between,
    /// How many words to map [default: all]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// One word a line: the rows of a .npy or safetensors file, or any words to compute from a fastText .bin
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Map the file even if it gives words that the model knows other vectors
    #[arg(long)]
    no_check: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    Source,
    Target,
}

#[derive(Clone, Copy, ValueEnum)]
enum Goal {
    /// The target's own width, mean and scale
    Target,
    /// The source's own, for `--side target`
    Source,
    /// The space that `translate` searches, into which both sides must be mapped
    Shared,
}

impl Apply {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let into = match (self.side, self.into) {
            (_, Some(Goal::Shared)) => Coordinates::Shared,
            (Side::Source, Some(Goal::Source)) | (Side::Target, Some(Goal::Target)) => {
                return Err(Error::Invalid("--side and --into name the same space; drop --into".into()));
            }
            _ => Coordinates::Target,
        };
        self.check_output()?;
        let model = self.between.open(&self.model)?.on(backend);
        let model = if self.side == Side::Target { model.reversed() } else { model };
        let options = LoadOptions {
            max_words: self.max_vocab.map(NonZeroUsize::get),
            word_list: self.words.clone(),
            ..LoadOptions::default()
        };
        let mapper = model.mapper(into)?.checked(!self.no_check);
        let mapped = mapper.map_file(&self.vectors, &options, &self.output, &|notice| console.notice(notice));
        let mapped = mapped.map_err(|error| match error {
            Error::Foreign { .. } => Error::Invalid(format!(
                "{error}. If they are of another of the model's spaces, say so with --side or --from; if not, align \
                 their space itself"
            )),
            error => error,
        })?;
        if mapped.recognised == 0 && !self.no_check {
            console.info("The model knows none of these words, so only their width shows that they are of its space.");
        }
        // A stream may be standard output, which the vectors have to themselves.
        if is_stream(&self.output) {
            return Ok(());
        }
        console.info(&format!("{}: {} words, {} dimensions", self.output.display(), mapped.words, mapped.dimensions));
        console.result(&mapped, |_| Ok(()))
    }

    fn check_output(&self) -> Result<()> {
        let list = self.words.clone().or_else(|| word_list_beside(&self.vectors));
        let inputs =
            [&self.model, &self.vectors].into_iter().chain(&list).filter_map(|input| input.canonicalize().ok());
        let inputs = Vec::from_iter(inputs);
        let is_input = |path: &Path| {
            path.is_file() && path.canonicalize().is_ok_and(|path| inputs.iter().any(|input| path.starts_with(input)))
        };
        match [self.output.clone(), word_list_of(&self.output)].iter().find(|path| is_input(path)) {
            Some(path) => Err(Error::Invalid(format!(
                "{} is an input, or lies in the folder of one; name another output",
                path.display()
            ))),
            None if is_stream(&self.output) => Ok(()),
            None => OutputFile::new(&self.output, self.force, &[]).map(drop),
        }
    }
}
