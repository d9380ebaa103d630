//! The report of a run.

use maud::{Markup, html};
use ubdi_api::{
    Sides, Space,
    measure::{Band, Confidence, Verdict},
};

use super::{
    chart, dictionary,
    page::{Page, Tone, list, section, table},
    stages::{self, Group},
    word_map,
};
use crate::{Model, Summary, diagnose::Spread};

/// The first words of each side, whose spectrum is drawn.
const SPECTRUM_WORDS: usize = 2000;

pub fn align(model: &Model, summary: &Summary) -> String {
    let labels = model.labels();
    let (source, target) =
        (labels.source.name.as_deref().unwrap_or("source"), labels.target.name.as_deref().unwrap_or("target"));
    let entries = Vec::from_iter(model.dictionary());
    let groups = Group::all(&summary.report.stages);
    let (spectra, (picture, dictionary)) = rayon::join(
        || spectra(model.spaces()),
        || (word_map::chart(model.spaces(), &entries), dictionary::searchable(&entries)),
    );
    let picture_note = "A sample of each side's first words in the shared space. A line leads from a word to its \
                        translation. Two clouds cover each other under a wrong map too, so read the labels.";
    let page = Page {
        command: "align",
        subject: &format!("{source} → {target}"),
        tone: match summary.report.judgement.verdict {
            Verdict::Aligned => Tone::Good,
            Verdict::Unsure => Tone::Doubtful,
            Verdict::Failed => Tone::Bad,
        },
        verdict: &summary.headline(),
        grounds: html! {
            div.row { div.grounds { (list(summary.grounds())) } (bands(&summary.estimated_precision)) }
            @if let [scores, details @ ..] = &summary.gold_lines()[..] {
                h3 { "Against the gold pairs: " (scores) } (list(details))
            }
            @if !summary.advice.is_empty() { h3 { "Try" } (list(&summary.advice)) }
        },
        sections: html! {
            (stages::objectives(&groups))
            (stages::restarts(&groups))
            (spectra)
            @if let Some(picture) = picture { (section("The aligned words", picture_note, html! { (picture) })) }
            (dictionary)
            (stages::times(&groups, model.pipeline()))
        },
    };
    page.into_string()
}

fn bands(bands: &[Band]) -> Markup {
    let row = |Band { first, last, precision, sure }: &Band| {
        [format!("{first}–{last}"), format!("{:.0}%", 100.0 * precision), sure.to_string()]
    };
    let headings = ["Words", "#Estimated precision", &format!("#Pairs at ≥ {}", Confidence::SURE)];
    html! { @if !bands.is_empty() { (table(headings, bands.iter().map(row))) } }
}

fn spectra(shared: Sides<&Space>) -> Markup {
    let of = |space: &Space| Spread::of(&space.raw().head(SPECTRUM_WORDS)).map_or(vec![], |spread| spread.spectrum);
    let (source, target) = rayon::join(|| of(shared.source), || of(shared.target));
    let note = format!(
        "Of the first {SPECTRUM_WORDS} vectors or fewer, as loaded. An axis far above the rest makes words look \
         alike; ubdi diagnose says what to do about one."
    );
    section("Spectra", &note, html! { (chart::spectra([("source", &source[..]), ("target", &target[..])])) })
}
