//! The spaces that plugins are checked on.

use ubdi_api::{
    Backend, Dictionary, Matrix, Space, Spaces, Vocabulary,
    kernels::random::{self, RngExt, SeedableRng, Stream},
};
use ubdi_datasets::synthetic::Synthetic;

pub(crate) const WORDS: usize = 400;
pub(crate) const WIDTH: usize = 10;

/// Little enough to leave every word its true neighbour, but enough that different dictionaries
/// give different maps.
const NOISE: f32 = 0.01;

/// Two spaces and their true matching.
#[derive(Clone)]
pub(crate) struct Fixture {
    pub spaces: Spaces,
    pub truth: Dictionary,
}

impl Fixture {
    /// The isomorphic spaces on which a plugin shows that it does its job.
    pub fn standard() -> Self {
        Self::sized(WORDS, WIDTH)
    }

    /// For checks that ask only for a valid result.
    pub fn quick() -> Self {
        Self::sized(80, WIDTH)
    }

    pub fn sized(words: usize, width: usize) -> Self {
        let pair = Synthetic { words, width, noise: NOISE, ..Synthetic::default() }.generate();
        // The generator's source lies along its principal axes, which would be a hint.
        Self { spaces: pair.spaces, truth: pair.truth }.rotated(1)
    }

    /// Each side under a rotation of its own.
    pub fn rotated(&self, seed: u64) -> Self {
        let stream = &mut Stream::seed_from_u64(seed);
        self.with_vectors(|vectors| vectors.matmul(&random::orthogonal(vectors.columns(), stream)))
    }

    /// The same geometry, with each side set into a space of the given width.
    pub fn widened(&self, source: usize, target: usize) -> Self {
        let mut widths = [source, target].into_iter();
        self.with_vectors(|vectors| vectors.matmul(&Matrix::eye(vectors.columns(), widths.next().expect("two sides"))))
            .rotated(2)
    }

    /// Only the leading rows of each side.
    pub fn cut(&self, source: usize, target: usize) -> Self {
        let head = |space: &Space, rows: usize| {
            Space::new(Vocabulary::from_iter(&space.words()[..rows]), space.vectors().head(rows))
        };
        Self {
            spaces: Spaces::new(head(&self.spaces.source, source), head(&self.spaces.target, target)),
            truth: self.truth.filter(|pair| pair.source < source && pair.target < target),
        }
    }

    /// Changes the source's vectors, then the target's.
    pub fn with_vectors(&self, mut change: impl FnMut(&Matrix) -> Matrix) -> Self {
        let spaces = self.spaces.map(|space| Space::new(space.vocabulary().clone(), change(space.vectors())));
        Self { spaces, truth: self.truth.clone() }
    }

    /// Spells both words of two pairs in three alike: as a numeral, or as a word of letters.
    pub fn spelled_after(&self, pairs: &Dictionary) -> Self {
        let stream = &mut Stream::seed_from_u64(3);
        let (mut source, mut target) = (self.spaces.source.words().to_vec(), self.spaces.target.words().to_vec());
        for (number, pair) in pairs.pairs().iter().enumerate() {
            let mut letters = || (0..8).map(|_| stream.random_range('a'..='z')).collect::<String>();
            let word = if number % 3 == 0 { number.to_string() } else { letters() };
            target[pair.target] = if number % 3 == 2 { letters() } else { word.clone() };
            source[pair.source] = word;
        }
        let renamed = |space: &Space, words| Space::new(Vocabulary::new(words), space.vectors().clone());
        let (source, target) = (renamed(&self.spaces.source, source), renamed(&self.spaces.target, target));
        Self { spaces: Spaces { source, target, seeds: self.spaces.seeds.clone() }, truth: self.truth.clone() }
    }

    /// With a quarter of the true pairs as seed pairs.
    pub fn seeded(&self) -> Self {
        let seeds = self.truth.pairs().iter().step_by(4).copied().collect();
        Self { spaces: self.spaces.clone().with_seeds(Some(seeds)), truth: self.truth.clone() }
    }

    pub fn on(&self, backend: &Backend) -> Self {
        Self { spaces: self.spaces.map(|space| space.on(backend)), truth: self.truth.clone() }
    }

    /// The true pairs, with the targets of all but one in `period` shuffled among themselves.
    pub fn mostly_wrong(&self, period: usize, seed: u64) -> Dictionary {
        let pairs = self.truth.pairs();
        let wrong: Vec<usize> = (0..pairs.len()).filter(|place| place % period != 0).collect();
        let mut targets = self.truth.targets();
        for (&place, other) in wrong.iter().zip(random::permutation(wrong.len(), &mut Stream::seed_from_u64(seed))) {
            targets[place] = pairs[wrong[other]].target;
        }
        self.truth.sources().into_iter().zip(targets).collect()
    }
}
