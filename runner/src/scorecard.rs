//! Scores against known translations, with what stands behind them word by word.

use std::{io, ops::Deref};

use serde::Serialize;
use ubdi_api::{
    Sides, Spaces, Vocabulary,
    kernels::{
        Retrieval, Retriever,
        random::{self, SeedableRng, Stream},
    },
    measure::{Evaluation, Gold, Prediction},
};
use ubdi_datasets::as_spreadsheet_text;

use crate::{Error, Result};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

/// An [`Evaluation`], and the figures that say how far to lean on it. Shares are in [0, 1].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// Wilson's 95% interval, with the covered words as the sample.
    pub p_at_1_interval: [f64; 2],
    /// How many covered words have themselves among their gold translations.
    pub identical: usize,
    /// Over the other words, if there are any.
    pub p_at_1_without_identical: Option<f64>,
    /// Over all the gold words, with each uncovered one counted wrong.
    pub p_at_1_with_uncovered: f64,
}

impl Deref for Scores {
    type Target = Evaluation;

    fn deref(&self) -> &Evaluation {
        &self.evaluation
    }
}

/// How each covered gold word fared.
pub struct Scorecard<'a> {
    vocabularies: Sides<&'a Vocabulary>,
    predictions: Vec<Prediction<'a>>,
    evaluation: Evaluation,
}

/// Ranks the target's words for the source's, where some tool has already put both in one space.
pub fn retriever_of_aligned(spaces: &Spaces, retrieval: Retrieval) -> Result<Retriever> {
    let (source, target) = (spaces.source.width(), spaces.target.width());
    if source != target {
        return Err(Error::Invalid(format!(
            "the source has {source} dimensions and the target has {target}, so they are not in one space; give \
             the mapped vectors, or run `ubdi align` and give its folder"
        )));
    }
    let unit = spaces.unit();
    Ok(Retriever::new(unit.source.vectors(), unit.target.vectors(), retrieval))
}

impl<'a> Scorecard<'a> {
    pub fn new(gold: &'a Gold, retriever: &Retriever, vocabularies: Sides<&'a Vocabulary>) -> Self {
        let predictions = gold.predict(retriever);
        Self { vocabularies, evaluation: gold.summarize(&predictions, retriever.candidates()), predictions }
    }

    pub fn scores(&self) -> Scores {
        let Evaluation { p_at_1, coverage, queries, .. } = self.evaluation;
        let others = Vec::from_iter(self.predictions.iter().filter(|prediction| !self.is_identical(prediction)));
        let right = others.iter().filter(|prediction| prediction.rank == 1).count();
        Scores {
            evaluation: self.evaluation,
            p_at_1_interval: wilson_interval(p_at_1, queries as f64),
            identical: queries - others.len(),
            p_at_1_without_identical: (!others.is_empty()).then(|| right as f64 / others.len() as f64),
            p_at_1_with_uncovered: p_at_1 * coverage,
        }
    }

    /// Writes a TSV row for every covered word.
    pub fn write_predictions(&self, output: impl io::Write) -> io::Result<()> {
        let right = |prediction: &Prediction| if prediction.rank == 1 { "1" } else { "0" };
        self.write(output, "right", self.predictions.iter().map(|prediction| (prediction, right(prediction))))
    }

    /// Writes `count` errors, or all if there are fewer, with an empty column to label them in.
    ///
    /// They come in random order, so that the first rows alone are a fair sample too.
    pub fn write_errors(&self, output: impl io::Write, count: usize, seed: u64) -> io::Result<()> {
        let errors = Vec::from_iter(self.predictions.iter().filter(|prediction| prediction.rank > 1));
        let order = random::permutation(errors.len(), &mut Stream::seed_from_u64(seed));
        self.write(output, "label", order.into_iter().take(count).map(|place| (errors[place], "")))
    }

    fn write<'row>(
        &self,
        output: impl io::Write,
        last_column: &str,
        rows: impl Iterator<Item = (&'row Prediction<'row>, &'row str)>,
    ) -> io::Result<()> {
        let Sides { source, target } = self.vocabularies.map(Vocabulary::words);
        let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(output);
        table.write_record(["source", "prediction", "score", "gold", "gold_rank", last_column])?;
        for (prediction, last) in rows {
            let answers = Vec::from_iter(prediction.answers.iter().map(|&row| target[row].as_str())).join(" | ");
            table.write_record([
                &*as_spreadsheet_text(&source[prediction.source]),
                &*as_spreadsheet_text(&target[prediction.best.index()]),
                &format!("{:.4}", prediction.best.score),
                &*as_spreadsheet_text(&answers),
                &prediction.rank.to_string(),
                last,
            ])?;
        }
        table.flush()
    }

    /// Row numbers are no spellings, so equal ones give nothing away.
    fn is_identical(&self, prediction: &Prediction) -> bool {
        let Sides { source, target } = self.vocabularies;
        let is_itself = |&answer: &usize| target.words()[answer] == source.words()[prediction.source];
        source.is_spelled() && target.is_spelled() && prediction.answers.iter().any(is_itself)
    }
}

impl Scores {
    /// The scores in words, the main ones first.
    pub fn lines(&self) -> Vec<String> {
        let Evaluation { p_at_1, p_at_5, p_at_10, mrr, coverage, queries, candidates } = self.evaluation;
        let percent = |share: f64| format!("{:.2}%", 100.0 * share);
        let [low, high] = self.p_at_1_interval.map(percent);
        let without_identical = self.p_at_1_without_identical.map_or_else(
            || "every word has an identical translation".into(),
            |share| {
                format!(
                    "P@1 {} without the {} words that have an identical translation",
                    percent(share),
                    self.identical
                )
            },
        );
        let with_uncovered = format!("P@1 {} with uncovered words counted wrong", percent(self.p_at_1_with_uncovered));
        let lines = [
            Some(format!("P@1 {}  P@5 {}  P@10 {}  MRR {mrr:.4}", percent(p_at_1), percent(p_at_5), percent(p_at_10))),
            Some(format!("over {queries} words (coverage {}), each among {candidates} candidates", percent(coverage))),
            Some(format!("95% interval of P@1: {low} to {high}")),
            (self.identical > 0).then_some(without_identical),
            (coverage < 1.0).then_some(with_uncovered),
        ];
        lines.into_iter().flatten().collect()
    }
}

fn wilson_interval(share: f64, trials: f64) -> [f64; 2] {
    let prior = Z * Z / trials;
    let reach = (prior * share * (1.0 - share) + prior * prior / 4.0).sqrt();
    [-reach, reach].map(|offset| ((share + prior / 2.0 + offset) / (1.0 + prior)).clamp(0.0, 1.0))
}
