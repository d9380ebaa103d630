use ubdi_api::{Preprocess, Stage, prelude::*};
// The default reducer.
use ubdi_spectral as _;

/// A preprocessor that takes a `width`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Stage<dyn Preprocessor>")]
pub struct Reducer(Stage<dyn Preprocessor>);

impl TryFrom<Stage<dyn Preprocessor>> for Reducer {
    type Error = String;

    fn try_from(stage: Stage<dyn Preprocessor>) -> Result<Self, String> {
        let plugin = stage.plugin();
        if plugin.schema()["properties"]["width"].is_null() {
            return Err(format!("`{}` takes no `width`, so it cannot reduce; try `dropmax` or `pca`", plugin.name));
        }
        Ok(Self(stage))
    }
}

impl Default for Reducer {
    fn default() -> Self {
        Self(Stage::from_value(json!("dropmax")).expect("this crate links it"))
    }
}

impl Reducer {
    /// The most axes that it leaves of the wider space.
    pub fn widest(&self, spaces: &Spaces, cx: &Context) -> Result<usize> {
        Ok(Preprocess::both(vec![self.at(spaces.source.width())?]).apply(spaces, cx)?.source.width())
    }

    /// `stage`, with a reduction to `width` ahead of its own preprocessors.
    pub fn before(&self, stage: &Stage<dyn Refiner>, width: usize) -> Result<Stage<dyn Refiner>> {
        let reduce = [self.at(width)?];
        let sides = stage.preprocess().0.as_ref().map(|own| [&reduce, own.as_slice()].concat());
        Ok(stage.clone().with_preprocess(Preprocess(sides)))
    }

    fn at(&self, width: usize) -> Result<Stage<dyn Preprocessor>> {
        let mut stage = json!(self.0);
        stage[self.0.plugin().name]["width"] = json!(width);
        Stage::from_value(stage)
    }
}
