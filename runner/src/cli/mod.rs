//! The `ubdi` command. Results go to standard output, progress and warnings to standard error.

mod align;
mod apply;
mod between;
mod compare;
mod completions;
mod console;
mod convert;
mod demo;
mod diagnose;
mod dictionary;
mod evaluate;
mod grid;
mod job;
mod machine;
mod outcome;
mod plugins;
mod rows;
mod schema;
mod several;
mod translate;

use std::{env, ffi::OsString, io, path::Path, process::ExitCode};

use clap::{Parser, Subcommand};

pub use self::console::Console;
use self::machine::Machine;
use crate::{Error, Result};

/// Exit statuses. Wrong usage is 2.
const DONE: u8 = 0;
const ERROR: u8 = 1;
const VERDICT_FAILED: u8 = 3;

/// Find the map between two embedding spaces, and the dictionary, without any translations.
#[derive(Parser)]
#[command(
    name = "ubdi",
    version,
    after_help = "Exit status: 0 done, 1 error, 2 usage, 3 `align` finished with the verdict `failed`."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: Machine,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// Print no progress; warnings and errors still show
    #[arg(long, short, global = true, help_heading = "Output")]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Align a built-in synthetic pair, offline, in seconds
    Demo(demo::Demo),
    /// Align two or more spaces and save the model
    Align(Box<align::Align>),
    /// Score a saved model, or two aligned vector files, against known translations
    Evaluate(evaluate::Evaluate),
    /// Print the best translations of words, with their scores
    Translate(translate::Translate),
    /// Print the induced dictionary, or only its surest pairs
    Dictionary(dictionary::Dictionary),
    /// Map any vector file through a saved model
    Apply(apply::Apply),
    /// Rank the words that both spaces hold by how far they moved
    Compare(compare::Compare),
    /// Change the format of a vector file; the extension of OUT chooses it
    Convert(convert::Convert),
    /// Measure why two spaces are easy or hard to align, and say what to try
    Diagnose(Box<diagnose::Diagnose>),
    /// Run an experiment: pairs × pipelines × seeds, with tables of the results
    Grid(Box<grid::Grid>),
    /// List the plugins and presets, or show one of them
    Plugins(plugins::Plugins),
    /// Print the JSON Schema of pipeline files, for an editor
    Schema(schema::Schema),
    /// Print a script that completes commands, options and names in a shell
    Completions(completions::Completions),
}

/// Runs the command line of this process, with every plugin that is linked into it.
pub fn main() -> ExitCode {
    run(env::args_os()).into()
}

/// Runs a command line, whose first argument names the program, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let cli = Cli::parse_from(&arguments);
    let console = Console::new(cli.json, cli.quiet);
    let outcome = cli.run(arguments[0].as_ref(), &console);
    console.clear();
    match outcome {
        Ok(status) => status,
        // The reader has all that it wants, as `head` does.
        Err(Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => DONE,
        Err(Error::Data(cause)) if cause.io_kind() == Some(io::ErrorKind::BrokenPipe) => DONE,
        Err(error) => {
            console.error(&error);
            ERROR
        }
    }
}

impl Cli {
    fn run(&self, program: &Path, console: &Console) -> Result<u8> {
        let backend = self.machine.start(console)?;
        match &self.command {
            Command::Demo(command) => return command.run(&backend, console),
            Command::Align(command) => return command.run(&backend, console),
            Command::Evaluate(command) => command.run(&backend, console)?,
            Command::Translate(command) => command.run(&backend, console)?,
            Command::Dictionary(command) => command.run(&backend, console)?,
            Command::Apply(command) => command.run(&backend, console)?,
            Command::Compare(command) => command.run(&backend, console)?,
            Command::Convert(command) => command.run(console)?,
            Command::Diagnose(command) => command.run(program, &backend, console)?,
            Command::Grid(command) => command.run(&backend, console)?,
            Command::Plugins(command) => command.run(console)?,
            Command::Schema(command) => command.run(console)?,
            Command::Completions(command) => command.run(console)?,
        }
        Ok(DONE)
    }
}
