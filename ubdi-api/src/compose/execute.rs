//! Runs stages. Each starts again from the raw vectors, so `spaces` may be any view of them.

use crate::{
    Alignment, Context, Error, Initializer, Method, Pipeline, Provenance, Refiner, Result, RowKind, Spaces, Stage, Tag,
};

impl Pipeline {
    /// The stages see sentences [shuffled](Spaces::shuffled), so for those the result has no dictionary.
    pub fn run(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let spaces = &spaces.shuffled(usize::MAX);
        // From outside the pool, every small parallel loop would wait for a thread to wake.
        let found = rayon::scope(|_| Stage::run_all(&self.refiners, spaces, self.initializer.run(spaces, cx)?, cx))?;
        Ok(match spaces.row_kind() {
            RowKind::Words => found,
            RowKind::Sentences => {
                Alignment::from_transforms(found.transforms(spaces)).with_provenance(found.provenance())
            }
        })
    }
}

impl Stage<dyn Initializer> {
    pub fn run(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        self.execute(spaces, cx, |spaces, cx| self.method.initialize(spaces, cx))
    }
}

impl Stage<dyn Refiner> {
    /// Runs each of `stages` on the result of the one before.
    pub fn run_all(stages: &[Self], spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        stages.iter().try_fold(start, |alignment, stage| stage.run(spaces, alignment, cx))
    }

    /// After an interrupt it returns `start` as it is.
    pub fn run(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        if cx.is_interrupted() && start.given_transforms().is_some() {
            return Ok(start);
        }
        self.execute(spaces, cx, |spaces, cx| {
            let earlier = start.provenance();
            let start = match self.keys.handover {
                Some(handover) => {
                    let words = spaces.raw().under(spaces.transforms()).head(handover.words.get());
                    let dictionary = start.induce(&words, handover.direction).with(&start.pinned());
                    Alignment::from_dictionary(dictionary).with_provenance(earlier)
                }
                None => start,
            };
            let refined = self.method.refine(spaces, start, cx)?;
            let provenance = refined.provenance().after(earlier);
            Ok(refined.with_provenance(provenance))
        })
    }
}

impl<M: Method + ?Sized> Stage<M> {
    /// The spaces as this stage's plugin sees them.
    pub fn view(&self, spaces: &Spaces, cx: &Context) -> Result<Spaces> {
        Ok(self.keys.preprocess.apply(spaces, cx)?.head(self.keys.words.unwrap_or(usize::MAX)))
    }

    fn execute(
        &self,
        spaces: &Spaces,
        cx: &mut Context,
        work: impl FnOnce(&Spaces, &mut Context) -> Result<Alignment>,
    ) -> Result<Alignment> {
        let result = cx.stage(self.plugin, |cx| {
            let spaces = self.view(spaces, cx)?;
            let alignment = work(&spaces, cx)?;
            if alignment.given_transforms().is_none() && alignment.dictionary(&spaces).is_empty() {
                return Err(Error::input("it found no pairs"));
            }
            let (spellings, seeds) = (self.plugin.has(Tag::ReadsSpellings), self.plugin.has(Tag::NeedsSeeds));
            let provenance = alignment.provenance().after(Provenance { spellings, seeds, ..Provenance::default() });
            let alignment = alignment.completed(&spaces).with_provenance(provenance);
            let transforms = alignment.transforms(&spaces);
            if !(transforms.source.is_finite() && transforms.target.is_finite()) {
                return Err(Error::input(
                    "its map is not finite; lower its learning rate, or add `preprocess: [unit]`",
                ));
            }
            Ok(alignment)
        });
        result.map_err(|cause| Error::Stage { name: self.plugin.name, cause: Box::new(cause) })
    }
}
