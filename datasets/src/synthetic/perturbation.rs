//! Changes to real spaces that probe how robust a method is.

use std::fmt;

use serde::{Deserialize, Serialize};
use ubdi_api::{
    Dictionary, Matrix, Pair, Sides, Space, Spaces, Vocabulary,
    kernels::random::{self, RngExt, SeedableRng, Stream},
};

use super::{with_dominant_direction, with_noise};

/// A change to both spaces of a pair. It is the same for every run, whatever the run's seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a perturbation, such as `{noise-injection: 0.25}`, or `{}` for none")]
pub struct Perturbation {
    /// Adds this many made-up words for each real one, at random ranks, drawn uniformly from the
    /// box that bounds the vectors (Hartmann et al. 2019).
    pub noise_injection: Amount,
    /// The deviation of noise added to every coordinate, as a share of that of the coordinates.
    pub gaussian_noise: Amount,
    /// The strength of a planted [dominant direction](with_dominant_direction).
    pub dominant_direction: Amount,
    pub seed: u64,
}

/// A number from 0 to 10.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(amount: f64) -> Result<Self, String> {
        let valid = (0.0..=10.0).contains(&amount).then_some(Self(amount));
        valid.ok_or_else(|| format!("{amount} is not from 0 to 10; a quarter is written 0.25"))
    }
}

/// The spaces after a perturbation, with their seed pairs moved along.
#[derive(Clone, Debug)]
pub struct Perturbed {
    pub spaces: Spaces,
    /// Where each of the original rows now stands.
    rows: Sides<Vec<usize>>,
}

impl Perturbed {
    /// The same words as `pairs` names in the original spaces.
    pub fn moved(&self, pairs: &Dictionary) -> Dictionary {
        let Sides { source, target } = &self.rows;
        pairs
            .pairs()
            .iter()
            .map(|&pair| Pair { source: source[pair.source], target: target[pair.target], ..pair })
            .collect()
    }
}

impl Perturbation {
    pub fn apply(&self, spaces: &Spaces) -> Perturbed {
        let stream = &mut Stream::seed_from_u64(self.seed);
        let (source, source_rows) = self.of_space(&spaces.source, "source", stream);
        let (target, target_rows) = self.of_space(&spaces.target, "target", stream);
        let mut perturbed =
            Perturbed { spaces: Spaces::new(source, target), rows: Sides::new(source_rows, target_rows) };
        perturbed.spaces.seeds = spaces.seeds.as_ref().map(|seeds| perturbed.moved(seeds));
        perturbed
    }

    fn of_space(&self, space: &Space, side: &str, stream: &mut Stream) -> (Space, Vec<usize>) {
        let mut vectors = space.raw_vectors().clone();
        if self.gaussian_noise.0 > 0.0 {
            vectors = with_noise(&vectors, self.gaussian_noise.0 as f32, stream);
        }
        if self.dominant_direction.0 > 0.0 {
            vectors = with_dominant_direction(&vectors, self.dominant_direction.0 as f32, stream);
        }
        let space = Space::new(space.vocabulary().clone(), vectors);
        match (self.noise_injection.0 * space.len() as f64) as usize {
            0 => (space.clone(), (0..space.len()).collect()),
            added => with_made_up_words(&space, added, side, stream),
        }
    }
}

/// Also gives the new row of each real word. At the end, the new words would lie beyond every cut-off.
fn with_made_up_words(space: &Space, added: usize, side: &str, stream: &mut Stream) -> (Space, Vec<usize>) {
    let (real, vocabulary, total) = (space.raw_vectors(), space.vocabulary(), space.len() + added);
    let mut rows = random::sample(total, space.len(), stream);
    rows.sort_unstable();
    let mut bounds = vec![(f32::INFINITY, f32::NEG_INFINITY); real.columns()];
    for row in real.iter_rows() {
        bounds.iter_mut().zip(row).for_each(|((low, high), &value)| (*low, *high) = (low.min(value), high.max(value)));
    }
    // The side is in the name, or the made-up words would pair up as identical strings.
    let mut names = (0..).map(|number| format!("noise·{side}·{number}")).filter(|name| vocabulary.row(name).is_none());
    let (mut words, mut values) = (Vec::with_capacity(total), Vec::with_capacity(total * real.columns()));
    for row in 0..total {
        if let Ok(original) = rows.binary_search(&row) {
            words.push(vocabulary.words()[original].clone());
            values.extend_from_slice(real.row(original));
        } else {
            words.extend(names.next());
            values.extend(bounds.iter().map(|&(low, high)| (low + stream.random::<f32>() * (high - low)).min(high)));
        }
    }
    let grown = if vocabulary.is_spelled() { Vocabulary::new(words) } else { Vocabulary::numbered(total) };
    let vectors = Matrix::new(total, real.columns(), values).on(space.backend());
    (Space::new(grown.with_order(vocabulary.order()), vectors), rows)
}

/// As `noise-injection=0.25`, or nothing if it changes nothing.
impl fmt::Display for Perturbation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amounts = [
            ("noise-injection", self.noise_injection),
            ("gaussian-noise", self.gaussian_noise),
            ("dominant-direction", self.dominant_direction),
        ];
        let given = amounts.iter().filter(|(_, amount)| amount.0 > 0.0);
        let mut parts: Vec<String> = given.map(|(name, amount)| format!("{name}={}", amount.0)).collect();
        if self.seed != 0 && !parts.is_empty() {
            parts.push(format!("draw {}", self.seed));
        }
        f.write_str(&parts.join(", "))
    }
}
