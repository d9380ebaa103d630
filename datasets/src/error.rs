use std::{fmt::Display, io};

use crate::parse::Problem;

/// A file that could not be read or written, with the cause.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Error {
    file: String,
    problem: Problem,
}

impl Error {
    pub(crate) fn new(file: impl Display, problem: impl Into<Problem>) -> Self {
        Self { file: file.to_string(), problem: problem.into() }
    }

    /// The operating system's reason, if the fault is not in the contents.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.problem {
            Problem::Io(error) => Some(error.kind()),
            Problem::Invalid(_) => None,
        }
    }
}

pub(crate) trait InFile<T> {
    /// Names the file that a problem is in.
    fn in_file(self, file: impl Display) -> Result<T, Error>;
}

impl<T, E: Into<Problem>> InFile<T> for Result<T, E> {
    fn in_file(self, file: impl Display) -> Result<T, Error> {
        self.map_err(|problem| Error::new(file, problem))
    }
}
