//! Awkward input, and interrupts.

use ubdi_api::{Strength, Tag};

use super::recovery;
use crate::{
    failure::{Verdict, on, require},
    fixture::{Fixture, WIDTH},
    outcome::Outcome,
    subject::{Subject, Trial},
};

/// Where only a valid result is asked for, a run is interrupted after this many rounds.
pub(super) const ROUNDS: usize = 40;

/// Nested loops each ask for a round once after an interrupt.
const NESTED_LOOPS: usize = 4;

pub(super) fn asks_for_seed_pairs(subject: &Subject) -> Verdict {
    if !subject.plugin.has(Tag::NeedsSeeds) {
        return Ok(());
    }
    on("with no seed pairs", subject.refuses(&Fixture::quick(), &Trial::cut(ROUNDS)))
}

pub(super) fn takes_unequal_sizes(subject: &Subject) -> Verdict {
    [(80, 47), (47, 80)].into_iter().try_for_each(|(source, target)| {
        let outcome = subject.run(&Fixture::quick().cut(source, target), &Trial::cut(ROUNDS));
        on(format_args!("{source} and {target} words"), outcome.map(drop))
    })
}

pub(super) fn takes_unequal_widths(subject: &Subject) -> Verdict {
    let (plugin, wider) = (subject.plugin, WIDTH + 3);
    let valid = |source, target| subject.run(&Fixture::quick().widened(source, target), &Trial::cut(ROUNDS)).map(drop);
    on("a wider source", valid(wider, WIDTH))?;
    // More axes make a search that needs luck, or that starts from the axes, a harder one.
    if plugin.strength == Strength::RecoversInBestOfSeveral || plugin.has(Tag::DependsOnAxes) {
        return on("a wider target", valid(WIDTH, wider));
    }
    let fixture = Fixture::standard().widened(WIDTH, wider);
    let outcome = subject.run(&fixture, &Trial::default());
    on("a wider target", outcome.and_then(|outcome| recovery::also_does_its_job(subject, &fixture, &outcome)))
}

pub(super) fn takes_tiny_vocabularies(subject: &Subject, rounds: Option<usize>) -> Verdict {
    let trial = Trial { rounds, ..Trial::default() };
    on("5 words", subject.run(&Fixture::sized(5, WIDTH), &trial))?;
    on("1 word", subject.survives(&Fixture::sized(1, WIDTH), &trial))?;
    on("1 dimension", subject.survives(&Fixture::sized(12, 1), &trial))
}

pub(super) fn takes_zero_vectors(subject: &Subject, rounds: Option<usize>) -> Verdict {
    let flawed = Fixture::quick().with_vectors(|vectors| {
        vectors.map_rows(|index, row| match index % 10 {
            0 => row.fill(0.0),
            5 => row.copy_from_slice(vectors.row(1)),
            _ => {}
        })
    });
    on("some zero and repeated vectors", subject.run(&flawed, &Trial { rounds, ..Trial::default() }))?;
    let zeros = Fixture::quick().with_vectors(|vectors| vectors.map(|_| 0.0));
    on("only zero vectors", subject.survives(&zeros, &Trial::cut(rounds.unwrap_or(ROUNDS))))
}

/// Work is counted in rounds and never timed, so a busy machine cannot fail a plugin.
pub(super) fn heeds_an_interrupt(subject: &Subject, plain: &Outcome) -> Verdict {
    [0, 2].into_iter().filter(|&rounds| rounds <= plain.rounds).try_for_each(|rounds| {
        let verdict = subject.run(&Fixture::standard(), &Trial::cut(rounds)).and_then(|outcome| {
            let (refused, left) = (outcome.refused_rounds, plain.rounds - rounds);
            require(refused <= NESTED_LOOPS.max(left / 2), || {
                format!("it asked for {refused} more rounds, of {left} that were left")
            })
        });
        on(format_args!("interrupted after {rounds} rounds"), verdict)
    })
}
