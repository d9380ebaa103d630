//! What is said about a finished run, on the terminal and in its HTML report.

use serde::Serialize;
use ubdi_api::{
    RowKind, RowOrder, Spaces,
    kernels::Retrieval,
    measure::{Band, CrossValidation, Evaluation, Evidence, Gold, Reason},
};

use crate::{Model, Report, Scorecard, Scores};

/// If spellings give away this share of the gold words, the score comes with a warning.
const MANY_SPELLED_ALIKE: f64 = 0.25;

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub report: Report,
    /// Empty for unpaired sentences, of which none need have a translation on the other side.
    pub estimated_precision: Vec<Band>,
    /// What to try next.
    pub advice: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation: Option<Scores>,
    /// Where spellings were used, the share of the gold words that they gave away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gold_spelled_alike: Option<f64>,
}

impl Summary {
    pub fn new(model: &Model, report: Report, gold: Option<&Gold>, advice: Vec<&'static str>) -> Self {
        let (spaces, vocabularies) = (model.spaces(), model.spaces().map(|space| space.vocabulary().as_ref()));
        let has_partners =
            report.used.seeds || RowKind::of(vocabularies.source, vocabularies.target) != RowKind::Sentences;
        let confidences =
            Vec::from_iter(model.dictionary().take_while(|_| has_partners).map(|(_, best)| best.confidence));
        let spelled_alike =
            |gold: &Gold| gold.share_spelled_alike(&Spaces::new(spaces.source.clone(), spaces.target.clone()));
        Self {
            estimated_precision: Band::split(&confidences, vocabularies.source.order() == RowOrder::Frequency),
            advice,
            evaluation: gold
                .map(|gold| Scorecard::new(gold, &model.retriever(Retrieval::default()), vocabularies).scores()),
            gold_spelled_alike: gold.filter(|_| report.used.spellings).map(spelled_alike),
            report,
        }
    }

    pub fn headline(&self) -> String {
        let Report { judgement, interrupted, .. } = self.report;
        format!("Verdict: {}{}", judgement.verdict, if interrupted { ", interrupted" } else { "" })
    }

    /// What the verdict rests on, a sentence each.
    pub fn grounds(&self) -> Vec<String> {
        let Report { judgement, used, .. } = self.report;
        let held_out = used.held_out.map(|Evaluation { p_at_1, queries, .. }| {
            format!("P@1 on {queries} held-out seed words: {:.1}%", 100.0 * p_at_1)
        });
        let cross_validation = judgement.cross_validation.map(|CrossValidation { scores, reproduced }| {
            let (words, p_at_1, reproduced) = (scores.queries, 100.0 * scores.p_at_1, 100.0 * reproduced);
            format!("Cross-validated P@1 on {words} seed words: {p_at_1:.1}%; {reproduced:.0}% of that map's surest pairs reproduced")
        });
        let evidence = judgement.evidence.map(|Evidence { agreement, significance, reproduced, .. }| {
            format!(
                "Agreement on unseen axes: {agreement:.2}, at {significance:.1} standard errors; {:.0}% of the surest pairs reproduced",
                100.0 * reproduced
            )
        });
        let told = match (used.seeds, used.spellings) {
            (false, false) => "the vectors alone; no spellings were used",
            (false, true) => "the vectors and shared spellings",
            (true, false) => "the vectors and the seed pairs; no spellings were used",
            (true, true) => "the vectors, the seed pairs and shared spellings",
        };
        let (reason, told) = (explanation(judgement.reason).into(), format!("Learned from {told}."));
        [Some(reason), held_out, cross_validation, evidence, Some(told)].into_iter().flatten().collect()
    }

    /// The scores against the gold pairs in words, the main ones first.
    pub fn gold_lines(&self) -> Vec<String> {
        let warning = self.gold_spelled_alike.filter(|&share| share >= MANY_SPELLED_ALIKE).map(|share| {
            format!(
                "This is not an unsupervised score: {:.0}% of the gold words are spelled alike on both sides. Use --preset unsupervised for one.",
                100.0 * share
            )
        });
        self.evaluation.iter().flat_map(Scores::lines).chain(warning).collect()
    }
}

fn explanation(reason: Reason) -> &'static str {
    match reason {
        Reason::HeldOut => "Judged on seed pairs that training did not see.",
        Reason::CrossValidated => "Judged on how well the seed pairs predict one another.",
        Reason::Agreement => "Matched words also agree on axes that did not choose them.",
        Reason::Ambiguous => "This map fits the structure of the spaces, but independent searches found other maps.",
        Reason::WeakAgreement => "Matched words agree more than by chance, but too little to rely on.",
        Reason::NoAgreement => "Matched words agree no more than by chance, so the translations are most likely wrong.",
        Reason::NotReproduced => {
            "The spaces correspond on their leading axes, but this map misses most of the pairs found there."
        }
        Reason::TooSmall => "There are too few words or dimensions to check the result.",
    }
}
