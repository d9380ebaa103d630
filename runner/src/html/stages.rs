//! What the stages of a run did: their objectives, their restarts and their time.

use maud::{Markup, html};
use ubdi_api::{StageReport, Value};

use super::{
    chart::{Axis, Chart, Mark, numbered},
    page::{section, table},
};

/// Of more runs than this, an even sample is drawn round by round.
const MAX_LINES: usize = 24;
/// With fewer runs than this, their lines show where each ended.
const MIN_COMPARED: usize = 4;

/// The runs of one stage at one place in the pipeline, in order.
pub(super) struct Group<'a> {
    path: String,
    runs: Vec<&'a StageReport>,
}

impl<'a> Group<'a> {
    /// Each group is followed by those that ran inside it.
    pub fn all(stages: &'a [StageReport]) -> Vec<Self> {
        Self::below("", Vec::from_iter(stages))
    }

    fn below(parent: &str, mut stages: Vec<&'a StageReport>) -> Vec<Self> {
        let mut groups = Vec::new();
        while let Some(name) = stages.first().map(|stage| stage.name) {
            let runs: Vec<_> = stages.extract_if(.., |stage| stage.name == name).collect();
            let path = format!("{parent}{name}");
            let inner = Self::below(&format!("{path} › "), runs.iter().flat_map(|run| &run.stages).collect());
            groups.push(Self { path, runs });
            groups.extend(inner);
        }
        groups
    }

    fn objectives(&self) -> Option<Chart> {
        let runs = self.runs.iter().enumerate().filter(|(_, run)| run.objectives.len() > 1);
        let count = Some(runs.clone().count()).filter(|&count| count > 0)?;
        let caption = if count > 1 { format!("{} ({count} runs)", self.path) } else { self.path.clone() };
        let chart = Chart::new(caption, Axis::Count("round"), Axis::Linear("objective"));
        Some(runs.step_by(count.div_ceil(MAX_LINES)).fold(chart, |chart, (place, run)| {
            let points = run.objectives.iter().map(|&(round, value)| (round as f64, value));
            chart.series(Mark::Line, format!("run {}", place + 1), points)
        }))
    }

    fn last_objectives(&self) -> Option<Chart> {
        let last = Vec::from_iter(self.runs.iter().filter_map(|run| Some(run.objectives.last()?.1)));
        let chart = Chart::new(&self.path, Axis::Count("run"), Axis::Linear("last objective"));
        (last.len() >= MIN_COMPARED).then(|| chart.series(Mark::Dots, "", numbered(last)))
    }

    /// For each run that chose among several trials, how they compared.
    fn choices(&self) -> impl Iterator<Item = Markup> {
        self.runs.iter().filter_map(|run| {
            let trials = run.notes.get("trials")?.as_array().filter(|trials| trials.len() > 1)?;
            let (by, winner) = (text(run.notes.get("by")?), run.notes.get("winner")?.as_u64()? as usize);
            Some(choice(&format!("{}, chosen by {by}", self.path), trials, winner))
        })
    }
}

fn choice(title: &str, trials: &[Value], winner: usize) -> Markup {
    let scores = numbered(trials.iter().map(|trial| trial["score"].as_f64().unwrap_or(f64::NAN)));
    let (kept, dropped): (Vec<_>, Vec<_>) = scores.partition(|&(number, _)| number as usize == winner + 1);
    let chart = Chart::new("", Axis::Count("trial"), Axis::Linear("score"));
    let row = |(place, trial): (usize, &Value)| {
        let stages = trial["stages"].as_array().into_iter().flatten().map(text);
        let settings = trial["vary"].as_object().into_iter().flatten().map(|(path, value)| format!("{path}={value}"));
        let kept = if place == winner { "kept" } else { "" };
        let outcome = [text(&trial["verdict"]), text(&trial["error"]), kept.into()];
        [
            (place + 1).to_string(),
            Vec::from_iter(stages.chain(settings)).join(", "),
            trial["score"].as_f64().map_or(String::new(), |score| format!("{score:.4}")),
            Vec::from_iter(outcome.into_iter().filter(|part| !part.is_empty())).join(", "),
        ]
    };
    html! {
        h3 { (title) }
        div.row {
            @if trials.len() >= MIN_COMPARED {
                (chart.series(Mark::Dots, "dropped", dropped).series(Mark::Dots, "kept", kept))
            }
            div.trials {
                (table(["#Trial", "Stages and settings", "#Score", "Outcome"], trials.iter().enumerate().map(row)))
            }
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub(super) fn objectives(groups: &[Group]) -> Markup {
    let charts = Vec::from_iter(groups.iter().filter_map(Group::objectives));
    let note = if charts.is_empty() {
        "No stage of this pipeline has an objective that changes by round."
    } else {
        "Each method has its own scale, and a wrong map can improve too. Where runs are many, later ones are darker."
    };
    section("Objective by round and stage", note, html! { div.row { @for chart in charts { (chart) } } })
}

pub(super) fn restarts(groups: &[Group]) -> Markup {
    let choices = Vec::from_iter(groups.iter().flat_map(Group::choices));
    let charts = Vec::from_iter(groups.iter().filter_map(Group::last_objectives));
    let note = if choices.is_empty() && charts.is_empty() {
        "This run had no restarts to compare."
    } else {
        "Where each restart ended. No gold data had a part in choosing among them."
    };
    let body = html! { @for choice in choices { (choice) } div.row { @for chart in charts { (chart) } } };
    section("Restarts compared", note, body)
}

pub(super) fn times(groups: &[Group], pipeline: &str) -> Markup {
    let row = |Group { path, runs }: &Group| {
        let (rounds, seconds) = runs.iter().fold((0, 0.0), |sum, run| (sum.0 + run.rounds, sum.1 + run.seconds));
        [path.clone(), runs.len().to_string(), rounds.to_string(), format!("{seconds:.1}")]
    };
    let body = html! {
        (table(["Stage", "#Runs", "#Rounds", "#Seconds"], groups.iter().map(row)))
        details { summary { "The pipeline" } pre { (pipeline) } }
    };
    section("Stages", "The seconds of runs that shared the processor add up to more than the clock's.", body)
}
