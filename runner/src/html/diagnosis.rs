//! The report of a diagnosis.

use std::collections::HashSet;

use maud::{Markup, html};
use ubdi_api::Sides;

use super::{
    chart::{self, Axis, Chart, Mark, numbered},
    page::{Page, Tone, list, section, table},
};
use crate::diagnose::{
    Diagnosis, Diagnostic, EigenvectorSimilarity, Finding, Hubness, LandscapePoint, LossLandscape, MinSeedSize,
    SimilarityThreshold, TopVariance,
};

const P_AT_1: Axis = Axis::Linear("P@1, %");

/// `subject` names the spaces, and `skipped` says what could not run.
pub fn diagnosis(subject: &str, diagnosis: &Diagnosis, findings: &[Finding], skipped: &[String]) -> String {
    let mut seen = HashSet::new();
    let advice = findings.iter().filter(|finding| finding.concern).map(|finding| &finding.advice);
    let advice = Vec::from_iter(advice.filter(|&advice| seen.insert(advice)));
    let page = Page {
        command: "diagnose",
        subject,
        tone: if advice.is_empty() { Tone::Good } else { Tone::Doubtful },
        verdict: &Finding::summary(findings),
        grounds: html! {
            (list(advice))
            (list(skipped.iter().map(|reason| format!("Skipped: {reason}"))))
        },
        sections: html! { @for finding in findings { (explained(finding, diagnosis)) } },
    };
    page.into_string()
}

fn explained(finding: &Finding, found: &Diagnosis) -> Markup {
    let plots = match finding.diagnostic {
        Diagnostic::TopVariance => found.top_variance.as_ref().map(variance),
        Diagnostic::EigenvectorSimilarity => found.eigenvector_similarity.as_ref().map(graphs),
        Diagnostic::Hubness => found.hubness.as_ref().map(hubs),
        Diagnostic::SimilarityThreshold => found.similarity_threshold.as_ref().map(threshold),
        Diagnostic::MinSeedSize => found.min_seed_size.as_ref().map(seed_sizes),
        Diagnostic::LossLandscape => found.loss_landscape.as_ref().map(landscape),
        _ => None,
    };
    let body = html! {
        p { @if finding.concern { mark.(Tone::Doubtful.class()) { "concern" } " " } strong { (finding.value) } }
        p { (finding.meaning) " " (finding.advice) }
        @if let Some(command) = &finding.command { pre { (command) } }
        @if let Some(plots) = plots { div.row { (plots) } }
    };
    section(&finding.diagnostic.to_string(), "", body)
}

fn variance(found: &TopVariance) -> Markup {
    html! { (chart::spectra(found.sides().map(|(name, side)| (name, &side.spread.spectrum[..])))) }
}

fn graphs(found: &EigenvectorSimilarity) -> Markup {
    let Sides { source, target } = found.spectra.as_ref().map(|values| numbered(values.iter().copied()));
    let chart = Chart::new("Spectra of the neighbour graphs", Axis::Log("rank"), Axis::Linear("Laplacian eigenvalue"));
    html! { (chart.series(Mark::Line, "source", source).series(Mark::Line, "target", target)) }
}

fn hubs(found: &Hubness) -> Markup {
    let chart =
        Chart::new("How few targets win", Axis::Linear("% of the source words"), Axis::Linear("% of the targets"));
    html! {
        (chart.series(Mark::Line, "", numbered(found.curve.iter().map(|share| 100.0 * share))))
        (table(["Largest hubs", "#Words won"], found.hubs.iter().map(|hub| [hub.word.clone(), hub.wins.to_string()])))
    }
}

fn threshold(found: &SimilarityThreshold) -> Markup {
    let trials = found.trials.iter().filter_map(|trial| Some((trial.similarity?, 100.0 * trial.p_at_1)));
    let chart = Chart::new("Self-learning from spoiled dictionaries", Axis::Linear("dictionary similarity"), P_AT_1);
    html! { (chart.series(Mark::Dots, "", trials).vertical("start", found.start).horizontal("success", 100.0 * found.success)) }
}

fn seed_sizes(found: &MinSeedSize) -> Markup {
    let chart = Chart::new("Self-learning from correct pairs", Axis::Log("pairs"), P_AT_1);
    let chart = found.searches.iter().zip(1..).fold(chart, |chart, (search, number)| {
        let trials = search.trials.iter().map(|trial| (trial.pairs as f64, 100.0 * trial.p_at_1));
        chart.series(Mark::Dots, format!("shuffle {number}"), trials)
    });
    html! { (chart.horizontal("success", 100.0 * found.success)) }
}

fn landscape(found: &LossLandscape) -> Markup {
    let curve = |caption: &str, y: Axis, read: fn(&LandscapePoint) -> Option<f64>| {
        let points = found.points.iter().filter_map(|point| Some((point.alpha, read(point)?)));
        Chart::new(caption, Axis::Linear("from the GAN's map (0) to the gold map (1)"), y).series(
            Mark::Line,
            "",
            points,
        )
    };
    html! {
        (curve("The frozen discriminator's loss", Axis::Linear("loss"), |point| Some(point.loss)))
        (curve("Precision", P_AT_1, |point| Some(100.0 * point.p_at_1)))
        (curve("The unsupervised criterion", Axis::Linear("mean cosine"), |point| point.criterion))
    }
}
