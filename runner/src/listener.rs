//! How a caller hears of a run while it goes on.

use std::sync::Arc;

use ubdi_api::Event;
use ubdi_datasets::Notice;

/// Something to tell the user.
pub enum Update<'a> {
    Info(&'a str),
    Warning(&'a str),
    /// Gives what is under way, and the share that is done if that is known. It comes every round,
    /// so the text is made only when it is asked for.
    Status(&'a dyn Fn() -> (String, Option<f64>)),
    /// The work of the last status is over.
    Finished,
}

/// Receives every [`Update`], from any thread. The default prints warnings to standard error.
#[derive(Clone)]
pub struct Listener(Arc<dyn Fn(Update) + Send + Sync>);

impl Default for Listener {
    fn default() -> Self {
        Self::new(|update| {
            if let Update::Warning(message) = update {
                eprintln!("warning: {}", printable(message));
            }
        })
    }
}

impl Listener {
    pub fn new(hear: impl Fn(Update) + Send + Sync + 'static) -> Self {
        Self(Arc::new(hear))
    }

    pub fn tell(&self, update: Update) {
        (self.0)(update);
    }

    /// Passes on what a reader or a writer has to say.
    pub fn notice(&self, notice: Notice) {
        match notice {
            Notice::Info(message) => self.tell(Update::Info(&message)),
            Notice::Warning(message) => self.tell(Update::Warning(&message)),
            Notice::Progress { what, done, total } => self.tell(Update::Status(&|| {
                let share = total.map(|total| done as f64 / total.max(1) as f64);
                (share.map_or(what.clone(), |share| format!("{what}: {:.0}%", 100.0 * share)), share)
            })),
        }
    }

    /// Passes on the events of a pipeline's stages.
    pub fn observer(&self) -> Arc<dyn Fn(Event) + Send + Sync> {
        Arc::new(crate::progress::observer(self.clone()))
    }
}

/// Escapes control characters, so that a word can neither drive a terminal nor split a column.
pub(crate) fn printable(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}
