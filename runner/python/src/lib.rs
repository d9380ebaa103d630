//! The compiled half of the Python package. `python/ubdi` converts the arguments, and holds what users call.

mod errors;
mod model;
mod worker;

use std::{ffi::OsString, num::NonZeroUsize, path::PathBuf};

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use ubdi::{Aligner, Config, Device, Folder, Seeds, api::Sides, datasets::LoadOptions};

use self::{
    errors::{choice, reworded},
    model::Model,
    worker::Worker,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(FromPyObject)]
enum Vectors<'py> {
    File(PathBuf),
    Rows(Option<Vec<String>>, PyReadonlyArray2<'py, f32>),
}

impl Vectors<'_> {
    /// Copies the rows, since Python may change them once the GIL is released.
    fn owned(self) -> PyResult<ubdi::Vectors> {
        Ok(match self {
            Self::File(path) => ubdi::Vectors::File(path),
            Self::Rows(words, rows) => {
                ubdi::Vectors::Rows { words, values: rows.as_slice()?.to_vec(), width: rows.shape()[1] }
            }
        })
    }
}

#[derive(FromPyObject)]
enum Pairs {
    File(PathBuf),
    Words(Vec<(String, String)>),
}

impl From<Pairs> for ubdi::Pairs {
    fn from(pairs: Pairs) -> Self {
        match pairs {
            Pairs::File(path) => Self::File(path),
            Pairs::Words(pairs) => Self::Words(pairs),
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    preset: Option<String>,
    config_file: Option<PathBuf>,
    config_text: Option<String>,
    set: Vec<String>,
    seed: Option<u64>,
    effort: Option<String>,
    max_vocab: Option<NonZeroUsize>,
    dictionary: Option<Pairs>,
    paired: bool,
    rows: Option<String>,
}

impl Options {
    fn aligner(self) -> ubdi::Result<Aligner> {
        let config = match (&self.config_file, &self.config_text, &self.preset) {
            (Some(path), ..) => Config::from_file(path)?,
            (_, Some(text), _) => Config::from_yaml(text, "config")?,
            (.., Some(preset)) => Config::preset(preset)?,
            _ => Config::default(),
        };
        let effort = self.effort.map(|name| choice("effort", &name)).transpose()?;
        let config = config.overridden(&self.set, self.seed, effort, self.max_vocab)?;
        let seeds = match self.dictionary {
            Some(pairs) => Seeds::Pairs(pairs.into()),
            None if self.paired => Seeds::PairedRows,
            None => Seeds::None,
        };
        let rows = LoadOptions { kind: self.rows.map(|name| choice("rows", &name)).transpose()?, ..Default::default() };
        Ok(Aligner { seeds, rows: Sides::new(rows.clone(), rows), keep_interrupted: false, ..Aligner::new(config) })
    }
}

#[pymodule]
mod _ubdi {
    use super::*;

    #[pymodule_export]
    use super::Model;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Gives the model, what its verdict rests on, and what to try next.
    #[pyfunction]
    fn align(
        py: Python,
        source: Vectors,
        target: Vectors,
        options: Options,
        device: String,
        threads: Option<NonZeroUsize>,
        progress: bool,
    ) -> PyResult<(Model, Vec<String>, Vec<String>)> {
        let (source, target) = (source.owned()?, target.owned()?);
        Worker::alone(threads, progress)?.run(py, move |listener, interrupt| {
            let backend = choice::<Device>("device", &device)?.open(None, &listener)?;
            let model = Aligner { backend, listener, interrupt, ..options.aligner()? }.align(source, target)?;
            let summary = model.summary(None).expect("the model is new");
            Ok((
                Model::new(model.into(), threads),
                summary.grounds(),
                summary.advice.into_iter().map(reworded).collect(),
            ))
        })
    }

    #[pyfunction]
    fn load(
        py: Python,
        path: PathBuf,
        source: Option<String>,
        target: Option<String>,
        device: String,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Model> {
        Worker::shared(threads)?.run(py, move |listener, _| {
            let backend = choice::<Device>("device", &device)?.open(None, &listener)?;
            path.metadata().map_err(|cause| ubdi::Error::File { action: "open", path: path.clone(), cause })?;
            Ok(Model::new(Folder::open(&path)?.between(source.as_deref(), target.as_deref())?.on(&backend), threads))
        })
    }

    /// Runs the `ubdi` command, and gives its exit status.
    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| ubdi::cli::run(arguments))
    }
}
