//! Which build of the program a result belongs to.

use std::{fs, path::PathBuf};

use findshlibs::{Avma, Segment, SharedLibrary, TargetSharedLibrary};

use super::{Folder, key::Key};
use crate::{Error, Result};

/// This build, and the others that have been started in a folder.
pub struct Builds<'a> {
    folder: &'a Folder,
    own: Key,
    /// The latest first.
    others: Vec<Key>,
    any_build: bool,
}

impl<'a> Builds<'a> {
    /// With `any_build`, the results of the others count too.
    pub fn of(folder: &'a Folder, any_build: bool) -> Result<Self> {
        let file = own_file().ok_or_else(|| Error::Invalid("cannot tell which file ubdi was loaded from".into()))?;
        let own = Key::of_bytes(&fs::read(&file).map_err(Error::file("read", &file))?);
        let others = folder.builds().iter().copied().filter(|&build| build != own).collect();
        Ok(Self { folder, own, others, any_build })
    }

    /// Where the result of a run is, or is to go. A new one is always this build's.
    pub fn record_of(&self, run: Key) -> Key {
        let counted = [&self.own].into_iter().chain(self.others.iter().filter(|_| self.any_build));
        counted.map(|build| build.then(run)).find(|&key| self.folder.has_result(key)).unwrap_or(self.own.then(run))
    }

    /// Whether another build has a result of this run.
    pub fn another_has(&self, run: Key) -> bool {
        self.others.iter().any(|build| self.folder.has_result(build.then(run)))
    }

    pub fn all(&self) -> Vec<Key> {
        [&[self.own], &self.others[..]].concat()
    }
}

/// The file that holds this code and the plugins linked with it. Under Python that is not the process's executable.
fn own_file() -> Option<PathBuf> {
    let (address, mut found) = (Avma(own_file as *const () as usize), None);
    TargetSharedLibrary::each(|file| {
        if file.segments().any(|segment| segment.is_load() && segment.contains_avma(file, address)) {
            found = Some(file.name().into());
        }
    });
    found
}
