use ubdi_api::{
    Dictionary, Matrix, Sides, Spaces,
    kernels::{Neighbour, Neighbours, Search, vector},
};

/// The cross-entropy of each pair against its wrong neighbours on both sides, with those
/// neighbours and the lengths of the mapped words held fixed.
///
/// Every word is divided by its mapped length beforehand. A similarity is then `x·ABᵀ·y`, and
/// the gradient needs no product with the vocabulary.
pub struct Loss {
    pairs: Sides<Matrix>,
    shares: Vec<f32>,
    words: Sides<Matrix>,
    negatives: Sides<Neighbours>,
}

impl Loss {
    /// Takes the lengths, and `count` negatives a side from the words of `pool`, under `maps`.
    pub fn around(maps: &Sides<Matrix>, pool: &Spaces, pairs: &Dictionary, count: usize) -> Self {
        let ((x, y), (x_pairs, y_pairs)) = (pool.vectors(), pairs.rows(pool));
        let (x, x_pairs) = (Mapped::new(x, &maps.source), Mapped::new(&x_pairs, &maps.source));
        let (y, y_pairs) = (Mapped::new(y, &maps.target), Mapped::new(&y_pairs, &maps.target));
        let total: f32 = pairs.weights().iter().sum();
        Self {
            negatives: Sides::new(
                nearest_but(&y_pairs.unit, &x.unit, &pairs.sources(), count),
                nearest_but(&x_pairs.unit, &y.unit, &pairs.targets(), count),
            ),
            pairs: Sides::new(x_pairs.scaled, y_pairs.scaled),
            shares: pairs.weights().iter().map(|weight| weight / total).collect(),
            words: Sides::new(x.scaled, y.scaled),
        }
    }

    /// For each pair, its wrong sources and its wrong targets.
    pub fn negatives(&self) -> &Sides<Neighbours> {
        &self.negatives
    }

    /// The loss, and its gradient for each map.
    pub fn at(&self, maps: &Sides<Matrix>) -> (f64, Sides<Matrix>) {
        let (Sides { source: x, target: y }, Sides { source: a, target: b }) = (&self.pairs, maps);
        let joint = a.matmul_transposed(b);
        let (forward, backward) = (x.matmul(&joint), y.matmul_transposed(&joint));
        let (wrong_y, y_masses) = exponential_sums(&forward, &self.words.target, &self.negatives.target);
        let (wrong_x, x_masses) = exponential_sums(&backward, &self.words.source, &self.negatives.source);

        let (mut value, mut weights) = (0.0, Vec::new());
        for (pair, (similarity, share)) in forward.row_dots(y).into_iter().zip(&self.shares).enumerate() {
            let partition = similarity.exp() + x_masses[pair] + y_masses[pair];
            value += f64::from(share * (partition.ln() - similarity));
            weights.push(share / partition);
        }
        // Each negative pulls by its probability, and the pair's own word pulls back as much.
        let excess =
            |wrong: Matrix, own: &Matrix, masses| wrong.add_scaled(-1.0, &own.scale_rows(masses)).scale_rows(&weights);
        let slope = x
            .transposed_matmul(&excess(wrong_y, y, &y_masses))
            .add_scaled(1.0, &excess(wrong_x, x, &x_masses).transposed_matmul(y));
        (value, Sides::new(slope.matmul(b), slope.transposed_matmul(a)))
    }
}

/// Rows divided by their mapped lengths, before the map and after it.
struct Mapped {
    scaled: Matrix,
    unit: Matrix,
}

impl Mapped {
    fn new(rows: &Matrix, map: &Matrix) -> Self {
        let mapped = rows.matmul(map);
        let inverse_length = |square: f32| if square.is_normal() { square.sqrt().recip() } else { 0.0 };
        let scales: Vec<f32> = mapped.row_dots(&mapped).into_iter().map(inverse_length).collect();
        Self { scaled: rows.scale_rows(&scales), unit: mapped.scale_rows(&scales) }
    }
}

/// The `count` words nearest to each query, other than its partner.
fn nearest_but(queries: &Matrix, words: &Matrix, partners: &[usize], count: usize) -> Neighbours {
    let others = |(list, &partner): (&[Neighbour], &usize)| {
        list.iter().copied().filter(|word| word.index() != partner).take(count).collect::<Vec<_>>()
    };
    Search::new(queries, words).forward(count.saturating_add(1)).iter().zip(partners).map(others).collect()
}

/// For each query `q`, the sums of `e^(q·w) · w` and of `e^(q·w)` over its listed words `w`.
fn exponential_sums(queries: &Matrix, words: &Matrix, lists: &Neighbours) -> (Matrix, Vec<f32>) {
    let (width, query_values, word_values) = (words.columns(), queries.values(), words.values());
    let sums = queries.build_rows(
        queries.rows(),
        width + 1,
        #[inline(always)]
        |row, sums| {
            for neighbour in &lists[row] {
                let word = &word_values[neighbour.index() * width..][..width];
                let weight = vector::dot(&query_values[row * width..][..width], word).exp();
                vector::add_scaled(&mut sums[..width], weight, word);
                sums[width] += weight;
            }
        },
    );
    (sums.slice_columns(0..width), sums.iter_rows().map(|sums| sums[width]).collect())
}
