//! One space of a model, whose vectors are in memory or still in their file.

use std::sync::{Arc, OnceLock};

use ubdi_api::{
    Backend, Matrix, Space, Transform, Vocabulary,
    kernels::{Neighbours, Search},
};

use super::{Label, scan, tensors::StoredMatrix};
use crate::{Error, Result};

/// Up to this many queries, a pass over the file costs less than mapping all its vectors.
const SCANNED_QUERIES: usize = 32;
/// A vector that was rounded or quantised keeps this cosine with the original, in the shared space.
const SAME_VECTOR: f32 = 0.98;

#[derive(Clone, Debug)]
pub(super) struct Side {
    pub label: Label,
    pub vocabulary: Arc<Vocabulary>,
    /// The width of the vectors as loaded.
    pub width: usize,
    /// From the vectors as loaded to the shared space, at unit length.
    pub transform: Transform,
    /// Half of each word's CSLS radius, which takes a pass over all pairs to find.
    pub penalties: Vec<f32>,
    /// Each word's best match and runner-up, by half their CSLS. Format 1 did not keep them.
    pub matches: OnceLock<Neighbours>,
    /// Shared by clones, so that a model and its reverse read the vectors once.
    pub held: Arc<OnceLock<Space>>,
    pub stored: Option<Stored>,
    pub backend: Backend,
}

#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub vectors: StoredMatrix,
    /// See [`scan::lengths`]. Format 1 did not keep them.
    pub lengths: Option<Matrix>,
}

impl Side {
    pub fn new(shared: Space, penalties: Vec<f32>, matches: Neighbours) -> Self {
        Self {
            label: Label::default(),
            vocabulary: shared.vocabulary().clone(),
            width: shared.raw_vectors().columns(),
            transform: shared.transform().clone(),
            penalties,
            matches: matches.into(),
            backend: shared.backend().clone(),
            held: Arc::new(shared.into()),
            stored: None,
        }
    }

    pub fn on(self, backend: &Backend) -> Self {
        let held = self.held.get().map_or_else(OnceLock::new, |space| space.on(backend).into());
        Self { held: Arc::new(held), backend: backend.clone(), ..self }
    }

    /// Every word, in the shared space. The side must be in memory.
    pub fn space(&self) -> &Space {
        self.held.get().expect("a model's vectors are in memory")
    }

    /// Brings the vectors into memory.
    pub fn hold(&self) -> Result<&Space> {
        let Some(stored) = self.on_disk() else { return Ok(self.space()) };
        let vectors = stored.vectors.slice(0..self.vocabulary.len())?.on(&self.backend);
        Ok(self.held.get_or_init(|| Space::new(self.vocabulary.clone(), vectors).under(self.transform.clone())))
    }

    fn on_disk(&self) -> Option<&Stored> {
        self.stored.as_ref().filter(|_| self.held.get().is_none())
    }

    pub fn shared_width(&self) -> usize {
        self.transform.output_width(self.width).expect("checked when the side was made")
    }

    /// The given rows, as loaded.
    pub fn raw_rows(&self, rows: &[usize]) -> Result<Matrix> {
        match self.on_disk() {
            Some(stored) => Ok(stored.vectors.gather(rows)?.on(&self.backend)),
            None => Ok(self.space().raw_vectors().gather(rows)),
        }
    }

    /// The `k` words with the highest cosine to each query of the shared space, less their penalties if asked.
    pub fn nearest(&self, queries: &Matrix, k: usize, penalised: bool) -> Result<Neighbours> {
        let penalties = penalised.then_some(self.penalties.as_slice());
        match self.on_disk() {
            _ if queries.rows() == 0 => Ok(Neighbours::default()),
            Some(Stored { vectors, lengths: Some(lengths) }) if queries.rows() <= SCANNED_QUERIES => {
                scan::nearest(vectors, lengths, &self.transform, penalties, queries, k)
            }
            _ => {
                let search = Search::new(queries, self.hold()?.vectors());
                Ok(penalties.into_iter().fold(search, Search::y_penalties).forward(k))
            }
        }
    }

    /// Refuses vectors that cannot be of this space.
    pub fn admit(&self, vectors: &Matrix) -> Result<Matrix> {
        if vectors.columns() != self.width {
            let (given, own) = (vectors.columns(), self.width);
            return Err(Error::Invalid(format!("the vectors have {given} dimensions, and the model's have {own}")));
        }
        if !vectors.is_finite() {
            return Err(Error::Invalid("a vector holds a value that is not a finite number".into()));
        }
        Ok(vectors.on(&self.backend))
    }

    /// Refuses words that the model knows with other vectors, and counts those that it knows.
    pub fn recognise(&self, words: &[String], vectors: &Matrix) -> Result<usize> {
        let vectors = self.admit(vectors)?;
        let words = if self.vocabulary.is_spelled() { words } else { &[] };
        let known = words.iter().enumerate().filter_map(|(place, word)| Some((place, self.vocabulary.row(word)?)));
        let (places, rows): (Vec<usize>, Vec<usize>) = known.unzip();
        let (given, own) = (vectors.gather(&places), self.raw_rows(&rows)?);
        let changed: Vec<usize> = (0..rows.len()).filter(|&index| given.row(index) != own.row(index)).collect();
        if changed.is_empty() {
            return Ok(rows.len());
        }
        let [given, own] = [given, own].map(|vectors| self.transform.apply(&vectors.gather(&changed)));
        match changed.iter().zip(given.row_dots(&own)).find(|&(_, cosine)| cosine < SAME_VECTOR) {
            Some((&index, cosine)) => Err(Error::Invalid(format!(
                "the vectors are from another space: `{}` has another vector than the model was trained on (their \
                 cosine is {cosine:.2})",
                words[places[index]]
            ))),
            None => Ok(rows.len()),
        }
    }
}

pub(super) fn has_direction(vector: &[f32]) -> bool {
    vector.iter().any(|&value| value != 0.0)
}
