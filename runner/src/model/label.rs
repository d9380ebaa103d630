use std::path::{Path, PathBuf};

use ubdi_api::Sides;

use super::store::STEMS;
use crate::{Error, Result};

const EXTENSIONS: [&str; 10] = ["vec", "txt", "emb", "bin", "npy", "safetensors", "gz", "bz2", "xz", "zst"];
const NAME_BYTES: usize = 100;

/// What a model remembers of where a space came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// What [`Folder::between`](super::Folder::between) knows the space by.
    pub name: Option<String>,
    /// A fastText `.bin` that builds the vectors of unseen words.
    pub subwords: Option<PathBuf>,
}

impl Label {
    /// Names a space after its source, so `fi.vec.gz` and `fasttext:fi` are `fi`, and notes a fastText `.bin`.
    pub fn of(source: &Path) -> Self {
        let file = source.file_name().unwrap_or_default().to_string_lossy();
        let mut name = file.rsplit(':').next().unwrap_or_default();
        while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension)) {
            name = stem;
        }
        let subwords = ubdi_datasets::has_subwords(source).then(|| source.canonicalize().ok()).flatten();
        Self {
            name: Some(name.replace(|c| !is_name_character(c), "-")),
            subwords: subwords.filter(|path| path.to_str().is_some()),
        }
    }

    /// Two spaces need no names, so those that would not do are dropped.
    pub(crate) fn of_pair(labels: Sides<Self>) -> Sides<Self> {
        let names = [&labels.source, &labels.target].map(|label| label.name.as_deref().unwrap_or_default());
        if Self::check_names(names).is_ok() { labels } else { labels.map(|label| Self { name: None, ..label }) }
    }

    /// Names become folders, so they must suit every file system and differ by more than case.
    pub fn check_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut taken = vec![STEMS.source.to_owned(), STEMS.target.to_owned()];
        for name in names {
            let fault = if taken.contains(&name.to_lowercase()) {
                "is taken"
            } else if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_name_character) {
                "must start with a letter or a digit, and hold only those, `-`, `_` and `.`"
            } else if name.len() > NAME_BYTES {
                "is too long"
            } else {
                taken.push(name.to_lowercase());
                continue;
            };
            return Err(Error::Invalid(format!("the name `{name}` {fault}; give each space another with --names")));
        }
        Ok(())
    }
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c)
}
