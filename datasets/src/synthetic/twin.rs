use ubdi_api::{
    Space, Spaces, Step,
    kernels::random::{self, SeedableRng, Stream},
};

use super::{KnownPair, matching, named, shuffled_in_blocks, with_dominant_direction, with_noise};

/// A real space against a rotated, noisy, renamed and shuffled copy of itself.
#[derive(Clone, Debug)]
pub struct Twin {
    /// How many of the most frequent words to keep.
    pub words: usize,
    /// Keep only this many principal axes.
    pub axes: Option<usize>,
    /// The deviation of the copy's noise, as a share of that of the coordinates.
    pub noise: f32,
    /// The strength of a [dominant direction](with_dominant_direction), planted on both sides.
    pub dominant_direction: f32,
    /// The copy's rows are shuffled within blocks of this size.
    pub block: usize,
    pub seed: u64,
}

impl Default for Twin {
    fn default() -> Self {
        Self { words: usize::MAX, axes: None, noise: 0.1, dominant_direction: 0.0, block: 500, seed: 0 }
    }
}

impl Twin {
    /// The source keeps the words of `space`. Both sides are rotated, so no axis gives a hint.
    pub fn of(&self, space: &Space) -> KnownPair {
        let stream = &mut Stream::seed_from_u64(self.seed);
        let mut space = space.head(self.words);
        if let Some(axes) = self.axes {
            space = space.then(Step::Subtract(space.mean()));
            space =
                space.then(space.second_moment().symmetric_eigen().vectors.slice_columns(0..axes.min(space.width())));
        }
        let source = space.vectors().matmul(&random::orthogonal(space.width(), stream));
        let rotation = random::orthogonal(space.width(), stream);
        let order = shuffled_in_blocks(space.len(), self.block, stream);
        let target = with_noise(&source.gather(&order).matmul(&rotation), self.noise, stream);
        let [source, target] =
            [source, target].map(|side| with_dominant_direction(&side, self.dominant_direction, stream));
        let source = Space::new(space.words().iter().collect::<ubdi_api::Vocabulary>(), source);
        let truth = matching(&Vec::from_iter(0..space.len()), &order);
        KnownPair { spaces: Spaces::new(source, named("twin·", target)), truth, rotation }
    }
}
