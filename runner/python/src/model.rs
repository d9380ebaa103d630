use std::{num::NonZeroUsize, path::PathBuf, sync::Arc};

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use ubdi::{Coordinates, Destination, Listener, Matrix, Opened, Ranking, Translation, api::json};

use crate::{
    Pairs,
    errors::{choice, exception},
    worker::Worker,
};

/// The fields of `ubdi.Translation`.
type Found = (String, f32, bool, f64);

/// One direction of a model. A saved one keeps its vectors on disk until many are needed.
#[pyclass(frozen, module = "ubdi._ubdi")]
pub struct Model {
    opened: Arc<Opened>,
    threads: Option<NonZeroUsize>,
}

impl Model {
    pub fn new(opened: Opened, threads: Option<NonZeroUsize>) -> Self {
        Self { opened: Arc::new(opened), threads }
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Opened, &Listener) -> ubdi::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let opened = self.opened.clone();
        Worker::shared(self.threads)?.run(py, move |listener, _| work(&opened, &listener))
    }
}

#[pymethods]
impl Model {
    fn report(&self) -> String {
        self.opened.report().to_string()
    }

    fn pipeline(&self) -> &str {
        self.opened.pipeline()
    }

    fn words(&self) -> &[String] {
        self.opened.vocabularies().source.words()
    }

    fn reversed(&self) -> Self {
        Self::new(Opened::clone(&self.opened).reversed(), self.threads)
    }

    /// For each word its translations. One word alone that has none gets its near spellings.
    fn translate(&self, py: Python, words: Vec<String>, k: NonZeroUsize) -> PyResult<Vec<(Vec<Found>, Vec<String>)>> {
        self.run(py, move |model, listener| {
            let answers = model
                .translator()
                .suggesting(words.len() == 1)
                .translate(&words, k.get(), &|notice| listener.notice(notice))?;
            let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
            Ok(answers.iter().map(|answer| (all_found(&answer.translations), owned(&answer.suggestions))).collect())
        })
    }

    fn translate_vectors(&self, py: Python, rows: PyReadonlyArray2<f32>, k: NonZeroUsize) -> PyResult<Vec<Vec<Found>>> {
        let vectors = matrix(&rows)?;
        self.run(py, move |model, _| {
            Ok(model.translator().translate_vectors(&vectors, k.get())?.iter().map(|list| all_found(list)).collect())
        })
    }

    fn transform<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<f32>,
        shared: bool,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let (vectors, into) = (matrix(&rows)?, if shared { Coordinates::Shared } else { Coordinates::Target });
        let mapped = self.run(py, move |model, _| model.mapper(into)?.map(&vectors))?;
        PyArray1::from_slice(py, mapped.values()).reshape(mapped.shape())
    }

    fn dictionary(&self, py: Python, min_confidence: f32) -> PyResult<Vec<(String, Found)>> {
        self.run(py, move |model, _| {
            Ok(model.model()?.sure_pairs(min_confidence).map(|(word, best)| (word.to_owned(), found(&best))).collect())
        })
    }

    /// The scores, as JSON.
    fn evaluate(&self, py: Python, gold: Pairs, retrieval: &str, beta: Option<f32>) -> PyResult<String> {
        let retrieval =
            choice::<Ranking>("retrieval", retrieval).map_err(exception)?.with_beta(beta.unwrap_or(Ranking::BETA));
        self.run(py, move |model, listener| {
            Ok(json!(model.model()?.score_by(&gold.into(), retrieval, listener)?).to_string())
        })
    }

    /// Ctrl-C waits for it, since a process that ended meanwhile would leave a half-written folder.
    fn save(&self, py: Python, path: PathBuf, force: bool, inputs: Vec<PathBuf>) -> PyResult<()> {
        let inputs = Vec::from_iter(inputs.iter().map(PathBuf::as_path));
        Worker::shared(self.threads)?
            .finish(py, || self.opened.model()?.save(&Destination::new(&path, force, &inputs)?))
    }
}

fn matrix(rows: &PyReadonlyArray2<f32>) -> PyResult<Matrix> {
    Ok(Matrix::new(rows.shape()[0], rows.shape()[1], rows.as_slice()?.to_vec()))
}

fn found(&Translation { word, score, mutual, confidence }: &Translation) -> Found {
    // Widened as it stands, a confidence of 0.7 would fall short of 0.7.
    (word.to_owned(), score, mutual, (f64::from(confidence) * 1e4).round() / 1e4)
}

fn all_found(translations: &[Translation]) -> Vec<Found> {
    translations.iter().map(found).collect()
}
