//! Maximum mean discrepancy: the map lowers a kernel distance between the two distributions, so
//! there is no adversary. It is a local method, which needs a fair start.

mod discrepancy;

use std::{ops::ControlFlow, slice};

pub use discrepancy::Discrepancy;
use ubdi_adversarial::{
    Batches, Descent, Epochs, Learner, Optimizer, Sampling, orthogonalize,
    tensor::{Tensor, product},
};
use ubdi_api::{Backend, kernels::random::Stream, measure::Criterion, prelude::*};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Mmd {
    /// Distances are taken on this many of the target's principal axes.
    #[schemars(range(min = 1))]
    axes: usize,
    /// Words from each side in a batch.
    #[schemars(range(min = 1, max = 4096))]
    batch: usize,
    /// Adam's first learning rate.
    #[schemars(extend("exclusiveMinimum" = 0))]
    rate: f32,
    /// What the rate is multiplied by after each epoch.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    decay: f32,
    /// How strongly each step pulls the map toward an orthogonal one: MUSE's β.
    #[schemars(range(min = 0, max = 0.5))]
    orthogonality: f32,
    /// The most epochs. Training ends after the first that does not raise the criterion.
    #[schemars(range(min = 1))]
    epochs: usize,
    /// The steps in an epoch.
    #[schemars(range(min = 1))]
    steps: usize,
}

impl Default for Mmd {
    fn default() -> Self {
        Self { axes: 50, batch: 1280, rate: 3e-4, decay: 0.5, orthogonality: 0.01, epochs: 5, steps: 500 }
    }
}

register!(
    Plugin::refiner::<Mmd>("mmd", "Lower the maximum mean discrepancy between the mapped source and the target")
        .paper("Yang et al. 2019, Learning unsupervised word mapping by maximizing mean discrepancy")
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(20_000)
        .tags(&[Tag::Stochastic, Tag::DependsOnAxes])
        .small(|| json!({ "batch": 256, "rate": 0.01, "epochs": 3, "steps": 40 }))
);

impl Refiner for Mmd {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let (start, target) = (start.rotation(spaces), &spaces.target);
        let covariance = target.then(Step::Subtract(target.mean())).second_moment();
        let axes = covariance.symmetric_eigen().vectors.slice_columns(0..self.axes.min(target.width()));
        let compressed = target.then(axes.clone());
        let map = start.on(target.backend()).tensor();
        let matching = Matching {
            settings: self,
            backend: target.backend(),
            batch: self.batch.min(spaces.source.len()).min(target.len()),
            batches: Sides::new(&spaces.source, &compressed).map(|space| Batches::new(space, Sampling::Shuffled)),
            discrepancy: Discrepancy::scaled_to(compressed.vectors()),
            axes: axes.on(target.backend()).tensor(),
            descent: Descent::new(Optimizer::Adam, [0.9, 0.999], self.rate, slice::from_ref(&map)),
            map,
        };
        let epochs = Epochs { count: self.epochs, steps: self.steps };
        cx.expect_rounds(epochs.rounds());
        let criterion = |map: &Matrix| Criterion::of_map(spaces, map).value;
        let mut best = epochs.train(matching, Some(criterion(&start)), criterion, cx);
        let (_, mapped, real) = best.draw(cx.random());
        cx.note("discrepancy", best.discrepancy.loss(&mapped, &real));
        Ok(Alignment::from_map(spaces, best.map()))
    }
}

#[derive(Clone)]
struct Matching<'a> {
    settings: &'a Mmd,
    backend: &'a Backend,
    batch: usize,
    /// The target's are already on the axes.
    batches: Sides<Batches>,
    discrepancy: Discrepancy,
    axes: Tensor,
    map: Tensor,
    descent: Descent,
}

impl Matching<'_> {
    /// Source rows, the same mapped onto the axes, and target rows on the axes.
    fn draw(&mut self, stream: &mut Stream) -> (Tensor, Tensor, Tensor) {
        let x = self.batches.source.draw(1, self.batch, stream);
        let mapped = product(&x, &product(&self.map, &self.axes));
        (x, mapped, self.batches.target.draw(1, self.batch, stream))
    }
}

impl Learner for Matching<'_> {
    fn step(&mut self, stream: &mut Stream) {
        let (x, mapped, real) = self.draw(stream);
        let gradient = self.discrepancy.map_gradient(&x, &self.axes, &mapped, &real);
        self.descent.step(slice::from_mut(&mut self.map), vec![gradient]);
        self.map.inplace(|map| orthogonalize(map, self.settings.orthogonality));
    }

    fn map(&self) -> Matrix {
        Matrix::from_tensor(self.map.clone(), self.backend)
    }

    fn after_epoch(&mut self, gain: f64) -> ControlFlow<()> {
        self.descent.rate *= self.settings.decay;
        if gain > 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
