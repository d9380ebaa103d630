//! The result of a run: enough to translate, to score and to map new vectors.

mod arrays;
mod destination;
mod store;
mod translate;

use std::sync::OnceLock;

pub use destination::Destination;
pub use translate::{Translation, Translator};
use ubdi_api::{
    Backend, Sides, Space, Spaces, Step, Value, json,
    kernels::{CSLS_NEIGHBOURS, Csls, Neighbour, Retrieval, Retriever, cached},
    measure::{Evaluation, Gold},
};

use crate::{Config, Report};

/// Two spaces, each with its transform into a shared one.
#[derive(Clone, Debug)]
pub struct Model {
    sides: Sides<Side>,
    /// Each source word's best target. A model that was opened searches for them when asked.
    dictionary: OnceLock<Vec<Neighbour>>,
    /// The YAML that repeats the run. It stays text, so a model opens without its plugins.
    pipeline: String,
    report: Value,
}

#[derive(Clone, Debug)]
struct Side {
    /// Every word, in the shared space at unit length.
    space: Space,
    /// Half of each word's CSLS radius, which takes a pass over all pairs to find.
    penalties: Vec<f32>,
}

impl Model {
    pub(crate) fn new(mapped: &Spaces, config: &Config, report: &Report) -> Self {
        let shared = mapped.map(|space| space.then(Step::Normalize));
        let csls = Csls::new(shared.source.vectors(), shared.target.vectors(), CSLS_NEIGHBOURS);
        let dictionary = csls.forward(usize::MAX).into();
        let source = Side { space: shared.source, penalties: csls.x_penalties().to_vec() };
        let target = Side { space: shared.target, penalties: csls.y_penalties().to_vec() };
        Self { sides: Sides::new(source, target), dictionary, pipeline: config.to_yaml(), report: json!(report) }
    }

    /// Both vocabularies in the shared space. Each space's transform maps new vectors there too.
    pub fn spaces(&self) -> Sides<&Space> {
        self.sides.as_ref().map(|side| &side.space)
    }

    /// The YAML that repeats the run.
    pub fn pipeline(&self) -> &str {
        &self.pipeline
    }

    /// The [`Report`] of the run, as JSON.
    pub fn report(&self) -> &Value {
        &self.report
    }

    /// Each source word with its best translation. A word whose vector is zero has none.
    pub fn dictionary(&self) -> impl Iterator<Item = (&str, Translation<'_>)> {
        let Sides { source, target } = self.spaces();
        let search =
            || self.translator(false).best(&Vec::from_iter(0..source.len()), 1).iter().map(|list| list[0]).collect();
        let known = cached(&self.dictionary, search).iter().enumerate().filter(|&(row, _)| has_direction(source, row));
        known.map(|(row, &best)| (source.words()[row].as_str(), Translation::new(target, best)))
    }

    pub fn on(self, backend: &Backend) -> Self {
        Self { sides: self.sides.map(|side| Side { space: side.space.on(backend), ..side }), ..self }
    }

    /// Translates from the source to the target, or the other way if `reverse`.
    pub fn translator(&self, reverse: bool) -> Translator<'_> {
        Translator::new(if reverse { self.sides.as_ref().swapped() } else { self.sides.as_ref() })
    }

    pub fn evaluate(&self, gold: &Gold, retrieval: Retrieval) -> Evaluation {
        let Sides { source, target } = &self.sides;
        let (x, y) = (source.space.vectors(), target.space.vectors());
        gold.evaluate(&match retrieval {
            Retrieval::Csls { k: CSLS_NEIGHBOURS } => Retriever::csls(x, y, CSLS_NEIGHBOURS, target.penalties.clone()),
            _ => Retriever::new(x, y, retrieval),
        })
    }
}

/// Whether a word's vector, as loaded, is other than zero.
fn has_direction(space: &Space, row: usize) -> bool {
    space.raw_vectors().row(row).iter().any(|&value| value != 0.0)
}
