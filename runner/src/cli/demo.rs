use std::{path::PathBuf, time::Instant};

use clap::Args;
use ubdi_api::Backend;
use ubdi_datasets::synthetic::Synthetic;

use super::{
    Console,
    job::{Job, Method, Place},
};
use crate::{Aligner, Destination, Result};

#[derive(Args)]
pub struct Demo {
    /// Also save the model as this folder
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace whatever is at the output path
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    method: Method,
}

impl Demo {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<u8> {
        let (started, config) = (Instant::now(), self.method.config(None)?);
        let destination = self.output.as_ref().map(|path| Destination::new(path, self.force, &[])).transpose()?;
        let recipe = Synthetic { words: 1000, width: 32, noise: 0.1, ..Synthetic::default() };
        console.info(&format!(
            "Aligning {} synthetic words of {} dimensions with a rotated, noisy and shuffled copy. The answer is used only to score.",
            recipe.words, recipe.width
        ));
        let pair = recipe.generate();
        let spaces = pair.spaces.map(|space| space.on(backend));
        Job {
            spaces,
            aligner: Aligner { listener: console.listener(), ..Aligner::new(config) },
            gold: Some(pair.gold()),
            labels: Default::default(),
            place: destination.map(Place::New),
            min_confidence: 0.0,
            started,
        }
        .run(console)
    }
}
