//! What follows from a plugin's registration and its schema.

use ubdi_api::{Kind, Plugin, Value, json};

use crate::{
    failure::{Verdict, on, require},
    fixture::Fixture,
    subject::{Subject, Trial},
};

const STAGE_KEYS: [&str; 3] = ["preprocess", "words", "handover"];

pub(super) fn is_well_formed(subject: &Subject) -> Verdict {
    let plugin = subject.plugin;
    require(is_kebab_case(plugin.name), || "its name is not kebab-case".into())?;
    require(!plugin.summary.is_empty(), || "it has no summary".into())?;
    for (key, schema) in properties(plugin) {
        require(is_kebab_case(&key), || format!("`{key}` is not kebab-case"))?;
        require(schema["description"].is_string(), || format!("`{key}` has no doc comment"))?;
        let hidden = plugin.kind != Kind::Preprocessor && STAGE_KEYS.contains(&key.as_str());
        require(!hidden, || format!("`{key}` is a key of every stage, so the plugin would never get it"))?;
    }
    let written = subject.written();
    let again = on("as written out", Subject::read(plugin, written.clone()))?.written();
    require(again == written, || format!("{written} reads back as {again}"))
}

pub(super) fn guards_its_parameters(subject: &Subject) -> Verdict {
    require(subject.with("no-such-key", json!(1)).is_err(), || "it accepts an unknown key".into())?;
    let fixture = Fixture::sized(30, 4);
    for (key, schema) in properties(subject.plugin) {
        for value in forbidden(&schema) {
            require(subject.with(&key, value.clone()).is_err(), || format!("it accepts `{key}: {value}`"))?;
        }
        for value in extremes(&schema) {
            if let Ok(extreme) = subject.with(&key, value.clone()) {
                on(
                    format_args!("`{key}: {value}`, which its schema allows"),
                    extreme.survives(&fixture, &Trial::cut(3)),
                )?;
            }
        }
    }
    Ok(())
}

fn properties(plugin: &Plugin) -> Vec<(String, Value)> {
    plugin.schema()["properties"].as_object().cloned().into_iter().flatten().collect()
}

fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()))
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|names| names.contains(&json!(name)))
}

/// The schema's bound of this name, moved by `offset`, in the schema's own type.
fn bound(schema: &Value, name: &str, offset: f64) -> Option<Value> {
    let number = schema[name].as_f64()? + offset;
    Some(if has_type(schema, "integer") { json!(number as i64) } else { json!(number) })
}

/// Values that break the schema's type or one of its bounds.
fn forbidden(schema: &Value) -> Vec<Value> {
    let bounds = [("minimum", -1.0), ("maximum", 1.0), ("exclusiveMinimum", 0.0), ("exclusiveMaximum", 0.0)];
    let mut values: Vec<Value> = bounds.iter().filter_map(|&(name, offset)| bound(schema, name, offset)).collect();
    if ["integer", "number", "boolean", "array"].iter().any(|name| has_type(schema, name)) {
        values.push(json!("text"));
    }
    if schema["minItems"].as_u64().is_some_and(|least| least > 0) {
        values.push(json!([]));
    }
    if has_type(schema, "array") {
        values.extend(forbidden(&schema["items"]).into_iter().map(|item| json!([item])));
    }
    values
}

/// The least values that the schema allows, and each of its choices. Large ones could take hours.
fn extremes(schema: &Value) -> Vec<Value> {
    let mut values = Vec::new();
    if has_type(schema, "integer") || has_type(schema, "number") {
        values.extend(bound(schema, "minimum", 0.0).map_or(vec![json!(0), json!(-1)], |least| vec![least]));
    }
    if has_type(schema, "number") {
        values.extend(bound(schema, "maximum", 0.0));
    }
    if has_type(schema, "boolean") {
        values.extend([json!(true), json!(false)]);
    }
    if has_type(schema, "array") {
        values.push(json!([]));
        values.extend(extremes(&schema["items"]).into_iter().map(|item| json!([item])));
    }
    let listed = |key: &str| schema[key].as_array().into_iter().flatten();
    values.extend(schema.get("const").into_iter().chain(listed("enum")).cloned());
    values.extend(listed("oneOf").chain(listed("anyOf")).flat_map(extremes));
    values
}
