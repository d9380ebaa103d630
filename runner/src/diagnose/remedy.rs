//! Advice as command lines.

use std::collections::HashMap;

use serde::Deserialize;

use super::Diagnostic;
use crate::config;

/// How the user named the inputs, as arguments that are not quoted yet.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The command's name, if it is not `ubdi`.
    pub program: Option<String>,
    /// The source, and the target if there is one.
    pub spaces: Vec<String>,
    /// The options that say how to read them.
    pub loading: Vec<String>,
    /// Whether the rows themselves are the known pairs.
    pub paired: bool,
    pub gold: Option<String>,
    pub seeds: Option<String>,
    /// The options that only `diagnose` takes.
    pub settings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    Search,
    DropTopAxis,
    Published,
    RestartAdversary,
    Seeds,
}

impl Invocation {
    pub(super) fn align(&self, remedy: Remedy) -> String {
        let remedies: HashMap<Remedy, Vec<String>> =
            config::from_yaml(include_str!("remedies.yaml"), "the remedies").expect("the remedies are valid");
        let (seeds, gold) = match (remedy, &self.seeds) {
            (Remedy::Seeds, Some(_)) => (&self.seeds, &self.gold),
            // Pairs that were learned from cannot score.
            (Remedy::Seeds, None) if !self.paired => (&self.gold, &None),
            _ => (&None, &self.gold),
        };
        self.command("align", seeds, gold, &remedies[&remedy])
    }

    pub(super) fn diagnose(&self, only: Diagnostic) -> String {
        let rest = [&self.settings[..], &["--only".into(), only.to_string()]].concat();
        self.command("diagnose", &self.seeds, &self.gold, &rest)
    }

    fn command(&self, verb: &str, seeds: &Option<String>, gold: &Option<String>, rest: &[String]) -> String {
        let spaces = self.spaces.iter().map(String::as_str).chain(["TARGET"]).take(2);
        let files = [("--dictionary", seeds), ("--gold", gold)];
        let files = files.into_iter().filter_map(|(option, file)| Some([option, file.as_deref()?])).flatten();
        let options = self.loading.iter().chain(rest).map(String::as_str).chain(self.paired.then_some("--paired"));
        let words =
            [self.program.as_deref().unwrap_or("ubdi"), verb].into_iter().chain(spaces).chain(files).chain(options);
        shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL is refused")
    }
}
