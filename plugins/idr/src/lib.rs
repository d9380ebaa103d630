//! Iterative dimension reduction. Two spaces are more alike along their few strongest axes, so it
//! aligns them there first, and hands the dictionary on to ever wider views.

mod reducer;

use ubdi_api::{
    Stage,
    kernels::{CSLS_NEIGHBOURS, Csls},
    prelude::*,
};
// The default stages.
use {ubdi_reweight as _, ubdi_sdi as _};

use crate::reducer::Reducer;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Idr {
    /// The first width. It doubles until no axes are left.
    #[schemars(range(min = 1))]
    start: usize,
    /// The last width, to see the result part of the way; all the axes if unset.
    #[schemars(range(min = 1))]
    stop: Option<usize>,
    /// The preprocessor that narrows each space: any that takes a `width`, which is set for it.
    reduce: Reducer,
    /// The refiners to run at each width. The `preprocess` of each follows the reduction.
    #[schemars(length(min = 1))]
    stages: Vec<Stage<dyn Refiner>>,
    /// How many of the most frequent words take their translations on to the next width.
    #[schemars(range(min = 1))]
    carry: usize,
    /// Which matches make the carried dictionary.
    direction: Direction,
}

impl Default for Idr {
    fn default() -> Self {
        let stage = |name| Stage::from_value(json!(name)).expect("this crate links it");
        Self {
            start: 50,
            stop: None,
            reduce: Reducer::default(),
            stages: vec![stage("sdi"), stage("reweight")],
            carry: 4000,
            direction: Direction::Forward,
        }
    }
}

register!(
    Plugin::refiner::<Idr>("idr", "Run refiners on a few principal axes, then on twice as many, and so on")
        .paper("Li et al. 2020, A simple and effective approach to robust unsupervised bilingual dictionary induction")
        .words(20_000)
        .strength(Strength::RecoversAlways)
        .tags(&[Tag::Stochastic])
        .small(|| json!({ "start": 6, "stages": [{ "sdi": { "patience": 8 } }, "reweight"] }))
);

impl Refiner for Idr {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        if spaces.transforms() != spaces.raw().padded().transforms() {
            return Err(Error::config("its stages start from the raw vectors; give `preprocess` to them instead"));
        }
        let widths = self.widths(spaces, cx)?;
        cx.note("widths", &widths);
        cx.expect_rounds(widths.len());
        let mut alignment = start;
        // An early width may look hopeless and still lead to a good one, so none ends the loop.
        for (round, &width) in widths.iter().enumerate() {
            if !cx.next_round() {
                break;
            }
            if round > 0 {
                alignment = self.carried(spaces, &alignment);
            }
            for stage in &self.stages {
                alignment = self.reduce.before(stage, width)?.run(spaces, alignment, cx)?;
            }
        }
        Ok(alignment)
    }
}

impl Idr {
    fn widths(&self, spaces: &Spaces, cx: &Context) -> Result<Vec<usize>> {
        let full = self.reduce.widest(spaces, cx)?.min(self.stop.unwrap_or(usize::MAX));
        let doubling = std::iter::successors(Some(self.start), |width| width.checked_mul(2));
        Ok(doubling.take_while(|&width| width < full).chain([full]).collect())
    }

    /// Only a dictionary crosses to the next width, never a map.
    fn carried(&self, spaces: &Spaces, alignment: &Alignment) -> Alignment {
        let shared = alignment.shared(spaces);
        let (x, y) = shared.vectors();
        let translations = Dictionary::from_csls(&Csls::new(x, y, CSLS_NEIGHBOURS), self.direction, self.carry);
        Alignment::from_dictionary(translations.with(&alignment.pinned()))
    }
}
