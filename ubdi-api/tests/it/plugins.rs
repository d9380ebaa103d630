//! Plugins that show what the API hands them.

use ubdi_api::{Stage, prelude::*};

/// Gives the spaces' seed pairs, or the map that scales by `scale` if there are none.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Given {
    scale: f32,
}

impl Default for Given {
    fn default() -> Self {
        Self { scale: 1.0 }
    }
}

register!(Plugin::initializer::<Given>("given", "For tests").preprocess(|| json!(["unit"])).words(300));

impl Initializer for Given {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        cx.note("shapes", [spaces.source.vectors().shape(), spaces.target.vectors().shape()]);
        let scaling = || Matrix::identity(spaces.source.width()).map(|entry| entry * self.scale * self.scale);
        Ok(spaces.seeds.clone().map_or_else(|| Alignment::from_map(spaces, scaling()), Alignment::from_dictionary))
    }
}

/// Counts rounds, and returns the dictionary that it is given.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Echo {
    #[schemars(range(min = 1, max = 9))]
    max_rounds: usize,
    #[schemars(extend("exclusiveMinimum" = 0))]
    rate: f32,
    #[schemars(length(min = 1), inner(range(min = 2)))]
    sizes: Vec<usize>,
    inner: Vec<Stage<dyn Refiner>>,
}

impl Default for Echo {
    fn default() -> Self {
        Self { max_rounds: 3, rate: 0.1, sizes: vec![2], inner: Vec::new() }
    }
}

register!(Plugin::refiner::<Echo>("echo", "For tests"));

impl Refiner for Echo {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        (0..self.max_rounds).take_while(|_| cx.next_round()).count();
        let draw: u32 = cx.random().random();
        cx.note("draw", draw);
        let start = Alignment::from_dictionary(start.dictionary(spaces));
        self.inner.iter().try_fold(start, |alignment, stage| stage.run(spaces, alignment, cx))
    }
}

/// Returns the map that it is given, and no dictionary.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct MapOnly {}

register!(Plugin::refiner::<MapOnly>("map-only", "For tests"));

impl Refiner for MapOnly {
    fn refine(&self, spaces: &Spaces, start: Alignment, _: &mut Context) -> Result<Alignment> {
        Ok(Alignment::from_map(spaces, start.rotation(spaces)))
    }
}
