//! What a run is told: the pipeline and the few settings that repeat it.

mod limits;
mod place;
mod presets;
pub(crate) mod yaml;

use std::{num::NonZeroUsize, path::Path};

pub use presets::Preset;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ubdi_api::{
    Effort, Initializer, Pipeline, Refiner, Stage, Value, json,
    prelude::{JsonSchema, schemars},
    set_path,
};

use crate::{Error, Result};

/// Everything besides the input files that decides a run's result.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "ubdi pipeline")]
#[serde(
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a pipeline: `initializer: NAME` and `refiners: [NAMES]`"
)]
pub struct Config {
    /// The seed of every random choice.
    #[serde(default)]
    pub seed: u64,
    /// How long to keep searching while the result is unsure.
    #[serde(default)]
    pub effort: Effort,
    /// How many words to load from each space.
    #[serde(default = "default_max_vocab")]
    pub max_vocab: NonZeroUsize,
    /// What finds the first alignment.
    pub initializer: Stage<dyn Initializer>,
    /// What improves it, in order.
    #[serde(default)]
    pub refiners: Vec<Stage<dyn Refiner>>,
}

pub(crate) const DEFAULT_MAX_VOCAB: NonZeroUsize = NonZeroUsize::new(200_000).unwrap();

fn default_max_vocab() -> NonZeroUsize {
    DEFAULT_MAX_VOCAB
}

pub(crate) const DEFAULT_PRESET: &str = "auto";

impl Default for Config {
    fn default() -> Self {
        Self::preset(DEFAULT_PRESET).expect("the tests read every preset")
    }
}

impl From<Pipeline> for Config {
    fn from(Pipeline { initializer, refiners }: Pipeline) -> Self {
        Self { seed: 0, effort: Effort::default(), max_vocab: DEFAULT_MAX_VOCAB, initializer, refiners }
    }
}

impl Config {
    pub fn preset(name: &str) -> Result<Self> {
        Self::from_yaml(Preset::find(name)?.yaml, &format!("preset `{name}`"))
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        Self::from_yaml(&yaml::read(path)?, &path.display().to_string())
    }

    /// `origin` names the text in errors.
    pub fn from_yaml(text: &str, origin: &str) -> Result<Self> {
        from_yaml(text, origin)
    }

    /// The JSON Schema of pipeline files, with every linked plugin in it.
    pub fn schema() -> Value {
        ubdi_api::editor_schema::<Self>()
    }

    /// The YAML with every default written out.
    pub fn to_yaml(&self) -> String {
        yaml::write(self)
    }

    /// Applies one `PATH=VALUE`, where the value is YAML. See [`set_path`] for the path.
    pub fn set(&self, assignment: &str) -> Result<Self> {
        with_setting(self, assignment)
    }

    /// With what the user asked for besides the pipeline: each `PATH=VALUE` in turn, then the rest.
    pub fn overridden(
        self,
        set: &[String],
        seed: Option<u64>,
        effort: Option<Effort>,
        max_vocab: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let config = set.iter().try_fold(self, |config, assignment| config.set(assignment))?;
        Ok(Self {
            seed: seed.unwrap_or(config.seed),
            effort: effort.unwrap_or(config.effort),
            max_vocab: max_vocab.unwrap_or(config.max_vocab),
            ..config
        })
    }

    pub fn pipeline(&self) -> Pipeline {
        Pipeline { initializer: self.initializer.clone(), refiners: self.refiners.clone() }
    }
}

pub(crate) fn from_yaml<T: DeserializeOwned>(text: &str, origin: &str) -> Result<T> {
    yaml::parse(text).map_err(|fault| Error::Invalid(fault.in_file(origin)))
}

pub(crate) fn with_setting<T: Serialize + DeserializeOwned>(settings: &T, assignment: &str) -> Result<T> {
    let invalid = |cause: String| Error::Invalid(format!("--set {assignment}: {cause}"));
    let (path, value) = parse_assignment(assignment).map_err(invalid)?;
    let mut whole = json!(settings);
    set_path(&mut whole, path, &value).map_err(|cause| invalid(cause.to_string()))?;
    from_value(whole).map_err(invalid)
}

/// Splits `PATH=VALUE`, where the value is YAML.
pub(crate) fn parse_assignment(assignment: &str) -> Result<(&str, Value), String> {
    let (path, value) = assignment.split_once('=').ok_or("expected PATH=VALUE")?;
    Ok((path.trim(), yaml::parse(value).map_err(|fault| fault.message)?))
}

pub(crate) fn from_value<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_json::from_value(value).map_err(|cause| with_nearest_name(cause.to_string()))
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
