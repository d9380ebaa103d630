//! The result of a run: enough to translate, to score and to map new vectors.

mod arrays;
mod compare;
mod connect;
mod destination;
mod dictionary;
mod folder;
mod label;
mod landing;
mod mapper;
mod matched;
mod opened;
mod scan;
mod side;
mod spelling;
mod store;
mod tensors;
mod translate;

use std::sync::OnceLock;

pub use compare::{Comparison, Shift};
pub use connect::connect;
pub use destination::Destination;
pub use folder::{Folder, Vacancy};
pub use label::Label;
pub use mapper::{Coordinates, Mapped, Mapper};
pub(crate) use matched::Matched;
pub use opened::Opened;
use serde::Deserialize;
pub use store::Extras;
pub use translate::{Answer, Translation, Translator};
use ubdi_api::{
    Backend, Dictionary, Sides, Space, Value, json,
    kernels::{CSLS_NEIGHBOURS, Retrieval, Retriever},
    measure::{Confidence, Evaluation, Gold, Verdict},
};

use self::{landing::Landing, side::Side};
use crate::report::Run;

/// Two spaces, each with its transform into a shared one.
#[derive(Clone, Debug)]
pub struct Model {
    /// Their vectors are in memory, except inside an [`Opened`].
    sides: Sides<Side>,
    /// From each side into the other's own coordinates. They are fitted when first needed.
    landings: OnceLock<Sides<Landing>>,
    /// The YAML that repeats the run. It stays text, so a model opens without its plugins.
    pipeline: String,
    report: Value,
    pub(crate) run: Option<Run>,
    /// Those of the run, to warn of a score on them. They are not saved.
    pub(crate) seeds: Option<Dictionary>,
}

impl Model {
    pub(crate) fn new(Matched(sides): Matched, pipeline: String, run: Run, seeds: Option<Dictionary>) -> Self {
        Self { sides, landings: OnceLock::new(), pipeline, report: json!(run.report), run: Some(run), seeds }
    }

    /// Both vocabularies in the shared space. Each space's transform maps new vectors there too.
    pub fn spaces(&self) -> Sides<&Space> {
        self.sides.as_ref().map(Side::space)
    }

    pub fn labels(&self) -> Sides<&Label> {
        self.sides.as_ref().map(|side| &side.label)
    }

    /// The YAML that repeats the run; empty for two spaces that met through a pivot.
    pub fn pipeline(&self) -> &str {
        &self.pipeline
    }

    /// The [`Report`](crate::Report) of the run, as JSON.
    pub fn report(&self) -> &Value {
        &self.report
    }

    /// Whether to believe the model. No gold data has a part in it.
    pub fn verdict(&self) -> Verdict {
        Verdict::deserialize(&self.report["verdict"]).unwrap_or(Verdict::Unsure)
    }

    pub fn labelled(mut self, labels: Sides<Label>) -> Self {
        (self.sides.source.label, self.sides.target.label) = (labels.source, labels.target);
        self
    }

    /// The same model with the target as its source.
    pub fn reversed(self) -> Self {
        let landings = self.landings.into_inner().map_or_else(OnceLock::new, |landings| landings.swapped().into());
        let seeds = self.seeds.map(|seeds| seeds.pairs().iter().map(|pair| (pair.target, pair.source)).collect());
        Self { sides: self.sides.swapped(), landings, run: None, seeds, ..self }
    }

    pub fn on(self, backend: &Backend) -> Self {
        Self { sides: self.sides.map(|side| side.on(backend)), ..self }
    }

    /// Translates from the source to the target, or the other way if `reverse`.
    pub fn translator(&self, reverse: bool) -> Translator<'_> {
        let sides = if reverse { self.sides.as_ref().swapped() } else { self.sides.as_ref() };
        Translator::new(sides, Confidence::of_report(&self.report))
    }

    /// Maps vectors of the source's space.
    pub fn mapper(&self, into: Coordinates) -> Mapper<'_> {
        Mapper::new(&self.sides.source, (into == Coordinates::Target).then(|| &self.landings().source))
    }

    /// Scores source words against every target word.
    pub fn retriever(&self, retrieval: Retrieval) -> Retriever {
        let Sides { source: x, target: y } = self.spaces().map(Space::vectors);
        match retrieval {
            Retrieval::Csls { k: CSLS_NEIGHBOURS } => {
                Retriever::csls(x, y, CSLS_NEIGHBOURS, self.sides.target.penalties.clone())
            }
            _ => Retriever::new(x, y, retrieval),
        }
    }

    pub fn evaluate(&self, gold: &Gold, retrieval: Retrieval) -> Evaluation {
        gold.evaluate(&self.retriever(retrieval))
    }
}
