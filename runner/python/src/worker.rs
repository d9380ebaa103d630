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
    exceptions::{PyException, PyRuntimeError, PyUserWarning},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use ubdi::{Listener, Update, api::Interrupt, cli::Console};

use crate::errors::{exception, reworded};

/// How often Python gets to handle its signals.
const PATIENCE: Duration = Duration::from_millis(50);
/// From a warning up through the package's own function to the line that called it.
const STACK_LEVEL: i32 = 2;

pub struct Worker {
    pool: Arc<ThreadPool>,
    progress: bool,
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
    /// With threads of its own, for long work that no other call should wait behind.
    pub fn alone(threads: Option<NonZeroUsize>, progress: bool) -> PyResult<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
        Ok(Self { pool: Arc::new(pool), progress })
    }

    /// With the threads of the last such call, if they will do. A forked process has none of its parent's.
    pub fn shared(threads: Option<NonZeroUsize>) -> PyResult<Self> {
        type Kept = (u32, Option<NonZeroUsize>, Arc<ThreadPool>);
        // Locked only under the GIL, so no fork finds it held.
        static LAST: Mutex<Option<Kept>> = Mutex::new(None);
        let mut last = LAST.lock().expect("nothing panics under this lock");
        std::mem::forget(last.take_if(|(owner, ..)| *owner != process::id()));
        let kept = last.take().filter(|(_, count, _)| *count == threads);
        let worker =
            kept.map_or_else(|| Self::alone(threads, false), |(.., pool)| Ok(Self { pool, progress: false }))?;
        *last = Some((process::id(), threads, worker.pool.clone()));
        Ok(worker)
    }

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
        let is_terminal = || unless_broken(py, stderr.call_method0("isatty").and_then(|answer| answer.is_truthy()));
        if !(self.progress && is_terminal()? == Some(true)) {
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
        self.pool.spawn(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(listener, interrupt)));
            drop(sender.send(outcome.map_or(Message::Panicked, Message::Done)));
        });
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(PATIENCE)) {
                Ok(Message::Done(outcome)) => return outcome.map_err(exception),
                Ok(Message::Line(line)) => drop(unless_broken(py, stderr.call_method1("write", (line + "\n",)))?),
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
        py.detach(|| self.pool.install(work)).map_err(exception)
    }
}

/// A broken `sys.stderr` is no reason to lose a run, but Ctrl-C may be raised inside one that is written in Python.
fn unless_broken<T>(py: Python, outcome: PyResult<T>) -> PyResult<Option<T>> {
    outcome.map(Some).or_else(|error| if error.is_instance_of::<PyException>(py) { Ok(None) } else { Err(error) })
}
