use ubdi_api::prelude::*;

use crate::{FITTED_ROWS, axes};

/// In some spaces one direction holds most of the variance, so that all words look alike.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Dropmax {
    /// How many axes to keep; all that remain if unset, and never more than that.
    #[schemars(range(min = 1))]
    pub width: Option<usize>,
    /// How many of the strongest axes to discard.
    pub drop: usize,
    /// Fit on this many of the most frequent words.
    #[schemars(range(min = 2))]
    pub rows: usize,
}

impl Default for Dropmax {
    fn default() -> Self {
        Self { width: None, drop: 1, rows: FITTED_ROWS }
    }
}

register!(
    Plugin::preprocessor::<Dropmax>("dropmax", "Keep the directions of most variance, except the very strongest")
        .paper("Li et al. 2020, A simple and effective approach to robust unsupervised bilingual dictionary induction")
);

impl Preprocessor for Dropmax {
    /// The axes are those of the centred rows, but the rows are projected as they are.
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let fitted = space.head(self.rows);
        let axes = axes(&fitted.then(Step::Subtract(fitted.mean())))?;
        let (rank, drop) = (axes.rank(), self.drop);
        if rank <= drop {
            return Err(Error::input(format!("dropping {drop} of {rank} axes leaves none; lower `drop`")));
        }
        let width = (rank - drop).min(self.width.unwrap_or(usize::MAX));
        Ok(axes.vectors.slice_columns(drop..drop + width).into())
    }
}
