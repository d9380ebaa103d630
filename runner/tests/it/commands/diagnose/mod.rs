//! The diagnostics, against brute force and identities, and as users run them.

mod command;
mod quick;
mod slow;

use ubdi::{
    api::{Matrix, Settings, Space, Vocabulary},
    datasets::synthetic::{KnownPair, Synthetic},
    diagnose::{Diagnosis, Diagnostic, Plan, Subject, diagnose},
};

fn subject_of(pair: &KnownPair) -> Subject {
    let (source, target) = (pair.spaces.source.clone(), Some(pair.spaces.target.clone()));
    Subject { source, target, gold: Some(pair.truth.clone()), seeds: None }
}

fn noisy(noise: f32) -> Subject {
    subject_of(&Synthetic { noise, ..Synthetic::default() }.generate())
}

fn space(vectors: Matrix) -> Space {
    Space::new((0..vectors.rows()).map(|row| format!("w{row}")).collect::<Vocabulary>(), vectors)
}

fn plan(settings: &[&str]) -> Plan {
    settings.iter().fold(Plan::default(), |plan, setting| plan.set(setting).unwrap())
}

#[track_caller]
fn run(subject: &Subject, diagnostic: Diagnostic, settings: &[&str]) -> Diagnosis {
    diagnose(subject, &[diagnostic], &plan(settings), Settings::default()).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
