//! Entropic Gromov-Wasserstein: the coupling of the frequent words that best preserves the
//! distances within each language. Its mutual best pairs are the dictionary.

mod distortion;

pub use distortion::Distortion;
use rayon::prelude::*;
use ubdi_api::{
    kernels::{Sinkhorn, vector},
    prelude::*,
};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct GromovWasserstein {
    /// The weight of the entropy; POT's `epsilon` is twice this. Too much leaves the coupling uniform.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub epsilon: f32,
    /// The most times that the coupling is solved for.
    #[schemars(range(min = 1))]
    pub max_rounds: usize,
    /// Stop when the coupling, whose entries sum to 1, moves by no more than this Euclidean norm.
    #[schemars(range(min = 0))]
    pub tolerance: f64,
    /// The most Sinkhorn iterations in one round.
    #[schemars(range(min = 1))]
    pub sinkhorn_rounds: usize,
    /// The Euclidean norm of the errors of the coupling's marginal at which Sinkhorn stops.
    #[schemars(range(min = 0))]
    pub sinkhorn_tolerance: f32,
}

impl Default for GromovWasserstein {
    fn default() -> Self {
        Self { epsilon: 5e-4, max_rounds: 200, tolerance: 1e-8, sinkhorn_rounds: 1000, sinkhorn_tolerance: 3.16e-5 }
    }
}

register!(
    Plugin::initializer::<GromovWasserstein>(
        "gromov-wasserstein",
        "Couple the frequent words so as to preserve the distances within each language"
    )
    .paper("Alvarez-Melis and Jaakkola 2018, Gromov-Wasserstein alignment of word embedding spaces")
    .words(2000)
    .small(|| json!({ "epsilon": 0.005, "max-rounds": 20, "sinkhorn-rounds": 100 }))
);

impl Initializer for GromovWasserstein {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        // A preprocessor would subtract the mean of every loaded word, not of those that are coupled.
        let spaces = &spaces.map(|space| space.then(Step::Subtract(space.mean())).then(Step::Normalize));
        let (x, y) = spaces.vectors();
        let dictionary = mutual_best(&self.couple(x, y, cx));
        Ok(Alignment::from_map(spaces, dictionary.procrustes(spaces)).with_dictionary(dictionary))
    }
}

impl GromovWasserstein {
    /// The coupling of two sets of unit rows, scaled so that each of its rows sums to one.
    pub fn couple(&self, x: &Matrix, y: &Matrix, cx: &mut Context) -> Matrix {
        let (rows, columns, distortion) = (x.rows(), y.rows(), Distortion::new(x, y));
        let tolerance = self.sinkhorn_tolerance * rows as f32;
        let sinkhorn = Sinkhorn { epsilon: self.epsilon, tolerance, max_rounds: self.sinkhorn_rounds };
        let mut plan = x.build_rows(rows, columns, |_, row| row.fill(1.0 / columns as f32));
        let (mut potentials, mut iterations) = (vec![0.0; columns], 0);
        for _ in 0..self.max_rounds {
            if !cx.next_round() {
                break;
            }
            let (value, costs) = distortion.at(&plan);
            let transport = sinkhorn.solve_from(&costs, &potentials);
            let change = distance(&plan, &transport.plan) / rows as f64;
            (plan, potentials, iterations) = (transport.plan, transport.potentials, iterations + transport.rounds);
            cx.objective(value);
            if change <= self.tolerance {
                break;
            }
        }
        cx.note("sinkhorn-iterations", iterations);
        plan
    }
}

/// The Euclidean norm of the difference, a row at a time so that it stays in the cache.
fn distance(a: &Matrix, b: &Matrix) -> f64 {
    let square = |(a, b): (&[f32], &[f32])| {
        let mut change = a.to_vec();
        vector::add_scaled(&mut change, -1.0, b);
        f64::from(vector::dot(&change, &change))
    };
    let squares: Vec<f64> =
        a.values().par_chunks(a.columns()).zip(b.values().par_chunks(b.columns())).map(square).collect();
    squares.iter().sum::<f64>().sqrt()
}

/// The entries that are the largest of both their row and their column.
fn mutual_best(plan: &Matrix) -> Dictionary {
    let (mut forward, mut backward) = (vec![0; plan.rows()], vec![0; plan.columns()]);
    let mut column_tops = vec![0.0; plan.columns()];
    for (row, shares) in plan.iter_rows().enumerate() {
        for (column, &share) in shares.iter().enumerate() {
            if share > shares[forward[row]] {
                forward[row] = column;
            }
            if share > column_tops[column] {
                (backward[column], column_tops[column]) = (row, share);
            }
        }
    }
    Dictionary::from_matches(Direction::Intersection, &forward, &backward)
}
