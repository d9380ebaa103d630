//! The training loop.

use std::ops::ControlFlow;

use ubdi_api::{kernels::random::Stream, prelude::*};

/// Something that improves a map by steps. A clone is a checkpoint, and shares its tensors.
pub trait Learner: Clone + Send {
    fn step(&mut self, stream: &mut Stream);

    /// The map as it would be returned now.
    fn map(&self) -> Matrix;

    /// Adapts to how far the epoch's score lies above the best before it, or ends the training.
    fn after_epoch(&mut self, gain: f64) -> ControlFlow<()>;
}

/// How long to train.
#[derive(Clone, Copy, Debug)]
pub struct Epochs {
    pub count: usize,
    pub steps: usize,
}

impl Epochs {
    /// Each step is one of the context's rounds.
    pub fn rounds(self) -> usize {
        self.count.saturating_mul(self.steps)
    }

    /// Trains, and returns the learner as it was after the epoch whose map `judge` scored highest.
    /// The start competes too if it has a score.
    pub fn train<L: Learner>(
        self,
        mut learner: L,
        start_score: Option<f64>,
        judge: impl Fn(&Matrix) -> f64 + Send,
        cx: &mut Context,
    ) -> L {
        // From inside the pool, a product reaches the other threads without putting this one to sleep.
        rayon::scope(move |_| {
            let (mut best, mut best_score) = (learner.clone(), start_score);
            for epoch in 1..=self.count {
                let finished = (0..self.steps).all(|_| cx.next_round().then(|| learner.step(cx.random())).is_some());
                let map = learner.map();
                if !map.is_finite() {
                    cx.warn(&format!(
                        "training diverged in epoch {epoch}, so the best map before it is kept; \
                         lower the learning rates, or add `preprocess: [center, rescale]`"
                    ));
                    cx.note("diverged", true);
                    break;
                }
                if !finished {
                    return if best_score.is_some() { best } else { learner };
                }
                let score = judge(&map);
                cx.objective(score);
                let gain = best_score.map_or(f64::INFINITY, |best| score - best);
                if gain > 0.0 {
                    (best, best_score) = (learner.clone(), Some(score));
                }
                if learner.after_epoch(gain).is_break() {
                    break;
                }
            }
            best
        })
    }
}
