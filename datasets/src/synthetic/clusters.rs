use ubdi_api::{
    Matrix, Spaces,
    kernels::random::{self, RngExt, SeedableRng, Stream},
};

use super::{KnownPair, matching, named, shuffled_in_blocks, with_dominant_direction, with_noise};

/// A mixture of Gaussian clusters against a rotated, shuffled copy of itself.
///
/// One Gaussian would not do: it looks the same under some rotations, so no method could tell
/// them apart. The dials at zero, and `overlap` at one, give exactly isomorphic spaces.
#[derive(Clone, Debug)]
pub struct Synthetic {
    pub words: usize,
    pub width: usize,
    pub clusters: usize,
    /// The deviation of the target's noise, as a share of that of the coordinates.
    pub noise: f32,
    /// The share of each side's words that have a counterpart.
    pub overlap: f32,
    /// How far the map is from orthogonal: the deviation of the logs of its singular values.
    pub distortion: f32,
    /// The strength of a [dominant direction](with_dominant_direction), planted on both sides.
    pub dominant_direction: f32,
    /// Rows are shuffled within blocks of this size.
    pub block: usize,
    pub seed: u64,
}

impl Default for Synthetic {
    fn default() -> Self {
        Self {
            words: 500,
            width: 16,
            clusters: 12,
            noise: 0.0,
            overlap: 1.0,
            distortion: 0.0,
            dominant_direction: 0.0,
            block: 500,
            seed: 0,
        }
    }
}

impl Synthetic {
    pub fn generate(&self) -> KnownPair {
        let stream = &mut Stream::seed_from_u64(self.seed);
        let points = self.points(2 * self.words, stream);
        let shared = ((self.words as f32 * self.overlap).round() as usize).clamp(1, self.words);
        let source_points: Vec<usize> = (0..self.words).collect();
        let mut counterparts = source_points.clone();
        random::sample(self.words, self.words - shared, stream)
            .into_iter()
            .for_each(|row| counterparts[row] += self.words);
        let target_points: Vec<usize> =
            shuffled_in_blocks(self.words, self.block, stream).iter().map(|&row| counterparts[row]).collect();

        let rotation = random::orthogonal(self.width, stream);
        let mut target = points.gather(&target_points).matmul(&rotation);
        let (axes, stretches) = (random::orthogonal(self.width, stream), random::gaussian(1, self.width, stream));
        if self.distortion != 0.0 {
            let stretches = stretches.map(|z| (self.distortion * z).exp());
            target = target.matmul(&axes.scale_columns(stretches.values()).matmul_transposed(&axes));
        }
        let target = with_noise(&target, self.noise, stream);
        let [source, target] = [points.head(self.words), target]
            .map(|side| with_dominant_direction(&side, self.dominant_direction, stream));
        KnownPair {
            spaces: Spaces::new(named("s", source), named("t", target)),
            truth: matching(&source_points, &target_points),
            rotation,
        }
    }

    /// Clusters of unequal weight, with coordinate k scaled by 1/√k as in real spectra.
    fn points(&self, count: usize, stream: &mut Stream) -> Matrix {
        let centres = random::gaussian(self.clusters, self.width, stream);
        let members: Vec<usize> =
            (0..count).map(|_| (stream.random::<f64>().powf(1.5) * self.clusters as f64) as usize).collect();
        let scales: Vec<f32> = (1..=self.width).map(|k| (k as f32).sqrt().recip()).collect();
        centres.gather(&members).add_scaled(0.6, &random::gaussian(count, self.width, stream)).scale_columns(&scales)
    }
}
