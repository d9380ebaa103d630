//! Enforces the ranges in a parameter schema, so that each is stated once.

use serde_json::Value;

type Holds = fn(&f64, &f64) -> bool;

const BOUNDS: [(&str, &str, Holds); 4] = [
    ("minimum", "at least", f64::ge),
    ("maximum", "at most", f64::le),
    ("exclusiveMinimum", "above", f64::gt),
    ("exclusiveMaximum", "below", f64::lt),
];

pub(super) fn check(parameters: &Value, schema: &Value) -> Result<(), String> {
    let Value::Object(parameters) = parameters else { return Ok(()) };
    parameters.iter().try_for_each(|(key, value)| check_value(key, value, &schema["properties"][key]))
}

fn check_value(key: &str, value: &Value, schema: &Value) -> Result<(), String> {
    match value {
        // JSON has no other way to write NaN or infinity.
        Value::Null if schema["type"] == "number" => Err(format!("`{key}` must be a finite number")),
        Value::Number(number) => {
            BOUNDS.iter().try_for_each(|(name, words, holds)| match (number.as_f64(), schema[name].as_f64()) {
                (Some(number), Some(bound)) if !holds(&number, &bound) => {
                    Err(format!("`{key}` must be {words} {bound}, not {number}"))
                }
                _ => Ok(()),
            })
        }
        Value::Array(items) => match schema["minItems"].as_u64() {
            Some(least) if (items.len() as u64) < least => Err(format!("`{key}` must list at least {least}")),
            _ => items.iter().try_for_each(|item| check_value(key, item, &schema["items"])),
        },
        _ => check(value, schema),
    }
}
