use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;
use ubdi_api::{Backend, measure::Verdict};

use super::{Console, between::Between, console::printable};
use crate::{Comparison, Result, Shift};

#[derive(Args)]
pub struct Compare {
    /// The folder that `align` saved, best with `--preset same-language`
    #[arg(value_name = "DIR")]
    model: PathBuf,
    #[command(flatten)]
    between: Between,
    /// How many words to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = Comparison::default().words)]
    top: usize,
    /// How many neighbours to print on each side
    #[arg(short = 'k', long, value_name = "N", default_value_t = Comparison::default().neighbours)]
    neighbours: usize,
    /// Compare only words among the N most frequent of both spaces; rare words move by chance
    #[arg(long, value_name = "N")]
    max_rank: Option<NonZeroUsize>,
}

impl Compare {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let model = self.between.open(&self.model)?.on(backend).load()?;
        let verdict = model.verdict();
        if verdict != Verdict::Aligned {
            console.warn(&format!("the model's verdict is `{verdict}`, so the distances may show only a poor map"));
        }
        let max_rank = self.max_rank.map_or(usize::MAX, NonZeroUsize::get);
        let shifts = model.compare(Comparison { words: self.top, neighbours: self.neighbours, max_rank })?;
        console.result(&shifts, |out| {
            writeln!(out, "word\tdistance\tsource rank\ttarget rank\tsource neighbours\ttarget neighbours")?;
            shifts.iter().try_for_each(|Shift { word, distance, rank, neighbours }| {
                let (word, near) = (printable(word), neighbours.as_ref().map(|words| printable(&words.join(", "))));
                writeln!(
                    out,
                    "{word}\t{distance:.4}\t{}\t{}\t{}\t{}",
                    rank.source, rank.target, near.source, near.target
                )
            })
        })
    }
}
