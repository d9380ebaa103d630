use std::fmt;

use ubdi_api::Backend;

/// Nothing, or what went wrong.
pub(crate) type Verdict<T = ()> = Result<T, String>;

/// One promise of a plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// Its name is unique, its keys are documented, and its parameters read back as they were written.
    Registration,
    /// What its schema forbids is refused, and the extremes that it allows cause no panic.
    Parameters,
    /// On isomorphic spaces it gives finite transforms into one space, and pairs of rows that exist.
    ValidOutput,
    /// It does its job at its stated strength.
    Recovery,
    /// The same seed gives the same result, bit for bit.
    Repeatability,
    /// One thread and three give the same result, bit for bit.
    Threads,
    /// Without `Tag::Stochastic`, the seed changes nothing.
    Seed,
    /// Without `Tag::ReadsSpellings`, renaming the words changes nothing.
    Spellings,
    /// Without `Tag::DependsOnAxes`, it does as well on rotated spaces.
    Rotation,
    /// With `Tag::NeedsSeeds`, it gives an error when there are none.
    SeedPairs,
    /// Either vocabulary may be the larger.
    UnequalSizes,
    /// Either space may be the wider.
    UnequalWidths,
    /// It works on a handful of words, and does not panic on one word or one dimension.
    TinyVocabulary,
    /// It works with some zero and repeated vectors, and does not panic if all are zero.
    ZeroVectors,
    /// After an interrupt it leaves its loops and gives a valid result.
    Cancellation,
    /// A refiner takes every form of start, and the result of every initializer.
    Composition,
    /// Another backend gives what flex gives, within rounding.
    BackendAgreement,
}

/// A promise that a plugin broke.
#[derive(Clone, Debug)]
pub struct Failure {
    pub plugin: String,
    pub check: Check,
    pub backend: &'static str,
    pub message: String,
}

impl Failure {
    pub(crate) fn new(plugin: &str, check: Check, backend: &Backend, message: String) -> Self {
        Self { plugin: plugin.to_owned(), check, backend: backend.name(), message }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` fails {:?} on {}: {}", self.plugin, self.check, self.backend, self.message)
    }
}

pub(crate) fn require(holds: bool, message: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(message()) }
}

/// Says on which input a check failed.
pub(crate) fn on<T>(input: impl fmt::Display, verdict: Verdict<T>) -> Verdict<T> {
    verdict.map_err(|message| format!("{input}: {message}"))
}
