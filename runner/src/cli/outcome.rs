//! What `align` and `demo` print when they are done.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use serde::Serialize;
use ubdi_api::{
    Effort, RowKind,
    measure::{Band, Confidence, Judgement, Reason, Verdict},
};

use super::{console::printable, evaluate::write_indented, job::Job};
use crate::{Model, Report, Summary};

const SAMPLE_SIZE: usize = 10;
/// The sample is spread evenly over this many of the most frequent words.
const SAMPLED_WORDS: usize = 2000;
const FAILED_STATUS: u8 = 3;

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
    /// Words and their best translations, chosen by rank and never by score.
    sample: Vec<(String, String)>,
}

impl Outcome {
    pub fn new(job: &Job, model: &Model, summary: Summary) -> Self {
        let step = (job.spaces.source.len().min(SAMPLED_WORDS) / SAMPLE_SIZE).max(1);
        let sample = model.dictionary().skip(step / 2).step_by(step).take(SAMPLE_SIZE);
        Self {
            sample: sample.map(|(word, best)| (word.to_owned(), best.word.to_owned())).collect(),
            summary,
            seconds: job.started.elapsed().as_secs_f64(),
        }
    }

    pub fn exit_status(&self) -> ExitCode {
        let has_failed = self.summary.report.judgement.verdict == Verdict::Failed;
        if has_failed { ExitCode::from(FAILED_STATUS) } else { ExitCode::SUCCESS }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let summary = &self.summary;
        writeln!(out, "{} ({:.1} s)", summary.headline(), self.seconds)?;
        summary.grounds().iter().try_for_each(|ground| writeln!(out, "  {ground}"))?;
        if !summary.estimated_precision.is_empty() {
            writeln!(out, "Estimated precision:")?;
        }
        for Band { first, last, precision, sure } in &summary.estimated_precision {
            let (percent, level) = (100.0 * precision, Confidence::SURE);
            writeln!(out, "  words {first} to {last}: {percent:.0}%, and {sure} at confidence {level} or more")?;
        }
        writeln!(out, "Sample:")?;
        for (word, translation) in &self.sample {
            writeln!(out, "  {} → {}", printable(word), printable(translation))?;
        }
        write_indented(out, &summary.gold_lines())?;
        summary.advice.iter().try_for_each(|advice| writeln!(out, "Try: {advice}"))
    }
}

pub fn advice(job: &Job, report: &Report) -> Vec<&'static str> {
    let Judgement { verdict, reason, .. } = report.judgement;
    let few_words = job.spaces.source.len().min(job.spaces.target.len()) < 4000;
    let (has_seeds, are_sentences) = (job.spaces.seeds.is_some(), job.spaces.row_kind() == RowKind::Sentences);
    let options = [
        (report.interrupted, "the same command again, without interrupting it"),
        (!job.is_default_method, "the default, --preset auto, which searches harder and fits fewer axes first"),
        (
            job.is_default_method && job.config.effort < Effort::Thorough && !report.used.seeds,
            "--effort thorough, or another --seed",
        ),
        (few_words || reason == Reason::TooSmall, "more words on each side; most methods want 4,000 or more"),
        (are_sentences, "--rows words, if the rows are words with the most frequent first"),
        (are_sentences && !has_seeds, "--paired, with some texts that both models have embedded"),
        (!are_sentences && !has_seeds, "--dictionary with some known pairs; 25 can be enough"),
        (has_seeds, "more seed pairs, and check that their first column is the source's"),
    ];
    options
        .into_iter()
        .filter(|&(applies, _)| applies && verdict != Verdict::Aligned)
        .map(|(_, advice)| advice)
        .collect()
}
