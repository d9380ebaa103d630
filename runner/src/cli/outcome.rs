//! What `align` and `demo` print when they are done.

use std::{
    io::{self, Write},
    time::Instant,
};

use serde::Serialize;
use ubdi_api::measure::{Band, Confidence, Verdict};

use super::{DONE, VERDICT_FAILED, console::printable, evaluate::write_indented};
use crate::{Model, Summary};

const SAMPLE_SIZE: usize = 10;
/// The sample is spread evenly over this many of the most frequent words.
const SAMPLED_WORDS: usize = 2000;

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    summary: Summary,
    seconds: f64,
    /// Words and their best translations, chosen by rank and never by score.
    sample: Vec<(String, String)>,
}

impl Outcome {
    pub fn new(model: &Model, summary: Summary, started: Instant) -> Self {
        let step = (model.spaces().source.len().min(SAMPLED_WORDS) / SAMPLE_SIZE).max(1);
        let sample = model.dictionary().skip(step / 2).step_by(step).take(SAMPLE_SIZE);
        Self {
            sample: sample.map(|(word, best)| (word.to_owned(), best.word.to_owned())).collect(),
            summary,
            seconds: started.elapsed().as_secs_f64(),
        }
    }

    pub fn exit_status(&self) -> u8 {
        let has_failed = self.summary.report.judgement.verdict == Verdict::Failed;
        if has_failed { VERDICT_FAILED } else { DONE }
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
