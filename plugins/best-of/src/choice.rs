//! Running the trials and choosing among them.

use ubdi_api::{Provenance, Value, prelude::*};

use crate::{
    BestOf, By, Candidate,
    confirmation::confirmed,
    held_out::HeldOut,
    trial::{Trial, is_settled},
    variant::{Variant, variants},
};

impl<C: Candidate> BestOf<C> {
    pub(crate) fn choose(&self, spaces: &Spaces, start: &C::Start, cx: &mut Context) -> Result<Alignment> {
        let mut variants = variants(&self.candidates, &self.vary)?;
        variants.retain(|variant| variant.candidate.can_run(spaces, cx.effort()));
        if variants.is_empty() {
            return Err(Error::input(
                "every candidate needs seed pairs, more effort or other rows; give --dictionary, --effort or --rows",
            ));
        }
        let restarts = |variant: &Variant<C>| variant.candidate.restarts().unwrap_or(self.restarts);
        let plan: Vec<&Variant<C>> =
            variants.iter().flat_map(|variant| std::iter::repeat_n(variant, restarts(variant))).collect();
        let held_out = (self.by == By::HeldOut).then(|| HeldOut::draw(spaces, cx)).flatten();
        let mut outcomes = self.trials(&plan, spaces, start, held_out.as_ref(), cx);

        let finished =
            outcomes.iter().enumerate().filter_map(|(number, outcome)| Some((number, outcome.as_ref().ok()?)));
        let winner = finished.min_by(|(_, a), (_, b)| Trial::best_first(a, b)).map_or(0, |(number, _)| number);
        cx.note("by", if held_out.is_some() { By::HeldOut } else { By::Criterion });
        cx.note(
            "trials",
            plan.iter().zip(&outcomes).map(|(variant, outcome)| describe(variant, outcome)).collect::<Vec<_>>(),
        );
        cx.note("winner", winner);
        let trial = outcomes.swap_remove(winner)?;
        if !self.confirm.is_empty() && !trial.alignment.provenance().seeds {
            return Ok(confirmed(trial.alignment, &self.confirm, spaces, cx));
        }
        if held_out.is_none() || cx.is_interrupted() {
            return Ok(trial.alignment);
        }
        let whole = plan[winner].candidate.run(spaces, start, cx)?;
        let provenance = Provenance { held_out: trial.alignment.provenance().held_out, ..whole.provenance() };
        Ok(whole.with_provenance(provenance))
    }

    /// Runs the plan all at once, or with `until` in order, up to the trial that settles it.
    fn trials(
        &self,
        plan: &[&Variant<C>],
        spaces: &Spaces,
        start: &C::Start,
        held_out: Option<&HeldOut>,
        cx: &mut Context,
    ) -> Vec<Result<Trial>> {
        let hidden =
            held_out.map(|held_out| (&held_out.training, C::hide(start, spaces, &|pair| held_out.holds(pair))));
        let (training, start) = hidden.as_ref().map_or((spaces, start), |(training, start)| (*training, start));
        if self.until.is_none() {
            cx.expect_rounds(plan.len());
        }
        let mut outcomes = Vec::new();
        for wave in plan.chunks(if self.until.is_some() { 1 } else { plan.len() }) {
            let first = outcomes.len();
            outcomes.extend(cx.parallel(wave.iter().zip(first..), |(variant, number), cx| {
                // The first runs even after an interrupt, so that there is a result.
                if !cx.next_round() && number > 0 {
                    return Err(Error::input("interrupted"));
                }
                let trial = Trial::new(variant.candidate.run(training, start, cx)?, held_out);
                Ok(if plan.len() == 1 { trial } else { trial.judged(spaces, self.until.is_some()) })
            }));
            if cx.is_interrupted() || is_settled(&outcomes) {
                break;
            }
        }
        outcomes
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
