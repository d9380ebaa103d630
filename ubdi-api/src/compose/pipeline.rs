use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Alignment, Context, Initializer, Refiner, Result, RowKind, Spaces, Stage, Tag, kernels::random};

/// An initializer and the refiners that follow it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    pub initializer: Stage<dyn Initializer>,
    #[serde(default)]
    pub refiners: Vec<Stage<dyn Refiner>>,
}

/// Where a run stood after one of its stages.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    stages: usize,
    seconds: f64,
    alignment: Alignment,
}

impl Checkpoint {
    /// How many stages have run, the initializer among them.
    pub fn stages(&self) -> usize {
        self.stages
    }

    /// What those stages took together.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

impl Pipeline {
    pub fn from_value(value: Value) -> Result<Self> {
        super::from_value(value)
    }

    /// Whether one of its own stages, not counting nested ones, has the tag.
    pub fn has(&self, tag: Tag) -> bool {
        self.initializer.plugin.has(tag) || self.refiners.iter().any(|stage| stage.plugin.has(tag))
    }

    /// The stages see sentences [shuffled](Spaces::shuffled), so for those the result has no dictionary.
    pub fn run(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        self.resume(spaces, None, cx, |_| {})
    }

    /// Gives what [`Self::run`] would, but skips the stages that led to `from`, and shows `reached`
    /// a checkpoint after each stage that it runs.
    ///
    /// `from` may come from any pipeline that begins with the same stages, on the same spaces and
    /// with the same effort. The seed must be the same too, unless none of those stages depends on it.
    pub fn resume(
        &self,
        spaces: &Spaces,
        from: Option<Checkpoint>,
        cx: &mut Context,
        mut reached: impl FnMut(&Checkpoint) + Send,
    ) -> Result<Alignment> {
        let spaces = &spaces.shuffled(usize::MAX);
        let (started, earlier_seconds) = (Instant::now(), from.as_ref().map_or(0.0, Checkpoint::seconds));
        let mut checkpoint = |stages, alignment| {
            let seconds = earlier_seconds + started.elapsed().as_secs_f64();
            let checkpoint = Checkpoint { stages, seconds, alignment };
            reached(&checkpoint);
            checkpoint
        };
        // Each stage takes one branch of the run's stream, whether it draws from that or not.
        for _ in 0..from.as_ref().map_or(0, Checkpoint::stages) {
            random::branch(cx.random());
        }
        // From outside the pool, every small parallel loop would wait for a thread to wake.
        let found = rayon::scope(|_| -> Result<Alignment> {
            let mut last = match from {
                Some(from) => from,
                None => checkpoint(1, self.initializer.run(spaces, cx)?),
            };
            for stage in self.refiners.iter().skip(last.stages - 1) {
                last = checkpoint(last.stages + 1, stage.run(spaces, last.alignment, cx)?);
            }
            Ok(last.alignment)
        })?;
        Ok(match spaces.row_kind() {
            RowKind::Words => found,
            RowKind::Sentences => {
                Alignment::from_transforms(found.transforms(spaces)).with_provenance(found.provenance())
            }
        })
    }
}
