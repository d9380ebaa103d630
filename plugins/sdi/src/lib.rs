//! Stochastic dictionary induction, VecMap's self-learning.
//!
//! It alternates Procrustes with inducing a new dictionary. To escape poor optima each word sees
//! only a random share of its candidates, and that share grows whenever the objective stalls.

mod induction;
mod rank_prior;
mod sampling;
mod schedule;

use ubdi_api::{kernels::CSLS_NEIGHBOURS, prelude::*};

use crate::{induction::Induction, schedule::Schedule};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sdi {
    /// The share of candidates that a word sees at first.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    pub keep: f64,
    /// What that share is multiplied by when the objective stalls.
    #[schemars(extend("exclusiveMinimum" = 1))]
    pub keep_growth: f64,
    /// Rounds without a gain that count as a stall. A stall at a share of 1 ends the run.
    #[schemars(range(min = 1))]
    pub patience: usize,
    /// The least rise of the objective, the mean best cosine, that counts as a gain.
    #[schemars(range(min = 0))]
    pub threshold: f64,
    /// The most rounds, whatever the objective does.
    #[schemars(range(min = 1))]
    pub max_rounds: usize,
    /// Which matches make each round's dictionary.
    pub direction: Direction,
    /// The neighbourhood size of CSLS; 0 matches by plain cosine.
    pub csls: usize,
    /// The most rounds between full searches, which renew the CSLS radii, the objective and the
    /// shortlists of candidates; 1 searches in every round.
    #[schemars(range(min = 1))]
    pub refresh: usize,
    /// How strongly to prefer pairs of like frequency: a score loses this times the squared
    /// difference of the log ranks. It is off where row order is not frequency.
    #[schemars(range(min = 0, max = 1))]
    pub rank_prior: f32,
}

impl Default for Sdi {
    fn default() -> Self {
        Self {
            keep: 0.1,
            keep_growth: 2.0,
            patience: 50,
            threshold: 1e-6,
            max_rounds: 10_000,
            direction: Direction::Union,
            csls: CSLS_NEIGHBOURS,
            refresh: 25,
            rank_prior: 0.0,
        }
    }
}

register!(
    Plugin::refiner::<Sdi>("sdi", "Self-learning that hides most candidates at random, then fewer and fewer")
        .paper("Artetxe, Labaka and Agirre 2018, A robust self-learning method for fully unsupervised cross-lingual mappings of word embeddings")
        .preprocess(ubdi_normalize::unit_center_unit)
        .words(20_000)
        .strength(Strength::RecoversAlways)
        .tags(&[Tag::Stochastic])
        .small(|| json!({ "patience": 8 }))
);

impl Refiner for Sdi {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let pinned = start.pinned();
        let mut dictionary = start.dictionary(spaces);
        let mut map = dictionary.procrustes(spaces);
        let (mut schedule, mut induction) = (Schedule::new(self), Induction::new(self, spaces));
        while let Some(keep) = schedule.next_keep().filter(|_| cx.next_round()) {
            let (matches, objective) = induction.round(&map, keep, cx.random());
            dictionary = matches.with(&pinned);
            map = dictionary.procrustes(spaces);
            if let Some(objective) = objective {
                schedule.record(objective);
                cx.objective(objective);
            }
        }
        cx.note("searches", induction.searches());
        Ok(Alignment::from_map(spaces, map).with_dictionary(dictionary))
    }
}
