use clap::Args;

use super::Console;
use crate::{Config, Result};

#[derive(Args)]
pub struct Schema {}

impl Schema {
    pub fn run(&self, console: &Console) -> Result<()> {
        let schema = Config::schema();
        console.result(&schema, |out| writeln!(out, "{schema:#}"))
    }
}
