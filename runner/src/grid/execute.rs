//! Does runs one after another, keeping what the next can share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cpu_time::ProcessTime;
use ubdi_api::{
    Alignment, Context, Settings, Spaces,
    kernels::{CSLS_NEIGHBOURS, Csls, Retriever, random},
    measure::{Criterion, Gold, Judgement},
};

use super::{Measured, Outcome, Run, inputs::Data, key::Key, schedule::Job, variants::Method};
use crate::{
    Config,
    diagnose::{Diagnosis, Subject, diagnose},
};

pub struct Executor<'a> {
    settings: &'a Settings,
    /// The last run's pair, perturbed.
    data: Option<Data>,
    /// The last run's stages.
    stages: Vec<(Key, Result<Reached, String>)>,
}

/// An alignment, and what all the stages up to it took.
#[derive(Clone)]
struct Reached {
    alignment: Alignment,
    seconds: f64,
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
                Ok(Outcome::Run(self.align(&data.spaces, config, &job.stages, cx)?.measured(&data)))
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
    fn align(&mut self, spaces: &Spaces, config: &Config, keys: &[Key], cx: &mut Context) -> Result<Reached, String> {
        let spaces = &spaces.shuffled(usize::MAX);
        let shared = self.stages.iter().zip(keys).take_while(|((held, _), key)| held == *key).count();
        self.stages.truncate(shared);
        // Each stage takes one branch of the run's stream, whether it draws from that or not.
        for _ in 0..shared {
            random::branch(cx.random());
        }
        for (position, &key) in keys.iter().enumerate().skip(shared) {
            let before = self.stages.last().map(|(_, reached)| reached.clone()).transpose()?;
            let (seconds, processor_seconds) =
                before.as_ref().map_or((0.0, 0.0), |before| (before.seconds, before.processor_seconds));
            let started = ProcessTime::now();
            let alignment = match before {
                None => config.initializer.run(spaces, cx),
                Some(before) => config.refiners[position - 1].run(spaces, before.alignment, cx),
            };
            let reached = alignment.map(|alignment| Reached {
                alignment,
                seconds: seconds + cx.reports().last().map_or(0.0, |report| report.seconds),
                processor_seconds: processor_seconds + started.elapsed().as_secs_f64(),
            });
            self.stages.push((key, reached.map_err(|cause| cause.to_string())));
        }
        self.stages.last().expect("there is a first stage").1.clone()
    }
}

impl Reached {
    /// One pass over all pairs of words serves the criterion and the scores.
    fn measured(&self, Data { spaces, gold, .. }: &Data) -> Run {
        let shared = self.alignment.shared(spaces);
        let (x, y) = shared.vectors();
        let csls = Csls::new(x, y, CSLS_NEIGHBOURS);
        let gold = gold.as_ref().and_then(|gold| Gold::new(&gold.dictionary, gold.uncovered));
        let retriever = || Retriever::csls(x, y, CSLS_NEIGHBOURS, csls.y_penalties().to_vec());
        Run {
            verdict: Judgement::of(spaces, &self.alignment).verdict.to_string(),
            evaluation: gold.map(|gold| gold.evaluate(&retriever()).into()),
            criterion: Some(Criterion::from_csls(&csls, x, y).value).filter(|value| value.is_finite()),
            seconds: self.seconds,
            processor_seconds: self.processor_seconds,
        }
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
