//! The ways to sum up the seeds of one pipeline on one pair.

use super::{Entry, Plan, Run};

/// A value, and what follows it in its cell.
pub type Figure = Option<(f64, String)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Chosen,
    Best,
    Mean,
    Failures,
    Aligned,
    Seconds,
    ProcessorSeconds,
}

impl Summary {
    pub const ALL: [Self; 7] =
        [Self::Chosen, Self::Best, Self::Mean, Self::Failures, Self::Aligned, Self::Seconds, Self::ProcessorSeconds];

    pub fn id(self) -> &'static str {
        match self {
            Self::Chosen => "chosen",
            Self::Best => "best",
            Self::Mean => "mean",
            Self::Failures => "failures",
            Self::Aligned => "aligned",
            Self::Seconds => "seconds",
            Self::ProcessorSeconds => "processor-seconds",
        }
    }

    pub fn title(self, plan: &Plan) -> String {
        let score = plan.score.name();
        match self {
            Self::Chosen => format!("{score} (%) of the seed that the unsupervised criterion chose"),
            Self::Best => format!("{score} (%) of the best seed, chosen with the gold pairs"),
            Self::Mean => format!("{score} (%): mean and standard deviation over the seeds"),
            Self::Failures => format!("Failures: runs with a P@1 below {}%", plan.fails_below),
            Self::Aligned => "Runs that were judged aligned, without gold pairs".into(),
            Self::Seconds => "Mean seconds of a run, on the clock".into(),
            Self::ProcessorSeconds => "Mean processor seconds of a run".into(),
        }
    }

    pub fn of(self, plan: &Plan, entries: &[Entry]) -> Figure {
        let runs: Vec<&Run> = entries.iter().filter_map(Entry::run).collect();
        let score = |run: &Run| run.evaluation.map(|scores| plan.score.of(&scores));
        let scores: Vec<f64> = runs.iter().filter_map(|run| score(run)).collect();
        let count = |flags: Vec<bool>| {
            let raised = flags.iter().filter(|&&flag| flag).count();
            (!flags.is_empty()).then(|| (raised as f64, format!("/{}", flags.len())))
        };
        let alone = |value: Option<f64>| Some((value?, String::new()));
        match self {
            Self::Chosen => alone(score(entries.iter().find(|entry| entry.is_chosen)?.run()?)),
            Self::Best => alone(scores.into_iter().reduce(f64::max)),
            Self::Mean => {
                let spread = deviation(&scores).map(|deviation| format!(" ± {deviation:.1}"));
                Some((mean(scores)?, spread.unwrap_or_default()))
            }
            Self::Failures => count(runs.iter().filter_map(|run| Some(plan.has_failed(&run.evaluation?))).collect()),
            Self::Aligned => count(runs.iter().map(|run| run.is_aligned()).collect()),
            Self::Seconds => alone(mean(runs.iter().map(|run| run.seconds))),
            Self::ProcessorSeconds => alone(mean(runs.iter().map(|run| run.processor_seconds))),
        }
    }

    pub fn write(self, value: f64) -> String {
        let is_count = matches!(self, Self::Failures | Self::Aligned) && value.fract() == 0.0;
        format!("{value:.*}", usize::from(!is_count))
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Of a sample, so it takes two values.
fn deviation(values: &[f64]) -> Option<f64> {
    let centre = mean(values.iter().copied()).filter(|_| values.len() > 1)?;
    Some((values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64).sqrt())
}
