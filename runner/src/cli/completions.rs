use std::collections::BTreeSet;

use clap::{Args, Command, CommandFactory, builder::PossibleValuesParser};
use clap_complete::Shell;
use ubdi_api::Plugin;

use super::{Cli, Console};
use crate::{Preset, Result};

#[derive(Args)]
pub struct Completions {
    /// The shell to write the script for
    shell: Shell,
    /// The name that the program is called by, if it is your own build with more plugins; for bash, without hyphens
    #[arg(long, value_name = "NAME", default_value = "ubdi")]
    program: String,
}

impl Completions {
    pub fn run(&self, console: &Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_with_names(), &self.program, &mut script);
        console.result(&String::from_utf8_lossy(&script), |out| out.write_all(&script))
    }
}

/// The real command takes any name, so that it can answer a wrong one with the nearest.
fn command_with_names() -> Command {
    let presets = || Preset::ALL.iter().map(|preset| preset.name);
    let all: BTreeSet<_> = Plugin::all().into_iter().map(|plugin| plugin.name).chain(presets()).collect();
    Cli::command().mut_subcommands(|command| {
        let is_plugins = command.get_name() == "plugins";
        command.mut_args(|argument| match argument.get_id().as_str() {
            "preset" => argument.value_parser(PossibleValuesParser::new(presets())),
            "name" if is_plugins => argument.value_parser(PossibleValuesParser::new(all.iter().copied())),
            _ => argument,
        })
    })
}
