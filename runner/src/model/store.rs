//! The files of one pair of spaces. `docs/models.md` describes the format; every version must keep opening.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use ubdi_api::{Sides, Value};

use super::{
    Destination, Label, Landing, Model, Opened, Side,
    arrays::{self, Layout},
    tensors::{Tensors, verify},
};
use crate::{Error, Result};

const FORMAT_VERSION: u64 = 2;
pub(super) const MANIFEST: &str = "model.json";
const PIPELINE: &str = "pipeline.yaml";
const DICTIONARY: &str = "dictionary.tsv";
/// What follows a side's stem in the names of its two files.
const ENDINGS: [&str; 2] = [".words.json", ".safetensors"];
pub(super) const STEMS: Sides<&str> = Sides { source: "source", target: "target" };

/// What a saved folder holds for people. Opening a model reads none of it.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// `dictionary.tsv` leaves out the pairs below this confidence.
    pub min_confidence: f32,
    /// Further files, each with its name.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format_version: u64,
    written_by: String,
    pub source: Layout,
    pub target: Layout,
    /// The CRC-32 of each file that opening the model reads.
    checksums: BTreeMap<String, u32>,
    pub pipeline: String,
    pub report: Value,
}

/// The words and vectors of a side, as another pair of the same folder has saved them.
pub(super) struct Loan {
    /// From the folder of the pair that borrows them.
    stem: String,
    checksums: [u32; 2],
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = || {
            let text = fs::read(folder.join(MANIFEST))
                .map_err(|cause| format!("{MANIFEST}: {cause}; name a folder that `ubdi align -o` wrote"))?;
            let manifest: Value = serde_json::from_slice(&text).map_err(damaged(MANIFEST))?;
            if let Some(version) = manifest["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
                return Err(format!(
                    "it has format version {version}, and this ubdi reads up to {FORMAT_VERSION}; install a newer ubdi"
                ));
            }
            serde_json::from_value(manifest).map_err(damaged(MANIFEST))
        };
        read().map_err(unopened(folder))
    }

    /// Lends a side to a pair from which `way` leads to this one.
    pub fn lend(&self, way: &str, stem: &str) -> Loan {
        let checksums = ENDINGS.map(|ending| self.checksum(&format!("{stem}{ending}")).unwrap_or_default());
        Loan { stem: format!("{way}/{stem}"), checksums }
    }

    fn checksum(&self, name: &str) -> Option<u32> {
        self.checksums.get(name).copied()
    }

    pub fn open_side(&self, folder: &Path, stem: &str, layout: &Layout) -> Result<(Side, Option<Landing>), String> {
        let [words, vectors] = ENDINGS.map(|ending| format!("{}{ending}", layout.stored_in.as_deref().unwrap_or(stem)));
        let read_words = || -> io::Result<_> {
            let bytes = fs::read(folder.join(&words))?;
            verify(crc32fast::hash(&bytes), self.checksum(&words))?;
            Ok(serde_json::from_slice(&bytes)?)
        };
        let open = |name: &str| Tensors::open(&folder.join(name), self.checksum(name)).map_err(damaged(name));
        let (words, holder) = (read_words().map_err(damaged(&words))?, open(&vectors)?);
        let own = if layout.stored_in.is_some() { open(&format!("{stem}{}", ENDINGS[1]))? } else { holder.clone() };
        let vectors = holder.stored_matrix("vectors").map_err(damaged(&vectors))?;
        arrays::decode(&own, layout, (words, vectors), self.format_version).map_err(damaged(MANIFEST))
    }
}

impl Model {
    pub fn save_with(&self, destination: &Destination, extras: &Extras) -> Result<()> {
        let Sides { source, target } = self.labels();
        Label::check_names([source, target].iter().filter_map(|label| label.name.as_deref()))?;
        destination.write(|folder| self.write(folder, Sides::new(None, None), extras).map(drop))
    }

    /// Reads the pair that a folder was first saved with. [`Folder`](super::Folder) gives the others.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        Opened::at(folder.as_ref())?.load()
    }

    pub(super) fn write(&self, folder: &Path, loans: Sides<Option<Loan>>, extras: &Extras) -> io::Result<Manifest> {
        let write_pieces = |name: &str, pieces: &[&[u8]]| {
            let (mut file, mut hasher) = (File::create(folder.join(name))?, crc32fast::Hasher::new());
            pieces.iter().try_for_each(|piece| file.write_all(piece).map(|()| hasher.update(piece)))?;
            file.sync_all().map(|()| (name.to_owned(), hasher.finalize()))
        };
        let write = |name: &str, bytes: &[u8]| write_pieces(name, &[bytes]);
        let write_side = |stem: &str, side: &Side, matches, landing, loan: Option<Loan>| -> io::Result<_> {
            let [words, numbers] = ENDINGS.map(|ending| format!("{stem}{ending}"));
            let mut checksums =
                vec![arrays::encode(side, matches, landing, loan.is_none(), |pieces| write_pieces(&numbers, pieces))?];
            match &loan {
                Some(loan) => checksums
                    .extend(ENDINGS.map(|ending| format!("{}{ending}", loan.stem)).into_iter().zip(loan.checksums)),
                None => checksums.push(write(&words, &serde_json::to_vec(side.vocabulary.words())?)?),
            }
            Ok((Layout::of(side, loan.map(|loan| loan.stem)), checksums))
        };
        let write_for_people = || {
            let mut dictionary = Vec::new();
            self.write_dictionary(&mut dictionary, extras.min_confidence)?;
            write(DICTIONARY, &dictionary)?;
            if !self.pipeline.is_empty() {
                write(PIPELINE, self.pipeline.as_bytes())?;
            }
            extras.files.iter().try_for_each(|(name, bytes)| write(name, bytes).map(drop))
        };
        let (sides, matches, landings) = (&self.sides, self.matches(), self.landings());
        let write_sides = || {
            rayon::join(
                || write_side(STEMS.source, &sides.source, matches.source, &landings.source, loans.source),
                || write_side(STEMS.target, &sides.target, matches.target, &landings.target, loans.target),
            )
        };
        let ((source, target), for_people) = rayon::join(write_sides, write_for_people);
        let ((source, source_checksums), (target, target_checksums), ()) = (source?, target?, for_people?);
        let checksums = source_checksums.into_iter().chain(target_checksums).collect();
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            written_by: format!("ubdi {}", env!("CARGO_PKG_VERSION")),
            source,
            target,
            checksums,
            pipeline: self.pipeline.clone(),
            report: self.report.clone(),
        };
        // Last, since a folder without it does not open.
        write(MANIFEST, &serde_json::to_vec_pretty(&manifest)?).map(|_| manifest)
    }
}

pub(super) fn damaged<Cause: Display>(name: &str) -> impl Fn(Cause) -> String {
    move |cause| format!("{name} is damaged ({cause}); copy the folder again, or run `ubdi align` again")
}

pub(super) fn unopened(folder: &Path) -> impl Fn(String) -> Error {
    move |cause| Error::Model { path: folder.to_owned(), cause }
}
