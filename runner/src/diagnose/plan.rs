use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use ubdi_api::{Initializer, Preprocess, Preprocessor, Refiner, Stage};

use crate::{Error, Result, config};

pub(super) type Steps = Vec<Stage<dyn Preprocessor>>;

/// The stages that the diagnostics run, and their sizes. The default follows the papers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Plan {
    /// Applied first: every diagnostic takes its result for the raw vectors.
    pub preprocess: Preprocess,
    /// The most frequent words whose variance and hubness are measured.
    pub words: NonZeroUsize,
    /// The most frequent words in each neighbour graph.
    pub graph_words: NonZeroUsize,
    /// Comes before any comparison of words.
    pub normalize: Steps,
    pub drop_top_axis: Steps,
    /// Gives the narrow spaces whose graphs are compared too.
    pub narrow: Steps,
    /// The initializer whose dictionary and signatures are examined.
    pub start: Stage<dyn Initializer>,
    /// The self-learning whose needs are measured.
    pub learning: Vec<Stage<dyn Refiner>>,
    /// Follows `learning` for the maximum accuracy.
    pub finish: Vec<Stage<dyn Refiner>>,
    /// A run succeeds if its P@1 is above this.
    pub success: f64,
    /// In how many orders the seed pairs are tried.
    pub shuffles: NonZeroUsize,
    /// The initializer whose discriminator is examined.
    pub adversary: Stage<dyn Initializer>,
    /// How many maps make the loss landscape, with both ends.
    pub points: usize,
    /// Moves those maps sideways at random, by this share of the distance between the ends.
    pub offset: f32,
}

impl Default for Plan {
    fn default() -> Self {
        config::from_yaml(include_str!("plan.yaml"), "the built-in plan").expect("the built-in plan is valid")
    }
}

impl Plan {
    /// Applies one `PATH=VALUE`, as [`Config::set`](crate::Config::set) does.
    pub fn set(&self, assignment: &str) -> Result<Self> {
        let plan: Self = config::with_setting(self, assignment)?;
        plan.check().map_err(|cause| Error::Invalid(format!("--set {assignment}: {cause}")))?;
        Ok(plan)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let rules = [
            (self.words.min(self.graph_words).get() >= 2, "`words` and `graph-words` must be at least 2"),
            ((0.0..1.0).contains(&self.success), "`success` is a share, at least 0 and below 1, as in 0.05"),
            ((2..=1001).contains(&self.points), "`points` must be from 2 to 1001"),
            ((0.0..=100.0).contains(&self.offset), "`offset` must be from 0 to 100"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(Error::Invalid((*rule).into())))
    }
}
