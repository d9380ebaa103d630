//! Runs the plugin under test, whatever its kind.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use ubdi_api::{
    Alignment, Backend, Context, Event, Initializer, Interrupt, Kind, Matrix, Plugin, Preprocess, Preprocessor,
    Refiner, Result, Settings, Stage, Strength, Tag, Value, json,
    kernels::random::{self, SeedableRng, Stream},
};

use crate::{
    failure::{Verdict, require},
    fixture::Fixture,
    outcome::Outcome,
};

/// One pair in this many is right in the start of a refiner that recovers always.
const RIGHT_PAIR_PERIOD: usize = 5;

/// Turns the vectors of a nearby start by about 20°.
const NEARBY: f32 = 0.55;

#[derive(Clone)]
enum Configured {
    Preprocessor(Stage<dyn Preprocessor>),
    Initializer(Stage<dyn Initializer>),
    Refiner(Stage<dyn Refiner>),
}

/// A plugin with its parameters, on a backend.
#[derive(Clone)]
pub(crate) struct Subject {
    pub plugin: &'static Plugin,
    pub backend: Backend,
    stage: Configured,
}

/// How one run differs from the plain one: seed 0, on one thread, to its end.
#[derive(Clone, Default)]
pub(crate) struct Trial {
    pub seed: u64,
    pub threads: Option<usize>,
    /// Interrupts the run when this many rounds have started.
    pub rounds: Option<usize>,
    /// Stands in for the start that a refiner's strength calls for.
    pub start: Option<Alignment>,
}

impl Trial {
    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn cut(rounds: usize) -> Self {
        Self { rounds: Some(rounds), ..Self::default() }
    }
}

impl Subject {
    /// With its small parameters, on flex.
    pub fn small(plugin: &'static Plugin) -> Verdict<Self> {
        Self::read(plugin, json!({ plugin.name: plugin.small_parameters() }))
    }

    pub fn read(plugin: &'static Plugin, stage: Value) -> Verdict<Self> {
        let stage = match plugin.kind {
            Kind::Preprocessor => Stage::from_value(stage).map(Configured::Preprocessor),
            Kind::Initializer => Stage::from_value(stage).map(Configured::Initializer),
            Kind::Refiner => Stage::from_value(stage).map(Configured::Refiner),
        };
        Ok(Self { plugin, backend: Backend::cpu(), stage: stage.map_err(|error| error.to_string())? })
    }

    /// The stage with every default filled in.
    pub fn written(&self) -> Value {
        match &self.stage {
            Configured::Preprocessor(stage) => json!(stage),
            Configured::Initializer(stage) => json!(stage),
            Configured::Refiner(stage) => json!(stage),
        }
    }

    /// With one of its small parameters set otherwise.
    pub fn with(&self, key: &str, value: Value) -> Verdict<Self> {
        let mut parameters = self.plugin.small_parameters();
        parameters[key] = value;
        Ok(Self::read(self.plugin, json!({ self.plugin.name: parameters }))?.on(&self.backend))
    }

    pub fn on(&self, backend: &Backend) -> Self {
        Self { backend: backend.clone(), ..self.clone() }
    }

    /// Runs it, with the hints that its tags ask for, and demands a valid result.
    pub fn run(&self, fixture: &Fixture, trial: &Trial) -> Verdict<Outcome> {
        self.attempt(&self.with_hints(fixture), trial)?.map_err(|error| format!("it gave an error: {error}"))
    }

    /// Like [`Self::run`], for input that a plugin may refuse with an error.
    pub fn survives(&self, fixture: &Fixture, trial: &Trial) -> Verdict {
        self.attempt(&self.with_hints(fixture), trial).map(drop)
    }

    pub fn refuses(&self, fixture: &Fixture, trial: &Trial) -> Verdict {
        require(self.attempt(fixture, trial)?.is_err(), || "it gave a result where an error is due".into())
    }

    fn with_hints(&self, fixture: &Fixture) -> Fixture {
        let spelled =
            if self.plugin.has(Tag::ReadsSpellings) { &fixture.spelled_after(&fixture.truth) } else { fixture };
        if self.plugin.has(Tag::NeedsSeeds) { spelled.seeded() } else { spelled.clone() }
    }

    /// A panic or an invalid result is a failure; the plugin's own error is left to the caller.
    fn attempt(&self, fixture: &Fixture, trial: &Trial) -> Verdict<Result<Outcome>> {
        let (interrupt, rounds) = (Interrupt::default(), Arc::new(AtomicUsize::new(0)));
        let settings = counting_rounds(trial, &interrupt, &rounds);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(trial.threads.unwrap_or(1)).build();
        let work = || match self.execute(fixture, trial, &mut Context::new(settings)) {
            Ok(alignment) => Outcome::new(&fixture.spaces, alignment).map(|outcome| {
                let (rounds, refused_rounds) = (rounds.load(Ordering::Relaxed), interrupt.refused_rounds());
                Ok(Outcome { rounds, refused_rounds, ..outcome })
            }),
            Err(error) => Ok(Err(error)),
        };
        catch_unwind(AssertUnwindSafe(|| pool.expect("a few threads can start").install(work))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("it panicked: {}", text.unwrap_or("no message"))
        })?
    }

    fn execute(&self, fixture: &Fixture, trial: &Trial, cx: &mut Context) -> Result<Alignment> {
        let fixture = &fixture.on(&self.backend);
        match &self.stage {
            Configured::Preprocessor(stage) => {
                let spaces = Preprocess::both(vec![stage.clone()]).apply(&fixture.spaces, cx)?;
                Ok(Alignment::from_transforms(spaces.transforms()))
            }
            Configured::Initializer(stage) => stage.run(&fixture.spaces, cx),
            Configured::Refiner(stage) => {
                let start = match (&trial.start, self.plugin.strength) {
                    (Some(start), _) => start.clone(),
                    (None, Strength::ImprovesNearbyStart) => self.near_truth(fixture, NEARBY, cx)?,
                    (None, _) => Alignment::from_dictionary(fixture.mostly_wrong(RIGHT_PAIR_PERIOD, 0)),
                };
                stage.run(&fixture.spaces, start, cx)
            }
        }
    }

    /// A refiner's nearby start, and the best orthogonal map, which that start is near to.
    pub fn start_and_goal(&self, fixture: &Fixture, seed: u64) -> Verdict<(Outcome, Outcome)> {
        let outcome = |distance| {
            let alignment = self.near_truth(fixture, distance, &Context::seeded(seed));
            Outcome::new(&fixture.spaces, alignment.map_err(|error| error.to_string())?)
        };
        Ok((outcome(NEARBY)?, outcome(0.0)?))
    }

    /// The map is made in the refiner's own view. From any other, the API would derive a new one,
    /// and the refiner would get the credit for that step.
    fn near_truth(&self, fixture: &Fixture, distance: f32, cx: &Context) -> Result<Alignment> {
        let Configured::Refiner(stage) = &self.stage else { unreachable!("only a refiner takes a start") };
        let view = stage.view(&fixture.spaces, cx)?;
        let (best, width) = (fixture.truth.procrustes(&view), view.source.width());
        let stream = &mut Stream::seed_from_u64(4);
        let turn = Matrix::identity(width)
            .add_scaled(distance / (width as f32).sqrt(), &random::gaussian(width, width, stream));
        Ok(Alignment::from_map(&view, best.matmul(&turn.polar())))
    }
}

/// Settings under which a run counts its rounds, and is interrupted at the trial's limit.
fn counting_rounds(trial: &Trial, interrupt: &Interrupt, rounds: &Arc<AtomicUsize>) -> Settings {
    let (limit, stop, rounds) = (trial.rounds, interrupt.clone(), rounds.clone());
    let observer = move |event: Event| {
        let started = match event {
            Event::Started { .. } => rounds.load(Ordering::Relaxed),
            Event::Round { .. } => rounds.fetch_add(1, Ordering::Relaxed) + 1,
            _ => return,
        };
        if limit == Some(started) {
            stop.raise();
        }
    };
    Settings {
        seed: trial.seed,
        interrupt: interrupt.clone(),
        observer: Some(Arc::new(observer)),
        ..Settings::default()
    }
}
