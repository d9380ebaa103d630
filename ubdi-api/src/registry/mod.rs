//! The plugins that are linked into the program.

mod ranges;
pub(crate) mod schema;
mod tags;

use std::{fmt, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned, de::Error as _};
use serde_json::{Value, json};
pub use tags::{Strength, Tag};

use crate::{Initializer, Preprocessor, Refiner, nearest_name};

/// What a plugin's struct must derive. Give it `#[serde(default, deny_unknown_fields)]`.
///
/// Doc comments become the help text. Ranges such as `#[schemars(range(min = 1))]`,
/// `#[schemars(extend("exclusiveMinimum" = 0))]` and `#[schemars(length(min = 1))]` are enforced
/// when a pipeline is read.
pub trait Parameters: Default + Serialize + DeserializeOwned + JsonSchema + 'static {}

impl<T: Default + Serialize + DeserializeOwned + JsonSchema + 'static> Parameters for T {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Preprocessor,
    Initializer,
    Refiner,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Preprocessor => "preprocessor",
            Self::Initializer => "initializer",
            Self::Refiner => "refiner",
        })
    }
}

/// A configured plugin, and its parameters with every default filled in.
type Built<M> = Result<(Arc<M>, Value), erased_serde::Error>;
pub type Build<M> = fn(&mut dyn erased_serde::Deserializer) -> Built<M>;

#[derive(Clone, Copy)]
enum Builder {
    Preprocessor(Build<dyn Preprocessor>),
    Initializer(Build<dyn Initializer>),
    Refiner(Build<dyn Refiner>),
}

/// One of the three traits, as a type: `dyn Preprocessor`, `dyn Initializer` or `dyn Refiner`.
pub trait Method: 'static {
    const KIND: Kind;

    #[doc(hidden)]
    fn builder(plugin: &Plugin) -> Option<Build<Self>>;
}

/// What the registry knows of a plugin. Pass it to [`register!`](crate::register).
#[derive(Clone, Copy)]
pub struct Plugin {
    pub name: &'static str,
    pub kind: Kind,
    pub summary: &'static str,
    pub paper: Option<&'static str>,
    /// The default of the stage's `words`; all words if there is none.
    pub words: Option<usize>,
    pub strength: Strength,
    pub tags: &'static [Tag],
    preprocess: fn() -> Value,
    small: fn() -> Value,
    schema: fn(&mut SchemaGenerator) -> Schema,
    builder: Builder,
}

inventory::collect!(Plugin);

macro_rules! method {
    ($kind:ident, $constructor:ident, $strength:ident) => {
        impl Method for dyn $kind {
            const KIND: Kind = Kind::$kind;

            fn builder(plugin: &Plugin) -> Option<Build<Self>> {
                if let Builder::$kind(build) = plugin.builder { Some(build) } else { None }
            }
        }

        impl Plugin {
            #[doc = concat!("Registers `P` as a [`", stringify!($kind), "`] under `name`.")]
            pub const fn $constructor<P: $kind + Parameters>(name: &'static str, summary: &'static str) -> Self {
                Self {
                    name,
                    kind: Kind::$kind,
                    summary,
                    paper: None,
                    words: None,
                    strength: Strength::$strength,
                    tags: &[],
                    preprocess: || json!([]),
                    small: || json!({}),
                    schema: P::json_schema,
                    builder: Builder::$kind(|input| {
                        parse::<P>(input).map(|(method, values)| (Arc::new(method) as Arc<dyn $kind>, values))
                    }),
                }
            }
        }
    };
}

method!(Preprocessor, preprocessor, RecoversAlways);
method!(Initializer, initializer, RecoversAlways);
method!(Refiner, refiner, ImprovesNearbyStart);

impl Plugin {
    pub const fn paper(self, paper: &'static str) -> Self {
        Self { paper: Some(paper), ..self }
    }

    /// The default of the stage's `preprocess`. The plugins that it names must be linked too.
    pub const fn preprocess(self, preprocess: fn() -> Value) -> Self {
        Self { preprocess, ..self }
    }

    /// The default of the stage's `words`.
    pub const fn words(self, words: usize) -> Self {
        Self { words: Some(words), ..self }
    }

    /// What conformance holds the plugin to.
    pub const fn strength(self, strength: Strength) -> Self {
        Self { strength, ..self }
    }

    pub const fn tags(self, tags: &'static [Tag]) -> Self {
        Self { tags, ..self }
    }

    /// Parameters under which conformance runs it on a few hundred words in about a second.
    pub const fn small(self, small: fn() -> Value) -> Self {
        Self { small, ..self }
    }

    /// Every linked plugin, by kind and then by name.
    pub fn all() -> Vec<&'static Self> {
        let mut plugins: Vec<_> = inventory::iter::<Self>.into_iter().collect();
        plugins.sort_by_key(|plugin| (plugin.kind, plugin.name));
        plugins
    }

    /// The plugin of this kind and name, or a message that names the nearest.
    pub fn find(kind: Kind, name: &str) -> Result<&'static Self, String> {
        let (of_kind, others): (Vec<&Self>, Vec<_>) = Self::all().into_iter().partition(|plugin| plugin.kind == kind);
        if of_kind.iter().filter(|plugin| plugin.name == name).count() > 1 {
            return Err(format!(
                "several {kind}s in this program are named `{name}`; register yours under another name"
            ));
        }
        let named = |plugins: &[&'static Self]| plugins.iter().copied().find(|plugin| plugin.name == name);
        named(&of_kind).ok_or_else(|| {
            match (named(&others), nearest_name(name, of_kind.iter().map(|plugin| plugin.name))) {
                (Some(other), _) => {
                    format!("`{name}` is among the {}s, not the {kind}s; `ubdi plugins` lists both", other.kind)
                }
                (None, Some(nearest)) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
                (None, None) => format!("unknown {kind} `{name}`; none is linked into this program"),
            }
        })
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag)
    }

    pub fn default_preprocess(&self) -> Value {
        (self.preprocess)()
    }

    pub fn small_parameters(&self) -> Value {
        (self.small)()
    }

    /// The JSON Schema of the plugin's own parameters, with their defaults and descriptions.
    pub fn schema(&self) -> Value {
        schema::inlined(self.schema)
    }

    pub(crate) fn schema_in(&self, generator: &mut SchemaGenerator) -> Schema {
        (self.schema)(generator)
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)
    }
}

fn parse<P: Parameters>(input: &mut dyn erased_serde::Deserializer) -> Result<(P, Value), erased_serde::Error> {
    let method: P = erased_serde::deserialize(input)?;
    // Through text, so that an f32 of 0.1 is not widened to 0.10000000149.
    let values = serde_json::to_string(&method)
        .and_then(|text| serde_json::from_str(&text))
        .map_err(erased_serde::Error::custom)?;
    ranges::check(&values, &schema::inlined(P::json_schema)).map_err(erased_serde::Error::custom)?;
    Ok((method, values))
}
