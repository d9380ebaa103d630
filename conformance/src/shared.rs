//! Real data for tests, from the folder `shared` beside the repository.
//!
//! Where it is missing these functions say which test is skipped and give `None`, so a test starts
//! with `let Some(path) = shared::path("…") else { return };`. Under `CI=true` they panic.

use std::{
    env,
    io::{Write, stderr},
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    thread,
};

use ubdi_api::Space;
use ubdi_datasets::{LoadOptions, load_space};

/// Names a folder that already holds `fr.vec`, `fi.vec` and `ja.vec`.
const VECTORS_VARIABLE: &str = "UBDI_TEST_VECTORS";

/// A file or folder under `shared`, such as `data/dictionaries/fr-fi.test.tsv`.
pub fn path(relative: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(relative);
    if path.exists() {
        return Some(path);
    }
    assert!(env::var("CI").as_deref() != Ok("true"), "{} is missing", path.display());
    // Not through `eprintln!`, whose output the harness hides for a test that passes.
    let test = thread::current().name().unwrap_or("a test").to_owned();
    writeln!(stderr(), "skipped {test}: {} is missing", path.display()).expect("standard error is open");
    None
}

/// The text vectors of `fr`, `fi` or `ja`: 20,000 words of 300 dimensions, unpacked on first use.
pub fn vectors(language: &str) -> Option<PathBuf> {
    static UNPACKED: OnceLock<PathBuf> = OnceLock::new();
    let folder = match env::var_os(VECTORS_VARIABLE) {
        Some(folder) => PathBuf::from(folder),
        None => {
            let script = path("data/unpack")?;
            UNPACKED.get_or_init(|| unpack(&script)).clone()
        }
    };
    Some(folder.join(format!("{language}.vec")))
}

/// The same vectors, loaded.
pub fn space(language: &str) -> Option<Space> {
    let loaded = load_space(&vectors(language)?, &LoadOptions::default(), &|_| {});
    Some(loaded.unwrap_or_else(|error| panic!("{error}")))
}

/// The script keeps the files that it has already written, and prints their folder.
fn unpack(script: &Path) -> PathBuf {
    let output = Command::new("python3").arg(script).output().expect("python3 runs");
    assert!(output.status.success(), "{} failed: {}", script.display(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}
