//! Options that several commands share when they read a saved model.

use std::path::Path;

use clap::Args;

use crate::{Folder, Opened, Result};

#[derive(Args)]
pub struct Between {
    /// The space to take as the source, by name [default: the model's source]
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// The space to take as the target, by name [default: the pivot]
    #[arg(long, value_name = "NAME")]
    to: Option<String>,
}

impl Between {
    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    pub fn open(&self, folder: &Path) -> Result<Opened> {
        Folder::open(folder)?.between(self.from.as_deref(), self.to.as_deref())
    }
}

/// Reads `--min-confidence`.
pub fn chance(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1, such as 0.8")
}
