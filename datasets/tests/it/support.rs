use std::{fs, path::PathBuf, sync::Mutex};

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;
use ubdi_api::{Matrix, Space, Vocabulary};
use ubdi_datasets::{Error, LoadOptions, Notice, Notify, load_space};

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn names(&self) -> Vec<String> {
        let name = |file: std::io::Result<fs::DirEntry>| file.unwrap().file_name().into_string().unwrap();
        let mut names: Vec<String> = fs::read_dir(self.0.path()).unwrap().map(name).collect();
        names.sort();
        names
    }
}

/// The result of some work, and its warnings as one text.
pub fn warned<T>(work: impl FnOnce(Notify) -> T) -> (T, String) {
    let warnings = Mutex::new(String::new());
    let result = work(&|notice| {
        if let Notice::Warning(warning) = notice {
            warnings.lock().unwrap().extend([&warning, "\n"]);
        }
    });
    (result, warnings.into_inner().unwrap())
}

pub fn load(path: PathBuf) -> Result<Space, Error> {
    load_space(&path, &LoadOptions::default(), &|_| ())
}

pub fn load_bytes(bytes: impl AsRef<[u8]>) -> Result<Space, Error> {
    load(Folder::new().write("vectors", bytes))
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, cause: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted, despite {cause:?}")).to_string();
    assert!(message.contains(cause), "{message:?} does not name {cause:?}");
}

/// A space whose row `i` is `[i + 0.5, -0.25]`.
pub fn space(words: &[&str]) -> Space {
    let vectors = Matrix::from_fn(words.len(), 2, |row, column| [row as f32 + 0.5, -0.25][column]);
    Space::new(words.iter().copied().collect::<Vocabulary>(), vectors)
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// A safetensors file of tensors with a name, a type, a shape and their bytes.
pub fn safetensors(tensors: &[(&str, safetensors::Dtype, [usize; 2], Vec<u8>)]) -> Vec<u8> {
    let views = tensors.iter().map(|(name, dtype, shape, bytes)| {
        (*name, safetensors::tensor::TensorView::new(*dtype, shape.to_vec(), bytes).unwrap())
    });
    safetensors::serialize(views, None).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}
