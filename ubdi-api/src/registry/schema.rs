//! Turns what `schemars` derives into the JSON that we show.

use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::Value;

/// A schema with no references, so that each key can be read in place.
pub(crate) fn inlined(build: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    finished(build(&mut settings.into_generator()))
}

pub(crate) fn finished(schema: Schema) -> Value {
    let mut schema = schema.to_value();
    narrow_floats(&mut schema);
    schema
}

/// `schemars` widens a default of `0.1f32` to 0.10000000149.
fn narrow_floats(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(narrow_floats),
        Value::Object(entries) => entries.values_mut().for_each(narrow_floats),
        Value::Number(number) if number.is_f64() => {
            let widened = number.as_f64().filter(|&wide| f64::from(wide as f32) == wide);
            if let Some(written) = widened.and_then(|wide| (wide as f32).to_string().parse::<f64>().ok()) {
                *value = written.into();
            }
        }
        _ => {}
    }
}
