//! Runs stages. Each starts again from the raw vectors, so `spaces` may be any view of them.

use crate::{Alignment, Context, Error, Initializer, Method, Provenance, Refiner, Result, Spaces, Stage, Tag};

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
            let (earlier, pinned) = (start.provenance(), start.pinned());
            let start = match self.keys.handover {
                Some(handover) => {
                    let words = spaces.raw().under(spaces.transforms()).head(handover.words.get());
                    let dictionary = start.induce(&words, handover.direction).with(&pinned);
                    Alignment::from_dictionary(dictionary).with_provenance(earlier)
                }
                None => start,
            };
            let mut refined = self.method.refine(spaces, start, cx)?;
            // Pins outlive a refiner that gives only a map, unless that map is about to be refused.
            if !pinned.is_empty() && refined.given_dictionary().is_none() && is_finite(&refined, spaces) {
                let dictionary = refined.dictionary(spaces).with(&pinned);
                refined = refined.with_dictionary(dictionary);
            }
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
            if !is_finite(&alignment, &spaces) {
                return Err(Error::input(
                    "its map is not finite; lower its learning rate, or add `preprocess: [unit]`",
                ));
            }
            Ok(alignment)
        });
        result.map_err(|cause| Error::Stage { name: self.plugin.name, cause: Box::new(cause) })
    }
}

fn is_finite(alignment: &Alignment, spaces: &Spaces) -> bool {
    let transforms = alignment.transforms(spaces);
    transforms.source.is_finite() && transforms.target.is_finite()
}
