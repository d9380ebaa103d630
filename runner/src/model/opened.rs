use std::path::Path;

use ubdi_api::{Backend, Sides, Value, Vocabulary};

use super::{
    Coordinates, Landing, Mapper, Model, Side, Translator,
    store::{MANIFEST, Manifest, STEMS, damaged, unopened},
};
use crate::Result;

/// A saved [`Model`] whose files have been checked, and whose vectors stay in them until many are needed.
#[derive(Clone, Debug)]
pub struct Opened(Model);

impl From<Model> for Opened {
    fn from(model: Model) -> Self {
        Self(model)
    }
}

impl Opened {
    pub(super) fn at(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let (source, target) = rayon::join(
            || manifest.open_side(folder, STEMS.source, &manifest.source).map_err(unopened(folder)),
            || manifest.open_side(folder, STEMS.target, &manifest.target).map_err(unopened(folder)),
        );
        let (source, target) = (source?, target?);
        let leads_to = |(side, landing): &(Side, Option<Landing>), other: &Side| {
            let mut matches = side.matches.get().into_iter().flat_map(|matches| matches.iter().flatten());
            side.shared_width() == other.shared_width()
                && landing.as_ref().is_none_or(|landing| landing.offset.len() == other.width)
                && matches.all(|best| best.index() < other.vocabulary.len())
        };
        if !leads_to(&source, &target.0) || !leads_to(&target, &source.0) {
            return Err(unopened(folder)(damaged(MANIFEST)("the two sides do not fit each other")));
        }
        let landings = source.1.zip(target.1).map(|(source, target)| Sides::new(source, target).into());
        let Manifest { pipeline, report, .. } = manifest;
        Ok(Self(Model {
            sides: Sides::new(source.0, target.0),
            landings: landings.unwrap_or_default(),
            pipeline,
            report,
            run: None,
            seeds: None,
        }))
    }

    /// The same model with the target as its source.
    pub fn reversed(self) -> Self {
        Self(self.0.reversed())
    }

    pub fn on(self, backend: &Backend) -> Self {
        Self(self.0.on(backend))
    }

    /// Brings the vectors into memory.
    pub fn load(self) -> Result<Model> {
        self.hold().map(|()| self.0)
    }

    /// The same, for a caller that keeps this.
    pub fn model(&self) -> Result<&Model> {
        self.hold().map(|()| &self.0)
    }

    pub fn vocabularies(&self) -> Sides<&Vocabulary> {
        self.0.sides.as_ref().map(|side| side.vocabulary.as_ref())
    }

    /// See [`Model::pipeline`].
    pub fn pipeline(&self) -> &str {
        self.0.pipeline()
    }

    /// See [`Model::report`].
    pub fn report(&self) -> &Value {
        self.0.report()
    }

    pub(super) fn source(&self) -> &Side {
        &self.0.sides.source
    }

    fn hold(&self) -> Result<()> {
        let (source, target) = rayon::join(|| self.0.sides.source.hold(), || self.0.sides.target.hold());
        source.and(target).map(drop)
    }

    pub fn translator(&self) -> Translator<'_> {
        self.0.translator(false)
    }

    /// Maps vectors of the source's space.
    pub fn mapper(&self, into: Coordinates) -> Result<Mapper<'_>> {
        if into == Coordinates::Target && self.0.landings.get().is_none() {
            self.hold()?;
        }
        Ok(self.0.mapper(into))
    }
}
