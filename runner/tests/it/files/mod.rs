//! The real binary on the files that people have, and on the ways that reading and writing fail.

mod convert;
mod downloads;
#[cfg(unix)]
mod faults;
mod pipelines;
mod rows;
mod server;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::TempDir;
use ubdi::{
    api::{Matrix, Space, Vocabulary},
    datasets::save_space,
};

const BINARY: &str = env!("CARGO_BIN_EXE_ubdi");

/// A working folder.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `a.vec` and `b.vec`, in which `a7` and `b7` have one vector, and `pairs.tsv` that says so.
    fn with_spaces(words: usize) -> Self {
        let desk = Self::new();
        for side in ["a", "b"] {
            let vectors =
                Matrix::from_fn(words, 16, |row, column| ((row * row + 1) as f64 * (column as f64 + 1.3)).sin() as f32);
            let space = Space::new((0..words).map(|row| format!("{side}{row}")).collect::<Vocabulary>(), vectors);
            save_space(&space, &desk.path(&format!("{side}.vec")), &|_| ()).unwrap();
        }
        desk.write("pairs.tsv", (0..words).map(|row| format!("a{row}\tb{row}\n")).collect::<String>());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).unwrap();
        let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// None of the user's settings, caches or proxies reach the command.
    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command
    }

    fn ubdi(&self, arguments: &str) -> Command {
        self.command(BINARY, arguments)
    }
}

struct Printed {
    out: String,
    err: String,
}

#[track_caller]
fn ends_with_status(command: &mut Command, expected: i32) -> Printed {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(expected), "{command:?}: {err}");
    Printed { out, err }
}

#[track_caller]
fn succeeds(command: &mut Command) -> Printed {
    ends_with_status(command, 0)
}

#[track_caller]
fn fails(command: &mut Command, cause: &str) {
    let Printed { err, .. } = ends_with_status(command, 1);
    assert!(err.contains(cause), "{err:?} does not name {cause:?}");
}
