//! The game between a linear map and a critic.

use std::{ops::ControlFlow, slice, sync::Arc};

use ubdi_api::{Discriminator, kernels::random::Stream, measure::Criterion, prelude::*};

use crate::{
    Activation, Batches, Descent, Gradient, Learner, Network, Start, Training, orthogonalize,
    tensor::{Tensor, part, product, transposed},
};

/// The map's rate does not decay below this, and shrinking below it ends the game.
const LEAST_RATE: f32 = 1e-6;

/// Rows that the critic scores at once when it judges a whole space.
const SCORED_ROWS: usize = 2048;

/// What tells one GAN from another: the two players' losses.
pub trait Rules: Clone + Send + Sync + 'static {
    /// The gradient of the critic's loss on a batch `[mapped, real]`, or none to skip its step.
    fn critic_gradients(&mut self, critic: &Network, batch: [&Tensor; 2], stream: &mut Stream)
    -> Option<Vec<Gradient>>;

    /// Follows each of the critic's steps.
    fn constrain(&self, _critic: &mut Network) {}

    /// The gradient of the map's loss.
    fn map_gradient(&self, critic: &Network, turn: Turn, stream: &mut Stream) -> Gradient;

    /// The critic's loss given its scores, without any penalty.
    fn critic_loss(&self, mapped_scores: &[f32], real_scores: &[f32]) -> f64;
}

/// What the map's loss may read.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub map: &'a Tensor,
    pub x: &'a Tensor,
    /// `x · map`
    pub mapped: &'a Tensor,
    /// A batch from the other side.
    pub real: &'a Tensor,
}

/// Departures from MUSE's game that belong to a method and are not its parameters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variant {
    /// The critic has tanh units.
    pub tanh: bool,
    /// A second critic judges the target under `Wᵀ`, and the map's loss is the mean of the two.
    pub both_ways: bool,
    /// The critic's steps and the map's all use one batch.
    pub one_batch: bool,
    /// The result is the orthogonal matrix closest to the map.
    pub polar: bool,
}

#[derive(Clone)]
struct Critic<R> {
    network: Network,
    descent: Descent,
    rules: R,
}

#[derive(Clone)]
pub struct Game<R> {
    training: Training,
    variant: Variant,
    /// The words that batches are drawn from.
    spaces: Spaces,
    batches: Sides<Batches>,
    map: Tensor,
    descent: Descent,
    critics: Vec<Critic<R>>,
    has_worsened: bool,
}

impl Training {
    /// Plays the game, and returns the map of the epoch with the best criterion.
    pub fn initialize(&self, rules: impl Rules, variant: Variant, spaces: &Spaces, cx: &mut Context) -> Alignment {
        let start = match self.start {
            Start::Identity => Matrix::identity(spaces.source.width()),
            Start::Random => random::orthogonal(spaces.source.width(), cx.random()),
        };
        cx.expect_rounds(self.length().rounds());
        let game = Game::new(self, rules, variant, spaces, &start, cx.random());
        let best = self.length().train(game, None, |map| Criterion::of_map(spaces, map).value, cx);
        best.show_discriminator(cx);
        Alignment::from_map(spaces, best.map())
    }
}

impl<R: Rules> Game<R> {
    pub fn new(
        training: &Training,
        rules: R,
        variant: Variant,
        spaces: &Spaces,
        start: &Matrix,
        stream: &mut Stream,
    ) -> Self {
        let spaces = spaces.head(training.max_rank);
        let map = start.on(spaces.source.backend()).tensor();
        let descent = |rate, parameters: &[Tensor]| Descent::new(training.optimizer, training.betas, rate, parameters);
        let activation = if variant.tanh { Activation::Tanh } else { Activation::LeakyRelu(training.leak) };
        let critic = |_| {
            let network = Network::new(&map, &training.hidden, activation, stream);
            Critic { descent: descent(training.critic_rate, &network.parameters), network, rules: rules.clone() }
        };
        let batch = training.batch.min(spaces.source.len()).min(spaces.target.len());
        Self {
            critics: (0..=usize::from(variant.both_ways)).map(critic).collect(),
            descent: descent(training.map_rate, slice::from_ref(&map)),
            batches: Sides::new(&spaces.source, &spaces.target).map(|space| Batches::new(space, training.sampling)),
            training: Training { batch, ..training.clone() },
            has_worsened: false,
            variant,
            spaces,
            map,
        }
    }

    /// The critic of the mapped source.
    pub fn critic(&self) -> &Network {
        &self.critics[0].network
    }

    /// Offers that critic, frozen, to whoever observes the run.
    pub fn show_discriminator(&self, cx: &Context) {
        let (spaces, network, rules) = (self.spaces.clone(), self.critic().clone(), self.critics[0].rules.clone());
        let loss = move |map: &Matrix| {
            let scores = |block: Matrix| Matrix::from_tensor(network.forward(block.tensor()).scores, block.backend());
            let (x, y) = spaces.vectors();
            let mapped = Matrix::stack(x.blocks(SCORED_ROWS).map(|(_, block)| scores(block.matmul(map))));
            let real = Matrix::stack(y.blocks(SCORED_ROWS).map(|(_, block)| scores(block)));
            rules.critic_loss(mapped.values(), real.values())
        };
        cx.probe(
            Discriminator::PROBE,
            &Discriminator { spaces: self.spaces.clone(), map: self.map(), loss: Arc::new(loss) },
        );
    }
}

impl<R: Rules> Critic<R> {
    /// Takes the critic's steps, then gives the gradient of the map's loss. `x` and `y` hold a
    /// batch for each of these, or one for all.
    fn play(&mut self, [x, y]: [&Tensor; 2], map: &Tensor, training: &Training, stream: &mut Stream) -> Gradient {
        let (mapped, size) = (product(x, map), training.batch);
        let batch = |rows: &Tensor, step: usize| part(rows, step % (rows.dims()[0] / size), size);
        for step in 0..training.critic_steps {
            let batch = [&batch(&mapped, step), &batch(y, step)];
            if let Some(gradients) = self.rules.critic_gradients(&self.network, batch, stream) {
                self.descent.step(&mut self.network.parameters, gradients);
                self.rules.constrain(&mut self.network);
            }
        }
        let [x, mapped, real] = &[x, &mapped, y].map(|rows| batch(rows, training.critic_steps));
        self.rules.map_gradient(&self.network, Turn { map, x, mapped, real }, stream)
    }
}

impl<R: Rules> Learner for Game<R> {
    fn step(&mut self, stream: &mut Stream) {
        let training = &self.training;
        let count = if self.variant.one_batch { 1 } else { training.critic_steps + 1 };
        let x = self.batches.source.draw(count, training.batch, stream);
        let y = self.batches.target.draw(count, training.batch, stream);
        let mut gradient = self.critics[0].play([&x, &y], &self.map, training, stream);
        if let Some(reverse) = self.critics.get_mut(1) {
            let of_transpose = reverse.play([&y, &x], &transposed(&self.map), training, stream);
            gradient = gradient.plus(of_transpose.transposed()).scaled(0.5);
        }
        self.descent.step(slice::from_mut(&mut self.map), vec![gradient]);
        self.map.inplace(|map| orthogonalize(map, training.orthogonality));
    }

    fn map(&self) -> Matrix {
        let map = Matrix::from_tensor(self.map.clone(), self.spaces.source.backend());
        if self.variant.polar { map.polar() } else { map }
    }

    fn after_epoch(&mut self, gain: f64) -> ControlFlow<()> {
        let rate = &mut self.descent.rate;
        *rate = (*rate * self.training.decay).max(LEAST_RATE).min(*rate);
        if gain < 0.0 && self.training.shrink < 1.0 && std::mem::replace(&mut self.has_worsened, true) {
            *rate *= self.training.shrink;
            if *rate < LEAST_RATE {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
