//! A working folder in which to run the real binary.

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

pub const BINARY: &str = env!("CARGO_BIN_EXE_ubdi");

/// A working folder.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `a.vec` and `b.vec`, in which `a7` and `b7` have one vector, and `pairs.tsv` that says so.
    pub fn with_spaces(words: usize) -> Self {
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).unwrap();
        let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// None of the user's settings, caches or proxies reach the command.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command
    }

    pub fn ubdi(&self, arguments: &str) -> Command {
        self.command(BINARY, arguments)
    }
}

pub struct Printed {
    pub out: String,
    pub err: String,
}

#[track_caller]
pub fn ends_with_status(command: &mut Command, expected: i32) -> Printed {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(expected), "{command:?}: {err}");
    Printed { out, err }
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> Printed {
    ends_with_status(command, 0)
}

#[track_caller]
pub fn fails(command: &mut Command, cause: &str) {
    let Printed { err, .. } = ends_with_status(command, 1);
    assert!(err.contains(cause), "{err:?} does not name {cause:?}");
}
