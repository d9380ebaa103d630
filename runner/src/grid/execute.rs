//! Does runs one after another, keeping what the next can share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cpu_time::ProcessTime;
use ubdi_api::{
    Checkpoint, Context, Settings, Spaces,
    measure::{Gold, Judgement},
};

use super::{Measured, Outcome, Run, inputs::Data, key::Key, method::Method, schedule::Job};
use crate::{
    Config,
    diagnose::{Diagnosis, Standing, Subject, diagnose},
};

pub struct Executor<'a> {
    settings: &'a Settings,
    /// The last run's pair, perturbed.
    data: Option<Data>,
    /// The last run's stages.
    stages: Vec<(Key, Result<Reached, String>)>,
}

/// Where a run stood after a stage.
#[derive(Clone)]
struct Reached {
    checkpoint: Checkpoint,
    /// Of all the stages up to it.
    processor_seconds: f64,
}

impl<'a> Executor<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, data: None, stages: Vec::new() }
    }

    pub fn run(&mut self, job: &Job) -> Outcome {
        // From outside the pool, every small parallel loop would wait for a thread to wake.
        let outcome = catch_unwind(AssertUnwindSafe(|| rayon::scope(|_| self.attempt(job))));
        let outcome = outcome.unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(format!("it crashed: {}", message.unwrap_or("no cause was given")))
        });
        outcome.unwrap_or_else(Outcome::Error)
    }

    fn attempt(&mut self, job: &Job) -> Result<Outcome, String> {
        self.data.take_if(|data| data.key != job.data.key_under(&job.perturbation));
        let data = self.data.get_or_insert_with(|| job.data.under(&job.perturbation)).clone();
        let settings = Settings { seed: job.seed, ..self.settings.clone() };
        match &*job.method {
            Method::Pipeline(config) => {
                let cx = &mut Context::new(Settings { effort: config.effort, ..settings });
                self.align(&data, config, &job.stages, cx).map(Outcome::Run)
            }
            Method::Diagnostic(diagnostic, plan) => {
                let Spaces { source, target, seeds } = data.spaces;
                let subject =
                    Subject { source, target: Some(target), gold: data.gold.map(|gold| gold.dictionary), seeds };
                let found = diagnose(&subject, &[*diagnostic], plan, settings).map_err(|cause| cause.to_string())?;
                Ok(Outcome::Values(values(&found)))
            }
        }
    }

    /// Gives what the whole pipeline would, but starts after the stages that the last run shares.
    fn align(&mut self, data: &Data, config: &Config, keys: &[Key], cx: &mut Context) -> Result<Run, String> {
        let shared = self.stages.iter().zip(keys).take_while(|((held, _), key)| held == *key).count();
        self.stages.truncate(shared);
        let from = self.last()?;
        let (earlier, started) = (from.as_ref().map_or(0.0, |from| from.processor_seconds), ProcessTime::now());
        let stages = &mut self.stages;
        let found = config.pipeline().resume(&data.spaces, from.map(|from| from.checkpoint), cx, |checkpoint| {
            let processor_seconds = earlier + started.elapsed().as_secs_f64();
            stages.push((keys[stages.len()], Ok(Reached { checkpoint: checkpoint.clone(), processor_seconds })));
        });
        let alignment = found.map_err(|cause| cause.to_string());
        // The runs that share the stage that failed fail with it.
        let alignment = alignment.inspect_err(|cause| stages.push((keys[stages.len()], Err(cause.clone()))))?;
        let Reached { checkpoint, processor_seconds } = self.last()?.expect("there is a first stage");

        let gold = data.gold.as_ref().and_then(|gold| Gold::new(&gold.dictionary, gold.uncovered));
        let mapped = alignment.shared(&data.spaces);
        let Standing { evaluation, criterion } =
            Standing::of(mapped.source.vectors(), mapped.target.vectors(), gold.as_ref());
        Ok(Run {
            verdict: Judgement::of(&data.spaces, &alignment).verdict.to_string(),
            evaluation: evaluation.map(Into::into),
            criterion,
            seconds: checkpoint.seconds(),
            processor_seconds,
        })
    }

    fn last(&self) -> Result<Option<Reached>, String> {
        self.stages.last().map(|(_, reached)| reached.clone()).transpose()
    }
}

fn values(found: &Diagnosis) -> Vec<Measured> {
    let numbers = found.numbers().into_iter().map(|(name, value)| Measured { name, at: None, value });
    let points = found.loss_landscape.iter().flat_map(|landscape| &landscape.points).flat_map(|point| {
        let curves = [("loss", Some(point.loss)), ("p_at_1", Some(point.p_at_1)), ("criterion", point.criterion)];
        curves.into_iter().filter_map(|(curve, value)| {
            Some(Measured { name: format!("loss_landscape.{curve}"), at: Some(point.alpha), value: value? })
        })
    });
    numbers.chain(points).filter(|measured| measured.value.is_finite()).collect()
}
