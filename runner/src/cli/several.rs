//! What `align` prints when a model has more than two spaces.

use std::{io::Write, time::Instant};

use serde::Serialize;
use ubdi_api::measure::{Judgement, Verdict};

use super::{Console, DONE, job::Finished, outcome::Outcome};
use crate::Result;

#[derive(Serialize)]
pub struct Several {
    /// The worst of the spaces' verdicts.
    verdict: Verdict,
    seconds: f64,
    pivot: String,
    spaces: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    name: String,
    #[serde(flatten)]
    outcome: Outcome,
    #[serde(skip)]
    verdict: Verdict,
    /// With each space that was there before it, through the pivot.
    pairs: Vec<Pair>,
}

#[derive(Serialize)]
struct Pair {
    with: String,
    #[serde(flatten)]
    judgement: Judgement,
}

impl Several {
    pub fn new(pivot: &str) -> Self {
        Self { verdict: Verdict::Aligned, seconds: 0.0, pivot: pivot.to_owned(), spaces: Vec::new() }
    }

    pub fn push(&mut self, name: &str, Finished { outcome, verdict, pairs }: Finished) {
        if self.verdict == Verdict::Aligned || verdict == Verdict::Failed {
            self.verdict = verdict;
        }
        let pairs = pairs.into_iter().map(|(with, report)| Pair { with, judgement: report.judgement }).collect();
        self.spaces.push(Member { name: name.to_owned(), outcome, verdict, pairs });
    }

    pub fn print(mut self, started: Instant, console: &Console) -> Result<u8> {
        self.seconds = started.elapsed().as_secs_f64();
        console.result(&self, |out| self.write(out))?;
        let worst = self.spaces.iter().find(|space| space.verdict == self.verdict);
        Ok(worst.map_or(DONE, |space| space.outcome.exit_status()))
    }

    fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let pivot = &self.pivot;
        for Member { name, outcome, .. } in &self.spaces {
            writeln!(out, "{name} → {pivot}")?;
            outcome.write(out)?;
            writeln!(out)?;
        }
        writeln!(out, "Verdicts, with {pivot} as the pivot:")?;
        for Member { name, verdict, pairs, .. } in &self.spaces {
            writeln!(out, "  {name} → {pivot}: {verdict}")?;
            for Pair { with, judgement } in pairs {
                writeln!(out, "  {name} → {with}, through {pivot}: {}", judgement.verdict)?;
            }
        }
        Ok(())
    }
}
