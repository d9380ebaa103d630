//! What a result must not depend on. `plain` is that of seed 0 on the standard fixture.

use ubdi_api::{Backend, Kind, Strength, Tag};

use super::recovery;
use crate::{
    Check,
    failure::{Verdict, on},
    fixture::{Fixture, WORDS},
    outcome::Outcome,
    subject::{Subject, Trial},
};

/// An emulated GPU takes minutes over thousands of small steps, so it runs only this many rounds.
const SOFTWARE_GPU_ROUNDS: usize = 60;

pub(super) fn depends_on_nothing_else(subject: &Subject, plain: &Outcome) -> Vec<(Check, Verdict)> {
    let (plugin, fixture) = (subject.plugin, Fixture::standard());
    let unchanged = |fixture: &Fixture, trial: Trial| subject.run(fixture, &trial)?.same_as(plain, plugin.kind);
    let mut verdicts = vec![(Check::Threads, unchanged(&fixture, Trial { threads: Some(3), ..Trial::default() }))];
    if !plugin.has(Tag::Stochastic) {
        verdicts.push((Check::Seed, unchanged(&fixture, Trial::seeded(1))));
    }
    if !plugin.has(Tag::ReadsSpellings) {
        let misleading = fixture.spelled_after(&fixture.mostly_wrong(WORDS, 1));
        verdicts.push((Check::Spellings, unchanged(&misleading, Trial::default())));
    }
    // Each run that agreed was also a repeat. If one did not, a plain repeat tells what is to blame.
    if verdicts.iter().any(|(_, verdict)| verdict.is_err())
        && let Err(message) = unchanged(&fixture, Trial::default())
    {
        return vec![(Check::Repeatability, Err(message))];
    }
    verdicts
}

pub(super) fn ignores_rotation(subject: &Subject, plain: &Outcome) -> Verdict {
    if subject.plugin.has(Tag::DependsOnAxes) {
        return Ok(());
    }
    let rotated = Fixture::standard().rotated(5);
    // A refiner starts from the same place in the rotated spaces only if that is a dictionary.
    let same_start = subject.plugin.kind != Kind::Refiner || subject.plugin.strength != Strength::ImprovesNearbyStart;
    let outcome = subject.run(&rotated, &Trial::default())?;
    // Random weights are drawn in the axes as they lie, so only their distribution is invariant.
    if same_start && !subject.plugin.has(Tag::Stochastic) {
        return outcome.close_to(plain, subject.plugin.kind);
    }
    recovery::also_does_its_job(subject, &rotated, &outcome)
}

pub(super) fn agrees_with_flex(subject: &Subject, plain: &Outcome) -> Verdict {
    let (fixture, kind) = (Fixture::standard(), subject.plugin.kind);
    if subject.backend.is_software_gpu() && plain.rounds > SOFTWARE_GPU_ROUNDS {
        let trial = Trial::cut(SOFTWARE_GPU_ROUNDS);
        let reference = subject.on(&Backend::cpu().exact()).run(&fixture, &trial)?;
        return on("after its first rounds", subject.run(&fixture, &trial)?.close_to(&reference, kind));
    }
    let outcome = subject.run(&fixture, &Trial::default())?;
    recovery::also_does_its_job(subject, &fixture, &outcome)?;
    // Over a whole stochastic search, rounding can send the same seed down another path.
    if subject.plugin.has(Tag::Stochastic) { Ok(()) } else { outcome.close_to(plain, kind) }
}
