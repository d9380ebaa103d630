//! A result in words, and the advice that several diagnostics give.

use serde::Serialize;

use super::{Diagnostic, Invocation, remedy::Remedy};

/// One diagnostic's result in words.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// The figures.
    pub value: String,
    /// Whether they point to a cause of failure.
    pub concern: bool,
    pub meaning: String,
    /// What to try, or that nothing is needed.
    pub advice: String,
    /// The advice as a line for a POSIX shell.
    pub command: Option<String>,
}

impl Finding {
    /// The verdict on a list of findings, in a line.
    pub fn summary(findings: &[Self]) -> String {
        let concerns: Vec<String> =
            findings.iter().filter(|finding| finding.concern).map(|finding| finding.diagnostic.to_string()).collect();
        match &concerns[..] {
            [] => "No concerns in what was measured".into(),
            _ => format!("Concerns: {}", concerns.join(", ")),
        }
    }

    pub(super) fn new(diagnostic: Diagnostic, value: String, meaning: &str) -> Self {
        let advice = "Nothing to change.".into();
        Self { diagnostic, value, concern: false, meaning: meaning.into(), advice, command: None }
    }

    pub(super) fn concern(self, why: &str) -> Self {
        Self { concern: true, ..self.so(why) }
    }

    pub(super) fn so(self, conclusion: &str) -> Self {
        Self { meaning: format!("{} {conclusion}", self.meaning), ..self }
    }

    pub(super) fn advise(self, advice: &str, command: impl Into<Option<String>>) -> Self {
        Self { advice: advice.into(), command: command.into(), ..self }
    }

    pub(super) fn search(self, call: &Invocation) -> Self {
        self.advise(
            "Use the default search, which has other starts and fits few axes first.",
            call.align(Remedy::Search),
        )
    }

    pub(super) fn drop_top_axis(self, call: &Invocation) -> Self {
        self.advise(
            "In a published method, drop the strongest axis of both spaces before every stage.",
            call.align(Remedy::DropTopAxis),
        )
    }

    pub(super) fn supervise(self, call: &Invocation) -> Self {
        self.advise("Learn from known pairs, and keep them in every round.", call.align(Remedy::Seeds))
    }

    pub(super) fn unmeasured(self) -> Self {
        self.so("No gold pair is frequent enough to tell.").advise("Give gold pairs of more frequent words.", None)
    }
}
