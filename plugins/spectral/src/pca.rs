use ubdi_api::prelude::*;

use crate::{FITTED_ROWS, axes};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pca {
    /// How many axes to keep; all if unset, and never more than the rank of the vectors.
    #[schemars(range(min = 1))]
    pub width: Option<usize>,
    /// Fit on this many of the most frequent words.
    #[schemars(range(min = 2))]
    pub rows: usize,
    /// Subtract the mean. Without that, the axes are the singular vectors of the rows as they are.
    pub center: bool,
    /// Divide each axis by this power of its deviation; 1 gives every axis unit variance.
    #[schemars(range(min = 0, max = 1))]
    pub whitening: f32,
}

impl Default for Pca {
    fn default() -> Self {
        Self { width: None, rows: FITTED_ROWS, center: true, whitening: 0.0 }
    }
}

register!(
    Plugin::preprocessor::<Pca>("pca", "Keep the directions of most variance")
        .small(|| json!({ "width": 8, "whitening": 0.5 }))
);

impl Preprocessor for Pca {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let fitted = space.head(self.rows);
        let center: Transform = self.center.then(|| Step::Subtract(fitted.mean())).into_iter().collect();
        let axes = axes(&fitted.then(center.clone()))?;
        let width = axes.rank().min(self.width.unwrap_or(usize::MAX));
        let scales = axes.value_powers(-self.whitening / 2.0);
        Ok(center.then(axes.vectors.scale_columns(&scales).slice_columns(0..width)))
    }
}
