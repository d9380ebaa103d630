//! Iterative closest points: match nearest neighbours, fit a map each way, and repeat.
//!
//! Many short runs on the principal axes look for a good matching. The best one is carried to all
//! dimensions, and then to more words.

mod adam;
mod axes;
mod maps;
mod matching;

pub use axes::PrincipalAxes;
pub use maps::{Batch, Maps};
pub use matching::Matching;
use ubdi_api::{
    kernels::random::{SliceRandom, Stream},
    prelude::*,
};

use crate::adam::Adam;

/// On small data the batch shrinks so that an epoch still has this many steps.
const MIN_STEPS: usize = 8;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Icp {
    /// Runs on the principal axes, of which the one with the least error is kept.
    #[schemars(range(min = 1))]
    pub restarts: usize,
    /// How many principal axes those runs use.
    #[schemars(range(min = 1))]
    pub axes: usize,
    /// Point each axis toward its longer tail, and flip ever more axes in later restarts.
    /// Otherwise all signs are random.
    pub orient_axes: bool,
    /// Give each vector's coordinates mean 0 and deviation 1 before finding the axes.
    pub standardize_rows: bool,
    /// How many of the most frequent words take part until the fine-tuning, which uses all `words`.
    #[schemars(range(min = 1))]
    pub search_words: usize,
    /// Epochs of each restart.
    #[schemars(range(min = 1))]
    pub search_epochs: usize,
    /// Start the maps on all dimensions from Procrustes on the best matching, not from the identity.
    pub procrustes_start: bool,
    /// Epochs on all dimensions.
    #[schemars(range(min = 1))]
    pub train_epochs: usize,
    /// Epochs of fine-tuning, on mutual neighbours only.
    pub tune_epochs: usize,
    /// Words of each side in one step.
    #[schemars(range(min = 1))]
    pub batch: usize,
    /// Adam's step size.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub learning_rate: f32,
    /// The weight of the error of a round trip through both maps.
    #[schemars(range(min = 0))]
    pub cycle_weight: f32,
}

impl Default for Icp {
    fn default() -> Self {
        Self {
            restarts: 20,
            axes: 25,
            orient_axes: true,
            standardize_rows: false,
            search_words: 5000,
            search_epochs: 100,
            procrustes_start: true,
            train_epochs: 50,
            tune_epochs: 50,
            batch: 128,
            learning_rate: 0.01,
            cycle_weight: 0.01,
        }
    }
}

register!(
    Plugin::initializer::<Icp>(
        "icp",
        "Alternate nearest-neighbour matching with fitting a map each way, from many starts"
    )
    .paper("Hoshen and Wolf 2018, Non-adversarial unsupervised word translation")
    .preprocess(ubdi_normalize::unit_center_unit)
    .words(7500)
    .strength(Strength::RecoversInBestOfSeveral)
    .tags(&[Tag::Stochastic])
    .small(|| json!({ "restarts": 3, "search-epochs": 10, "train-epochs": 8, "tune-epochs": 4 }))
);

impl Initializer for Icp {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        cx.expect_rounds(self.restarts * self.search_epochs + self.train_epochs + self.tune_epochs);
        let frequent = spaces.head(self.search_words);
        let (x, y) = frequent.vectors();

        let axes = [x, y].map(|side| PrincipalAxes::of(side, self.axes, self.standardize_rows));
        let runs = cx.parallel(0..self.restarts, |restart, cx| {
            (restart == 0 || !cx.is_interrupted()).then(|| self.search(&axes, restart, cx))
        });
        let runs: Vec<Matching> = runs.into_iter().flatten().collect();
        cx.note("restart-errors", runs.iter().map(|run| run.error).collect::<Vec<_>>());
        let best = runs.into_iter().min_by(|a, b| a.error.total_cmp(&b.error)).expect("the first restart always runs");

        let mut maps = if self.procrustes_start {
            Maps::orthogonal(&best.pairs(Direction::Union).procrustes(&frequent))
        } else {
            Maps::orthogonal(&Matrix::identity(x.columns()))
        };
        self.alternate(&mut maps, (x, y), Some(best), self.train_epochs, false, cx);
        self.alternate(&mut maps, spaces.vectors(), None, self.tune_epochs, true, cx);
        Ok(Alignment::from_map(spaces, maps.forward.on(x.backend())))
    }
}

impl Icp {
    /// One restart. Only the signs of one side against the other matter.
    pub fn search(&self, [x, y]: &[PrincipalAxes; 2], restart: usize, cx: &mut Context) -> Matching {
        let chance = if self.orient_axes { 0.5 * restart as f64 / self.restarts as f64 } else { 0.5 };
        let (x, y) = (x.coordinates(), &y.flipped(chance, cx.random()));
        let mut maps = Maps::orthogonal(&Matrix::identity(x.columns()));
        let matching = self.alternate(&mut maps, (x, y), None, self.search_epochs, false, cx);
        matching.unwrap_or_else(|| Matching::under(&maps, x, y))
    }

    /// Gives the last matching. The first epoch uses `first` if there is one.
    fn alternate(
        &self,
        maps: &mut Maps,
        (x, y): (&Matrix, &Matrix),
        mut first: Option<Matching>,
        epochs: usize,
        mutual_only: bool,
        cx: &mut Context,
    ) -> Option<Matching> {
        let mut last = None;
        for _ in 0..epochs {
            if !cx.next_round() {
                break;
            }
            let matching = first.take().unwrap_or_else(|| Matching::under(maps, x, y));
            let directions =
                if mutual_only { [Direction::Intersection; 2] } else { [Direction::Forward, Direction::Backward] };
            self.fit(maps, (x, y), directions.map(|direction| matching.pairs(direction)), cx.random());
            cx.objective(matching.error);
            last = Some(matching);
        }
        last
    }

    /// One pass of a new optimiser over the pairs of each direction.
    fn fit(&self, maps: &mut Maps, (x, y): (&Matrix, &Matrix), pairs: [Dictionary; 2], stream: &mut Stream) {
        let [forward, backward] = pairs.map(|pairs| {
            let mut pairs = pairs.pairs().to_vec();
            pairs.shuffle(stream);
            pairs
        });
        let batch = self.batch.min(forward.len().min(backward.len()) / MIN_STEPS).max(1);
        // A step is too small to be worth sending to a device.
        let (x, y) = (x.on(maps.forward.backend()), y.on(maps.forward.backend()));
        let rows = |pairs: &[Pair]| {
            let (sources, targets): (Vec<_>, Vec<_>) = pairs.iter().map(|pair| (pair.source, pair.target)).unzip();
            (x.gather(&sources), y.gather(&targets))
        };
        let [mut for_forward, mut for_backward] =
            [(); 2].map(|()| Adam::new(self.learning_rate, maps.forward.values().len()));
        for (forward, backward) in forward.chunks_exact(batch).zip(backward.chunks_exact(batch)) {
            let ((x, x_goals), (y_goals, y)) = (rows(forward), rows(backward));
            let slopes = maps.gradient(
                &Batch { rows: x, goals: x_goals },
                &Batch { rows: y, goals: y_goals },
                self.cycle_weight,
            );
            maps.forward = for_forward.step(&maps.forward, &slopes.forward);
            maps.backward = for_backward.step(&maps.backward, &slopes.backward);
        }
    }
}
