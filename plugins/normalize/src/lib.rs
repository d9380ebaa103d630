//! Preprocessors that normalise lengths, means and deviations.

use ubdi_api::{Value, kernels::vector, prelude::*};

/// What VecMap does to both spaces, and most plugins take as their default.
pub fn unit_center_unit() -> Value {
    json!(["unit", "center", "unit"])
}

/// One origin and one scale for any space, with its shape and its relative lengths kept.
pub fn center_rescale() -> Value {
    json!(["center", "rescale"])
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Unit {}

register!(Plugin::preprocessor::<Unit>("unit", "Scale each vector to unit length; a zero vector stays zero"));

impl Preprocessor for Unit {
    fn fit(&self, _: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Step::Normalize.into())
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Center {}

register!(Plugin::preprocessor::<Center>("center", "Subtract the mean of the loaded vectors"));

impl Preprocessor for Center {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Step::Subtract(space.mean()).into())
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Rescale {
    /// The mean length afterwards. The default suits a GAN's learning rates.
    #[schemars(extend("exclusiveMinimum" = 0))]
    length: f32,
}

impl Default for Rescale {
    fn default() -> Self {
        Self { length: 3.0 }
    }
}

register!(Plugin::preprocessor::<Rescale>("rescale", "Multiply all vectors by one factor, to set their mean length"));

impl Preprocessor for Rescale {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let lengths = space.blocks().flat_map(|block| block.iter_rows().map(vector::norm).collect::<Vec<_>>());
        let mean = vector::mean(lengths) as f32;
        let factor = if mean > 0.0 { self.length / mean } else { 1.0 };
        Ok(Matrix::identity(space.width()).map(|entry| entry * factor).into())
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Standardize {}

register!(
    Plugin::preprocessor::<Standardize>("standardize", "Center, then divide each column by its standard deviation")
        .tags(&[Tag::DependsOnAxes])
);

impl Preprocessor for Standardize {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let center = Transform::from(Step::Subtract(space.mean()));
        let covariance = space.then(center.clone()).second_moment();
        let scale = |column: usize| {
            Some(covariance.row(column)[column].sqrt()).filter(|&deviation| deviation > 0.0).map_or(1.0, f32::recip)
        };
        let scales: Vec<f32> = (0..space.width()).map(scale).collect();
        Ok(center.then(Matrix::identity(space.width()).scale_columns(&scales)))
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct IterativeNorm {
    /// How often to center and rescale; one round equals `[unit, center, unit]`.
    #[schemars(range(min = 1, max = 1000))]
    rounds: usize,
}

impl Default for IterativeNorm {
    fn default() -> Self {
        Self { rounds: 5 }
    }
}

register!(
    Plugin::preprocessor::<IterativeNorm>(
        "iterative-norm",
        "Reach unit length and zero mean at once, by alternating the two"
    )
    .paper("Zhang et al. 2019, Are Girls Neko or Shōjo?")
);

impl Preprocessor for IterativeNorm {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        let mut transform = Transform::from(Step::Normalize);
        for _ in 0..self.rounds {
            let mean = space.then(transform.clone()).mean();
            transform = transform.then(Step::Subtract(mean)).then(Step::Normalize);
        }
        Ok(transform)
    }
}
