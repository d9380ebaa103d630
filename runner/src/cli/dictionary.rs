use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use ubdi_api::Backend;

use super::{
    Console,
    between::{Between, chance},
};
use crate::{Result, Translation};

#[derive(Args)]
pub struct Dictionary {
    /// The folder that `align` saved
    #[arg(value_name = "DIR")]
    model: PathBuf,
    #[command(flatten)]
    between: Between,
    /// Translate from the target into the source
    #[arg(long)]
    reverse: bool,
    /// Leave out the pairs whose estimated chance of being right is below this
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, value_parser = chance)]
    min_confidence: f32,
}

#[derive(Serialize)]
struct Entry<'a> {
    word: &'a str,
    translation: Translation<'a>,
}

impl Dictionary {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let model = self.between.open(&self.model)?.on(backend).load()?;
        let model = if self.reverse { model.reversed() } else { model };
        let kept = Vec::from_iter(
            model.sure_pairs(self.min_confidence).map(|(word, translation)| Entry { word, translation }),
        );
        console.info(&format!("{} pairs, of {} words", kept.len(), model.spaces().source.len()));
        console.result(&kept, |out| model.write_dictionary(out, self.min_confidence))
    }
}
