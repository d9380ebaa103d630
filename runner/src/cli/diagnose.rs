use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Args;
use serde::Serialize;
use ubdi_api::{Backend, Settings, Sides};
use ubdi_datasets::{load_pairs, load_seed_pairs, paired_rows};

use super::{
    Console,
    console::printable,
    rows::{Rows, read_space},
};
use crate::{
    OutputFile, Result,
    config::DEFAULT_MAX_VOCAB,
    diagnose::{Diagnosis, Diagnostic, Finding, Invocation, Plan, Subject, diagnose},
    html,
};

#[derive(Args)]
pub struct Diagnose {
    /// The vectors to examine, most frequent word first
    source: PathBuf,
    /// The vectors to compare them with
    target: Option<PathBuf>,
    /// Known translations to score with
    #[arg(long, value_name = "FILE", requires = "target")]
    gold: Option<PathBuf>,
    /// Known translations for the slow diagnostics to learn from [default: half of the gold words]
    #[arg(long, value_name = "SEED_PAIRS", requires = "target")]
    dictionary: Option<PathBuf>,
    /// Run these besides the quick ones; separate them with commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    with: Vec<Diagnostic>,
    /// Run these alone
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "with", hide_possible_values = true)]
    only: Vec<Diagnostic>,
    /// Change what they run, as in `shuffles=1` or `success=0.02`
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many words to load from each space [default: 200000]
    #[arg(long, value_name = "N")]
    max_vocab: Option<NonZeroUsize>,
    /// Also write the findings, with plots, as an HTML file such as report.html
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "report")]
    force: bool,
    #[command(flatten)]
    rows: Rows,
}

#[derive(Serialize)]
struct Outcome {
    summary: String,
    findings: Vec<Finding>,
    /// Why each quick diagnostic that did not run could not.
    skipped: Vec<String>,
    seconds: f64,
    #[serde(flatten)]
    diagnosis: Diagnosis,
}

impl Diagnose {
    /// `program` is the path by which the command was started.
    pub fn run(&self, program: &Path, backend: &Backend, console: &Console) -> Result<()> {
        let started = Instant::now();
        let plan = self.set.iter().try_fold(Plan::default(), |plan, assignment| plan.set(assignment))?;
        let (wanted, skipped) = self.choose()?;
        let report = self.report.as_ref().map(|path| OutputFile::new(path, self.force, &self.inputs())).transpose()?;
        skipped.iter().for_each(|reason| console.info(&format!("skipping: {reason}")));
        let subject = self.load(backend, console)?;
        let observer = console.listener().observer();
        let settings = Settings { seed: self.seed.unwrap_or(0), observer: Some(observer), ..Settings::default() };
        let diagnosis = diagnose(&subject, &wanted, &plan, settings)?;
        let invocation = self.invocation(program);
        let findings = diagnosis.findings(&invocation);
        let (summary, seconds) = (Finding::summary(&findings), started.elapsed().as_secs_f64());
        let page = || html::diagnosis(&invocation.spaces.join(" → "), &diagnosis, &findings, &skipped);
        let reported = report.map_or(Ok(()), |file| file.write(|out| out.write_all(page().as_bytes())));
        let outcome = Outcome { summary, findings, skipped, seconds, diagnosis };
        // The findings are printed even if the report could not be written.
        reported.and(console.result(&outcome, |out| outcome.write(out)))
    }

    fn inputs(&self) -> Vec<&Path> {
        let others = [&self.target, &self.gold, &self.dictionary].into_iter().flatten().chain(self.rows.files());
        [&self.source].into_iter().chain(others).map(PathBuf::as_path).collect()
    }

    /// A diagnostic that lacks an input is skipped, unless it was asked for by name.
    fn choose(&self) -> Result<(Vec<Diagnostic>, Vec<String>)> {
        let check = |one: Diagnostic| one.check(self.target.is_some(), self.gold.is_some() || self.rows.paired);
        let (mut wanted, mut skipped) = ([&self.with[..], &self.only].concat(), Vec::new());
        wanted.iter().copied().try_for_each(check)?;
        for quick in Diagnostic::all().filter(|one| one.is_quick() && self.only.is_empty()) {
            check(quick).map_or_else(|reason| skipped.push(reason.to_string()), |()| wanted.push(quick));
        }
        Ok((wanted, skipped))
    }

    fn load(&self, backend: &Backend, console: &Console) -> Result<Subject> {
        let notify = |notice| console.notice(notice);
        let options = self.rows.options(self.max_vocab.unwrap_or(DEFAULT_MAX_VOCAB).get());
        let source = read_space(&self.source, &options.source, backend, console)?;
        let Some(target) = &self.target else { return Ok(Subject { source, target: None, gold: None, seeds: None }) };
        let target = read_space(target, &options.target, backend, console)?;
        let vocabularies = Sides::new(source.vocabulary().as_ref(), target.vocabulary().as_ref());
        let gold = self.gold.as_ref().map(|path| load_pairs(path, vocabularies, &notify)).transpose()?;
        let seeds = self.dictionary.as_ref().map(|path| load_seed_pairs(path, vocabularies, &notify)).transpose()?;
        let paired = self.rows.paired.then(|| paired_rows(vocabularies)).transpose()?;
        let (gold, seeds) = match gold {
            Some(gold) => (Some(gold.dictionary), seeds.map(|seeds| seeds.dictionary).or(paired)),
            None => (paired, seeds.map(|seeds| seeds.dictionary)),
        };
        Ok(Subject { source, target: Some(target), gold, seeds })
    }

    fn invocation(&self, program: &Path) -> Invocation {
        let option = |name: &str, value: String| [name.to_owned(), value];
        let lists = self.rows.named_files().flat_map(|(name, path)| option(name, argument(path)));
        let kind = self.rows.kind_name().into_iter().flat_map(|kind| option("--rows", kind));
        let max_vocab = self.max_vocab.into_iter().flat_map(|words| option("--max-vocab", words.to_string()));
        let set = self.set.iter().flat_map(|assignment| option("--set", assignment.clone()));
        Invocation {
            program: program.file_name().map(|name| name.to_string_lossy().into()),
            spaces: [&self.source].into_iter().chain(&self.target).map(|path| argument(path)).collect(),
            loading: lists.chain(kind).chain(max_vocab).collect(),
            paired: self.rows.paired,
            gold: self.gold.as_deref().map(argument),
            seeds: self.dictionary.as_deref().map(argument),
            settings: set.chain(self.seed.into_iter().flat_map(|seed| option("--seed", seed.to_string()))).collect(),
        }
    }
}

/// A path that no command would take for an option.
fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') && text != "-" { format!("./{text}") } else { text.into() }
}

impl Outcome {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} ({:.1} s)", self.summary, self.seconds)?;
        for Finding { diagnostic, value, concern, meaning, advice, command } in &self.findings {
            let mark = if *concern { " [concern]" } else { "" };
            writeln!(out, "\n{diagnostic}{mark}: {value}\n  {meaning}\n  {advice}")?;
            command.iter().try_for_each(|command| writeln!(out, "    {}", printable(command)))?;
        }
        Ok(())
    }
}
