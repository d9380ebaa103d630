//! Preprocessors that normalise lengths, means and deviations.

use ubdi_api::{Value, prelude::*};

/// What VecMap does to both spaces, and most plugins take as their default.
pub fn unit_center_unit() -> Value {
    json!(["unit", "center", "unit"])
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unit {}

register!(Plugin::preprocessor::<Unit>("unit", "Scale each vector to unit length; a zero vector stays zero"));

impl Preprocessor for Unit {
    fn fit(&self, _: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Step::Normalize.into())
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Center {}

register!(Plugin::preprocessor::<Center>("center", "Subtract the mean of the loaded vectors"));

impl Preprocessor for Center {
    fn fit(&self, space: &Space, _: &mut Context) -> Result<Transform> {
        Ok(Step::Subtract(space.mean()).into())
    }
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Standardize {}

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
pub struct IterativeNorm {
    /// How often to center and rescale; one round equals `[unit, center, unit]`.
    #[schemars(range(min = 1, max = 1000))]
    pub rounds: usize,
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
