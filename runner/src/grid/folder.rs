//! The folder of a grid. Each file appears whole or not at all, and no file has to be locked, so
//! any number of processes can share it.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use ubdi_api::Value;
use ubdi_datasets::Draft;

use super::{Outcome, Plan, Results, key::Key, plan::FORMAT, views};
use crate::{Error, Result};

const PLAN: &str = "grid.json";
const RUNS: &str = "runs";

type View = fn(&Results) -> String;

/// The files that are made from the plan and the records. One that would be empty is left out.
const VIEWS: &[(&str, View)] = &[
    ("results.csv", views::results_csv),
    ("diagnostics.csv", views::diagnostics_csv),
    ("tables.md", views::markdown),
    ("tables.tex", views::latex),
    (crate::html::FILE_NAME, views::html),
];

pub struct Folder {
    path: PathBuf,
    builds: Vec<Key>,
}

impl Folder {
    /// Takes a grid's folder, or any other in which a grid would replace nothing. It writes nothing yet.
    pub fn new(path: &Path) -> Result<Self> {
        let mut folder = Self { path: path.into(), builds: Vec::new() };
        // The plan is written first and looked for last, as another shard may be starting.
        let taken = VIEWS.iter().find(|(name, _)| path.join(name).exists());
        if path.join(PLAN).try_exists().map_err(Error::file("open", path))? {
            folder.builds = folder.plan()?.builds;
        } else if let Some((name, _)) = taken {
            let shown = path.display();
            return Err(Error::Invalid(format!(
                "{shown} is no grid, and its {name} would be lost; name another folder"
            )));
        }
        Ok(folder)
    }

    pub(super) fn builds(&self) -> &[Key] {
        &self.builds
    }

    /// The experiment that was last started here.
    pub fn plan(&self) -> Result<Plan> {
        let path = self.path.join(PLAN);
        let refuse = |cause: String| Error::Invalid(format!("cannot open the grid {}: {cause}", path.display()));
        let damaged = |cause: &dyn ToString| {
            refuse(format!(
                "it is damaged or is not ubdi's ({}); move it away, or name another folder",
                cause.to_string()
            ))
        };
        let text = fs::read(&path).map_err(Error::file("read", &path))?;
        let plan: Value = serde_json::from_slice(&text).map_err(|cause| damaged(&cause))?;
        if let Some(format) = plan["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(refuse(format!("it is in format {format}, and this ubdi reads up to {FORMAT}; upgrade ubdi")));
        }
        let plan: Plan = serde_json::from_value(plan).map_err(|cause| damaged(&cause))?;
        if plan.is_whole() { Ok(plan) } else { Err(damaged(&"its lists are of unequal length")) }
    }

    /// Also rewrites the tables, so that none outlives the settings that it came from.
    pub(super) fn start(&self, plan: &Plan) -> Result<()> {
        fs::create_dir_all(self.path.join(RUNS)).map_err(Error::file("write", &self.path))?;
        write(&self.path.join(PLAN), &format!("{:#}\n", ubdi_api::json!(plan)))?;
        self.write_views(plan).map(drop)
    }

    /// An error is no result: its cause may have passed.
    pub(super) fn has_result(&self, key: Key) -> bool {
        self.outcome(key).is_some_and(|outcome| outcome.error().is_none())
    }

    pub(super) fn record(&self, key: Key, outcome: &Outcome) -> Result<()> {
        write(&self.path_of(key), &format!("{}\n", ubdi_api::json!(outcome)))
    }

    /// Writes the tables of the runs that have finished so far.
    pub fn write_views(&self, plan: &Plan) -> Result<Results> {
        let keys: HashSet<Key> = plan.rows.iter().flat_map(|row| row.runs.iter().flatten().copied()).collect();
        let read = || keys.iter().filter_map(|&key| Some((key, self.outcome(key)?))).collect();
        let mut results = Results::new(plan.clone(), read());
        // Another shard may finish meanwhile, and its tables must not be replaced by older ones.
        loop {
            for (name, view) in VIEWS {
                let (path, text) = (self.path.join(name), view(&results));
                if text.is_empty() { remove(&path)? } else { write(&path, &text)? }
            }
            if !results.update(read()) {
                return Ok(results);
            }
        }
    }

    /// A record that cannot be read counts as missing, so its run is done again.
    fn outcome(&self, key: Key) -> Option<Outcome> {
        serde_json::from_slice(&fs::read(self.path_of(key)).ok()?).ok()
    }

    fn path_of(&self, key: Key) -> PathBuf {
        self.path.join(RUNS).join(format!("{key}.json"))
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut draft = Draft::new(path)?;
        draft.file().write_all(text.as_bytes())?;
        draft.publish()
    };
    write().map_err(Error::file("write", path))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::file("remove", path)(cause)),
        _ => Ok(()),
    }
}
