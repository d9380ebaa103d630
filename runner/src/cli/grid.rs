use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;
use ubdi_api::{Backend, Settings, json};

use super::Console;
use crate::{
    Error, Result,
    grid::{self, Folder, Outcome, Overrides, Progress, Results, Shard, Tally},
};

#[derive(Args)]
#[command(override_usage = "ubdi grid [OPTIONS] EXPERIMENT.yaml -o DIR\n       ubdi grid --tables DIR")]
pub struct Grid {
    /// The pairs, pipelines and seeds, in YAML
    #[arg(value_name = "EXPERIMENT.yaml", required_unless_present = "tables", requires = "output")]
    experiment: Option<PathBuf>,
    /// The folder for the results. Runs that it already holds are not done again
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Do only the I-th of N parts; the parts may run at once, into one folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check the experiment, load or download its inputs and count the runs, but do none
    #[arg(long)]
    dry_run: bool,
    /// Also reuse runs that another build of this program did, as after adding a plugin
    #[arg(long)]
    any_build: bool,
    /// Run nothing: write and print the tables of what this folder holds
    #[arg(long, value_name = "DIR", conflicts_with_all = ["experiment", "output", "shard", "dry_run", "any_build", "Trial"])]
    tables: Option<PathBuf>,
    #[command(flatten)]
    trial: Trial,
}

#[derive(Args)]
#[command(next_help_heading = "A smaller trial")]
struct Trial {
    /// Keep only these pairs
    #[arg(long, value_name = "NAME")]
    pair: Vec<String>,
    /// Use the seeds below N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    seeds: Option<u16>,
    /// How many words to load from each space
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// Change one setting in every pipeline that has it, as in `sdi.patience=20`
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl Grid {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let path = self.output.as_ref().or(self.tables.as_ref()).expect("clap requires one of them");
        let folder = Folder::new(path)?;
        let Some(experiment) = &self.experiment else {
            return print(&folder.write_views(&folder.plan()?)?, Tally::default(), console);
        };
        let Trial { pair, seeds, max_vocab, set } = &self.trial;
        let overrides = Overrides {
            pairs: pair.clone(),
            seeds: *seeds,
            max_vocab: *max_vocab,
            set: set.clone(),
            any_build: self.any_build,
        };
        let grid = grid::Grid::prepare(experiment, &overrides, &folder, backend, &|notice| console.notice(notice))?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let tally = grid.foresee(shard);
        let foreseen = format!("Runs to do: {}. Already in {}: {}.", tally.new, path.display(), tally.reused);
        if self.dry_run {
            return console.result(&json!({ "runs": tally }), |out| writeln!(out, "{foreseen}"));
        }
        console.info(&foreseen);

        let settings = Settings { observer: Some(console.listener().observer()), ..Settings::default() };
        let (results, tally) = grid.run(shard, &settings, &|progress| show(progress, console))?;
        print(&results, tally, console)?;
        match tally.errors {
            0 => Ok(()),
            errors => Err(Error::Invalid(format!(
                "{errors} of {} runs ended in an error; the others are saved, and the same command tries these again",
                tally.new
            ))),
        }
    }
}

fn show(progress: Progress, console: &Console) {
    match progress {
        Progress::Started { label, number, total } => console.info(&format!("[{number}/{total}] {label}")),
        Progress::Finished { label, outcome: Outcome::Error(cause) } => console.warn(&format!("{label}: {cause}")),
        Progress::Finished { outcome: Outcome::Run(run), .. } => {
            let score = run.evaluation.map(|scores| format!(", P@1 {:.1}%", 100.0 * scores.p_at_1));
            console.info(&format!("verdict: {}{}", run.verdict, score.unwrap_or_default()));
        }
        Progress::Finished { .. } => {}
    }
}

fn print(results: &Results, tally: Tally, console: &Console) -> Result<()> {
    let value = json!({ "runs": tally, "notes": results.notes(), "tables": results.tables() });
    console.result(&value, |out| out.write_all(grid::markdown(results).as_bytes()))
}
