use serde::Serialize;
use serde_json::{Map, Value};

use crate::Tag;

/// What one stage did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StageReport {
    pub name: &'static str,
    pub rounds: usize,
    pub seconds: f64,
    #[serde(skip)]
    pub tags: &'static [Tag],
    /// The round and value of each objective that the stage gave.
    #[serde(skip)]
    pub objectives: Vec<(usize, f64)>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub notes: Map<String, Value>,
    /// The stages that ran inside this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<StageReport>,
}

impl StageReport {
    /// Whether this stage, or one that ran inside it, has the tag.
    pub fn has(&self, tag: Tag) -> bool {
        self.tags.contains(&tag) || self.stages.iter().any(|stage| stage.has(tag))
    }
}
