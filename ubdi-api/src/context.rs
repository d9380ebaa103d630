use std::{
    any::Any,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Instant,
};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Plugin, StageReport,
    compose::Fits,
    kernels::random::{self, SeedableRng, Stream},
};

/// How far a search goes while its result is unsure. It counts work, never time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effort {
    Quick,
    #[default]
    Normal,
    Thorough,
}

/// Asks a run to stop and give the best that it has. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    refused_rounds: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// How often a stage has asked for another round since, which tells whether it heeds the answer.
    pub fn refused_rounds(&self) -> usize {
        self.refused_rounds.load(Ordering::Relaxed)
    }
}

/// What a run tells its observer, from any thread. `stage` numbers each stage that starts.
pub enum Event<'a> {
    /// `depth` is 0 for the pipeline's own stages.
    Started {
        stage: usize,
        name: &'static str,
        depth: usize,
    },
    /// A round begins. `expected` is the total, where that is known.
    Round {
        stage: usize,
        round: usize,
        expected: Option<usize>,
        objective: Option<f64>,
    },
    Finished {
        stage: usize,
        report: &'a StageReport,
    },
    Warning(&'a str),
    /// Something from inside a stage, such as a discriminator, for a diagnosis to look at.
    Probe {
        name: &'static str,
        value: &'a (dyn Any + Send + Sync),
    },
}

type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// What holds for a whole run.
#[derive(Clone, Default)]
pub struct Settings {
    pub seed: u64,
    pub effort: Effort,
    pub interrupt: Interrupt,
    pub observer: Option<Observer>,
}

struct Run {
    settings: Settings,
    stages_started: AtomicUsize,
    fits: Fits,
}

/// A stage's link to its run: randomness, progress, interruption and its report.
///
/// The device comes with the spaces. A context remembers fitted preprocessors, so it serves one
/// pair of spaces only.
pub struct Context {
    run: Arc<Run>,
    stream: Stream,
    /// The number of the stage that this context belongs to, unless it is the run's own.
    stage: Option<usize>,
    depth: usize,
    expected_rounds: Option<usize>,
    /// Shared with the contexts of parallel jobs, so that their rounds count as this stage's.
    rounds: Arc<AtomicUsize>,
    report: StageReport,
}

impl Context {
    pub fn new(settings: Settings) -> Self {
        let stream = Stream::seed_from_u64(settings.seed);
        Self::root(Arc::new(Run { settings, stages_started: AtomicUsize::new(0), fits: Fits::default() }), stream)
    }

    pub fn seeded(seed: u64) -> Self {
        Self::new(Settings { seed, ..Settings::default() })
    }

    fn root(run: Arc<Run>, stream: Stream) -> Self {
        Self {
            run,
            stream,
            stage: None,
            depth: 0,
            expected_rounds: None,
            rounds: Arc::default(),
            report: StageReport::default(),
        }
    }

    /// The only source of randomness that a plugin may use.
    pub fn random(&mut self) -> &mut Stream {
        &mut self.stream
    }

    pub fn effort(&self) -> Effort {
        self.run.settings.effort
    }

    pub fn is_interrupted(&self) -> bool {
        self.run.settings.interrupt.is_raised()
    }

    /// Says how many rounds the stage will take, so that the user is shown the expected time.
    pub fn expect_rounds(&mut self, rounds: usize) {
        self.expected_rounds = Some(rounds);
    }

    /// Starts a round. It returns false after an interrupt: leave the loop and return the best so far.
    #[must_use]
    pub fn next_round(&mut self) -> bool {
        if self.is_interrupted() {
            self.run.settings.interrupt.refused_rounds.fetch_add(1, Ordering::Relaxed);
            return false;
        }
        let round = self.rounds.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(stage) = self.stage {
            let objective = self.report.objectives.last().map(|&(_, value)| value);
            self.emit(Event::Round { stage, round, expected: self.expected_rounds, objective });
        }
        true
    }

    /// Records what the method optimises, as of this round.
    pub fn objective(&mut self, value: f64) {
        self.report.objectives.push((self.rounds.load(Ordering::Relaxed), value));
    }

    /// Adds a fact to the stage's report.
    pub fn note(&mut self, key: &str, value: impl Serialize) {
        self.report.notes.insert(key.to_owned(), serde_json::json!(value));
    }

    pub fn warn(&self, message: &str) {
        self.emit(Event::Warning(message));
    }

    pub fn probe(&self, name: &'static str, value: &(dyn Any + Send + Sync)) {
        self.emit(Event::Probe { name, value });
    }

    /// Runs `job` on every item at once, each with a stream of its own, so that the results are
    /// the same at any thread count.
    pub fn parallel<T: Send, R: Send>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        job: impl Fn(T, &mut Self) -> R + Sync,
    ) -> Vec<R> {
        let jobs: Vec<(T, Self)> = items.into_iter().map(|item| (item, self.fork())).collect();
        // A thread that waits inside one job may start another, so waves bound the memory in use.
        let mut jobs = jobs.into_iter().peekable();
        let mut results = Vec::new();
        while jobs.peek().is_some() {
            let wave: Vec<_> = jobs.by_ref().take(rayon::current_num_threads()).collect();
            let done: Vec<_> = wave.into_par_iter().map(|(item, mut cx)| (job(item, &mut cx), cx.report)).collect();
            for (result, report) in done {
                self.report.stages.extend(report.stages);
                self.report.notes.extend(report.notes);
                results.push(result);
            }
        }
        results
    }

    /// The reports of the stages that have run in this context.
    pub fn reports(&self) -> &[StageReport] {
        &self.report.stages
    }

    fn fork(&mut self) -> Self {
        let fresh = Self::root(self.run.clone(), random::branch(&mut self.stream));
        Self {
            stage: self.stage,
            depth: self.depth,
            expected_rounds: self.expected_rounds,
            rounds: self.rounds.clone(),
            ..fresh
        }
    }

    /// Runs `work` as a stage with its own context, and files its report here.
    pub(crate) fn stage<R>(&mut self, plugin: &'static Plugin, work: impl FnOnce(&mut Self) -> R) -> R {
        let stage = self.run.stages_started.fetch_add(1, Ordering::Relaxed);
        let fresh = Self::root(self.run.clone(), random::branch(&mut self.stream));
        let mut cx = Self { stage: Some(stage), depth: self.depth + 1, ..fresh };
        self.emit(Event::Started { stage, name: plugin.name, depth: self.depth });
        let start = Instant::now();
        let result = work(&mut cx);
        let (rounds, seconds) = (cx.rounds.load(Ordering::Relaxed), start.elapsed().as_secs_f64());
        let report = StageReport { name: plugin.name, tags: plugin.tags, rounds, seconds, ..cx.report };
        self.emit(Event::Finished { stage, report: &report });
        self.report.stages.push(report);
        result
    }

    /// A context whose stream depends on the run's seed alone, since any stage may be the first
    /// to need a fit that all then share.
    pub(crate) fn for_fitting(&self) -> Self {
        Self::root(self.run.clone(), Stream::seed_from_u64(!self.run.settings.seed))
    }

    pub(crate) fn fits(&self) -> &Fits {
        &self.run.fits
    }

    fn emit(&self, event: Event) {
        if let Some(observer) = &self.run.settings.observer {
            observer(event);
        }
    }
}
