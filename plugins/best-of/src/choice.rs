//! Running the trials and choosing among them.

use std::{cmp::Ordering, collections::BTreeSet};

use ubdi_api::{
    Provenance, Value,
    measure::{Criterion, Gold, MIN_SCORED_SEEDS, Verdict},
    prelude::*,
};

use crate::{
    BestOf, By,
    candidate::{self, Candidate, Variant},
    confirmation::confirmed,
};

/// One source word in this many is held out.
const HELD_OUT_ONE_IN: usize = 5;
/// Held-out sentences are scored among this many, since paired files would hold out a fifth of all rows.
const SCORED_SENTENCES: usize = 10_000;

/// Two trials that share this much of their mutual pairs have found the same optimum. Between
/// Finnish and Japanese, runs share a quarter at the right one and at most a fiftieth elsewhere.
const SAME_OPTIMUM: f64 = 0.15;

/// Seed pairs that the trials do not see, and the rows that they are scored among.
struct HeldOut {
    gold: Gold,
    spaces: Spaces,
}

/// One run of one variant.
struct Trial {
    alignment: Alignment,
    /// Higher is better; a lone trial needs none.
    score: Option<f64>,
    verdict: Option<Verdict>,
    /// The mutual pairs of an `unsure` trial.
    pairs: Option<BTreeSet<(usize, usize)>>,
}

impl<C: Candidate> BestOf<C> {
    pub(crate) fn choose(&self, spaces: &Spaces, start: &C::Start, cx: &mut Context) -> Result<Alignment> {
        let mut variants = candidate::variants(&self.candidates, &self.vary)?;
        variants.retain(|Variant { candidate, .. }| {
            let lacks_seeds =
                spaces.seeds.is_none() && candidate.plugins().iter().any(|plugin| plugin.has(Tag::NeedsSeeds));
            let suits_rows = candidate.rows().is_none_or(|rows| rows == spaces.row_kind());
            !lacks_seeds && suits_rows && candidate.effort().is_none_or(|effort| effort <= cx.effort())
        });
        if variants.is_empty() {
            return Err(Error::input(
                "every candidate needs seed pairs, more effort or other rows; give --dictionary, --effort or --rows",
            ));
        }
        let split = self.hold_out(spaces, start, cx);
        let (gold, training, training_start) =
            split.as_ref().map_or((None, spaces, start), |(gold, spaces, start)| (Some(gold), spaces, start));

        let restarts =
            |variant: &Variant<C>| variant.candidate.restarts().map_or(self.restarts, |own| own.get().into());
        let plan: Vec<&Variant<C>> =
            variants.iter().flat_map(|variant| std::iter::repeat_n(variant, restarts(variant))).collect();
        if self.until.is_none() {
            cx.expect_rounds(plan.len());
        }
        let mut outcomes: Vec<Result<Trial>> = Vec::new();
        for wave in plan.chunks(if self.until.is_some() { 1 } else { plan.len() }) {
            let first = outcomes.len();
            let done = cx.parallel(wave.iter().zip(first..), |(variant, number), cx| {
                // The first runs even after an interrupt, so that there is a result.
                (cx.next_round() || number == 0).then(|| {
                    let alignment = variant.candidate.run(training, training_start, cx)?;
                    Ok(self.judged(alignment, spaces, gold, plan.len() == 1))
                })
            });
            outcomes
                .extend(done.into_iter().map(|outcome| outcome.unwrap_or_else(|| Err(Error::input("interrupted")))));
            if cx.is_interrupted() || is_settled(&outcomes) {
                break;
            }
        }

        let finished =
            outcomes.iter().enumerate().filter_map(|(number, outcome)| Some((number, outcome.as_ref().ok()?)));
        let winner = finished.min_by(|(_, a), (_, b)| Trial::best_first(a, b)).map_or(0, |(number, _)| number);
        cx.note("by", if gold.is_some() { By::HeldOut } else { By::Criterion });
        cx.note(
            "trials",
            plan.iter().zip(&outcomes).map(|(variant, outcome)| describe(variant, outcome)).collect::<Vec<_>>(),
        );
        cx.note("winner", winner);
        let trial = outcomes.swap_remove(winner)?;
        if !self.confirm.is_empty() && !trial.alignment.provenance().seeds {
            return Ok(confirmed(trial.alignment, &self.confirm, spaces, cx));
        }
        if gold.is_none() || cx.is_interrupted() {
            return Ok(trial.alignment);
        }
        let whole = plan[winner].candidate.run(spaces, start, cx)?;
        let provenance = Provenance { held_out: trial.alignment.provenance().held_out, ..whole.provenance() };
        Ok(whole.with_provenance(provenance))
    }

    /// The held-out pairs, and the spaces and the start without them.
    fn hold_out(&self, spaces: &Spaces, start: &C::Start, cx: &mut Context) -> Option<(HeldOut, Spaces, C::Start)> {
        let seeds = spaces.seeds.as_ref().filter(|_| self.by == By::HeldOut)?;
        let words = Vec::from_iter(BTreeSet::from_iter(seeds.sources()));
        let count = Some(words.len() / HELD_OUT_ONE_IN).filter(|&count| count >= MIN_SCORED_SEEDS)?;
        let held: BTreeSet<usize> =
            random::sample(words.len(), count, cx.random()).into_iter().map(|place| words[place]).collect();
        let is_held = |pair: &Pair| held.contains(&pair.source);
        let training = spaces.clone().with_seeds(Some(seeds.filter(|pair| !is_held(pair))));
        let scored = spaces.clone().with_seeds(Some(seeds.filter(is_held))).shuffled(SCORED_SENTENCES);
        let held_out = HeldOut { gold: Gold::new(scored.seeds.as_ref()?, 0)?, spaces: scored };
        Some((held_out, training, C::hide(start, spaces, &is_held)))
    }

    fn judged(&self, mut alignment: Alignment, spaces: &Spaces, held_out: Option<&HeldOut>, alone: bool) -> Trial {
        let held_out = held_out.map(|held_out| held_out.gold.score(&held_out.spaces, &alignment));
        if held_out.is_some() {
            let provenance = Provenance { held_out, ..alignment.provenance() };
            alignment = alignment.with_provenance(provenance);
        }
        let verdict = self.until.filter(|_| !alone).map(|_| Verdict::of(spaces, &alignment));
        let needs_criterion = !alone && verdict != Some(Verdict::Aligned);
        let score = held_out
            .map(|scores| scores.mrr)
            .or_else(|| needs_criterion.then(|| Criterion::comparable(spaces, &alignment).value));
        let mutual = || {
            alignment
                .induce(spaces, Direction::Intersection)
                .pairs()
                .iter()
                .map(|pair| (pair.source, pair.target))
                .collect()
        };
        let pairs = (verdict == Some(Verdict::Unsure)).then(mutual);
        Trial { alignment, score, verdict, pairs }
    }
}

/// Whether to stop searching: a trial is aligned, or the best is unsure and has been found twice.
/// Between distant spaces even the right optimum can be unsure, and more trials would only find
/// it again.
fn is_settled(outcomes: &[Result<Trial>]) -> bool {
    let mut trials: Vec<&Trial> = outcomes.iter().flatten().collect();
    trials.sort_by(|a, b| Trial::best_first(a, b));
    let [best, others @ ..] = trials.as_slice() else { return false };
    let same = |other: &&Trial| match (&best.pairs, &other.pairs) {
        (Some(best), Some(other)) => best.intersection(other).count() as f64 >= SAME_OPTIMUM * best.len() as f64,
        _ => false,
    };
    best.verdict == Some(Verdict::Aligned) || others.iter().any(same)
}

impl Trial {
    /// Higher is better: the verdict first, then the score.
    fn standing(&self) -> (bool, bool, f64) {
        let score = self.score.filter(|score| !score.is_nan()).unwrap_or(f64::NEG_INFINITY);
        (self.verdict == Some(Verdict::Aligned), self.verdict == Some(Verdict::Unsure), score)
    }

    fn best_first(a: &Self, b: &Self) -> Ordering {
        b.standing().partial_cmp(&a.standing()).unwrap_or(Ordering::Equal)
    }
}

fn describe<C: Candidate>(variant: &Variant<C>, outcome: &Result<Trial>) -> Value {
    let stages: Vec<&str> = variant.candidate.plugins().iter().map(|plugin| plugin.name).collect();
    let mut entry = json!({ "candidate": variant.position, "stages": stages, "vary": variant.values });
    match outcome {
        Ok(trial) => (entry["score"], entry["verdict"]) = (json!(trial.score), json!(trial.verdict)),
        Err(error) => entry["error"] = json!(error.to_string()),
    }
    entry
}
