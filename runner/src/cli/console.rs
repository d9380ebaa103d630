use std::{
    collections::HashSet,
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use ubdi_datasets::Notice;

pub(super) use crate::listener::printable;
use crate::{Listener, Result, Update};

/// Away from a terminal, work that lasts this long gets its first status line.
const FIRST_STATUS: Duration = Duration::from_secs(3);
const LATER_STATUS: Duration = Duration::from_secs(20);
const BAR_STEPS: u64 = 1000;

/// Everything that the command prints: a bar on a terminal, plain lines elsewhere.
#[derive(Clone)]
pub struct Console {
    json: bool,
    quiet: bool,
    is_terminal: bool,
    write_line: Arc<dyn Fn(String) + Send + Sync>,
    state: Arc<Mutex<State>>,
}

struct State {
    bar: Option<ProgressBar>,
    next_status: Instant,
    warned: HashSet<String>,
}

impl Console {
    pub fn new(json: bool, quiet: bool) -> Self {
        let state = State { bar: None, next_status: Instant::now() + FIRST_STATUS, warned: HashSet::new() };
        // A closed standard error is no reason to lose a run.
        let write_line = Arc::new(|line: String| drop(writeln!(io::stderr(), "{line}")));
        Self { json, quiet, is_terminal: io::stderr().is_terminal(), write_line, state: Arc::new(Mutex::new(state)) }
    }

    /// Hands plain lines to `write_line`, in place of all that would go to standard error.
    pub fn redirected(self, write_line: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { is_terminal: false, write_line: Arc::new(write_line), ..self }
    }

    /// Prints a result: `value` under `--json`, and otherwise what `text` writes.
    pub fn result(&self, value: &impl Serialize, text: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.clear();
        let mut out = io::BufWriter::new(io::stdout().lock());
        if self.json {
            serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
            writeln!(out)?;
        } else {
            text(&mut out)?;
        }
        Ok(out.flush()?)
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn info(&self, message: &str) {
        if !self.quiet {
            self.line(message);
        }
    }

    /// Restarts repeat their warnings, so each is shown once.
    pub fn warn(&self, message: &str) {
        if self.state().warned.insert(message.to_owned()) {
            self.line(&format!("warning: {message}"));
        }
    }

    pub fn error(&self, error: &impl Display) {
        self.line(&format!("error: {error}"));
    }

    /// Shows what is under way, with the share that is done if that is known.
    pub fn status(&self, status: impl FnOnce() -> (String, Option<f64>)) {
        let (mut state, now) = (self.state(), Instant::now());
        if self.quiet || now < state.next_status {
            return;
        }
        let (message, done) = status();
        if !self.is_terminal {
            state.next_status = now + LATER_STATUS;
            drop(state);
            return self.line(&message);
        }
        state.next_status = now + Duration::from_millis(100);
        let bar = state
            .bar
            .get_or_insert_with(|| ProgressBar::with_draw_target(Some(BAR_STEPS), ProgressDrawTarget::stderr()));
        let template = if done.is_some() { "{bar:24} {wide_msg}" } else { "{spinner} {wide_msg}" };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.set_position((done.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
        bar.set_message(printable(&message));
    }

    /// Ends the current status.
    pub fn clear(&self) {
        let mut state = self.state();
        state.next_status = Instant::now() + if self.is_terminal { Duration::ZERO } else { FIRST_STATUS };
        if let Some(bar) = state.bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn notice(&self, notice: Notice) {
        self.listener().notice(notice);
    }

    /// Shows here whatever a run has to say.
    pub fn listener(&self) -> Listener {
        let console = self.clone();
        Listener::new(move |update| match update {
            Update::Info(message) => console.info(message),
            Update::Warning(message) => console.warn(message),
            Update::Status(status) => console.status(status),
            Update::Finished => console.clear(),
        })
    }

    fn line(&self, message: &str) {
        let state = self.state();
        let write = || (self.write_line)(message.lines().map(printable).collect::<Vec<_>>().join("\n"));
        state.bar.as_ref().map_or_else(write, |bar| bar.suspend(write));
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }
}
