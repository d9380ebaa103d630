use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{Error, Result};

/// A folder that will appear whole or not at all.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    replace: bool,
}

impl Destination {
    /// Checks now, before any long work, that the folder can be written.
    ///
    /// Whatever is at `path`, other than an empty folder, is replaced only if `replace` is set,
    /// and never if it holds one of `inputs` or the working folder.
    pub fn new(path: &Path, replace: bool, inputs: &[&Path]) -> Result<Self> {
        let shown = path.display();
        // A link to a folder stays, and the folder is what is written.
        let real = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(Error::file("write", path))?;
        let inside = |other: &Path| other.canonicalize().is_ok_and(|other| other.starts_with(&real));
        if inside(Path::new(".")) {
            return Err(Error::Invalid(format!(
                "{shown} is or holds the working folder; name a new folder for the model"
            )));
        }
        let free = fs::read_dir(&real)
            .map_or_else(|_| real.symlink_metadata().is_err(), |mut entries| entries.next().is_none());
        if !free && !replace {
            return Err(Error::Exists(path.to_owned()));
        }
        if let Some(input) = inputs.iter().find(|input| inside(input)) {
            return Err(Error::Invalid(format!(
                "replacing {shown} would delete the input {}; name another folder",
                input.display()
            )));
        }
        let destination = Self { path: real, replace };
        let nearest_existing =
            destination.parent().ancestors().find(|folder| folder.exists()).unwrap_or(destination.parent());
        staging(nearest_existing).map_err(Error::file("write", path))?;
        Ok(destination)
    }

    /// Lets `fill` write a hidden folder beside the destination, then renames that.
    pub(super) fn write(&self, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let write = || {
            fs::create_dir_all(self.parent())?;
            let staging = staging(self.parent())?;
            let (new, old) = (staging.path().join("new"), staging.path().join("old"));
            fs::create_dir(&new)?;
            fill(&new)?;
            if self.replace && self.path.symlink_metadata().is_ok() {
                exchange(&new, &self.path).or_else(|_| replace_in_two_steps(&new, &self.path, &old))
            } else {
                fs::rename(&new, &self.path)
            }
        };
        write().map_err(Error::file("write", &self.path))
    }

    fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

fn staging(folder: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(".ubdi-partial-").tempdir_in(folder)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// For file systems that cannot exchange two names at once, such as NFS.
fn replace_in_two_steps(new: &Path, path: &Path, aside: &Path) -> io::Result<()> {
    fs::rename(path, aside)?;
    fs::rename(new, path).or_else(|error| fs::rename(aside, path).and(Err(error)))
}
