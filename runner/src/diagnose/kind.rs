use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One measurement of why a pair of spaces is easy or hard. The quick ones come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Diagnostic {
    /// The share of the variance on each space's strongest axis
    TopVariance,
    /// How unlike the two neighbour graphs are
    EigenvectorSimilarity,
    /// How many target words are some source word's nearest
    Hubness,
    /// How near the starting dictionary's translations are to the gold ones
    DictionarySimilarity,
    /// How alike the signatures of true translations are
    StructuralSimilarity,
    /// The share of the start's words whose translation it can see
    MaxStartAccuracy,
    /// Slow: the least dictionary similarity from which self-learning succeeds
    SimilarityThreshold,
    /// Slow: the P@1 of self-learning from correct pairs
    MaxLearningAccuracy,
    /// Slow: the fewest correct pairs from which self-learning succeeds
    MinSeedSize,
    /// Slow: a discriminator's loss from its GAN's map to the gold one
    LossLandscape,
}

impl Diagnostic {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// Whether it takes seconds. The others train on known pairs.
    pub fn is_quick(self) -> bool {
        self <= Self::MaxStartAccuracy
    }

    /// Says what input it lacks, if any.
    pub fn check(self, has_target: bool, has_gold: bool) -> Result<()> {
        let lacks = match (self > Self::TopVariance && !has_target, self > Self::Hubness && !has_gold) {
            (false, false) => return Ok(()),
            (true, false) => "a TARGET",
            (false, true) => "known translations, given with --gold",
            (true, true) => "a TARGET and known translations, given with --gold",
        };
        Err(Error::Invalid(format!("{self} needs {lacks}")))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}
