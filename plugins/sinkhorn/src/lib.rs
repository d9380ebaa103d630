//! Sinkhorn with back-translation: one map `W` lowers the transport cost from source to target,
//! and `Wᵀ` that from target to source, while a round trip returns each word to itself.

mod adversarial;
mod distance;

use std::{ops::ControlFlow, slice};

pub use adversarial::{Adversarial, CycleRules};
pub use distance::Distance;
use ubdi_adversarial::{
    Batches, Descent, Epochs, Gradient, Learner, Optimizer, Sampling, cosine,
    tensor::{Tensor, product, transposed},
};
use ubdi_api::{Backend, kernels::random::Stream, prelude::*};
// Links the default preprocessor.
use ubdi_normalize as _;

const RMSPROP: [f32; 2] = [0.0, 0.9];

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sinkhorn {
    /// A first phase of WGAN-GP in both directions, which a random start needs.
    pub adversarial: Adversarial,
    /// Words from each side in a batch. An epoch is one pass over the words.
    #[schemars(range(min = 1, max = 4096))]
    pub batch: usize,
    /// The weight of the transport plan's entropy.
    #[schemars(range(min = 0.03))]
    pub epsilon: f32,
    /// The Sinkhorn rounds that make each plan.
    #[schemars(range(min = 1, max = 1000))]
    pub sinkhorn_rounds: usize,
    /// The weight of the cosine distance between a word and its round trip.
    #[schemars(range(min = 0))]
    pub back_translation: f32,
    /// RMSProp's learning rate.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub rate: f32,
    /// What that rate is multiplied by for an epoch that follows one without a gain.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub slowdown: f32,
    /// The most epochs on the Sinkhorn distance.
    pub epochs: usize,
    /// Training ends after this many epochs without a gain of `threshold`.
    #[schemars(range(min = 1))]
    pub patience: usize,
    /// The least fall of the loss that resets the patience.
    #[schemars(range(min = 0))]
    pub threshold: f64,
}

impl Default for Sinkhorn {
    fn default() -> Self {
        Self {
            adversarial: Adversarial::default(),
            batch: 1024,
            epsilon: 0.1,
            sinkhorn_rounds: 20,
            back_translation: 0.1,
            rate: 5e-4,
            slowdown: 0.95,
            epochs: 300,
            patience: 20,
            threshold: 1e-5,
        }
    }
}

register!(
    Plugin::refiner::<Sinkhorn>("sinkhorn", "Lower the Sinkhorn distance both ways, with back-translation")
        .paper("Xu et al. 2018, Unsupervised cross-lingual transfer of word embedding spaces")
        .preprocess(|| json!(["standardize"]))
        .words(10_000)
        .tags(&[Tag::Stochastic, Tag::DependsOnAxes])
        .small(|| json!({ "batch": 256, "rate": 0.01, "epochs": 30, "adversarial": { "epochs": 2, "hidden": [16] } }))
);

impl Refiner for Sinkhorn {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let words = spaces.source.len().min(spaces.target.len());
        let batch = self.batch.min(words);
        let [first, second] =
            [self.adversarial.epochs, self.epochs].map(|count| Epochs { count, steps: words / batch });
        cx.expect_rounds(first.rounds().saturating_add(second.rounds()));

        // Epochs are judged on one fixed batch, so that no lucky draw wins.
        let (backend, (x, y)) = (spaces.source.backend(), spaces.vectors());
        let frequent = [&x.head(batch).tensor(), &y.head(batch).tensor()];
        let score = |map: &Matrix, back_translation| -self.loss(frequent, &map.on(backend).tensor(), back_translation);
        let mut map = start.rotation(spaces);
        if first.count > 0 {
            let game = self.game(spaces, &map, first.steps, cx.random());
            let best = first.train(game, Some(score(&map, 0.0)), |map| score(map, 0.0), cx);
            best.show_discriminator(cx);
            map = best.map();
        }
        let judge = |map: &Matrix| score(map, self.back_translation);
        let best = second.train(Transport::new(self, spaces, batch, &map), Some(judge(&map)), judge, cx);
        Ok(Alignment::from_map(spaces, best.map()))
    }
}

impl Sinkhorn {
    /// `½·[S(xW, y) + S(yWᵀ, x)]`, plus the weighted losses of both round trips.
    pub fn loss(&self, [x, y]: [&Tensor; 2], map: &Tensor, back_translation: f32) -> f64 {
        let one_way = |from: &Tensor, to: &Tensor, map: &Tensor| {
            0.5 * self.distance().between(product(from, map), to.clone())
                + f64::from(back_translation) * cosine::round_trip_loss(from, map)
        };
        one_way(x, y, map) + one_way(y, x, &transposed(map))
    }

    /// The gradient of the whole [loss](Self::loss) with respect to the map.
    pub fn gradient(&self, [x, y]: [&Tensor; 2], map: &Tensor) -> Gradient {
        let one_way = |from: &Tensor, to: &Tensor, map: &Tensor| {
            let transport = Gradient::of(from, &self.distance().gradient(product(from, map), to.clone()));
            transport.scaled(0.5).plus(cosine::round_trip_gradient(from, map).scaled(self.back_translation))
        };
        one_way(x, y, map).plus(one_way(y, x, &transposed(map)).transposed())
    }

    fn distance(&self) -> Distance {
        Distance { epsilon: self.epsilon, rounds: self.sinkhorn_rounds }
    }
}

/// The second phase.
#[derive(Clone)]
struct Transport<'a> {
    settings: &'a Sinkhorn,
    backend: &'a Backend,
    batch: usize,
    batches: Sides<Batches>,
    map: Tensor,
    descent: Descent,
    idle_epochs: usize,
}

impl<'a> Transport<'a> {
    fn new(settings: &'a Sinkhorn, spaces: &'a Spaces, batch: usize, start: &Matrix) -> Self {
        let backend = spaces.source.backend();
        let map = start.on(backend).tensor();
        let descent = Descent::new(Optimizer::Rmsprop, RMSPROP, settings.rate, slice::from_ref(&map));
        let batches = Sides::new(&spaces.source, &spaces.target).map(|space| Batches::new(space, Sampling::Shuffled));
        Self { settings, backend, batch, batches, map, descent, idle_epochs: 0 }
    }
}

impl Learner for Transport<'_> {
    fn step(&mut self, stream: &mut Stream) {
        let x = self.batches.source.draw(1, self.batch, stream);
        let y = self.batches.target.draw(1, self.batch, stream);
        let gradient = self.settings.gradient([&x, &y], &self.map);
        self.descent.step(slice::from_mut(&mut self.map), vec![gradient]);
    }

    fn map(&self) -> Matrix {
        Matrix::from_tensor(self.map.clone(), self.backend)
    }

    fn after_epoch(&mut self, gain: f64) -> ControlFlow<()> {
        let settings = self.settings;
        self.descent.rate = settings.rate * if gain > 0.0 { 1.0 } else { settings.slowdown };
        self.idle_epochs = if gain > settings.threshold { 0 } else { self.idle_epochs + 1 };
        if self.idle_epochs < settings.patience { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
