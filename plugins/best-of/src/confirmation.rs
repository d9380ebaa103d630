//! Whether an independent search finds the same map.
//!
//! Where the parts of a space are interchangeable, many wrong maps carry its structure over as well
//! as the right one would. No test of one map can tell, but each search ends at another.

use ubdi_api::{Provenance, measure::map_agreement, prelude::*};

use crate::{Candidate, Fresh};

/// The mean cosine between a row's images under two maps that count as the same.
const SAME_MAP: f64 = 0.5;

/// Runs `searches` in turn until one agrees with `found`, and marks it as ambiguous if none does.
pub fn confirmed(found: Alignment, searches: &[Fresh], spaces: &Spaces, cx: &mut Context) -> Alignment {
    let (second_moment, map) = (spaces.source.second_moment(), found.rotation(spaces));
    let mut agreements = Vec::new();
    let is_confirmed = searches.iter().any(|search| {
        let other = cx.next_round().then(|| search.run(spaces, &(), cx).ok()).flatten();
        let agreement = other.map(|other| map_agreement(&second_moment, &map, &other.rotation(spaces)));
        agreements.extend(agreement);
        agreement >= Some(SAME_MAP)
    });
    cx.note("confirmations", agreements);
    let provenance = Provenance { ambiguous: !is_confirmed, ..found.provenance() };
    found.with_provenance(provenance)
}
