//! ubdi's errors as Python's own exceptions.

use std::io;

use pyo3::{
    PyErr,
    exceptions::{PyKeyboardInterrupt, PyValueError},
};
use serde::de::DeserializeOwned;
use ubdi::Error;

/// The command's options that its messages name, and how each is given in Python.
const OPTIONS: &[(&str, &str)] = &[
    ("--preset auto", "preset=\"auto\""),
    ("--effort thorough", "effort=\"thorough\""),
    ("--rows words", "rows=\"words\""),
    ("--device cpu", "device=\"cpu\""),
    ("--dictionary", "dictionary="),
    ("--effort", "effort="),
    ("--rows", "rows="),
    ("--subwords", "`ubdi translate --subwords`"),
    ("--force", "force=True"),
    ("--max-vocab", "max_vocab="),
    ("--paired", "paired=True"),
    ("--seed", "seed="),
    ("--set", "set"),
    ("--from", "source="),
    ("--to", "target="),
];

/// A message with each option spelled as Python takes it.
pub fn reworded(message: &str) -> String {
    let mut text = String::new();
    let mut rest = message;
    while !rest.is_empty() {
        let is_whole = |after: &&str| after.is_empty() || after.starts_with([' ', ',', ';']);
        let option =
            OPTIONS.iter().find_map(|(flag, keyword)| Some((*keyword, rest.strip_prefix(flag).filter(is_whole)?)));
        let (word, after) =
            option.unwrap_or_else(|| rest.split_at(rest.find(' ').map_or(rest.len(), |blank| blank + 1)));
        text += word;
        rest = after;
    }
    text
}

/// An `OSError` of the right kind where the system refused, and otherwise a `ValueError`.
pub fn exception(error: Error) -> PyErr {
    let kind = match &error {
        Error::Interrupted => return PyKeyboardInterrupt::new_err(()),
        Error::File { cause, .. } | Error::Output(cause) => Some(cause.kind()),
        Error::Exists(_) => Some(io::ErrorKind::AlreadyExists),
        Error::Data(cause) => cause.io_kind(),
        _ => None,
    };
    let message = reworded(&error.to_string());
    match kind {
        Some(kind) => io::Error::new(kind, message).into(),
        None => PyValueError::new_err(message),
    }
}

/// The value of an option that takes one of a few names.
pub fn choice<T: DeserializeOwned>(option: &str, name: &str) -> ubdi::Result<T> {
    serde_json::from_value(name.into())
        .map_err(|cause| Error::Invalid(format!("{option}: {}", cause.to_string().replacen("variant", "value", 1))))
}
