use ubdi_api::prelude::*;

use crate::axes;

/// `X · E · Λ^α` for `XᵀX = E Λ Eᵀ`, which raises the matrix of similarities to the power `2α + 1`.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Postproc {
    /// The power of the eigenvalues: 0 only rotates, -0.5 whitens, and 0.5 gives second-order similarity.
    #[schemars(range(min = -1, max = 1))]
    pub alpha: f32,
}

register!(
    Plugin::preprocessor::<Postproc>("postproc", "Flatten or sharpen the spectrum, to change the order of similarity")
        .paper("Artetxe et al. 2018, Uncovering divergent linguistic information in word embeddings with lessons for intrinsic and extrinsic evaluation")
        .small(|| json!({ "alpha": -0.25 }))
);

impl Preprocessor for Postproc {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let axes = axes(space)?;
        // Relative to the strongest axis, so that no power changes the scale of the vectors.
        let powers = axes.value_powers(self.alpha);
        let scales: Vec<f32> = powers.iter().map(|power| power / powers[0]).collect();
        Ok(axes.vectors.scale_columns(&scales).into())
    }
}
