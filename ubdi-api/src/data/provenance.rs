use serde::Serialize;

use crate::measure::Evaluation;

/// What an alignment was told, besides the vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Provenance {
    /// Whether it descends from a stage that read spellings.
    pub spellings: bool,
    /// Whether it descends from the user's seed pairs.
    pub seeds: bool,
    /// Whether it descends from a search whose result other searches did not find again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
    /// Its pipeline's score on seed pairs that were held out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_out: Option<Evaluation>,
}

impl Provenance {
    /// This, with all that `earlier` was told. A held-out score is not inherited.
    pub fn after(self, earlier: Self) -> Self {
        Self {
            spellings: self.spellings || earlier.spellings,
            seeds: self.seeds || earlier.seeds,
            ambiguous: self.ambiguous || earlier.ambiguous,
            ..self
        }
    }
}
