//! Vectors and word pairs, from a file or from memory.

use std::path::{Path, PathBuf};

use ubdi_api::{Dictionary, Sides, Space, Vocabulary, measure::Gold};
use ubdi_datasets::{
    LoadOptions, MatchedPairs, load_pairs, load_seed_pairs, load_space, match_pairs, space_from_rows, warn_of_overlap,
};

use crate::{Error, Label, Listener, Result, Update};

/// One space to align. Any path converts into it.
#[derive(Clone, Debug)]
pub enum Vectors {
    /// Whatever the command reads: a file in any format, `hf:OWNER/MODEL` or `fasttext:fi`.
    File(PathBuf),
    /// Rows of `width` values, one after another. Without words they count as sentences.
    Rows { words: Option<Vec<String>>, values: Vec<f32>, width: usize },
}

impl<P: AsRef<Path>> From<P> for Vectors {
    fn from(path: P) -> Self {
        Self::File(path.as_ref().to_owned())
    }
}

impl Vectors {
    pub(crate) fn label(&self) -> Label {
        match self {
            Self::File(path) => Label::of(path),
            Self::Rows { .. } => Label::default(),
        }
    }

    /// Loads the space and says how large it is. `role` names rows that come from no file.
    pub(crate) fn read(self, role: &str, options: &LoadOptions, listener: &Listener) -> Result<Space> {
        let notify = |notice| listener.notice(notice);
        let (name, space) = match self {
            Self::File(path) => (path.display().to_string(), load_space(&path, options, &notify)?),
            Self::Rows { words, values, width } => {
                (role.to_owned(), space_from_rows(role, words, values, width, options, &notify)?)
            }
        };
        listener.tell(Update::Info(&format!("{name}: {} words, {} dimensions", space.len(), space.width())));
        Ok(space)
    }
}

/// Known translations, each a source word and a target word. Any path converts into it.
#[derive(Clone, Debug)]
pub enum Pairs {
    /// A dictionary file, or `muse:fi-en`.
    File(PathBuf),
    Words(Vec<(String, String)>),
}

impl<P: AsRef<Path>> From<P> for Pairs {
    fn from(path: P) -> Self {
        Self::File(path.as_ref().to_owned())
    }
}

impl Pairs {
    pub(crate) fn as_seeds(&self, vocabularies: Sides<&Vocabulary>, listener: &Listener) -> Result<Dictionary> {
        let notify = |notice| listener.notice(notice);
        let matched = match self {
            Self::File(path) => load_seed_pairs(path, vocabularies, &notify),
            Self::Words(pairs) => match_pairs("the seed pairs", pairs.iter().cloned(), vocabularies, &notify),
        };
        Ok(matched?.dictionary)
    }

    /// Warns of words that are among the `seeds` too.
    pub(crate) fn as_gold(
        &self,
        vocabularies: Sides<&Vocabulary>,
        seeds: Option<&Dictionary>,
        listener: &Listener,
    ) -> Result<Gold> {
        let notify = |notice| listener.notice(notice);
        let MatchedPairs { dictionary, uncovered } = match self {
            Self::File(path) => load_pairs(path, vocabularies, &notify)?,
            Self::Words(pairs) => match_pairs("the gold pairs", pairs.iter().cloned(), vocabularies, &notify)?,
        };
        seeds.inspect(|seeds| warn_of_overlap(seeds, &dictionary, &notify));
        Gold::new(&dictionary, uncovered)
            .ok_or_else(|| Error::Invalid("the gold dictionary has no pair to score".into()))
    }
}
