//! Runs ubdi's work on its own threads, while the caller's thread stays open to Ctrl-C and prints for it.

use std::{
    ffi::CString,
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    process,
    sync::{
        Arc, Mutex,
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

use pyo3::{
    exceptions::{PyRuntimeError, PyUserWarning},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use ubdi::{Listener, Update, api::Interrupt, cli::Console};

use crate::errors::{exception, reworded};

/// How often Python gets to handle its signals.
const PATIENCE: Duration = Duration::from_millis(50);
/// From a warning up through the package's own function to the line that called it.
const STACK_LEVEL: i32 = 2;

#[derive(Clone, Copy)]
pub struct Worker {
    pub threads: Option<NonZeroUsize>,
    pub progress: bool,
}

enum Message<T> {
    Line(String),
    Warning(String),
    Done(ubdi::Result<T>),
    Panicked,
}

/// Stops the work once nobody waits for it.
struct Abandon(Interrupt, Console);

impl Drop for Abandon {
    fn drop(&mut self) {
        self.0.raise();
        self.1.clear();
    }
}

impl Worker {
    /// An exception, such as that of Ctrl-C, is raised at once. The work then ends at its next check.
    pub fn run<T: Send + 'static>(
        self,
        py: Python,
        work: impl FnOnce(Listener, Interrupt) -> ubdi::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        let stderr = py.import("sys")?.getattr("stderr")?;
        let mut console = Console::new(false, !self.progress);
        // A notebook, a logger or a test may have put something else in the place of standard error.
        if !(self.progress && stderr.call_method0("isatty").and_then(|answer| answer.is_truthy()).unwrap_or(false)) {
            let sender = sender.clone();
            console = console.redirected(move |line| drop(sender.send(Message::Line(line))));
        }
        let abandon = Abandon(Interrupt::default(), console.clone());
        let (shown, warnings, interrupt) = (console.listener(), sender.clone(), abandon.0.clone());
        let abandoned = interrupt.clone();
        let listener = Listener::new(move |update| match update {
            _ if abandoned.is_raised() => {}
            Update::Warning(message) => drop(warnings.send(Message::Warning(reworded(message)))),
            Update::Info(message) => shown.tell(Update::Info(&reworded(message))),
            update => shown.tell(update),
        });
        pool(self.threads)?.spawn(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(listener, interrupt)));
            drop(sender.send(outcome.map_or(Message::Panicked, Message::Done)));
        });
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(PATIENCE)) {
                Ok(Message::Done(outcome)) => return outcome.map_err(exception),
                Ok(Message::Line(line)) => drop(stderr.call_method1("write", (line + "\n",))),
                Ok(Message::Warning(message)) => {
                    let message = CString::new(message.replace('\0', "\\0"))?;
                    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, STACK_LEVEL)?;
                }
                Ok(Message::Panicked) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("ubdi failed; standard error has the cause, to report"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            py.check_signals()?;
        }
    }

    /// For short work that must not be left half done.
    pub fn finish<T: Send>(self, py: Python, work: impl FnOnce() -> ubdi::Result<T> + Send) -> PyResult<T> {
        let pool = pool(self.threads)?;
        py.detach(|| pool.install(work)).map_err(exception)
    }
}

/// The pool of the last call, if it will do. A forked process has none of its parent's threads, so it starts its own.
fn pool(threads: Option<NonZeroUsize>) -> PyResult<Arc<ThreadPool>> {
    type Kept = (u32, Option<NonZeroUsize>, Arc<ThreadPool>);
    // Locked only under the GIL, so no fork finds it held.
    static LAST: Mutex<Option<Kept>> = Mutex::new(None);
    let mut last = LAST.lock().expect("nothing panics under this lock");
    std::mem::forget(last.take_if(|(owner, ..)| *owner != process::id()));
    if let Some((.., pool)) = last.as_ref().filter(|(_, count, _)| *count == threads) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    let pool = Arc::new(pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?);
    *last = Some((process::id(), threads, pool.clone()));
    Ok(pool)
}
