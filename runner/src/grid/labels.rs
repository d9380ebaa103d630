//! Names for the rows of a grid.

use serde_json::Map;
use ubdi_api::{Pipeline, Value, json};

/// The names of each pipeline's stages, and the settings that tell it from others with the same stages.
pub fn of_pipelines(pipelines: &[Pipeline]) -> Vec<String> {
    let described: Vec<_> = pipelines.iter().map(|pipeline| (stage_names(pipeline), settings(pipeline))).collect();
    let label = |(names, own): &(String, Vec<(String, Value)>)| {
        let alike: Vec<_> = described.iter().filter(|(other, _)| other == names).collect();
        let telling = own.iter().filter(|&setting| alike.iter().any(|(_, others)| !others.contains(setting)));
        join([names.clone()].into_iter().chain(telling.map(|(path, value)| assignment(path, value))))
    };
    described.iter().map(label).collect()
}

pub fn with_values(name: &str, values: &Map<String, Value>) -> String {
    join([name.to_owned()].into_iter().chain(values.iter().map(|(path, value)| assignment(path, value))))
}

pub fn join(parts: impl IntoIterator<Item = impl ToString>) -> String {
    let parts = parts.into_iter().map(|part| part.to_string());
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// As YAML's flow style has it.
pub fn plain(value: &Value) -> String {
    value.to_string().replace('"', "")
}

fn assignment(path: &str, value: &Value) -> String {
    format!("{path}={}", plain(value))
}

/// `none` keeps an initializer alone apart from the preset of its name.
fn stage_names(pipeline: &Pipeline) -> String {
    let refiners: Vec<&str> = pipeline.refiners.iter().map(|stage| stage.plugin().name).collect();
    let refiners = if refiners.is_empty() { "none".into() } else { refiners.join(" + ") };
    format!("{} + {refiners}", pipeline.initializer.plugin().name)
}

fn settings(pipeline: &Pipeline) -> Vec<(String, Value)> {
    let stages = [json!(pipeline.initializer)].into_iter().chain(pipeline.refiners.iter().map(|stage| json!(stage)));
    let entries = |value: Value| if let Value::Object(map) = value { map } else { Map::new() };
    let of_stage = |(name, keys)| entries(keys).into_iter().map(move |(key, value)| (format!("{name}.{key}"), value));
    stages.flat_map(entries).flat_map(of_stage).collect()
}
