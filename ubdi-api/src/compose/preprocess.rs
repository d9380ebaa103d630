use std::{borrow::Cow, collections::HashMap, fmt, sync::Mutex};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use serde_json::json;

use crate::{Context, Error, Preprocessor, Result, Sides, Space, Spaces, Stage, Transform};

/// The preprocessors of each side: written as one list, or as `{source: [..], target: [..]}`.
#[derive(Clone, Debug, Default)]
pub struct Preprocess(pub Sides<Vec<Stage<dyn Preprocessor>>>);

/// Fitted transforms by side and list of preprocessors, so that a run fits each list once.
pub(crate) type Fits = Mutex<HashMap<String, Transform>>;

impl Preprocess {
    /// The same list on both sides.
    pub fn both(steps: Vec<Stage<dyn Preprocessor>>) -> Self {
        Self(Sides::new(steps.clone(), steps))
    }

    pub fn from_value(value: serde_json::Value) -> Result<Self> {
        super::from_value(value)
    }

    /// Every loaded word of `spaces`, preprocessed from the raw vectors and padded to one width.
    pub fn apply(&self, spaces: &Spaces, cx: &Context) -> Result<Spaces> {
        let (source, target) = rayon::join(
            || Self::fit(&self.0.source, spaces.source.raw(), "source", cx),
            || Self::fit(&self.0.target, spaces.target.raw(), "target", cx),
        );
        Ok(Spaces { source: source?, target: target?, seeds: spaces.seeds.clone() }.padded())
    }

    /// One space after `steps`, unpadded. `cx` remembers the fit by `side`, so each space needs its own name.
    pub fn fit(steps: &[Stage<dyn Preprocessor>], mut space: Space, side: &str, cx: &Context) -> Result<Space> {
        for (position, step) in steps.iter().enumerate() {
            let key = format!("{side} {}", json!(steps[..=position]));
            let known = cx.fits().lock().expect("nothing panics under this lock").get(&key).cloned();
            let transform = match known {
                Some(transform) => transform,
                None => {
                    let in_stage = |cause| Error::Stage { name: step.plugin.name, cause: Box::new(cause) };
                    let fitted = step.method.fit(&space, &mut cx.for_fitting()).map_err(in_stage)?;
                    if !fitted.is_finite() || fitted.output_width(space.width()).is_none_or(|width| width == 0) {
                        return Err(in_stage(Error::input(format!(
                            "it found no usable transform for the {side} vectors"
                        ))));
                    }
                    let transform = space.transform().then(fitted);
                    cx.fits().lock().expect("nothing panics under this lock").entry(key).or_insert(transform).clone()
                }
            };
            space = space.under(transform);
        }
        Ok(space)
    }
}

impl Serialize for Preprocess {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Sides { source, target } = &self.0;
        if json!(source) == json!(target) { source.serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Preprocess {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrSides)
    }
}

struct ListOrSides;

impl<'de> Visitor<'de> for ListOrSides {
    type Value = Preprocess;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of preprocessors, or `{source: [..], target: [..]}`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Preprocess, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(list)).map(Preprocess::both)
    }

    fn visit_map<A: MapAccess<'de>>(self, sides: A) -> Result<Preprocess, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(sides)).map(Preprocess)
    }
}

impl JsonSchema for Preprocess {
    fn schema_name() -> Cow<'static, str> {
        "preprocess".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        type List = Vec<Stage<dyn Preprocessor>>;
        json_schema!({ "anyOf": [generator.subschema_for::<List>(), generator.subschema_for::<Sides<List>>()] })
    }
}
