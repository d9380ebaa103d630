use ubdi_api::{Alignment, Provenance, Sides, Space, Spaces, measure::Judgement};

use super::{Matched, Model};
use crate::{Error, Report, Result, report::Run};

/// Pairs the sources of two models that have one target, the pivot. Nothing is trained: both go
/// into the pivot's coordinates, and the result gets a verdict of its own.
pub fn connect(from: &Model, to: &Model) -> Result<(Model, Report)> {
    if !is_same_space(from.spaces().target, to.spaces().target) {
        return Err(Error::Invalid("the two models do not have the same target".into()));
    }
    let spaces = Spaces::new(from.landed_source(), to.landed_source());
    let either_used = |what: &str| [from, to].iter().any(|model| model.report()["used"][what] == true);
    let used = Provenance {
        spellings: either_used("spellings"),
        seeds: either_used("seeds"),
        ambiguous: either_used("ambiguous"),
        ..Provenance::default()
    };
    let report = Report {
        judgement: Judgement::of(&spaces, &Alignment::from_transforms(spaces.transforms()).with_provenance(used)),
        used,
        interrupted: [from, to].iter().any(|model| model.report()["interrupted"] == true),
        stages: Vec::new(),
    };
    let labels = Sides::new(from, to).map(|model| model.labels().source.clone());
    let run = Run { report: report.clone(), advice: Vec::new() };
    Ok((Model::new(Matched::of(&spaces, &|_| true)?, String::new(), run, None).labelled(labels), report))
}

pub(super) fn is_same_space(a: &Space, b: &Space) -> bool {
    a.words() == b.words() && a.raw_vectors() == b.raw_vectors()
}
