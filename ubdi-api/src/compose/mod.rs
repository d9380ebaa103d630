//! How plugins become stages, and stages a pipeline.

mod execute;
mod parse;
mod path;
mod pipeline;
mod preprocess;
mod schema;

use std::{fmt, sync::Arc};

pub use path::set_path;
pub use pipeline::{Checkpoint, Pipeline};
pub(crate) use preprocess::Fits;
pub use preprocess::Preprocess;
pub use schema::editor_schema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::{Direction, Error, Kind, Method, Plugin, Result};

/// A plugin with its parameters and the three keys that every stage takes.
///
/// It reads from and writes to YAML or JSON, so a plugin can take stages as parameters.
pub struct Stage<M: Method + ?Sized> {
    plugin: &'static Plugin,
    method: Arc<M>,
    parameters: Map<String, Value>,
    keys: StageKeys,
}

#[derive(Clone, Debug, Default, Serialize)]
struct StageKeys {
    preprocess: Preprocess,
    words: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    handover: Option<Handover>,
}

/// Induces a stage's incoming dictionary anew from the incoming transforms.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Handover {
    /// Which nearest neighbours make the dictionary.
    pub direction: Direction,
    /// How many of the most frequent words of each side take part.
    pub words: std::num::NonZeroUsize,
}

impl Default for Handover {
    fn default() -> Self {
        Self { direction: Direction::Union, words: const { std::num::NonZeroUsize::new(20_000).unwrap() } }
    }
}

impl<M: Method + ?Sized> Stage<M> {
    /// Reads a name, or a map from one name to its parameters.
    pub fn from_value(value: Value) -> Result<Self> {
        from_value(value)
    }

    pub fn plugin(&self) -> &'static Plugin {
        self.plugin
    }

    pub fn method(&self) -> &M {
        &self.method
    }

    pub fn preprocess(&self) -> &Preprocess {
        &self.keys.preprocess
    }

    pub fn with_preprocess(mut self, preprocess: Preprocess) -> Self {
        self.keys.preprocess = preprocess;
        self
    }
}

fn from_value<T: serde::de::DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::config(error.to_string()))
}

/// Writes every default out, so that the result repeats the run.
impl<M: Method + ?Sized> Serialize for Stage<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parameters = self.parameters.clone();
        if let (Kind::Initializer | Kind::Refiner, Value::Object(keys)) = (M::KIND, json!(self.keys)) {
            parameters.extend(keys);
        }
        if parameters.is_empty() { json!(self.plugin.name) } else { json!({ self.plugin.name: parameters }) }
            .serialize(serializer)
    }
}

impl<M: Method + ?Sized> Clone for Stage<M> {
    fn clone(&self) -> Self {
        Self {
            plugin: self.plugin,
            method: self.method.clone(),
            parameters: self.parameters.clone(),
            keys: self.keys.clone(),
        }
    }
}

impl<M: Method + ?Sized> fmt::Debug for Stage<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", json!(self))
    }
}
