//! What a run is told: the pipeline and the few settings that repeat it.

mod limits;
mod presets;
mod yaml;

use std::{num::NonZeroUsize, path::Path};

pub use presets::Preset;
use serde::{Deserialize, Serialize};
use ubdi_api::{Effort, Initializer, Pipeline, Refiner, Stage, json, set_path};

use crate::{Error, Result};

/// Everything besides the input files that decides a run's result.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a pipeline: `initializer: NAME` and `refiners: [NAMES]`"
)]
pub struct Config {
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub effort: Effort,
    /// How many words to load from each space.
    #[serde(default = "default_max_vocab")]
    pub max_vocab: NonZeroUsize,
    pub initializer: Stage<dyn Initializer>,
    #[serde(default)]
    pub refiners: Vec<Stage<dyn Refiner>>,
}

fn default_max_vocab() -> NonZeroUsize {
    const { NonZeroUsize::new(200_000).unwrap() }
}

impl Config {
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_yaml(Preset::find(name)?.yaml, &format!("preset `{name}`"))
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let text = ubdi_datasets::read_text(path, limits::BYTES)?;
        Self::from_yaml(&text, &path.display().to_string())
    }

    /// `origin` names the text in errors.
    pub fn from_yaml(text: &str, origin: &str) -> Result<Self> {
        yaml::parse(text).map_err(|fault| Error::Invalid(fault.in_file(origin)))
    }

    /// The YAML with every default written out.
    pub fn to_yaml(&self) -> String {
        yaml::write(self)
    }

    /// Applies one `PATH=VALUE`, where the value is YAML. See [`set_path`] for the path.
    pub fn set(&self, assignment: &str) -> Result<Self> {
        let invalid = |cause: String| Error::Invalid(format!("--set {assignment}: {cause}"));
        let (path, value) = assignment.split_once('=').ok_or_else(|| invalid("expected PATH=VALUE".into()))?;
        let value = yaml::parse(value).map_err(|fault| invalid(fault.message))?;
        let mut whole = json!(self);
        set_path(&mut whole, path.trim(), &value).map_err(|cause| invalid(cause.to_string()))?;
        serde_json::from_value(whole).map_err(|cause| invalid(with_nearest_name(cause.to_string())))
    }

    pub fn pipeline(&self) -> Pipeline {
        Pipeline { initializer: self.initializer.clone(), refiners: self.refiners.clone() }
    }
}

/// Adds the nearest valid name to serde's "unknown field `a`, expected one of `b`, `c`".
fn with_nearest_name(message: String) -> String {
    let unknown = ["unknown field `", "unknown variant `"].iter().find_map(|start| message.find(start));
    let mut names = message[unknown.unwrap_or(message.len())..].split('`').skip(1).step_by(2);
    match names.next().and_then(|unknown| ubdi_api::nearest_name(unknown, names)) {
        Some(nearest) => format!("{message}; did you mean `{nearest}`?"),
        None => message,
    }
}
