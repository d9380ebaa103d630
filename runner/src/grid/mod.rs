//! Experiments: pairs × pipelines × seeds, run into a folder that outlasts a kill.
//!
//! An experiment file expands into variants. With the loaded inputs, each run gets a key that
//! hashes all that decides its result, and the folder keeps one record for each key. The tables
//! are views of the plan and those records.

mod builds;
mod execute;
mod experiment;
mod file;
mod folder;
mod inputs;
mod key;
mod labels;
mod listed;
mod method;
mod plan;
mod published;
mod record;
mod results;
mod schedule;
mod summaries;
mod tables;
mod variants;
mod views;

use std::path::Path;

pub use experiment::Overrides;
pub use folder::Folder;
pub use plan::Plan;
pub use record::{Measured, Outcome, Run, Scores};
pub use results::Results;
pub use schedule::Shard;
use serde::Serialize;
pub use tables::{Cell, Row, Table};
use ubdi_api::{Backend, Settings};
use ubdi_datasets::{Notice, Notify};
pub use views::{html, markdown};

use self::{
    builds::Builds,
    execute::Executor,
    experiment::Experiment,
    inputs::Inputs,
    plan::{PlannedRow, Score},
    results::Entry,
    schedule::Job,
};
use crate::Result;

/// An experiment whose file and inputs have all been read and checked.
pub struct Grid<'a> {
    folder: &'a Folder,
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

impl<'a> Grid<'a> {
    pub fn prepare(
        file: &Path,
        overrides: &Overrides,
        folder: &'a Folder,
        backend: &Backend,
        notify: Notify,
    ) -> Result<Self> {
        let experiment = Experiment::read(file, overrides)?;
        let variants = variants::expand(&experiment)?;
        let published = published::check(&experiment, &variants)?;
        let mut inputs = Inputs::new(&experiment, backend, notify)?;
        let builds = Builds::of(folder, overrides.any_build)?;
        let (rows, jobs) = schedule::plan(&experiment, &variants, &mut inputs, &builds)?;
        let outdated = jobs.iter().filter(|job| builds.another_has(job.run()) && !folder.has_result(job.key)).count();
        if outdated > 0 {
            notify(Notice::Info(format!(
                "Runs that only another build of the program has done: {outdated}. If its changes cannot affect them, \
                 --any-build reuses them."
            )));
        }
        Ok(Self { folder, plan: Plan::new(&experiment, rows, published, builds.all()), jobs })
    }

    /// What [`Self::run`] would do.
    pub fn foresee(&self, shard: Shard) -> Tally {
        let own = self.jobs.iter().filter(|job| shard.has(job));
        let (reused, new): (Vec<_>, Vec<_>) = own.partition(|job| self.folder.has_result(job.key));
        Tally { reused: reused.len(), new: new.len(), errors: 0 }
    }

    /// Does each run of the shard for which the folder has no result, and writes the tables.
    pub fn run(self, shard: Shard, settings: &Settings, report: &dyn Fn(Progress)) -> Result<(Results, Tally)> {
        let folder = self.folder;
        folder.start(&self.plan)?;
        let mut tally = self.foresee(shard);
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
