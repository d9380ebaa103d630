//! What self-learning can reach, and what it needs to get going.

use serde::Serialize;
use ubdi_api::{
    Alignment, Context, Dictionary, Direction, Refiner, Stage,
    kernels::random::{self, SliceRandom},
    measure::Gold,
};

use super::{
    start::{Answers, block, scrambled},
    study::{Lesson, Study},
};
use crate::{Error, Result};

const FIRST_SEED_SIZE: usize = 8;
/// The threshold is found to within one of this many parts of the dictionary.
const PARTS: usize = 128;

/// The least size up to `limit` that `succeeds`: doubles from `first` until one does, then bisects.
///
/// Success may be a matter of luck, so a smaller size that was not tried might succeed too.
pub fn fewest(first: usize, limit: usize, mut succeeds: impl FnMut(usize) -> Result<bool>) -> Result<Option<usize>> {
    let (mut failed, mut enough) = (0, first.max(1).min(limit));
    while !succeeds(enough)? {
        if enough == limit {
            return Ok(None);
        }
        (failed, enough) = (enough, limit.min(2 * enough));
    }
    while enough - failed > 1 {
        let middle = failed.midpoint(enough);
        if succeeds(middle)? { enough = middle } else { failed = middle }
    }
    Ok(Some(enough))
}

/// One run of self-learning.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trial {
    /// How many pairs it started from, besides any random ones.
    pub pairs: usize,
    /// The dictionary similarity of its start, where that was varied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<f64>,
    pub p_at_1: f64,
}

fn learn(
    study: &Study,
    stages: &[Stage<dyn Refiner>],
    start: Dictionary,
    tested: &Dictionary,
    cx: &mut Context,
) -> Result<f64> {
    let (spaces, normalized) = (study.spaces(), study.normalized()?);
    let start = Alignment::from_map(normalized, start.procrustes(normalized)).with_dictionary(start);
    let learned = rayon::scope(|_| Stage::run_all(stages, &spaces, start, cx))?;
    study.check_not_interrupted()?;
    Ok(Gold::new(tested, 0).expect("a lesson tests some word").score(&spaces, &learned).p_at_1)
}

#[derive(Clone, Debug, Serialize)]
pub struct MaxLearningAccuracy {
    /// P@1 after self-learning from correct pairs.
    pub value: f64,
    /// How many pairs it started from.
    pub pairs: usize,
    /// The P@1 above which a run counts as a success.
    pub success: f64,
}

impl MaxLearningAccuracy {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (Lesson { taught, tested }, plan) = (study.lesson()?, study.plan);
        let (pairs, stages) = (taught.len(), [&plan.learning[..], &plan.finish].concat());
        Ok(Self { value: learn(study, &stages, taught, &tested, &mut study.context())?, pairs, success: plan.success })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct MinSeedSize {
    /// The median of the searches, the upper of two. None if that search failed with every pair.
    pub value: Option<usize>,
    /// How many pairs there were to choose from.
    pub available: usize,
    pub success: f64,
    pub searches: Vec<SeedSearch>,
}

/// The search over the prefixes of one shuffle of the pairs.
#[derive(Clone, Debug, Serialize)]
pub struct SeedSearch {
    pub fewest: Option<usize>,
    pub trials: Vec<Trial>,
}

impl MinSeedSize {
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (Lesson { taught, tested }, plan, cx) = (study.lesson()?, study.plan, &mut study.context());
        let search = |_| {
            let (mut order, mut trials) = (taught.pairs().to_vec(), Vec::new());
            order.shuffle(cx.random());
            let fewest = fewest(FIRST_SEED_SIZE, order.len(), |pairs| {
                let p_at_1 = learn(study, &plan.learning, order[..pairs].iter().copied().collect(), &tested, cx)?;
                trials.push(Trial { pairs, similarity: None, p_at_1 });
                Ok(p_at_1 > plan.success)
            })?;
            Ok(SeedSearch { fewest, trials })
        };
        let searches: Vec<SeedSearch> = (0..plan.shuffles.get()).map(search).collect::<Result<_>>()?;
        let mut sizes: Vec<Option<usize>> = searches.iter().map(|search| search.fewest).collect();
        sizes.sort_by_key(|size| size.unwrap_or(usize::MAX));
        Ok(Self { value: sizes[sizes.len() / 2], available: taught.len(), success: plan.success, searches })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct SimilarityThreshold {
    /// The lowest dictionary similarity from which a trial succeeded, if one did.
    pub value: Option<f64>,
    /// The similarity of the start's dictionary, on the same gold words.
    pub start: Option<f64>,
    /// P@1 after self-learning from the start. Its errors are not random, so the threshold alone may misjudge it.
    pub start_p_at_1: f64,
    pub success: f64,
    pub trials: Vec<Trial>,
}

impl SimilarityThreshold {
    /// The dictionary that is spoiled is induced from the taught pairs among the start's words, so
    /// that it has the start's size and differs only in quality.
    pub(super) fn of(study: &Study) -> Result<Self> {
        let (Lesson { taught, tested }, plan, cx) = (study.lesson()?, study.plan, &mut study.context());
        let (words, answers) = (block(study), Answers::new(study, &tested)?);
        if tested.sources().iter().all(|&word| word >= words) {
            return Err(Error::Invalid(format!(
                "no scored word is among the first {words}; give more frequent gold words"
            )));
        }
        let good = Alignment::from_dictionary(taught).induce(&study.normalized()?.head(words), Direction::Union);
        let (bad, turns) = (scrambled(&good, words, cx.random()), random::permutation(good.len(), cx.random()));
        let mut trials = Vec::new();
        fewest(1, PARTS, |parts| {
            let pairs = (parts * good.len()).div_ceil(PARTS);
            let pick = |(place, &turn): (usize, &usize)| if turn < pairs { &good } else { &bad }.pairs()[place];
            let spoiled: Dictionary = turns.iter().enumerate().map(pick).collect();
            let similarity = answers.similarity(&spoiled);
            let p_at_1 = learn(study, &plan.learning, spoiled, &tested, cx)?;
            trials.push(Trial { pairs, similarity, p_at_1 });
            Ok(p_at_1 > plan.success)
        })?;
        let succeeded = trials.iter().filter(|trial| trial.p_at_1 > plan.success);
        let value = succeeded.filter_map(|trial| trial.similarity).reduce(f64::min);
        let start = &study.start()?.dictionary;
        let start_p_at_1 = learn(study, &plan.learning, start.clone(), &tested, cx)?;
        Ok(Self { value, start: answers.similarity(start), start_p_at_1, success: plan.success, trials })
    }
}
