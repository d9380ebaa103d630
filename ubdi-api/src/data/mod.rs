//! What stages take and give.

mod alignment;
mod dictionary;
mod provenance;
mod shuffle;
mod space;
mod transform;
mod vocabulary;

pub use alignment::Alignment;
pub use dictionary::{Dictionary, Direction, Pair};
pub use provenance::Provenance;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use space::{Space, Spaces};
pub use transform::{Step, Transform};
pub use vocabulary::{RowKind, RowOrder, Vocabulary, romanize};

/// One value for the source and one for the target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sides<T> {
    pub source: T,
    pub target: T,
}

impl<T> Sides<T> {
    pub fn new(source: T, target: T) -> Self {
        Self { source, target }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides::new(change(self.source), change(self.target))
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides::new(&self.source, &self.target)
    }

    pub fn swapped(self) -> Self {
        Self::new(self.target, self.source)
    }
}
