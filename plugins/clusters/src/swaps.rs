use ubdi_api::{
    Matrix,
    kernels::random::{self, Stream},
};

/// The row of `y` for each row of `x` under which their centred Gram matrices agree best: the
/// best of several local searches that swap two rows at a time.
pub fn match_centres(x: &Matrix, y: &Matrix, starts: usize, stream: &mut Stream) -> Vec<usize> {
    let grams = Grams { x: centred_gram(x), y: centred_gram(y) };
    let climbs = (0..starts).map(|_| grams.climb(random::permutation(x.rows(), stream)));
    let scored = climbs.map(|order| (grams.agreement(&order), order));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("at least one start").1
}

/// A swap must gain more than rounding can, or two orders might replace each other for ever.
const ROUNDING: f64 = 1e-6;

fn centred_gram(centres: &Matrix) -> Vec<Vec<f64>> {
    let centred = centres.subtract_from_rows(&centres.column_means());
    let gram = centred.matmul_transposed(&centred);
    let norm = gram.inner(&gram).sqrt().max(f64::MIN_POSITIVE);
    gram.iter_rows().map(|row| row.iter().map(|&entry| f64::from(entry) / norm).collect()).collect()
}

/// Both have norm one.
struct Grams {
    x: Vec<Vec<f64>>,
    y: Vec<Vec<f64>>,
}

impl Grams {
    fn climb(&self, mut order: Vec<usize>) -> Vec<usize> {
        let mut rising = true;
        while std::mem::take(&mut rising) {
            for a in 0..order.len() {
                for b in 0..a {
                    if self.gain(&order, a, b) > ROUNDING {
                        order.swap(a, b);
                        rising = true;
                    }
                }
            }
        }
        order
    }

    fn agreement(&self, order: &[usize]) -> f64 {
        let of_row = |(x, &row): (&Vec<f64>, &usize)| {
            x.iter().zip(order).map(|(x, &column)| x * self.y[row][column]).sum::<f64>()
        };
        self.x.iter().zip(order).map(of_row).sum()
    }

    /// What swapping the matches of `a` and `b` adds to the agreement.
    fn gain(&self, order: &[usize], a: usize, b: usize) -> f64 {
        let (xa, xb, ya, yb) = (&self.x[a], &self.x[b], &self.y[order[a]], &self.y[order[b]]);
        let others = (0..order.len()).filter(|&c| c != a && c != b);
        let off_diagonal: f64 = others.map(|c| (xa[c] - xb[c]) * (yb[order[c]] - ya[order[c]])).sum();
        2.0 * off_diagonal + (xa[a] - xb[b]) * (yb[order[b]] - ya[order[a]])
    }
}
