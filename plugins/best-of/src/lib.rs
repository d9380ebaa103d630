//! Runs several pipelines, each with several seeds and settings, and keeps the best without
//! looking at gold data. It stands wherever an initializer or a refiner can.

mod candidate;
mod choice;
mod confirmation;
mod held_out;
mod trial;
mod variant;

use std::collections::BTreeMap;

use serde::{Deserializer, Serializer, de::Error as _};
use ubdi_api::{Value, prelude::*};
use ubdi_procrustes as _;
use ubdi_vecmap_init as _;

use crate::candidate::{Candidate, Continued, Fresh};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields, bound = "C: Candidate")]
#[schemars(bound = "C: Candidate")]
struct BestOf<C> {
    /// The pipelines to try. One that needs seed pairs is skipped where there are none, one with
    /// an `effort` in a run with less, and one with `rows` (`words` or `sentences`) on the other kind.
    #[schemars(length(min = 1))]
    candidates: Vec<C>,
    /// How many seeds each candidate runs with, unless it has `restarts` of its own.
    #[schemars(range(min = 1, max = 10_000))]
    restarts: usize,
    /// Paths as for `--set`, each with the values to try in every candidate. All combinations run.
    vary: BTreeMap<String, Vec<Value>>,
    /// What chooses: the unsupervised criterion in this stage's spaces, or a fifth of the seed
    /// pairs, held out; the winner then runs again with all of them.
    by: By,
    /// With `aligned`, try the candidates in order and stop at the first whose verdict is that, or
    /// once the best is `unsure` and a second has found the same translations.
    until: Option<Until>,
    /// Further searches, run in turn until one finds the winner's map. If none does,
    /// the run is no more than `unsure`. A winner that learned from seed pairs needs none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    confirm: Vec<Fresh>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum By {
    Criterion,
    HeldOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Until {
    Aligned,
}

impl<C: Candidate> Default for BestOf<C> {
    fn default() -> Self {
        Self {
            candidates: vec![C::plain()],
            restarts: 1,
            vary: BTreeMap::new(),
            by: By::Criterion,
            until: None,
            confirm: Vec::new(),
        }
    }
}

const SUMMARY: &str = "Run restarts and variants of any pipelines, and keep the best without gold data";
const PAPER: &str =
    "Hartmann, Kementchedjhieva and Søgaard 2019, Comparing unsupervised word translation methods step by step";

register!(
    Plugin::initializer::<BestOf<Fresh>>("best-of", SUMMARY)
        .paper(PAPER)
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(20_000)
        .tags(&[Tag::Stochastic])
        .small(|| json!({ "restarts": 2, "vary": { "vecmap.csls": [0, 10] } }))
);

register!(
    Plugin::refiner::<BestOf<Continued>>("best-of", SUMMARY)
        .paper(PAPER)
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(20_000)
        .tags(&[Tag::Stochastic])
        .small(|| json!({ "vary": { "procrustes.rounds": [0, 3] } }))
);

impl Initializer for BestOf<Fresh> {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        self.choose(spaces, &(), cx)
    }
}

impl Refiner for BestOf<Continued> {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        self.choose(spaces, &start, cx)
    }
}

impl<C: Candidate> Serialize for BestOf<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Builds every variant once, so that a bad path or value is refused before any data is read.
impl<'de, C: Candidate> Deserialize<'de> for BestOf<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let best_of = Self::deserialize(deserializer)?;
        variant::variants(&best_of.candidates, &best_of.vary).map_err(D::Error::custom)?;
        Ok(best_of)
    }
}
