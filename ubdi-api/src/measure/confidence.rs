//! The chance that a translation is right, estimated without gold data.
//!
//! A high score proves nothing by itself: a map that has learned wrong pairs by heart scores them
//! higher than a right map scores right ones. So each sign counts only as far as the run's evidence
//! bears it out. `benchmarks/confidence.py --fit` gives the weights.

use serde::Serialize;

use crate::{Value, kernels::Neighbour};

/// The weights of a logistic regression, on the signs that [`Confidence::chances`] lists.
const WEIGHTS: [f32; 6] = [-1.47, 5.84, 6.79, 3.8, -0.63, -0.37];
/// No translation of a failed run is given more than this.
const LEAST_TRUST: f32 = 0.05;
/// An unsure run earns trust between these standard errors above chance.
const SIGNIFICANCE: [f32; 2] = [1.0, 6.0];
/// The agreement that goes with each unit of P@1, where held-out pairs stand in for the evidence.
const AGREEMENT_PER_PRECISION: f32 = 0.3;
/// Added to both frequency ranks, since the order of the very first words means little.
const RANK_OFFSET: f32 = 100.0;
/// The last rank of each frequency band.
const BAND_ENDS: [usize; 5] = [1000, 5000, 20_000, 100_000, usize::MAX];

/// How far to believe the translations of one run, in either direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    /// The chance that the map is the real correspondence, and so the highest confidence.
    trust: f32,
    agreement: f32,
    reproduced: f32,
}

impl Confidence {
    /// The confidence from which a translation counts as sure.
    pub const SURE: f32 = 0.8;

    /// From a run's report, as every saved model has it: a [`Judgement`](super::Judgement), with
    /// the [`Provenance`](crate::Provenance) as `used`.
    pub fn of_report(report: &Value) -> Self {
        let number = |value: &Value| value.as_f64().unwrap_or(0.0) as f32;
        let is_cross_validated = report["reason"] == "cross-validated";
        let seed_scores = if is_cross_validated { &report["cross_validation"] } else { &report["used"]["held_out"] };
        let (evidence, held_out) = (&report["evidence"], number(&seed_scores["p_at_1"]));
        let [none, full] = SIGNIFICANCE;
        let trust = match report["verdict"].as_str() {
            Some("aligned") => 1.0,
            Some("unsure") if report["used"]["ambiguous"] == true => 0.0,
            Some("unsure") => (number(&evidence["significance"]) - none) / (full - none),
            _ => 0.0,
        };
        Self {
            trust: trust.clamp(LEAST_TRUST, 1.0),
            agreement: number(&evidence["agreement"]).max(AGREEMENT_PER_PRECISION * held_out).min(1.0),
            reproduced: number(&evidence["reproduced"]).max(held_out),
        }
    }

    /// The chance that each of a query's best candidates is right.
    ///
    /// `candidates` are best first, scored by half their CSLS as a search gives them, and include
    /// the runner-up. `rank` is the query's row, if it has one and both sides are in frequency order.
    pub fn chances<'a>(
        self,
        rank: Option<usize>,
        candidates: &'a [Neighbour],
        is_mutual: impl Fn(Neighbour) -> bool + 'a,
    ) -> impl Iterator<Item = f32> + 'a {
        candidates.iter().enumerate().map(move |(place, &candidate)| {
            let rival = candidates.get(usize::from(place == 0)).unwrap_or(&candidate);
            let rarer = |rank: usize| (candidate.index() as f32 + RANK_OFFSET) / (rank as f32 + RANK_OFFSET);
            let signs = [
                1.0,
                self.reproduced * 2.0 * candidate.score,
                self.reproduced * 2.0 * (candidate.score - rival.score),
                self.agreement * f32::from(is_mutual(candidate)),
                rank.map_or(0.0, |rank| rarer(rank).ln().max(0.0)),
                (place as f32).ln_1p(),
            ];
            let log_odds: f32 = signs.iter().zip(WEIGHTS).map(|(sign, weight)| sign * weight).sum();
            self.trust / (1.0 + (-log_odds).exp())
        })
    }
}

/// The estimated quality of the best translations of a run of words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    /// The ranks of its first and last words, from 1.
    pub first: usize,
    pub last: usize,
    /// The mean confidence.
    pub precision: f64,
    /// How many reach [`Confidence::SURE`].
    pub sure: usize,
}

impl Band {
    /// Splits the confidences of all words by frequency, or not at all if their order means nothing.
    pub fn split(confidences: &[f32], by_frequency: bool) -> Vec<Self> {
        let ends = if by_frequency { &BAND_ENDS[..] } else { &[usize::MAX] };
        let starts = [0].into_iter().chain(ends.iter().copied()).take_while(|&start| start < confidences.len());
        let band = |(start, &end): (usize, &usize)| {
            let part = &confidences[start..end.min(confidences.len())];
            Self {
                first: start + 1,
                last: start + part.len(),
                precision: crate::kernels::vector::mean(part.iter().copied()),
                sure: part.iter().filter(|&&confidence| confidence >= Confidence::SURE).count(),
            }
        };
        starts.zip(ends).map(band).collect()
    }
}
