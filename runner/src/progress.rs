//! Turns a run's events into lines and a status.

use std::{
    collections::BTreeMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::HumanDuration;
use ubdi_api::Event;

use crate::{Listener, Update};

struct Running {
    name: &'static str,
    depth: usize,
    since: Instant,
    round: usize,
    expected: Option<usize>,
    objective: Option<f64>,
}

pub(crate) fn observer(listener: Listener) -> impl Fn(Event) + Send + Sync {
    let running = Mutex::new(BTreeMap::new());
    move |event| {
        let mut running = running.lock().expect("nothing panics under this lock");
        match event {
            Event::Started { stage, name, depth } => {
                running.insert(
                    stage,
                    Running { name, depth, since: Instant::now(), round: 0, expected: None, objective: None },
                );
                listener.tell(Update::Status(&|| status(&running)));
            }
            Event::Round { stage, round, expected, objective } => {
                running.entry(stage).and_modify(|stage| *stage = Running { round, expected, objective, ..*stage });
                listener.tell(Update::Status(&|| status(&running)));
            }
            Event::Finished { stage, report } => {
                if running.remove(&stage).is_some_and(|stage| stage.depth == 0) {
                    listener.tell(Update::Finished);
                    let rounds =
                        if report.rounds > 1 { format!("{} rounds in ", report.rounds) } else { String::new() };
                    listener.tell(Update::Info(&format!("{}: {rounds}{:.1} s", report.name, report.seconds)));
                }
            }
            Event::Warning(message) => listener.tell(Update::Warning(message)),
            Event::Probe { .. } => {}
        }
    }
}

/// The oldest running stage at each depth, and the time left where the rounds are known.
fn status(running: &BTreeMap<usize, Running>) -> (String, Option<f64>) {
    let chain: Vec<&Running> = (0..).map_while(|depth| running.values().find(|stage| stage.depth == depth)).collect();
    let mut message = chain.iter().map(|stage| stage.describe()).collect::<Vec<_>>().join(" > ");
    if let Some(objective) = chain.last().and_then(|stage| stage.objective) {
        message += &format!(", objective {objective:.4}");
    }
    let measured = chain.iter().find_map(|stage| Some((stage, share_done(stage, running).filter(|&done| done > 0.0)?)));
    if let Some((stage, done)) = measured {
        let left =
            Duration::try_from_secs_f64(stage.since.elapsed().as_secs_f64() * (1.0 - done) / done).unwrap_or_default();
        message += &format!("; about {} left in {}", HumanDuration(left), stage.name);
    }
    (message, measured.map(|(_, done)| done))
}

/// A round that is under way counts as far as the stages nested in it have come, so that the
/// first of ten long restarts already gives the time of all.
fn share_done(stage: &Running, running: &BTreeMap<usize, Running>) -> Option<f64> {
    let nested = running.values().filter(|other| other.depth == stage.depth + 1);
    let unfinished: f64 = nested.map(|other| 1.0 - share_done(other, running).unwrap_or(0.0)).sum();
    stage.expected.map(|expected| ((stage.round as f64 - unfinished) / expected.max(1) as f64).clamp(0.0, 1.0))
}

impl Running {
    fn describe(&self) -> String {
        match (self.round, self.expected) {
            (0, _) => self.name.to_owned(),
            (round, None) => format!("{} round {round}", self.name),
            (round, Some(expected)) => format!("{} {round}/{expected}", self.name),
        }
    }
}
