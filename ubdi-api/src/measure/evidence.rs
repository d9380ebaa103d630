//! Looks for agreement between two spaces that training could not have produced.
//!
//! Self-learning makes any map look good on the axes that it was fitted on. So the frequent words
//! are matched anew on each space's leading principal axes alone, and the test is whether a word
//! also agrees with its match on the next axes, more than with the runners-up. Under a wrong map
//! the match is no better than they are, even where whole topics line up.

use std::collections::HashSet;

use serde::Serialize;

use crate::{
    Alignment, Backend, Dictionary, Direction, Matrix, RowKind, RowOrder, Space, Spaces, Step,
    kernels::{CSLS_NEIGHBOURS, Csls, Search},
};

/// The words that are examined on each side.
const WORDS: usize = 5000;
/// Where the first rows are not the frequent ones, they seldom hold each other's translations.
pub(super) const UNORDERED_WORDS: usize = 20_000;
/// Sentences get a first look at this many, which costs a sixth, and settles it at this significance.
const FIRST_SENTENCES: usize = 8000;
const BEYOND_DOUBT: f64 = 12.0;
pub(super) const MAX_AXES: usize = 150;
/// With fewer words than this for each axis, a map can learn the pairs by heart.
const WORDS_PER_AXIS: usize = 10;
const RUNNERS_UP: usize = 7;
/// Below these there is nothing to test with.
const MIN_WORDS: usize = 100;
const MIN_AXES: usize = 4;

/// What the test on unseen axes found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Evidence {
    /// How many pairs were matched on the leading axes.
    pub pairs: usize,
    /// How many axes were examined, leading and unseen.
    pub axes: usize,
    /// How much more those pairs correlate on the unseen axes than the runners-up do.
    pub agreement: f64,
    /// The same in standard errors. Under a wrong map it is about standard normal.
    pub significance: f64,
    /// The share of the best-agreeing quarter of those pairs that the alignment itself gives.
    pub reproduced: f64,
    /// The agreement that would have stood one standard error above chance.
    pub resolution: f64,
}

impl Evidence {
    /// There is none if the spaces are too small or too narrow.
    pub fn gather(spaces: &Spaces, alignment: &Alignment) -> Option<Self> {
        let alignment = Alignment::from_transforms(alignment.transforms(spaces));
        let among = |rows: usize| Self::among(&spaces.shuffled(rows).head(rows), &alignment);
        let sides = [&spaces.source, &spaces.target].map(Space::vocabulary);
        if sides.iter().all(|side| side.order() == RowOrder::Frequency) {
            return among(WORDS);
        }
        let has_more = spaces.row_kind() == RowKind::Sentences && sides.iter().any(|side| side.len() > FIRST_SENTENCES);
        let first = has_more.then(|| among(FIRST_SENTENCES)).flatten();
        first.filter(|first| first.significance >= BEYOND_DOUBT).or_else(|| among(UNORDERED_WORDS))
    }

    fn among(rows: &Spaces, alignment: &Alignment) -> Option<Self> {
        // On the host, so that a verdict is the same on every backend.
        let raw = rows.map(|space| space.on(&Backend::cpu()));
        let words = Some(raw.source.len().min(raw.target.len())).filter(|&words| words >= MIN_WORDS)?;
        let (x, y) = rayon::join(|| principal_coordinates(&raw.source), || principal_coordinates(&raw.target));
        let axes = Some(x.columns().min(y.columns()).min((words / WORDS_PER_AXIS).max(20)))
            .filter(|&axes| axes >= MIN_AXES)?;
        let leading = if axes > 40 { axes.div_ceil(2) } else { axes - axes / 3 };

        let own_pairs = alignment.induce(&raw, Direction::Intersection);
        let [lead_x, lead_y] = [&x, &y].map(|side| side.slice_columns(0..leading).unit_rows());
        let lead_x = lead_x.matmul(
            &lead_x.gather(&own_pairs.sources()).transposed_matmul(&lead_y.gather(&own_pairs.targets())).polar(),
        );
        let csls = Csls::new(&lead_x, &lead_y, CSLS_NEIGHBOURS);
        let pairs = Dictionary::from_csls(&csls, Direction::Intersection, usize::MAX);
        let rivals = Search::new(&lead_x.gather(&pairs.sources()), &lead_y)
            .y_penalties(csls.y_penalties())
            .forward(1 + RUNNERS_UP);

        let [unseen_x, unseen_y] = [&x, &y].map(|side| whitened(&side.slice_columns(leading..axes)));
        let (a, b) = (unseen_x.gather(&pairs.sources()), unseen_y.gather(&pairs.targets()));
        let ranked = |rank: usize| unseen_y.gather(&rivals.iter().map(|list| list[rank].index()).collect::<Vec<_>>());
        let lead_over_rivals =
            (1..=RUNNERS_UP).fold(b.clone(), |lead, rank| lead.add_scaled(-1.0 / RUNNERS_UP as f32, &ranked(rank)));
        let (scores, deviation) = agreement_scores(&a, &b, &lead_over_rivals);

        let total: f64 = scores.iter().copied().map(f64::from).sum();
        let to_correlation =
            |sum: f64| sum.signum() * (sum.abs() * (axes - leading) as f64).sqrt() / pairs.len().max(1) as f64;
        Some(Self {
            pairs: pairs.len(),
            axes,
            agreement: to_correlation(total),
            significance: if deviation > 0.0 { total / deviation } else { 0.0 },
            reproduced: share_reproduced(&pairs, &scores, &own_pairs),
            resolution: to_correlation(deviation),
        })
    }
}

/// Unit length, centred, and unit length again.
pub(super) fn standardized(space: &Space) -> Space {
    centered(space.then(Step::Normalize)).then(Step::Normalize)
}

fn centered(space: Space) -> Space {
    space.then(Step::Subtract(space.mean()))
}

/// The vectors on their own leading axes, which no alignment has had a say in; half whitened.
fn principal_coordinates(space: &Space) -> Matrix {
    let space = centered(standardized(space));
    let axes = space.second_moment().symmetric_eigen();
    space
        .vectors()
        .matmul(&axes.vectors.scale_columns(&axes.value_powers(-0.25)).slice_columns(0..axes.rank().min(MAX_AXES)))
}

/// Unit rows of coordinates with equal variance. The columns must be uncorrelated and centred.
fn whitened(coordinates: &Matrix) -> Matrix {
    let scales: Vec<f32> =
        coordinates.map(|value| value * value).column_sums().iter().map(|sum| sum.sqrt().recip() as f32).collect();
    coordinates.scale_columns(&scales).unit_rows()
}

/// How well each row of `a` predicts its row of `lead`, through the covariance of all the other
/// rows of `a` and `b`; and the deviation of the sum of those scores if `a` were unrelated to both.
fn agreement_scores(a: &Matrix, b: &Matrix, lead: &Matrix) -> (Vec<f32>, f64) {
    let with_own_row = a.matmul(&a.transposed_matmul(b)).row_dots(lead);
    let own_row = a.row_dots(a).into_iter().zip(b.row_dots(lead)).map(|(length, dot)| length * dot);
    let scores = with_own_row.into_iter().zip(own_row).map(|(all, own)| all - own).collect();

    let (aa, b_lead) = (a.transposed_matmul(a), b.transposed_matmul(lead));
    let other_side = b.transposed_matmul(b).inner(&lead.transposed_matmul(lead)) + b_lead.inner(&b_lead.transpose());
    (scores, (aa.inner(&aa) * other_side).sqrt() / a.rows().max(1) as f64)
}

fn share_reproduced(pairs: &Dictionary, scores: &[f32], own_pairs: &Dictionary) -> f64 {
    let own: HashSet<(usize, usize)> = own_pairs.pairs().iter().map(|pair| (pair.source, pair.target)).collect();
    let best = crate::kernels::Neighbour::best_in(scores, scores.len().div_ceil(4));
    let given =
        best.iter().map(|best| pairs.pairs()[best.index()]).filter(|pair| own.contains(&(pair.source, pair.target)));
    given.count() as f64 / best.len().max(1) as f64
}
