//! The everyday uses of a model, each in one call.

use std::path::Path;

use ubdi_api::{Matrix, kernels::Retrieval, measure::Gold};

use crate::{
    Aligner, Coordinates, Destination, Extras, Listener, Model, Pairs, Result, Scorecard, Scores, Summary, Translation,
    Vectors, html,
};

const TRANSLATIONS: usize = 5;

/// Where [`Model::save`] writes: a path that is free, or a [`Destination`], which may replace what is there.
pub trait IntoDestination {
    fn into_destination(self) -> Result<Destination>;
}

impl<P: AsRef<Path>> IntoDestination for P {
    fn into_destination(self) -> Result<Destination> {
        Destination::new(self.as_ref(), false, &[])
    }
}

impl IntoDestination for &Destination {
    fn into_destination(self) -> Result<Destination> {
        Ok(self.clone())
    }
}

impl Model {
    /// Aligns two spaces with the default pipeline. [`Aligner`] has the options.
    pub fn align(source: impl Into<Vectors>, target: impl Into<Vectors>) -> Result<Self> {
        Aligner::default().align(source, target)
    }

    /// The five best translations of a source word, or none if it has no vector. [`Self::translator`] does more.
    pub fn translate(&self, word: &str) -> Result<Vec<Translation<'_>>> {
        let listener = Listener::default();
        let mut answers = self
            .translator(false)
            .suggesting(false)
            .translate(&[word], TRANSLATIONS, &|notice| listener.notice(notice))?;
        Ok(answers.swap_remove(0).translations)
    }

    /// Maps vectors of the source's space into the target's own coordinates, by their direction alone.
    /// [`Self::mapper`] does more.
    pub fn transform(&self, vectors: &Matrix) -> Result<Matrix> {
        self.mapper(Coordinates::Target).map(vectors)
    }

    /// Scores the model by CSLS against known translations.
    pub fn score(&self, gold: impl Into<Pairs>) -> Result<Scores> {
        self.score_by(&gold.into(), Retrieval::default(), &Listener::default())
    }

    pub fn score_by(&self, gold: &Pairs, retrieval: Retrieval, listener: &Listener) -> Result<Scores> {
        let vocabularies = self.spaces().map(|space| space.vocabulary().as_ref());
        let gold = gold.as_gold(vocabularies, self.seeds.as_ref(), listener)?;
        Ok(Scorecard::new(&gold, &self.retriever(retrieval), vocabularies).scores())
    }

    /// Writes the folder that `ubdi align -o` does. A model that was loaded has no report page to write.
    pub fn save(&self, destination: impl IntoDestination) -> Result<()> {
        let destination = destination.into_destination()?;
        self.save_with(&destination, &self.extras(self.summary(None).as_ref(), 0.0))
    }

    /// What is said about the run, with its score against any `gold`. A model that was loaded has none.
    pub fn summary(&self, gold: Option<&Gold>) -> Option<Summary> {
        self.run.as_ref().map(|run| Summary::new(self, run.report.clone(), gold, run.advice.clone()))
    }

    /// Draws the report page, and meanwhile fits what saving needs.
    pub(crate) fn extras(&self, summary: Option<&Summary>, min_confidence: f32) -> Extras {
        let page = |summary| (html::FILE_NAME, html::align(self, summary).into_bytes());
        let (page, _) = rayon::join(|| summary.map(page), || self.landed_source());
        Extras { min_confidence, files: page.into_iter().collect() }
    }
}
