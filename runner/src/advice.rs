//! What to try after a run that is not `aligned`.

use ubdi_api::{
    Effort, RowKind, Spaces, json,
    measure::{Judgement, Reason, Verdict},
};

use crate::{Config, Report};

pub(crate) fn advice(spaces: &Spaces, config: &Config, report: &Report) -> Vec<&'static str> {
    let Judgement { verdict, reason, .. } = report.judgement;
    if verdict == Verdict::Aligned {
        return Vec::new();
    }
    let is_default = json!(config.pipeline()) == json!(Config::default().pipeline());
    let few_words = spaces.source.len().min(spaces.target.len()) < 4000;
    let (has_seeds, are_sentences) = (spaces.seeds.is_some(), spaces.row_kind() == RowKind::Sentences);
    let options = [
        (report.interrupted, "the same command again, without interrupting it"),
        (!is_default, "the default, --preset auto, which searches harder and fits fewer axes first"),
        (is_default && config.effort < Effort::Thorough && !report.used.seeds, "--effort thorough, or another --seed"),
        (few_words || reason == Reason::TooSmall, "more words on each side; most methods want 4,000 or more"),
        (are_sentences, "--rows words, if the rows are words with the most frequent first"),
        (are_sentences && !has_seeds, "--paired, with some texts that both models have embedded"),
        (!are_sentences && !has_seeds, "--dictionary with some known pairs; 25 can be enough"),
        (has_seeds, "more seed pairs, and check that their first column is the source's"),
    ];
    options.into_iter().filter(|&(applies, _)| applies).map(|(_, advice)| advice).collect()
}
