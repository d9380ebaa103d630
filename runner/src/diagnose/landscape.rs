//! Why a GAN is stuck (Hartmann et al. 2019): its frozen discriminator's loss on the way from its
//! own map to the right one.

use serde::Serialize;
use ubdi_api::{
    Discriminator, Matrix,
    kernels::random::{self, Stream},
    measure::Gold,
};

use super::{
    Standing,
    study::{Lesson, Study},
};
use crate::{Error, Result};

#[derive(Clone, Debug, Serialize)]
pub struct LossLandscape {
    /// From the GAN's map to Procrustes on the taught pairs, at even steps.
    pub points: Vec<LandscapePoint>,
    /// The P@1 above which a map counts as a success.
    pub success: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LandscapePoint {
    /// The weight of the gold map.
    pub alpha: f64,
    /// The discriminator's loss, which the GAN's map tries to raise.
    pub loss: f64,
    /// Among the words that the GAN was trained on.
    pub p_at_1: f64,
    /// The unsupervised criterion; None if no frequent word has a frequent match.
    pub criterion: Option<f64>,
}

impl LossLandscape {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (Lesson { taught, tested }, plan) = (study.lesson()?, study.plan);
        let (_, shown) = study.probe::<Discriminator>(&plan.adversary, Discriminator::PROBE)?;
        let [Discriminator { spaces, map, loss }] = &shown[..] else {
            let (name, count) = (plan.adversary.plugin().name, shown.len());
            return Err(Error::Invalid(format!("`{name}` showed {count} discriminators; set `adversary` to one GAN")));
        };
        let seen = tested.filter(|pair| pair.source < spaces.source.len() && pair.target < spaces.target.len());
        let unseen = || Error::Invalid("no scored pair is among the GAN's words; give more frequent gold words".into());
        let gold = Gold::new(&seen, 0).ok_or_else(unseen)?;
        let way = taught.procrustes(spaces).add_scaled(-1.0, map);
        let origin = map.add_scaled(plan.offset, &sideways(&way, study.context().random()));
        let y = &spaces.target.vectors().unit_rows();
        let point = |step: usize| {
            study.check_not_interrupted()?;
            let alpha = step as f64 / (plan.points - 1) as f64;
            let map = origin.add_scaled(alpha as f32, &way);
            let x = &spaces.source.vectors().matmul(&map).unit_rows();
            let Standing { evaluation, criterion } = Standing::of(x, y, Some(&gold));
            let p_at_1 = evaluation.expect("there are gold pairs").p_at_1;
            Ok(LandscapePoint { alpha, loss: loss(&map), p_at_1, criterion })
        };
        Ok(Self { points: (0..plan.points).map(point).collect::<Result<_>>()?, success: plan.success })
    }
}

/// A random matrix that is orthogonal to `way` and as long.
fn sideways(way: &Matrix, stream: &mut Stream) -> Matrix {
    let (noise, square) = (random::gaussian(way.rows(), way.columns(), stream).on(way.backend()), way.inner(way));
    let ratio = |above: f64, below: f64| if below > 0.0 { (above / below) as f32 } else { 0.0 };
    let across = noise.add_scaled(-ratio(noise.inner(way), square), way);
    let scale = ratio(square, across.inner(&across)).sqrt();
    across.map(|entry| scale * entry)
}
