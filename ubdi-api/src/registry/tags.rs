use serde::Serialize;

/// How well a plugin does its job on synthetic isomorphic spaces. Conformance checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strength {
    /// Finds the true matching for every seed. A refiner does so from a mostly wrong start, and a
    /// preprocessor leaves the matching to be found.
    RecoversAlways,
    /// An initializer that finds it for at least one of several seeds.
    RecoversInBestOfSeveral,
    /// A refiner that ends closer to the truth than a start that is near it.
    ImprovesNearbyStart,
}

impl Strength {
    pub fn description(self) -> &'static str {
        match self {
            Self::RecoversAlways => "recovers always",
            Self::RecoversInBestOfSeveral => "recovers in the best of several seeds",
            Self::ImprovesNearbyStart => "improves a nearby start",
        }
    }
}

/// A departure from the plain case. Without its tag, conformance forbids it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    /// The result depends on the seed.
    Stochastic,
    /// It looks at how words are spelled, so it is weakly supervised.
    ReadsSpellings,
    /// It needs the user's seed pairs.
    NeedsSeeds,
    /// Rotating a space changes the result, as when a search starts from the identity.
    DependsOnAxes,
}

impl Tag {
    pub fn description(self) -> &'static str {
        match self {
            Self::Stochastic => "depends on the seed",
            Self::ReadsSpellings => "reads spellings",
            Self::NeedsSeeds => "needs seed pairs",
            Self::DependsOnAxes => "depends on the axes",
        }
    }
}
