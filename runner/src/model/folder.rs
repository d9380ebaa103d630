//! A saved model of any number of spaces.
//!
//! The first pair lies at the top. A space that is added gets a folder of its own, with its pair
//! with the pivot and, below that, its pair with each other space. So adding changes no file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ubdi_api::{Sides, Space};

use super::{
    Destination, Extras, Label, Model, Opened,
    connect::{connect, is_same_space},
    store::{Loan, Manifest, STEMS, unopened},
};
use crate::{Error, Report, Result};

const ADDED: &str = "spaces";
/// The spaces of the first pair come first among the names.
const FIRST: [&str; 2] = [STEMS.source, STEMS.target];

/// The spaces that a model folder holds. Any two of them make a [`Model`].
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    names: Vec<String>,
    /// One of the first two.
    pivot: usize,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let Manifest { source, target, .. } = Manifest::read(path)?;
        let first = [source.name, target.name].into_iter().zip(FIRST).map(|(name, stem)| name.unwrap_or(stem.into()));
        let added = added_names(&path.join(ADDED)).map_err(Error::file("read", &path.join(ADDED)))?;
        let mut folder = Self { path: path.to_owned(), names: first.chain(added).collect(), pivot: 1 };
        // An added space tells which is the pivot. A damaged one is refused when it is asked for.
        if let Some(added) =
            (FIRST.len()..folder.names.len()).find_map(|space| Manifest::read(&folder.home(space)).ok())
        {
            folder.pivot = usize::from(added.target.stored_in.is_none_or(|stem| stem.ends_with(STEMS.target)));
        }
        Ok(folder)
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The space that the others are aligned with: the first pair's target, unless spaces were added to its source.
    pub fn pivot(&self) -> &str {
        &self.names[self.pivot]
    }

    /// Chooses the pivot of a model that has only two spaces so far.
    pub fn with_pivot(self, name: &str) -> Result<Self> {
        let pivot = self.find(name)?;
        if pivot != self.pivot && self.names.len() > FIRST.len() {
            return Err(Error::Invalid(format!("the pivot of this model is `{}`; drop --pivot", self.pivot())));
        }
        Ok(Self { pivot, ..self })
    }

    /// Two spaces by name. With one name the other is the pivot, and with none they are the first pair.
    pub fn between(&self, from: Option<&str>, to: Option<&str>) -> Result<Opened> {
        let partner = |space: usize| if space == self.pivot { 1 - space } else { self.pivot };
        match (from.map(|name| self.find(name)).transpose()?, to.map(|name| self.find(name)).transpose()?) {
            (Some(from), Some(to)) if from == to => {
                Err(Error::Invalid(format!("--from and --to both name `{}`; name two spaces", self.names[from])))
            }
            (Some(from), to) => self.pair(from, to.unwrap_or(partner(from))),
            (None, Some(to)) => self.pair(partner(to), to),
            (None, None) => self.pair(0, 1),
        }
    }

    /// Checks now, before any long work, that a space can be added. Only an added space can be replaced.
    pub fn vacancy(&self, name: &str, replace: bool, inputs: &[&Path]) -> Result<Vacancy> {
        let mut folder = self.clone();
        if let Some(old) = (FIRST.len()..self.names.len()).find(|&space| self.names[space] == name) {
            if !replace {
                return Err(Error::Invalid(format!(
                    "the model already has `{name}`; choose another name with --names, or pass --force to replace it"
                )));
            }
            folder.names.remove(old);
        }
        let named = folder.names.iter().map(String::as_str).filter(|name| !FIRST.contains(name));
        Label::check_names(named.chain([name]))?;
        let destination = Destination::new(&self.path.join(ADDED).join(name), replace, inputs)?;
        let first = self.pair(self.pivot, 1 - self.pivot)?;
        // Each of them will be read after training.
        (FIRST.len()..folder.names.len()).try_for_each(|space| folder.pair(space, self.pivot).map(drop))?;
        let (pivot, label) = (first.source().hold()?.raw(), first.source().label.clone());
        Ok(Vacancy { folder, name: name.to_owned(), destination, pivot, pivot_label: label })
    }

    fn find(&self, name: &str) -> Result<usize> {
        let space = self.names.iter().position(|own| own == name).or(FIRST.iter().position(|&stem| stem == name));
        space.ok_or_else(|| {
            Error::Invalid(format!("{} has no space `{name}`; it has {}", self.path.display(), self.names.join(", ")))
        })
    }

    /// The folder of the pair that holds a space's vectors.
    fn home(&self, space: usize) -> PathBuf {
        if space < FIRST.len() { self.path.clone() } else { self.path.join(ADDED).join(&self.names[space]) }
    }

    /// Where a pair lies if it was saved in this direction.
    fn place(&self, from: usize, to: usize) -> Option<PathBuf> {
        match (from, to) {
            (0, 1) => Some(self.path.clone()),
            (0 | 1, _) => None,
            _ if to == self.pivot => Some(self.home(from)),
            _ => Some(self.home(from).join(indirect(&self.names[to]))).filter(|place| place.exists()),
        }
    }

    fn pair(&self, from: usize, to: usize) -> Result<Opened> {
        let forward = self.place(from, to).map(|place| Opened::at(&place));
        let backward = || self.place(to, from).map(|place| Opened::at(&place).map(Opened::reversed));
        // After a space is replaced, the pairs that later spaces made with the old one no longer open.
        let opened = if matches!(forward, Some(Ok(_))) { forward } else { backward().or(forward) };
        opened.unwrap_or_else(|| {
            let (from, to) = (&self.names[from], &self.names[to]);
            Err(unopened(&self.path)(format!("`{from}` and `{to}` are not paired; add one again, with --force")))
        })
    }
}

/// A checked place for one more space.
#[derive(Debug)]
pub struct Vacancy {
    folder: Folder,
    name: String,
    destination: Destination,
    pivot: Space,
    pivot_label: Label,
}

impl Vacancy {
    /// The target to align the new space with.
    pub fn pivot(&self) -> &Space {
        &self.pivot
    }

    pub fn pivot_label(&self) -> &Label {
        &self.pivot_label
    }

    /// Saves a model from the new space to the pivot, whole or not at all, and pairs the space with
    /// each of the others through the pivot. Returns their names, each with the report of its pair.
    pub fn fill(&self, model: &Model, extras: &Extras) -> Result<Vec<(String, Report)>> {
        if !is_same_space(model.spaces().target, &self.pivot) {
            return Err(Error::Invalid(format!("the model's target is not the pivot, `{}`", self.folder.pivot())));
        }
        let label = Label { name: Some(self.name.clone()), ..model.labels().source.clone() };
        // Fitted before the copy is made, which then shares the work.
        model.landings();
        let model = model.clone().labelled(Sides::new(label, self.pivot_label.clone()));
        let mut reports = Vec::new();
        let others = (0..self.folder.names.len()).filter(|&space| space != self.folder.pivot);
        self.destination.write(|place| {
            let pivot = self.lend("../..", self.folder.pivot)?;
            let own = model.write(place, Sides::new(None, Some(pivot)), extras)?;
            for space in others {
                let other = self.folder.pair(space, self.folder.pivot).and_then(Opened::load);
                let (pair, report) = other.and_then(|other| connect(&model, &other)).map_err(io::Error::other)?;
                let (name, loans) =
                    (&self.folder.names[space], [own.lend("..", STEMS.source), self.lend("../../..", space)?]);
                let (place, [source, target]) = (place.join(indirect(name)), loans.map(Some));
                fs::create_dir(&place)?;
                pair.write(&place, Sides::new(source, target), &Extras { files: Vec::new(), ..*extras })?;
                reports.push((name.clone(), report));
            }
            Ok(())
        })?;
        Ok(reports)
    }

    fn lend(&self, way_to_top: &str, space: usize) -> io::Result<Loan> {
        let manifest = Manifest::read(&self.folder.home(space)).map_err(io::Error::other)?;
        Ok(match FIRST.get(space) {
            Some(stem) => manifest.lend(way_to_top, stem),
            None => manifest.lend(&format!("{way_to_top}/{ADDED}/{}", self.folder.names[space]), STEMS.source),
        })
    }
}

fn indirect(other: &str) -> String {
    format!("with-{other}")
}

fn added_names(folder: &Path) -> io::Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    let names =
        entries.iter().filter(|entry| entry.path().is_dir()).filter_map(|entry| entry.file_name().into_string().ok());
    let mut names = Vec::from_iter(names.filter(|name| !name.starts_with('.')));
    names.sort();
    Ok(names)
}
