//! The pipelines that compete.

use std::num::NonZeroU16;

use serde::de::DeserializeOwned;
use ubdi_api::{Effort, RowKind, Stage, prelude::*};

pub trait Candidate: Terms + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// What it continues from.
    type Start: Sync;

    /// The candidate of a bare `best-of`.
    fn plain() -> Self;
    fn plugins(&self) -> Vec<&'static Plugin>;
    fn run(&self, spaces: &Spaces, start: &Self::Start, cx: &mut Context) -> Result<Alignment>;
    /// The start without what it may know of the source words for which `hidden` holds.
    fn hide(start: &Self::Start, spaces: &Spaces, hidden: &dyn Fn(&Pair) -> bool) -> Self::Start;

    fn can_run(&self, spaces: &Spaces, effort: Effort) -> bool {
        let lacks_seeds = spaces.seeds.is_none() && self.plugins().iter().any(|plugin| plugin.has(Tag::NeedsSeeds));
        !lacks_seeds && self.suits(spaces.row_kind(), effort)
    }
}

/// When a candidate runs, and how often.
pub trait Terms {
    fn suits(&self, rows: RowKind, effort: Effort) -> bool;
    fn restarts(&self) -> Option<usize>;
}

/// Puts the keys of [`Terms`] before a struct's own. Serde's `flatten` would lose the line of a bad key.
macro_rules! with_terms {
    ($(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Debug, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// Skip it in a run with less effort than this.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            effort: Option<Effort>,
            /// Skip it on the other kind of rows.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            rows: Option<RowKind>,
            /// How many seeds it runs with.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            restarts: Option<NonZeroU16>,
            $($own)*
        }

        impl Terms for $name {
            fn suits(&self, rows: RowKind, effort: Effort) -> bool {
                self.rows.is_none_or(|own| own == rows) && self.effort.is_none_or(|least| least <= effort)
            }

            fn restarts(&self) -> Option<usize> {
                self.restarts.map(|restarts| restarts.get().into())
            }
        }
    };
}

with_terms! {
    /// A candidate where `best-of` is the initializer.
    pub struct Fresh {
        initializer: Stage<dyn Initializer>,
        #[serde(default)]
        refiners: Vec<Stage<dyn Refiner>>,
    }
}

with_terms! {
    /// A candidate where `best-of` is a refiner. With no refiners it is the incoming alignment.
    pub struct Continued {
        refiners: Vec<Stage<dyn Refiner>>,
    }
}

impl Candidate for Fresh {
    type Start = ();

    fn plain() -> Self {
        Self::deserialize(json!({ "initializer": "vecmap" })).expect("`vecmap` is linked")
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
        Self::deserialize(json!({ "refiners": ["procrustes"] })).expect("`procrustes` is linked")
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
