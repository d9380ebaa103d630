//! What `align` and `demo` share: choosing a pipeline and running it.

use std::{num::NonZeroUsize, path::PathBuf, sync::OnceLock, time::Instant};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use ubdi_api::{
    Effort, Interrupt, Sides, Spaces,
    measure::{Gold, Verdict},
};

use super::{Console, outcome::Outcome};
use crate::{Aligner, Config, Destination, Label, Report, Result, Vacancy, config::DEFAULT_PRESET};

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// A built-in pipeline; `ubdi plugins` lists them
    #[arg(long, value_name = "NAME", default_value = DEFAULT_PRESET)]
    preset: String,
    /// A pipeline in YAML, such as the pipeline.yaml of a saved model
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    config: Option<PathBuf>,
    /// Change one setting, as in `sdi.patience=20` or `refiners=[procrustes]`
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to keep searching while the result is unsure [default: normal]
    #[arg(long, value_parser = PossibleValuesParser::new(["quick", "normal", "thorough"]).try_map(|name| serde_json::from_value::<Effort>(name.into())))]
    effort: Option<Effort>,
}

impl Method {
    pub fn config(&self, max_vocab: Option<NonZeroUsize>) -> Result<Config> {
        let config = self.config.as_deref().map_or_else(|| Config::preset(&self.preset), Config::from_file)?;
        config.overridden(&self.set, self.seed, self.effort, max_vocab)
    }
}

/// A run whose inputs have all been read and checked.
pub struct Job {
    pub spaces: Spaces,
    pub labels: Sides<Label>,
    pub aligner: Aligner,
    pub gold: Option<Gold>,
    pub place: Option<Place>,
    pub min_confidence: f32,
    pub started: Instant,
}

/// Where a model is saved.
pub enum Place {
    New(Destination),
    Added(Box<Vacancy>),
}

pub struct Finished {
    pub outcome: Outcome,
    pub verdict: Verdict,
    /// For a space that was added, each other space with the report of their pair.
    pub pairs: Vec<(String, Report)>,
}

impl Job {
    pub fn run(self, console: &Console) -> Result<u8> {
        let Finished { outcome, .. } = self.finish(console)?;
        console.result(&outcome, |out| outcome.write(out))?;
        Ok(outcome.exit_status())
    }

    /// Aligns and saves.
    pub fn finish(self, console: &Console) -> Result<Finished> {
        let aligner = Aligner { interrupt: interrupt_on_ctrl_c(console), ..self.aligner };
        let model = aligner.run(&self.spaces)?.labelled(self.labels);
        let summary = model.summary(self.gold.as_ref()).expect("the model is new");
        let extras = || model.extras(Some(&summary), self.min_confidence);
        let pairs = match &self.place {
            Some(Place::New(destination)) => model.save_with(destination, &extras()).map(|()| Vec::new())?,
            Some(Place::Added(vacancy)) => vacancy.fill(&model, &extras())?,
            None => Vec::new(),
        };
        Ok(Finished { verdict: model.verdict(), outcome: Outcome::new(&model, summary, self.started), pairs })
    }
}

/// A process has one handler, which all its jobs share.
pub fn interrupt_on_ctrl_c(console: &Console) -> Interrupt {
    static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();
    INTERRUPT.get_or_init(|| handle_ctrl_c(console)).clone()
}

fn handle_ctrl_c(console: &Console) -> Interrupt {
    let interrupt = Interrupt::default();
    let (flag, handler_console) = (interrupt.clone(), console.clone());
    let handler = move || {
        if flag.is_raised() {
            std::process::exit(130);
        }
        flag.raise();
        handler_console.warn("interrupted: keeping the best result so far; press Ctrl-C again to quit without it");
    };
    if let Err(cause) = ctrlc::set_handler(handler) {
        console.warn(&format!("Ctrl-C will not keep the result: {cause}"));
    }
    interrupt
}
