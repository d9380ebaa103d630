//! Whether a plugin does its job, at the strength that it states.

use ubdi_api::{Alignment, Dictionary, Kind, Strength, Tag};

use crate::{
    failure::{Verdict, on, require},
    fixture::Fixture,
    outcome::Outcome,
    subject::{Subject, Trial},
};

/// The accuracy that counts as having found the matching.
const RECOVERED: f64 = 0.9;

/// Seeds that must all succeed.
const EVERY_SEED: u64 = 3;

/// Seeds of which one must succeed.
const SEVERAL_SEEDS: u64 = 10;

/// `first` is the outcome of seed 0 on `fixture`.
pub(super) fn does_its_job(subject: &Subject, fixture: &Fixture, first: &Outcome) -> Verdict {
    let seeds = if subject.plugin.has(Tag::Stochastic) { EVERY_SEED } else { 1 };
    at_its_strength(subject, fixture, first, seeds)
}

/// The same on further input, where one seed is enough of a plugin that always succeeds.
pub(super) fn also_does_its_job(subject: &Subject, fixture: &Fixture, first: &Outcome) -> Verdict {
    at_its_strength(subject, fixture, first, 1)
}

fn at_its_strength(subject: &Subject, fixture: &Fixture, first: &Outcome, every_seed: u64) -> Verdict {
    let with_seed = |seed: u64| -> Verdict<Verdict> {
        let outcome = if seed == 0 { first } else { &subject.run(fixture, &Trial::seeded(seed))? };
        Ok(on(format_args!("seed {seed}"), succeeded(subject, fixture, outcome, seed)))
    };
    if subject.plugin.strength != Strength::RecoversInBestOfSeveral {
        return (0..every_seed).try_for_each(|seed| with_seed(seed)?);
    }
    let mut misses = Vec::new();
    for seed in 0..SEVERAL_SEEDS {
        match with_seed(seed)? {
            Ok(()) => return Ok(()),
            Err(miss) => misses.push(miss),
        }
    }
    Err(misses.join("; "))
}

fn succeeded(subject: &Subject, fixture: &Fixture, outcome: &Outcome, seed: u64) -> Verdict {
    match (subject.plugin.kind, subject.plugin.strength) {
        (Kind::Preprocessor, _) => recovered(fixture, &supervised(subject, fixture, outcome)?),
        (Kind::Refiner, Strength::ImprovesNearbyStart) => improved(subject, fixture, outcome, seed),
        _ => recovered(fixture, outcome),
    }
}

fn recovered(fixture: &Fixture, outcome: &Outcome) -> Verdict {
    let accuracy = outcome.accuracy(&fixture.truth);
    require(accuracy >= RECOVERED, || format!("accuracy {accuracy:.2} is below {RECOVERED}"))
}

/// It must go half of the way to the best orthogonal map. The accuracy guards against a map that
/// raises every cosine by collapsing the space.
fn improved(subject: &Subject, fixture: &Fixture, outcome: &Outcome, seed: u64) -> Verdict {
    let ((start, goal), truth) = (subject.start_and_goal(fixture, seed)?, &fixture.truth);
    let (before, after) = (start.error(truth), outcome.error(truth));
    let halfway = before.midpoint(goal.error(truth));
    require(after <= halfway, || {
        format!("the true pairs' cosine distance goes from {before:.4} to {after:.4}, not down to {halfway:.4}")
    })?;
    let (before, after) = (start.accuracy(truth), outcome.accuracy(truth));
    require(after >= before, || format!("accuracy falls from {before:.2} to {after:.2}"))
}

/// Maps the preprocessed spaces with half of the true pairs: orthogonally, unless the preprocessor
/// depends on the axes and so reshapes each side in its own way.
fn supervised(subject: &Subject, fixture: &Fixture, preprocessed: &Outcome) -> Verdict<Outcome> {
    let spaces = &preprocessed.mapped;
    let known: Dictionary = fixture.truth.pairs().iter().step_by(2).copied().collect();
    let map = if subject.plugin.has(Tag::DependsOnAxes) {
        known.covariances(spaces).0.symmetric_eigen().power(-1.0).matmul(&known.cross_covariance(spaces))
    } else {
        known.procrustes(spaces)
    };
    Outcome::new(spaces, Alignment::from_map(spaces, map))
}
