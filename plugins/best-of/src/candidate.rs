//! The pipelines that compete, and their variants.

use std::{collections::BTreeMap, num::NonZeroU16};

use serde::de::DeserializeOwned;
use ubdi_api::{Effort, RowKind, Stage, Value, prelude::*, set_path};

/// The most variants that `vary` may make.
const MAX_VARIANTS: usize = 10_000;

pub trait Candidate: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// What it continues from.
    type Start: Sync;

    /// The candidate of a bare `best-of`.
    fn plain() -> Self;
    fn effort(&self) -> Option<Effort>;
    fn rows(&self) -> Option<RowKind>;
    fn restarts(&self) -> Option<NonZeroU16>;
    fn plugins(&self) -> Vec<&'static Plugin>;
    fn run(&self, spaces: &Spaces, start: &Self::Start, cx: &mut Context) -> Result<Alignment>;
    /// The start without what it may know of the source words for which `hidden` holds.
    fn hide(start: &Self::Start, spaces: &Spaces, hidden: &dyn Fn(&Pair) -> bool) -> Self::Start;
}

/// A candidate where `best-of` is the initializer.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fresh {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rows: Option<RowKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restarts: Option<NonZeroU16>,
    initializer: Stage<dyn Initializer>,
    #[serde(default)]
    refiners: Vec<Stage<dyn Refiner>>,
}

/// A candidate where `best-of` is a refiner. With no refiners it is the incoming alignment.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Continued {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    effort: Option<Effort>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rows: Option<RowKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    restarts: Option<NonZeroU16>,
    refiners: Vec<Stage<dyn Refiner>>,
}

impl Candidate for Fresh {
    type Start = ();

    fn plain() -> Self {
        Self {
            effort: None,
            rows: None,
            restarts: None,
            initializer: Stage::from_value(json!("vecmap")).expect("`vecmap` is linked"),
            refiners: Vec::new(),
        }
    }

    fn effort(&self) -> Option<Effort> {
        self.effort
    }

    fn rows(&self) -> Option<RowKind> {
        self.rows
    }

    fn restarts(&self) -> Option<NonZeroU16> {
        self.restarts
    }

    fn plugins(&self) -> Vec<&'static Plugin> {
        [self.initializer.plugin()].into_iter().chain(self.refiners.iter().map(Stage::plugin)).collect()
    }

    fn run(&self, spaces: &Spaces, (): &(), cx: &mut Context) -> Result<Alignment> {
        Stage::run_all(&self.refiners, spaces, self.initializer.run(spaces, cx)?, cx)
    }

    fn hide((): &(), _: &Spaces, _: &dyn Fn(&Pair) -> bool) {}
}

impl Candidate for Continued {
    type Start = Alignment;

    fn plain() -> Self {
        Self {
            effort: None,
            rows: None,
            restarts: None,
            refiners: vec![Stage::from_value(json!("procrustes")).expect("`procrustes` is linked")],
        }
    }

    fn effort(&self) -> Option<Effort> {
        self.effort
    }

    fn rows(&self) -> Option<RowKind> {
        self.rows
    }

    fn restarts(&self) -> Option<NonZeroU16> {
        self.restarts
    }

    fn plugins(&self) -> Vec<&'static Plugin> {
        self.refiners.iter().map(Stage::plugin).collect()
    }

    fn run(&self, spaces: &Spaces, start: &Alignment, cx: &mut Context) -> Result<Alignment> {
        Stage::run_all(&self.refiners, spaces, start.clone(), cx)
    }

    /// Transforms that were fitted to the seed pairs know them all, so only a dictionary crosses.
    fn hide(start: &Alignment, spaces: &Spaces, hidden: &dyn Fn(&Pair) -> bool) -> Alignment {
        if !start.provenance().seeds {
            return start.clone();
        }
        Alignment::from_dictionary(start.dictionary(spaces).filter(|pair| !hidden(pair)))
            .with_provenance(start.provenance())
    }
}

/// A candidate with one value for each varied path.
pub struct Variant<C> {
    pub candidate: C,
    /// The candidate's position in the list.
    pub position: usize,
    pub values: BTreeMap<String, Value>,
}

pub fn variants<C: Candidate>(candidates: &[C], vary: &BTreeMap<String, Vec<Value>>) -> Result<Vec<Variant<C>>> {
    let count = vary.values().fold(candidates.len(), |count, values| count.saturating_mul(values.len()));
    if count > MAX_VARIANTS || vary.values().any(Vec::is_empty) {
        return Err(Error::config(format!("`vary` must make from 1 to {MAX_VARIANTS} variants, not {count}")));
    }
    let mut combinations = vec![BTreeMap::new()];
    for (path, values) in vary {
        let with = |chosen: &BTreeMap<String, Value>, value: &Value| {
            chosen.clone().into_iter().chain([(path.clone(), value.clone())]).collect()
        };
        combinations = combinations.iter().flat_map(|chosen| values.iter().map(|value| with(chosen, value))).collect();
    }
    let variant = |(position, values): (usize, &BTreeMap<String, Value>)| {
        let mut written = json!(candidates[position]);
        values.iter().try_for_each(|(path, value)| set_path(&mut written, path, value))?;
        let candidate = C::deserialize(written).map_err(|cause| Error::config(format!("under `vary`: {cause}")))?;
        Ok(Variant { candidate, position, values: values.clone() })
    };
    (0..candidates.len())
        .flat_map(|position| combinations.iter().map(move |values| (position, values)))
        .map(variant)
        .collect()
}
