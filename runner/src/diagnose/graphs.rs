//! Eigenvector similarity (Søgaard et al. 2018), which compares eigenvalues.

use serde::Serialize;
use ubdi_api::{
    Sides, Space, Spaces,
    kernels::{Neighbour, Search},
};

use super::{forest::laplacian_spectrum, study::Study};
use crate::Result;

/// The leading eigenvalues that are compared hold this share of the sum.
const ENERGY: f64 = 0.9;

#[derive(Clone, Debug, Serialize)]
pub struct EigenvectorSimilarity {
    /// The squared distance between the leading eigenvalues: higher means less alike.
    pub value: f64,
    /// The same after the plan's `narrow`.
    pub narrowed: f64,
    /// The width that `narrow` left.
    pub narrowed_width: usize,
    /// The words in each graph.
    pub words: usize,
    /// How many eigenvalues were compared.
    pub compared: usize,
    /// The eigenvalues of each graph's Laplacian, the largest first.
    pub spectra: Sides<Vec<f64>>,
}

impl EigenvectorSimilarity {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (wide, narrow) = (study.normalized()?, &study.normalized_after(&study.plan.narrow)?);
        let words = study.plan.graph_words.get().min(wide.source.len()).min(wide.target.len());
        let spectra_of =
            |spaces: &Spaces| Sides::new(&spaces.source, &spaces.target).map(|side| spectrum(&side.head(words)));
        let spectra = spectra_of(wide);
        let ((value, compared), (narrowed, _)) = (distance(&spectra), distance(&spectra_of(narrow)));
        Ok(Self { value, narrowed, narrowed_width: narrow.source.width(), words, compared, spectra })
    }
}

fn spectrum(space: &Space) -> Vec<f64> {
    let best_two = Search::new(space.vectors(), space.vectors()).forward(2);
    let other = |(word, best): (usize, &[Neighbour])| best[usize::from(best[0].index() == word)].index();
    laplacian_spectrum(&best_two.iter().enumerate().map(other).collect::<Vec<_>>())
}

fn distance(Sides { source, target }: &Sides<Vec<f64>>) -> (f64, usize) {
    let compared = leading(source).min(leading(target));
    (source.iter().zip(target).take(compared).map(|(a, b)| (a - b).powi(2)).sum(), compared)
}

/// How few eigenvalues reach the share [`ENERGY`] of the sum.
fn leading(spectrum: &[f64]) -> usize {
    let mut missing = ENERGY * spectrum.iter().sum::<f64>();
    let is_needed = |value: &&f64| {
        missing -= **value;
        missing + **value > 0.0
    };
    spectrum.iter().take_while(is_needed).count()
}
