//! Whether any initializer composes with any refiner.

use ubdi_api::{Alignment, Backend, Kind, Matrix, Pair, Plugin, json};

use crate::{
    Check, Failure,
    failure::{Verdict, on},
    fixture::{Fixture, WIDTH},
    subject::{Subject, Trial},
};

/// A start is read before or in the first rounds.
const ROUNDS: usize = 3;

/// Gives the result of each initializer among `plugins` to each refiner among them.
pub fn check_compositions(plugins: &[&'static Plugin], backend: &Backend) -> Vec<Failure> {
    let fixture = Fixture::quick().widened(WIDTH, WIDTH + 2).cut(80, 70);
    let of_kind = |kind| plugins.iter().copied().filter(move |plugin| plugin.kind == kind);
    let run = |plugin, start| Subject::small(plugin)?.on(backend).run(&fixture, &Trial { start, ..Trial::cut(ROUNDS) });
    let mut failures = Vec::new();
    let mut fail =
        |plugin: &Plugin, message| failures.push(Failure::new(plugin.name, Check::Composition, backend, message));
    for initializer in of_kind(Kind::Initializer) {
        let Ok(start) = run(initializer, None).map_err(|message| fail(initializer, message)) else { continue };
        for refiner in of_kind(Kind::Refiner) {
            if let Err(message) = run(refiner, Some(start.alignment.clone())) {
                fail(refiner, format!("after `{}`: {message}", initializer.name));
            }
        }
    }
    failures
}

/// The forms that an initializer's result may take, known to this crate or not.
pub(super) fn takes_every_form_of_start(subject: &Subject) -> Verdict {
    if subject.plugin.kind != Kind::Refiner {
        return Ok(());
    }
    let fixture = Fixture::quick();
    let (spaces, truth) = (&fixture.spaces, &fixture.truth);
    let narrow = Matrix::eye(WIDTH, WIDTH / 2);
    let pinned = truth.pairs().iter().step_by(3).map(|&pair| Pair { weight: 2.5, pinned: true, ..pair });
    let starts = [
        ("a dictionary", Alignment::from_dictionary(truth.clone())),
        ("one pair", Alignment::from_dictionary(truth.filter(|pair| pair.source == 0))),
        ("pinned pairs", Alignment::from_dictionary(pinned.collect())),
        ("a map", Alignment::from_map(spaces, truth.procrustes(spaces))),
        ("two narrowing maps", Alignment::from_maps(spaces, truth.procrustes(spaces).matmul(&narrow), narrow)),
    ];
    // The dictionaries name rows beyond the words that the stage sees.
    let subject = subject.with("words", json!(50))?;
    starts.into_iter().try_for_each(|(form, start)| {
        let outcome = subject.run(&fixture, &Trial { start: Some(start), ..Trial::cut(ROUNDS) });
        on(format_args!("from {form}, with `words: 50` of 80"), outcome.map(drop))
    })
}
