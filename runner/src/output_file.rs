use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use ubdi_datasets::{Draft, is_stream};

use crate::{Error, Result};

/// A file that will appear whole or not at all.
#[derive(Debug, PartialEq)]
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Checks now, before any long work, that the file can be written.
    ///
    /// One that exists is replaced only if `replace` is set, and never if it is one of `inputs`.
    pub fn new(path: &Path, replace: bool, inputs: &[&Path]) -> Result<Self> {
        let refuse = |reason: &str| Err(Error::Invalid(format!("{} {reason}", path.display())));
        if is_stream(path) {
            return refuse("is not a plain file; name one");
        }
        if let Ok(real) = path.canonicalize() {
            if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
                return refuse("is an input; name another file");
            }
            if !replace {
                return refuse("already exists; name another file, or pass --force to replace it");
            }
        }
        Draft::new(path).map_err(Error::file("write", path))?;
        Ok(Self(path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(Error::file("write", path))?))
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = || {
            let mut draft = Draft::new(&self.0)?;
            fill(draft.file())?;
            draft.publish()
        };
        write().map_err(Error::file("write", &self.0))
    }
}
