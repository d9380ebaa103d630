//! Preprocessors that reshape a space along its principal axes.
//!
//! None divides by the variance of an axis that holds only rounding error, so all of them take
//! spaces with fewer words than dimensions.

mod dropmax;
mod pca;
mod postproc;
mod whiten;

pub use dropmax::Dropmax;
pub use pca::Pca;
pub use postproc::Postproc;
use ubdi_api::{kernels::Eigen, prelude::*};
pub use whiten::Whiten;

/// The words on which the published methods train.
const FITTED_ROWS: usize = 20_000;

/// The eigendecomposition of `XᵀX / n`, with no centring.
fn axes(space: &Space) -> Result<Eigen> {
    let axes = space.second_moment().symmetric_eigen();
    if axes.rank() == 0 {
        return Err(Error::input("the vectors do not vary, so they have no principal axes; check the vector file"));
    }
    Ok(axes)
}
