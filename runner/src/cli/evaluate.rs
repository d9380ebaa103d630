use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::{Args, ValueEnum};
use ubdi_api::{
    Backend, Dictionary, Sides, Vocabulary,
    kernels::Retrieval,
    measure::{Evaluation, Gold},
};
use ubdi_datasets::{load_pairs, warn_of_overlap};

use super::Console;
use crate::{Error, Model, Result};

#[derive(Args)]
pub struct Evaluate {
    /// The folder that `align` saved
    #[arg(value_name = "DIR")]
    model: PathBuf,
    /// Known translations, one pair a line
    gold: PathBuf,
    /// How a word ranks its candidates
    #[arg(long, value_enum, default_value_t = Ranking::Csls)]
    retrieval: Ranking,
    /// The inverse temperature of inverted-softmax
    #[arg(long, default_value_t = 30.0, value_parser = positive)]
    beta: f32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Ranking {
    /// By cosine, less each word's mean cosine to its 10 nearest words on the other side
    Csls,
    /// By cosine
    Nn,
    /// By how high the word stands in the candidate's own ranking
    InvertedNn,
    /// By the chance that the candidate picks the word
    InvertedSoftmax,
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite() && *number > 0.0).ok_or("expected a number above 0")
}

impl Evaluate {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let model = Model::load(&self.model)?.on(backend);
        let gold = load_gold(&self.gold, model.spaces().map(|space| space.vocabulary().as_ref()), None, console)?;
        let retrieval = match self.retrieval {
            Ranking::Csls => Retrieval::default(),
            Ranking::Nn => Retrieval::Nearest,
            Ranking::InvertedNn => Retrieval::InvertedNearest,
            Ranking::InvertedSoftmax => Retrieval::InvertedSoftmax { beta: self.beta },
        };
        let evaluation = model.evaluate(&gold, retrieval);
        console.result(&evaluation, |out| write_evaluation(out, &evaluation))
    }
}

pub fn load_gold(
    path: &Path,
    vocabularies: Sides<&Vocabulary>,
    seeds: Option<&Dictionary>,
    console: &Console,
) -> Result<Gold> {
    let notify = |notice| console.notice(notice);
    let pairs = load_pairs(path, vocabularies, &notify)?;
    if let Some(seeds) = seeds {
        warn_of_overlap(seeds, &pairs.dictionary, &notify);
    }
    Gold::new(&pairs.dictionary, pairs.uncovered)
        .ok_or_else(|| Error::Invalid(format!("{} has no pair to score", path.display())))
}

pub fn write_evaluation(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    let Evaluation { p_at_1, p_at_5, p_at_10, mrr, coverage, queries, candidates } = *evaluation;
    let [p_at_1, p_at_5, p_at_10, coverage] = [p_at_1, p_at_5, p_at_10, coverage].map(|share| 100.0 * share);
    writeln!(out, "P@1 {p_at_1:.2}%  P@5 {p_at_5:.2}%  P@10 {p_at_10:.2}%  MRR {mrr:.4}")?;
    writeln!(out, "  over {queries} words (coverage {coverage:.2}%), each among {candidates} candidates")
}
