//! The model folder. `docs/models.md` describes the format; every version must keep opening.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use ubdi_api::{Sides, Value};

use super::{Destination, Model, Side, arrays};
use crate::{Error, Result};

const FORMAT_VERSION: u64 = 1;
const MANIFEST: &str = "model.json";
const PIPELINE: &str = "pipeline.yaml";
const DICTIONARY: &str = "dictionary.tsv";

#[derive(Serialize, Deserialize)]
struct Manifest {
    format_version: u64,
    written_by: String,
    source: arrays::Layout,
    target: arrays::Layout,
    /// The CRC-32 of each file that opening the model reads.
    checksums: BTreeMap<String, u32>,
    pipeline: String,
    report: Value,
}

impl Model {
    pub fn save(&self, destination: &Destination) -> Result<()> {
        destination.write(|folder| {
            let write = |name: &str, bytes: &[u8]| {
                let mut file = File::create(folder.join(name))?;
                file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| (name.to_owned(), crc32fast::hash(bytes)))
            };
            let write_side = |name: &str, side: &Side| -> io::Result<_> {
                let words = write(&format!("{name}.words.json"), &serde_json::to_vec(side.space.words())?)?;
                Ok([words, write(&format!("{name}.safetensors"), &arrays::encode(side)?)?])
            };
            let checksums = write_side("source", &self.sides.source)?
                .into_iter()
                .chain(write_side("target", &self.sides.target)?)
                .collect();
            write(PIPELINE, self.pipeline.as_bytes())?;
            write(DICTIONARY, &self.dictionary_tsv()?)?;
            let Sides { source, target } = self.sides.as_ref().map(arrays::Layout::of);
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
            write(MANIFEST, &serde_json::to_vec_pretty(&manifest)?).map(drop)
        })
    }

    pub fn load(folder: &Path) -> Result<Self> {
        load(folder).map_err(|cause| Error::Model { path: folder.to_owned(), cause })
    }

    fn dictionary_tsv(&self) -> io::Result<Vec<u8>> {
        let mut table = Vec::new();
        ubdi_datasets::write_pairs(&mut table, self.dictionary().map(|(word, best)| (word, best.word, best.score)))?;
        Ok(table)
    }
}

fn load(folder: &Path) -> Result<Model, String> {
    let damaged = |name: &str, cause: &dyn std::fmt::Display| {
        format!("{name} is damaged ({cause}); copy the folder again, or run `ubdi align` again")
    };
    let text = fs::read(folder.join(MANIFEST))
        .map_err(|cause| format!("{MANIFEST}: {cause}; name a folder that `ubdi align -o` wrote"))?;
    let manifest: Value = serde_json::from_slice(&text).map_err(|cause| damaged(MANIFEST, &cause))?;
    if let Some(version) = manifest["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
        return Err(format!(
            "it has format version {version}, and this ubdi reads up to {FORMAT_VERSION}; install a newer ubdi"
        ));
    }
    let manifest: Manifest = serde_json::from_value(manifest).map_err(|cause| damaged(MANIFEST, &cause))?;
    let read = |name: &str| {
        let bytes = fs::read(folder.join(name)).map_err(|cause| damaged(name, &cause))?;
        let whole = manifest.checksums.get(name) == Some(&crc32fast::hash(&bytes));
        if whole { Ok(bytes) } else { Err(damaged(name, &"its checksum differs")) }
    };
    let read_side = |name: &str, layout: &arrays::Layout| {
        let (words, numbers) = (format!("{name}.words.json"), format!("{name}.safetensors"));
        let words = serde_json::from_slice(&read(&words)?).map_err(|cause| damaged(&words, &cause))?;
        arrays::decode(&read(&numbers)?, layout, words).map_err(|cause| damaged(MANIFEST, &cause))
    };
    let (source, target) =
        rayon::join(|| read_side("source", &manifest.source), || read_side("target", &manifest.target));
    let sides = Sides::new(source?, target?);
    if sides.source.space.width() != sides.target.space.width() {
        return Err(damaged(MANIFEST, &"the two transforms end at different widths"));
    }
    Ok(Model { sides, dictionary: Default::default(), pipeline: manifest.pipeline, report: manifest.report })
}
