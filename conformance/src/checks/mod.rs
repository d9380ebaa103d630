//! Which checks run where.

mod composition;
mod invariance;
mod recovery;
mod registration;
mod robustness;

pub use composition::check_compositions;
use ubdi_api::{Backend, Plugin};

use crate::{
    Check, Failure,
    failure::Verdict,
    fixture::Fixture,
    outcome::Outcome,
    subject::{Subject, Trial},
};

/// Runs every check on flex, and on each other backend those whose result can depend on it.
pub fn check(plugin: &'static Plugin, backends: &[Backend]) -> Vec<Failure> {
    let fail = |check, backend: &Backend, message| Failure::new(plugin.name, check, backend, message);
    let subject = match Subject::small(plugin) {
        Ok(subject) => subject,
        Err(message) => return vec![fail(Check::Registration, &Backend::cpu(), message)],
    };
    // Flex is the reference of every other backend, so nothing can be judged if it fails here.
    let plain = match subject.run(&Fixture::standard(), &Trial::default()) {
        Ok(plain) => plain,
        Err(message) => return vec![fail(Check::ValidOutput, &subject.backend, message)],
    };
    let on_backend = |backend: &Backend| {
        let subject = subject.on(backend);
        let verdicts =
            if *backend == Backend::cpu() { on_reference(&subject, &plain) } else { on_other(&subject, &plain) };
        let failed = verdicts.into_iter().filter_map(|(check, verdict)| Some((check, verdict.err()?)));
        failed.map(|(check, message)| fail(check, backend, message)).collect::<Vec<_>>()
    };
    backends.iter().flat_map(on_backend).collect()
}

fn on_reference(subject: &Subject, plain: &Outcome) -> Vec<(Check, Verdict)> {
    let mut verdicts = vec![
        (Check::Registration, registration::is_well_formed(subject)),
        (Check::Parameters, registration::guards_its_parameters(subject)),
        (Check::Recovery, recovery::does_its_job(subject, &Fixture::standard(), plain)),
        (Check::Rotation, invariance::ignores_rotation(subject, plain)),
        (Check::SeedPairs, robustness::asks_for_seed_pairs(subject)),
        (Check::UnequalSizes, robustness::takes_unequal_sizes(subject)),
        (Check::UnequalWidths, robustness::takes_unequal_widths(subject)),
        (Check::TinyVocabulary, robustness::takes_tiny_vocabularies(subject, Some(robustness::ROUNDS))),
        (Check::ZeroVectors, robustness::takes_zero_vectors(subject, None)),
        (Check::Cancellation, robustness::heeds_an_interrupt(subject, plain)),
        (Check::Composition, composition::takes_every_form_of_start(subject)),
    ];
    verdicts.extend(invariance::depends_on_nothing_else(subject, plain));
    verdicts
}

fn on_other(subject: &Subject, plain: &Outcome) -> Vec<(Check, Verdict)> {
    let first_rounds = Some(2);
    vec![
        (Check::BackendAgreement, invariance::agrees_with_flex(subject, plain)),
        (Check::TinyVocabulary, robustness::takes_tiny_vocabularies(subject, first_rounds)),
        (Check::ZeroVectors, robustness::takes_zero_vectors(subject, first_rounds)),
    ]
}
