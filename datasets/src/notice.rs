/// What a reader or writer has to tell the user while it works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Info(String),
    Warning(String),
    /// The last notice about a piece of work has `done` equal to `total`.
    Progress {
        what: String,
        done: u64,
        total: Option<u64>,
    },
}

/// Receives notices. Pass `&|_| ()` to ignore them.
pub type Notify<'a> = &'a (dyn Fn(Notice) + Sync);

/// Occurrences of one kind of fault, so that thousands of them make one warning.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    first: Option<String>,
    count: usize,
}

impl Tally {
    pub fn add(&mut self, describe: impl FnOnce() -> String) {
        self.first.get_or_insert_with(describe);
        self.count += 1;
    }

    /// Describes the first occurrence, counts the others, and starts anew.
    pub fn warn(&mut self, file: &str, notify: Notify) {
        let Self { first: Some(first), count } = std::mem::take(self) else { return };
        let others = if count > 1 { format!(" (and {} more like it)", count - 1) } else { String::new() };
        notify(Notice::Warning(format!("{file}: {first}{others}")));
    }
}
