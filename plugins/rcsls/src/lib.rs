//! Relaxed CSLS: gradient descent on the score that retrieval uses, with no orthogonality.
//!
//! The loss scales with the map and has no minimum, so the number of steps is the regulariser.

mod loss;

pub use loss::{Loss, Slope};
use ubdi_api::{
    kernels::{CSLS_NEIGHBOURS, Svd},
    prelude::*,
};

/// Halving has made the steps too short to matter.
const MIN_LEARNING_RATE: f32 = 1e-4;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Rcsls {
    /// Steps of gradient descent, counting those that are taken back.
    #[schemars(range(min = 1))]
    steps: usize,
    /// The first step size. It is halved whenever a step would raise the loss.
    #[schemars(extend("exclusiveMinimum" = 0))]
    learning_rate: f32,
    /// The neighbourhood size of CSLS.
    #[schemars(range(min = 1))]
    neighbours: usize,
    /// The strength of the L2 penalty on the map.
    #[schemars(range(min = 0))]
    weight_decay: f32,
    /// Clip the map's singular values at 1 after each step.
    spectral: bool,
    /// Train each step on this many pairs, drawn at random. No step is then taken back.
    #[schemars(range(min = 1))]
    batch: Option<usize>,
}

impl Default for Rcsls {
    fn default() -> Self {
        Self {
            steps: 11,
            learning_rate: 3.0,
            neighbours: CSLS_NEIGHBOURS,
            weight_decay: 0.0,
            spectral: false,
            batch: None,
        }
    }
}

register!(
    Plugin::refiner::<Rcsls>("rcsls", "Train an unconstrained map on the CSLS score of the dictionary's pairs")
        .paper("Joulin et al. 2018, Loss in translation: learning bilingual word mapping with a retrieval criterion")
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(200_000)
        .small(|| json!({ "learning-rate": 0.1 }))
);

impl Refiner for Rcsls {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let dictionary = start.dictionary(spaces);
        let map = dictionary.procrustes(spaces);
        cx.expect_rounds(self.steps);
        let map = match self.batch {
            Some(batch) if batch < dictionary.len() => self.descend_in_batches(spaces, &dictionary, batch, map, cx),
            _ => self.descend(&Loss::new(spaces, &dictionary, self.neighbours), map, cx),
        };
        Ok(Alignment::from_map(spaces, map).with_dictionary(dictionary))
    }
}

impl Rcsls {
    fn descend(&self, loss: &Loss, mut map: Matrix, cx: &mut Context) -> Matrix {
        let (mut slope, mut rate) = (loss.at(&map), self.learning_rate);
        for _ in 0..self.steps {
            if !cx.next_round() {
                break;
            }
            let next = self.step(&map, &slope, rate);
            let next_slope = loss.at(&next);
            if next_slope.value <= slope.value {
                (map, slope) = (next, next_slope);
            } else {
                rate /= 2.0;
            }
            cx.objective(slope.value);
            if rate < MIN_LEARNING_RATE {
                break;
            }
        }
        map
    }

    fn descend_in_batches(
        &self,
        spaces: &Spaces,
        dictionary: &Dictionary,
        batch: usize,
        mut map: Matrix,
        cx: &mut Context,
    ) -> Matrix {
        for _ in 0..self.steps {
            if !cx.next_round() {
                break;
            }
            let drawn = random::sample(dictionary.len(), batch, cx.random());
            let pairs = drawn.into_iter().map(|place| dictionary.pairs()[place]).collect();
            let slope = Loss::new(spaces, &pairs, self.neighbours).at(&map);
            cx.objective(slope.value);
            map = self.step(&map, &slope, self.learning_rate);
        }
        map
    }

    fn step(&self, map: &Matrix, slope: &Slope, rate: f32) -> Matrix {
        let moved = map.add_scaled(-rate, &slope.gradient.add_scaled(self.weight_decay, map));
        if !self.spectral {
            return moved;
        }
        let Svd { u, values, v } = moved.svd();
        let clipped: Vec<f32> = values.iter().map(|value| value.min(1.0)).collect();
        u.scale_columns(&clipped).matmul_transposed(&v)
    }
}
