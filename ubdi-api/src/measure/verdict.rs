use std::fmt;

use serde::Serialize;

use super::{Evaluation, Evidence};
use crate::{Alignment, Provenance, Spaces};

/// Standard errors above chance that count as sure, and below which there is no sign at all.
const SURE: f64 = 6.0;
const NO_SIGN: f64 = 3.0;
/// The least agreement times share reproduced of an `aligned` run.
const STRONG: f64 = 0.045;
/// The share reproduced that an `aligned` run reaches, and below which a run has failed.
const MOSTLY_REPRODUCED: f64 = 0.3;
const NOT_REPRODUCED: f64 = 0.12;
/// The least agreement that is seen where a fifth of the translations are right.
const WEAKEST_USEFUL: f64 = 0.07;
/// The P@1 that held-out pairs must place a run above, or below.
const USEFUL_PRECISION: f64 = 0.1;

/// Whether to believe an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    /// Matched words agree on axes that did not choose them, and the alignment gives those matches.
    Agreement,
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
}

impl Judgement {
    /// `spaces` may be any view of the raw vectors, unless the alignment is only a dictionary.
    pub fn of(spaces: &Spaces, alignment: &Alignment) -> Self {
        let (evidence, provenance) = (Evidence::gather(spaces, alignment), alignment.provenance());
        let (verdict, reason) = match (provenance.held_out.and_then(by_held_out), evidence) {
            (Some(verdict), _) => (verdict, Reason::HeldOut),
            (None, Some(evidence)) => by_evidence(evidence, provenance),
            (None, None) => (Verdict::Unsure, Reason::TooSmall),
        };
        Self { verdict, reason, evidence }
    }
}

/// Decides only if the held-out P@1 is three standard errors from the line.
fn by_held_out(scores: Evaluation) -> Option<Verdict> {
    let error = (USEFUL_PRECISION * (1.0 - USEFUL_PRECISION) / scores.queries as f64).sqrt();
    let lead = (scores.p_at_1 - USEFUL_PRECISION) / error;
    (lead.abs() >= 3.0).then_some(if lead > 0.0 { Verdict::Aligned } else { Verdict::Failed })
}

fn by_evidence(evidence: Evidence, provenance: Provenance) -> (Verdict, Reason) {
    let Evidence { agreement, significance, reproduced, resolution, .. } = evidence;
    if significance < NO_SIGN {
        // A search succeeds only on clear structure, but given pairs can teach a map that is too
        // weak for a small vocabulary to confirm.
        let could_hide = (provenance.seeds || provenance.spellings) && NO_SIGN.sqrt() * resolution > WEAKEST_USEFUL;
        return if could_hide { (Verdict::Unsure, Reason::TooSmall) } else { (Verdict::Failed, Reason::NoAgreement) };
    }
    if reproduced < NOT_REPRODUCED {
        (Verdict::Failed, Reason::NotReproduced)
    } else if significance < SURE || agreement * reproduced < STRONG {
        (Verdict::Unsure, Reason::WeakAgreement)
    } else if reproduced < MOSTLY_REPRODUCED {
        (Verdict::Unsure, Reason::NotReproduced)
    } else {
        (Verdict::Aligned, Reason::Agreement)
    }
}
