//! What a stage may say, as JSON Schema. The parser, the help and editors all read it from here.

use std::{borrow::Cow, num::NonZeroUsize};

use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, json_schema};
use serde_json::{Map, Value, json};

use crate::{Handover, Kind, Method, Plugin, Preprocess, Stage, registry::schema};

/// The schema of a file that holds stages, with every linked plugin and its keys in it.
pub fn editor_schema<T: JsonSchema>() -> Value {
    // The draft that editors support in full.
    schema::finished(SchemaSettings::draft07().into_generator().into_root_schema_for::<T>())
}

impl Plugin {
    /// [`Self::schema`], followed by the keys that every stage of its kind takes.
    pub fn stage_schema(&self) -> Value {
        schema::inlined(|generator| self.stage_schema_in(generator))
    }

    fn stage_schema_in(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = self.schema_in(generator);
        let mut add = |name: &str, mut key: Schema, default: Value, meaning: &str| {
            key.ensure_object().extend([("description".into(), meaning.into()), ("default".into(), default)]);
            schema.ensure_object().entry("properties").or_insert(json!({}))[name] = key.into();
        };
        if self.kind != Kind::Preprocessor {
            let preprocess = generator.subschema_for::<Preprocess>();
            add("preprocess", preprocess, self.default_preprocess(), "Applied to the raw vectors.");
            let words = generator.subschema_for::<Option<NonZeroUsize>>();
            add("words", words, self.words.into(), "How many of the most frequent words it sees; `null` for all.");
        }
        if self.kind == Kind::Refiner {
            let handover = generator.subschema_for::<Option<Handover>>();
            add("handover", handover, Value::Null, "`{direction, words}` induces the incoming dictionary anew.");
        }
        schema
    }
}

impl<M: Method + ?Sized> JsonSchema for Stage<M> {
    fn schema_name() -> Cow<'static, str> {
        M::KIND.to_string().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // Stages nest, so the whole registry fits only where it can be referred to.
        if generator.settings().inline_subschemas {
            return json_schema!({ "title": M::KIND, "type": ["string", "object"], "maxProperties": 1 });
        }
        let plugins: Vec<_> = Plugin::all().into_iter().filter(|plugin| plugin.kind == M::KIND).collect();
        let configured = |plugin: &&Plugin| {
            let mut keys = plugin.stage_schema_in(generator).to_value();
            keys["description"] = plugin.summary.into();
            // `name:` with nothing after it means the defaults, and the parser refuses unknown keys for every plugin.
            keys["type"] = json!(["object", "null"]);
            keys["additionalProperties"] = false.into();
            (plugin.name.to_owned(), keys)
        };
        let names: Vec<_> = plugins.iter().map(|plugin| plugin.name).collect();
        let properties: Map<_, _> = plugins.iter().map(configured).collect();
        json_schema!({
            "anyOf": [
                { "type": "string", "enum": names },
                {
                    "type": "object", "minProperties": 1, "maxProperties": 1,
                    "properties": properties, "additionalProperties": false,
                },
            ],
        })
    }
}
