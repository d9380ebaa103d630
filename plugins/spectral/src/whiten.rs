use ubdi_api::prelude::*;

use crate::axes;

/// `X · (XᵀX)^(-1/2)` over the loaded words, with no centring, as in VecMap.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Whiten {
    /// Make the mean square along each direction 1, and not the sum of squares.
    pub unit_variance: bool,
}

register!(
    Plugin::preprocessor::<Whiten>("whiten", "Give every direction the same variance")
        .paper("Artetxe, Labaka and Agirre 2018, Generalizing and improving bilingual word embedding mappings with a multi-step framework of linear transformations")
);

impl Preprocessor for Whiten {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let scale = if self.unit_variance { 1.0 } else { (space.len() as f32).sqrt().recip() };
        Ok(axes(space)?.power(-0.5).map(|entry| scale * entry).into())
    }
}
