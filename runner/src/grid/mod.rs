//! Experiments: pairs × pipelines × seeds, run into a folder that outlasts a kill.
//!
//! An experiment file expands into variants. With the loaded inputs, each run gets a key that
//! hashes all that decides its result, and the folder keeps one record for each key. The tables
//! are views of the plan and those records.

mod execute;
mod experiment;
mod folder;
mod inputs;
mod key;
mod labels;
mod plan;
mod published;
mod record;
mod results;
mod schedule;
mod tables;
mod variants;
mod views;

use std::path::Path;

pub use experiment::Overrides;
pub use folder::Folder;
pub use plan::{Plan, PlannedRow, Score};
pub use record::{Measured, Outcome, Run, Scores};
pub use results::{Entry, Results};
pub use schedule::Shard;
use serde::Serialize;
pub use tables::{Cell, Row, Table};
use ubdi_api::{Backend, Settings};
use ubdi_datasets::Notify;
pub use views::markdown;

use self::{execute::Executor, experiment::Experiment, inputs::Inputs, schedule::Job};
use crate::Result;

/// An experiment whose file and inputs have all been read and checked.
pub struct Grid {
    plan: Plan,
    jobs: Vec<Job>,
}

/// How many distinct runs of a shard there are of each kind.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    /// The folder held them already.
    pub reused: usize,
    pub new: usize,
    /// Those of the new ones that ended in an error.
    pub errors: usize,
}

/// What a grid tells its caller as it goes.
pub enum Progress<'a> {
    Started { label: &'a str, number: usize, total: usize },
    Finished { label: &'a str, outcome: &'a Outcome },
}

impl Grid {
    pub fn prepare(file: &Path, overrides: &Overrides, backend: &Backend, notify: Notify) -> Result<Self> {
        let experiment = Experiment::read(file, overrides)?;
        let variants = variants::expand(&experiment)?;
        let published = published::check(&experiment, &variants)?;
        let mut inputs = Inputs::new(&experiment, backend, notify)?;
        let (rows, jobs) = schedule::plan(&experiment, &variants, &mut inputs)?;
        Ok(Self { plan: Plan::new(&experiment, rows, published), jobs })
    }

    /// What [`Self::run`] would do.
    pub fn foresee(&self, folder: &Folder, shard: Shard) -> Tally {
        let own = self.jobs.iter().filter(|job| shard.has(job));
        let (reused, new): (Vec<_>, Vec<_>) = own.partition(|job| folder.has_result(job.key));
        Tally { reused: reused.len(), new: new.len(), errors: 0 }
    }

    /// Does each run of the shard for which the folder has no result, and writes the tables.
    pub fn run(
        self,
        folder: &Folder,
        shard: Shard,
        settings: &Settings,
        report: &dyn Fn(Progress),
    ) -> Result<(Results, Tally)> {
        folder.start(&self.plan)?;
        let mut tally = self.foresee(folder, shard);
        let mut executor = Executor::new(settings);
        let open = self.jobs.into_iter().filter(|job| shard.has(job) && !folder.has_result(job.key));
        for (job, number) in open.zip(1..) {
            report(Progress::Started { label: &job.label, number, total: tally.new });
            let outcome = executor.run(&job);
            // What an interrupt cut short is not the run's result.
            if settings.interrupt.is_raised() {
                break;
            }
            folder.record(job.key, &outcome)?;
            tally.errors += usize::from(matches!(outcome, Outcome::Error(_)));
            report(Progress::Finished { label: &job.label, outcome: &outcome });
        }
        Ok((folder.write_views(&self.plan)?, tally))
    }
}
