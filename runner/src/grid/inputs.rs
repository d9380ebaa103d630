//! Loads each vector file once, and hashes what was loaded.

use std::{collections::HashMap, fs, num::NonZeroUsize, path::Path, sync::Arc};

use ubdi_api::{Backend, Dictionary, Sides, Space, Spaces, kernels::Kernel};
use ubdi_datasets::{
    LoadOptions, MatchedPairs, Notice, Notify, load_pairs, load_seed_pairs, load_space, synthetic::Perturbation,
    warn_of_overlap,
};

use super::{experiment::Experiment, key::Key};
use crate::Result;

/// A pair as loaded.
#[derive(Clone)]
pub struct Data {
    pub spaces: Spaces,
    pub gold: Option<MatchedPairs>,
    /// Covers the backend too.
    pub key: Key,
}

impl Data {
    pub fn key_under(&self, perturbation: &Perturbation) -> Key {
        self.key.then(perturbation)
    }

    pub fn under(&self, perturbation: &Perturbation) -> Self {
        let perturbed = perturbation.apply(&self.spaces);
        let gold = self.gold.clone().map(|gold| MatchedPairs { dictionary: perturbed.moved(&gold.dictionary), ..gold });
        Self { spaces: perturbed.spaces, gold, key: self.key_under(perturbation) }
    }
}

pub struct Inputs<'a> {
    experiment: &'a Experiment,
    backend: &'a Backend,
    notify: Notify<'a>,
    arithmetic: Key,
    /// By a hash of the path and of how it is read.
    spaces: HashMap<Key, (Space, Key)>,
    pairs: HashMap<(usize, NonZeroUsize), Arc<Data>>,
}

impl<'a> Inputs<'a> {
    /// Looks for every file before any is loaded or downloaded.
    pub fn new(experiment: &'a Experiment, backend: &'a Backend, notify: Notify<'a>) -> Result<Self> {
        // The instruction set is left out, so that unlike nodes of a cluster can share a grid.
        let arithmetic = Key::of((backend.name(), backend.kernel() == Kernel::Exact));
        let inputs = Self { experiment, backend, notify, arithmetic, spaces: HashMap::new(), pairs: HashMap::new() };
        for &place in &experiment.pairs {
            let pair = &experiment.file.pairs[place];
            let (source, target) = (Some(&pair.source), Some(&pair.target));
            let files = [
                ("source", source),
                ("target", target),
                ("gold", pair.gold.as_ref()),
                ("dictionary", pair.dictionary.as_ref()),
            ];
            for (role, path) in files {
                path.map(|path| inputs.read(place, role, path, |_| Ok(()))).transpose()?;
            }
        }
        Ok(inputs)
    }

    pub fn pair(&mut self, place: usize, max_vocab: NonZeroUsize) -> Result<Arc<Data>> {
        if let Some(data) = self.pairs.get(&(place, max_vocab)) {
            return Ok(data.clone());
        }
        let pair = &self.experiment.file.pairs[place];
        let (source, source_key) = self.space(place, "source", &pair.source, max_vocab)?;
        let (target, target_key) = self.space(place, "target", &pair.target, max_vocab)?;
        let words = Sides::new(source.vocabulary().as_ref(), target.vocabulary().as_ref());
        let gold =
            pair.gold.as_ref().map(|path| self.read(place, "gold", path, |path| load_pairs(path, words, self.notify)));
        let seeds = (pair.dictionary.as_ref())
            .map(|path| self.read(place, "dictionary", path, |path| load_seed_pairs(path, words, self.notify)));
        let (gold, seeds) = (gold.transpose()?, seeds.transpose()?.map(|seeds| seeds.dictionary));
        if let (Some(gold), Some(seeds)) = (&gold, &seeds) {
            warn_of_overlap(seeds, &gold.dictionary, self.notify);
        }
        let rows = |pairs: &Dictionary| (pairs.sources(), pairs.targets(), pairs.weights());
        let gold_rows = gold.as_ref().map(|gold| (rows(&gold.dictionary), gold.uncovered));
        let key = self.arithmetic.then((source_key, target_key, gold_rows, seeds.as_ref().map(rows)));
        let data = Arc::new(Data { spaces: Spaces::new(source, target).with_seeds(seeds), gold, key });
        self.pairs.insert((place, max_vocab), data.clone());
        Ok(data)
    }

    fn space(&mut self, place: usize, role: &str, path: &Path, max_vocab: NonZeroUsize) -> Result<(Space, Key)> {
        let kind = self.experiment.file.pairs[place].rows;
        let name = Key::of((path.to_string_lossy(), max_vocab, kind));
        if !self.spaces.contains_key(&name) {
            let options = LoadOptions { max_words: Some(max_vocab.get()), kind, ..LoadOptions::default() };
            let space = self.read(place, role, path, |path| load_space(path, &options, self.notify))?;
            let (words, width) = (space.len(), space.width());
            (self.notify)(Notice::Info(format!("{}: {words} words, {width} dimensions", path.display())));
            let values = Key::of_bytes(bytemuck::cast_slice(space.raw_vectors().values()));
            let vocabulary = space.vocabulary();
            let key = values.then((space.words(), vocabulary.order() as u8, vocabulary.is_spelled()));
            self.spaces.insert(name, (space.on(self.backend), key));
        }
        Ok(self.spaces[&name].clone())
    }

    /// A path starts at the experiment's folder, unless it is a source such as `fasttext:fi`.
    fn read<T>(
        &self,
        place: usize,
        role: &str,
        path: &Path,
        read: impl FnOnce(&Path) -> Result<T, ubdi_datasets::Error>,
    ) -> Result<T> {
        let mistake = |cause: String| self.experiment.mistake(&[&"pairs", &place, &role], cause);
        let folder = self.experiment.path.parent().filter(|folder| *folder != Path::new(""));
        let local = folder.unwrap_or(Path::new(".")).join(path);
        let scheme = path.to_str().and_then(|text| text.split_once(':')).map(|(scheme, _)| scheme);
        let is_named = scheme.is_some_and(|scheme| scheme.len() > 1 && scheme.bytes().all(|c| c.is_ascii_lowercase()));
        let path = match fs::metadata(&local) {
            Ok(_) => &local,
            Err(_) if is_named => path,
            Err(cause) => {
                let shown = local.display();
                return Err(mistake(format!("cannot read {shown}: {cause}; paths start at the experiment's folder")));
            }
        };
        read(path).map_err(|cause| mistake(cause.to_string()))
    }
}
