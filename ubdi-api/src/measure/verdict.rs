use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    CrossValidation, Evaluation, Evidence,
    evidence::{MAX_AXES, UNORDERED_WORDS},
};
use crate::{Alignment, RowKind, Spaces};

/// Standard errors above chance that count as sure, and below which there is no sign at all.
const SURE: f64 = 6.0;
const NO_SIGN: f64 = 3.0;
/// The share reproduced below which a run has failed.
const NOT_REPRODUCED: f64 = 0.12;
/// Seed pairs decide when their hits are this much likelier under one of these two P@1 than under the other.
const DECISIVE_ODDS: f64 = 200.0;
const USELESS: f64 = 0.05;
const USEFUL: f64 = 0.2;
/// The share of the seeds' own map that an alignment must reproduce for their score to speak for it.
const FOLLOWS_SEEDS: f64 = 0.5;

/// What the evidence for a right map is at the least.
struct Bars {
    /// The agreement times the share reproduced of an `aligned` run.
    strong: f64,
    /// The share reproduced of an `aligned` run.
    mostly_reproduced: f64,
    /// The agreement that is seen where a fifth of the translations are right.
    weakest_useful: f64,
}

impl Bars {
    /// Among sentences with no true partner, even a perfect map's match is little better than the
    /// runners-up. That is not so on few axes, where rows lie close and a wrong map gets further too.
    fn of(kind: RowKind, evidence: Option<Evidence>) -> Self {
        if kind == RowKind::Sentences && evidence.is_some_and(|evidence| evidence.axes == MAX_AXES) {
            Self { strong: 0.012, mostly_reproduced: 0.2, weakest_useful: 0.04 }
        } else {
            Self { strong: 0.045, mostly_reproduced: 0.3, weakest_useful: 0.07 }
        }
    }
}

/// Whether to believe an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Aligned,
    Unsure,
    Failed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Aligned => "aligned",
            Self::Unsure => "unsure",
            Self::Failed => "failed",
        })
    }
}

/// Why a run got its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// Seed pairs that training did not see decide it.
    HeldOut,
    /// The seed pairs predict one another, or fail to, and the alignment follows them.
    CrossValidated,
    /// Matched words agree on axes that did not choose them, and the alignment gives those matches.
    Agreement,
    /// So they do, but independent searches ended at other maps.
    Ambiguous,
    /// They agree more than by chance, but not by much.
    WeakAgreement,
    /// They agree no more than by chance.
    NoAgreement,
    /// The leading axes line up, but the whole map does not give the matches found on them.
    NotReproduced,
    /// There are too few words or axes to tell.
    TooSmall,
}

/// A verdict and what it rests on. No gold data has a part in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Reason,
    pub evidence: Option<Evidence>,
    /// Gathered only where the run learned from seed pairs and the rest left a doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<CrossValidation>,
}

impl Verdict {
    /// The verdict of [`Judgement::of`], without any evidence that it does not need.
    pub fn of(spaces: &Spaces, alignment: &Alignment) -> Self {
        alignment.provenance().held_out.and_then(by_scores).unwrap_or_else(|| Judgement::of(spaces, alignment).verdict)
    }
}

impl Judgement {
    /// `spaces` may be any view of the raw vectors, unless the alignment is only a dictionary.
    pub fn of(spaces: &Spaces, alignment: &Alignment) -> Self {
        let (evidence, provenance) = (Evidence::gather(spaces, alignment), alignment.provenance());
        let judged = |(verdict, reason), cross_validation| Self { verdict, reason, evidence, cross_validation };
        if let Some(verdict) = provenance.held_out.and_then(by_scores) {
            return judged((verdict, Reason::HeldOut), None);
        }
        let (kind, bars) = (spaces.row_kind(), Bars::of(spaces.row_kind(), evidence));
        let found = evidence.map_or((Verdict::Unsure, Reason::TooSmall), |evidence| by_evidence(evidence, &bars));
        let check = (provenance.seeds && found.0 != Verdict::Aligned).then(|| {
            let transforms = Alignment::from_transforms(alignment.transforms(spaces));
            CrossValidation::of(&spaces.shuffled(UNORDERED_WORDS), &transforms)
        });
        let check = check.flatten();
        let of_seeds = check.and_then(|check| by_scores(check.scores));
        let follows_seeds = check.is_some_and(|check| check.reproduced >= FOLLOWS_SEEDS);
        // A search succeeds only on clear structure, but given pairs can teach a map that is too
        // weak for a small vocabulary to confirm. So can a small sample of sentences, unaided.
        let was_taught = provenance.spellings || (check.is_some() && of_seeds != Some(Verdict::Failed));
        let could_hide = evidence.is_some_and(|evidence| NO_SIGN.sqrt() * evidence.resolution > bars.weakest_useful);
        let is_unaided_sample = kind == RowKind::Sentences && !provenance.seeds;
        let outcome = match (found.1, of_seeds) {
            (_, Some(Verdict::Aligned)) if follows_seeds => (Verdict::Aligned, Reason::CrossValidated),
            (Reason::TooSmall, Some(Verdict::Failed)) if follows_seeds => (Verdict::Failed, Reason::CrossValidated),
            (Reason::NoAgreement, _) if (was_taught || is_unaided_sample) && could_hide => {
                (Verdict::Unsure, Reason::TooSmall)
            }
            (Reason::Agreement, _) if provenance.ambiguous => (Verdict::Unsure, Reason::Ambiguous),
            _ => found,
        };
        judged(outcome, check)
    }
}

/// Wald's test between a useless and a useful P@1, on words that the map had not seen.
fn by_scores(scores: Evaluation) -> Option<Verdict> {
    let (hit, miss) = ((USEFUL / USELESS).ln(), ((1.0 - USEFUL) / (1.0 - USELESS)).ln());
    let log_odds = scores.queries as f64 * (scores.p_at_1 * hit + (1.0 - scores.p_at_1) * miss);
    (log_odds.abs() >= DECISIVE_ODDS.ln()).then_some(if log_odds > 0.0 { Verdict::Aligned } else { Verdict::Failed })
}

fn by_evidence(Evidence { agreement, significance, reproduced, .. }: Evidence, bars: &Bars) -> (Verdict, Reason) {
    if significance < NO_SIGN {
        (Verdict::Failed, Reason::NoAgreement)
    } else if reproduced < NOT_REPRODUCED {
        (Verdict::Failed, Reason::NotReproduced)
    } else if significance < SURE || agreement * reproduced < bars.strong {
        (Verdict::Unsure, Reason::WeakAgreement)
    } else if reproduced < bars.mostly_reproduced {
        (Verdict::Unsure, Reason::NotReproduced)
    } else {
        (Verdict::Aligned, Reason::Agreement)
    }
}
