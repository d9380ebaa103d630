//! The one pass over all pairs of words that a model needs.

use ubdi_api::{
    Sides, Space, Spaces, Step,
    kernels::{CSLS_NEIGHBOURS, Csls, Rows},
};

use super::Side;
use crate::{Error, Result};

/// Both sides in the shared space, with each word's penalty and best matches.
pub(crate) struct Matched(pub(super) Sides<Side>);

impl Matched {
    /// A long source is mapped a run of rows at a time. After each, `proceed` hears the share that is done.
    pub fn of(mapped: &Spaces, proceed: &(dyn Fn(f64) -> bool + Sync)) -> Result<Self> {
        let Spaces { source, target, .. } = mapped.map(|space| space.then(Step::Normalize));
        if source.len() <= Space::RUN_ROWS {
            return Ok(Self::read(&Csls::new(source.vectors(), target.vectors(), CSLS_NEIGHBOURS), source, target));
        }
        let csls =
            Csls::in_runs(source.clone(), target.vectors(), CSLS_NEIGHBOURS, proceed).ok_or(Error::Interrupted)?;
        Ok(Self::read(&csls, source, target))
    }

    fn read(csls: &Csls<impl Rows>, source: Space, target: Space) -> Self {
        Self(Sides::new(
            Side::new(source, csls.x_penalties().to_vec(), csls.best_two(false)),
            Side::new(target, csls.y_penalties().to_vec(), csls.best_two(true)),
        ))
    }
}
