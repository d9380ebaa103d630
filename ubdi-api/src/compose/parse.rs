//! Reads a stage straight from the caller's deserializer, so that an error at any depth keeps
//! the line and path that the format gives it.

use std::{fmt, marker::PhantomData, num::NonZeroUsize};

use serde::{
    Deserialize, Deserializer,
    de::{
        DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor,
        value::{MapAccessDeserializer, MapDeserializer},
    },
};
use serde_json::Value;

use super::{Handover, Preprocess, Stage, StageKeys};
use crate::{Kind, Method, Plugin, nearest_name};

impl<'de, M: Method + ?Sized> Deserialize<'de> for Stage<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StageVisitor(PhantomData))
    }
}

struct StageVisitor<M: ?Sized>(PhantomData<M>);

impl<'de, M: Method + ?Sized> Visitor<'de> for StageVisitor<M> {
    type Value = Stage<M>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the name of one {}, alone or as `name: {{parameters}}`", M::KIND)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Stage<M>, E> {
        Configure(Plugin::find(M::KIND, name).map_err(E::custom)?, PhantomData).visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Stage<M>, A::Error> {
        let plugin = map.next_key_seed(Name(|name: &str| Plugin::find(M::KIND, name)))?;
        let plugin = plugin.ok_or_else(|| A::Error::invalid_length(0, &self))?;
        let stage = map.next_value_seed(Configure(plugin, PhantomData))?;
        let name = plugin.name;
        let second = |key: &str| {
            Err::<(), _>(format!(
                "`{key}` stands beside `{name}`; indent it if it is a parameter, or make it a list item of its own"
            ))
        };
        map.next_key_seed(Name(second))?;
        Ok(stage)
    }
}

/// Judges a name while the deserializer still stands on it.
struct Name<F>(F);

impl<'de, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'de> for Name<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for Name<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        self.0(name).map_err(E::custom)
    }
}

/// Reads the parameters of a known plugin.
struct Configure<M: ?Sized>(&'static Plugin, PhantomData<M>);

impl<'de, M: Method + ?Sized> DeserializeSeed<'de> for Configure<M> {
    type Value = Stage<M>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Stage<M>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, M: Method + ?Sized> Visitor<'de> for Configure<M> {
    type Value = Stage<M>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the parameters of `{}`, as `{{key: value}}`", self.0.name)
    }

    fn visit_unit<E: Error>(self) -> Result<Stage<M>, E> {
        self.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Stage<M>, A::Error> {
        let plugin = self.0;
        let mut own = OwnParameters::new(map, plugin);
        let build = M::builder(plugin).expect("the plugin was looked up by its kind");
        let built = build(&mut <dyn erased_serde::Deserializer>::erase(MapAccessDeserializer::new(&mut own)));
        let (method, parameters) =
            built.map_err(|error| own.failure.take().unwrap_or_else(|| A::Error::custom(error)))?;
        let preprocess = own
            .preprocess
            .map_or_else(|| Preprocess::deserialize(plugin.default_preprocess()), Ok)
            .map_err(A::Error::custom)?;
        let words = own.words.map_or(plugin.words, |words| words.map(NonZeroUsize::get));
        let parameters = if let Value::Object(parameters) = parameters { parameters } else { Default::default() };
        Ok(Stage { plugin, method, parameters, keys: StageKeys { preprocess, words, handover: own.handover } })
    }
}

/// A map without the keys that every stage takes, which are kept aside as they go by.
struct OwnParameters<A, E> {
    map: A,
    plugin: &'static Plugin,
    valid_keys: Vec<String>,
    seen_keys: Vec<String>,
    preprocess: Option<Preprocess>,
    words: Option<Option<NonZeroUsize>>,
    handover: Option<Handover>,
    /// The map's own error, since passing through `erased_serde` would strip it of its line.
    failure: Option<E>,
}

impl<'de, A: MapAccess<'de>> OwnParameters<A, A::Error> {
    fn new(map: A, plugin: &'static Plugin) -> Self {
        let schema = plugin.stage_schema();
        let valid_keys = schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect();
        Self {
            map,
            plugin,
            valid_keys,
            seen_keys: Vec::new(),
            preprocess: None,
            words: None,
            handover: None,
            failure: None,
        }
    }

    fn next_own_key(&mut self) -> Result<Option<String>, A::Error> {
        loop {
            let (name, valid) = (self.plugin.name, &self.valid_keys);
            let known = |key: &str| match nearest_name(key, valid.iter().map(String::as_str)) {
                _ if self.seen_keys.iter().any(|seen| seen == key) => Err(format!("`{name}` is given `{key}` twice")),
                Some(nearest) if nearest == key => Ok(key.to_owned()),
                Some(nearest) => {
                    Err(format!("`{name}` has no key `{key}`; did you mean `{nearest}`? It takes {}", valid.join(", ")))
                }
                None => Err(format!("`{name}` takes no keys, but was given `{key}`")),
            };
            let key = self.map.next_key_seed(Name(known))?;
            self.seen_keys.extend(key.clone());
            match key.as_deref() {
                Some("preprocess") if self.plugin.kind != Kind::Preprocessor => {
                    self.preprocess = Some(self.map.next_value()?)
                }
                Some("words") if self.plugin.kind != Kind::Preprocessor => self.words = Some(self.map.next_value()?),
                Some("handover") if self.plugin.kind == Kind::Refiner => self.handover = self.map.next_value()?,
                _ => return Ok(key),
            }
        }
    }

    fn keep_failure<T>(&mut self, result: Result<T, A::Error>) -> Result<T, A::Error> {
        result.map_err(|error| {
            let copy = A::Error::custom(&error);
            self.failure = Some(error);
            copy
        })
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OwnParameters<A, A::Error> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let key = self.next_own_key();
        self.keep_failure(key)?.map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        let value = self.map.next_value_seed(seed);
        self.keep_failure(value)
    }
}
