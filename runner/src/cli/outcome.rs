//! What `align` and `demo` print when they are done.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use serde::Serialize;
use ubdi_api::{
    Effort,
    kernels::Retrieval,
    measure::{Evaluation, Evidence, Judgement, Reason, Verdict},
};

use super::{console::printable, evaluate::write_evaluation, job::Job};
use crate::{Model, Report};

const SAMPLE_SIZE: usize = 10;
/// The sample is spread evenly over this many of the most frequent words.
const SAMPLED_WORDS: usize = 2000;
const FAILED_STATUS: u8 = 3;

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    report: Report,
    seconds: f64,
    /// Words and their best translations, chosen by rank and never by score.
    sample: Vec<(String, String)>,
    advice: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<Evaluation>,
    /// Where spellings were used, the share of the gold words that they gave away.
    #[serde(skip_serializing_if = "Option::is_none")]
    gold_spelled_alike: Option<f64>,
}

impl Outcome {
    pub fn new(job: &Job, model: &Model, report: Report) -> Self {
        let step = (job.spaces.source.len().min(SAMPLED_WORDS) / SAMPLE_SIZE).max(1);
        let sample = model.dictionary().skip(step / 2).step_by(step).take(SAMPLE_SIZE);
        Self {
            sample: sample.map(|(word, best)| (word.to_owned(), best.word.to_owned())).collect(),
            advice: advice(job, &report),
            evaluation: job.gold.as_ref().map(|gold| model.evaluate(gold, Retrieval::default())),
            gold_spelled_alike: job
                .gold
                .as_ref()
                .filter(|_| report.used.spellings)
                .map(|gold| gold.share_spelled_alike(&job.spaces)),
            report,
            seconds: job.started.elapsed().as_secs_f64(),
        }
    }

    pub fn exit_status(&self) -> ExitCode {
        if self.report.judgement.verdict == Verdict::Failed { ExitCode::from(FAILED_STATUS) } else { ExitCode::SUCCESS }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Report { judgement, used, interrupted, .. } = &self.report;
        writeln!(
            out,
            "Verdict: {}{} ({:.1} s)",
            judgement.verdict,
            if *interrupted { ", interrupted" } else { "" },
            self.seconds
        )?;
        writeln!(out, "  {}", explanation(judgement))?;
        if let Some(Evaluation { p_at_1, queries, .. }) = used.held_out {
            writeln!(out, "  P@1 on {queries} held-out seed words: {:.1}%", 100.0 * p_at_1)?;
        }
        if let Some(Evidence { agreement, significance, reproduced, .. }) = judgement.evidence {
            writeln!(
                out,
                "  Agreement on unseen axes: {agreement:.2}, at {significance:.1} standard errors; {:.0}% of the surest pairs reproduced",
                100.0 * reproduced
            )?;
        }
        let told = match (used.seeds, used.spellings) {
            (false, false) => "the vectors alone; no spellings were used",
            (false, true) => "the vectors and shared spellings",
            (true, false) => "the vectors and the seed pairs; no spellings were used",
            (true, true) => "the vectors, the seed pairs and shared spellings",
        };
        writeln!(out, "  Learned from {told}.\nSample:")?;
        for (word, translation) in &self.sample {
            writeln!(out, "  {} → {}", printable(word), printable(translation))?;
        }
        if let Some(evaluation) = &self.evaluation {
            write_evaluation(out, evaluation)?;
        }
        if let Some(share) = self.gold_spelled_alike.filter(|&share| share >= 0.25) {
            writeln!(
                out,
                "  This is not an unsupervised score: {:.0}% of the gold words are spelled alike on both sides. Use --preset unsupervised for one.",
                100.0 * share
            )?;
        }
        self.advice.iter().try_for_each(|advice| writeln!(out, "Try: {advice}"))
    }
}

fn explanation(judgement: &Judgement) -> &'static str {
    match judgement.reason {
        Reason::HeldOut => "Judged on seed pairs that training did not see.",
        Reason::Agreement => "Matched words also agree on axes that did not choose them.",
        Reason::WeakAgreement => "Matched words agree more than by chance, but too little to rely on.",
        Reason::NoAgreement => "Matched words agree no more than by chance, so the translations are most likely wrong.",
        Reason::NotReproduced => {
            "The spaces correspond on their leading axes, but this map misses most of the pairs found there."
        }
        Reason::TooSmall => "There are too few words or dimensions to check the result.",
    }
}

fn advice(job: &Job, report: &Report) -> Vec<&'static str> {
    let Judgement { verdict, reason, .. } = report.judgement;
    let few_words = job.spaces.source.len().min(job.spaces.target.len()) < 4000;
    let options = [
        (report.interrupted, "the same command again, without interrupting it"),
        (!job.is_default_method, "the default, --preset auto, which searches harder and fits fewer axes first"),
        (
            job.is_default_method && job.config.effort < Effort::Thorough && !report.used.seeds,
            "--effort thorough, or another --seed",
        ),
        (few_words || reason == Reason::TooSmall, "more words on each side; most methods want 4,000 or more"),
        (job.spaces.seeds.is_none(), "--dictionary with some known pairs; 25 can be enough"),
        (job.spaces.seeds.is_some(), "more seed pairs, and check that their first column is the source's"),
    ];
    options
        .into_iter()
        .filter(|&(applies, _)| applies && verdict != Verdict::Aligned)
        .map(|(_, advice)| advice)
        .collect()
}
