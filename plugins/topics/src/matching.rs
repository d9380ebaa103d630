//! Matches two sets of topics by graduated assignment (Gold and Rangarajan 1996).

use ubdi_api::{
    kernels::{
        assignment,
        random::Stream,
        vector::{self, vectorized},
    },
    prelude::*,
};

use crate::components::TopicSet;

const STEPS: usize = 30;
const FINAL_SHARPNESS: f32 = 12.0;
const BALANCING_ROUNDS: usize = 3;
/// The weight of all traits together against the graphs, for each topic in a graph.
const TRAIT_WEIGHT: f32 = 0.075;

/// For each topic of `x`, its partner in `y`: the permutation P that makes
/// `⟨P, graph_x · P · graph_y⟩ / 2 + ⟨P, affinity⟩` highest among those found.
///
/// Which graphs count, and how much each trait does, is drawn anew each time. Matchings then err
/// in different ways, and their sum is better than under any one fixed weighting.
pub fn best_matching(x: &TopicSet, y: &TopicSet, restarts: usize, stream: &mut Stream) -> Vec<usize> {
    let count = x.centres.rows();
    let graphs = [(&x.cosines, &y.cosines), (&x.overlaps, &y.overlaps)];
    let graphs = &graphs[..stream.random_range(1..=graphs.len())];
    let graph_share = 1.0 / graphs.len() as f32;
    let trait_shares: Vec<f32> = (0..x.traits.columns()).map(|_| -stream.random_range(1e-6..1f32).ln()).collect();
    let scale = -TRAIT_WEIGHT * count as f32 / trait_shares.iter().sum::<f32>();
    let affinity = Matrix::from_fn(count, count, |a, b| {
        let gaps = x.traits.row(a).iter().zip(y.traits.row(b)).map(|(a, b)| (a - b).powi(2));
        scale * gaps.zip(&trait_shares).map(|(gap, share)| gap * share).sum::<f32>()
    });
    let gains = |matching: &Matrix, weight: f32| {
        graphs
            .iter()
            .fold(affinity.clone(), |sum, (x, y)| sum.add_scaled(weight * graph_share, &x.matmul(matching).matmul(y)))
    };
    let fit = |partners: &[usize]| {
        let matching = Matrix::identity(count).gather(partners);
        gains(&matching, 0.5).inner(&matching)
    };
    let anneal = |_| {
        let mut soft = balanced((0..count * count).map(|_| stream.random::<f32>().powi(8) + 1e-20).collect(), count);
        for step in 0..STEPS {
            let sharpness = FINAL_SHARPNESS.powf(step as f32 / (STEPS - 1) as f32);
            soft = softened(&gains(&soft, 1.0), sharpness);
        }
        let partners = assignment(&soft);
        (fit(&partners), partners)
    };
    (0..restarts).map(anneal).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is at least one restart").1
}

/// A nearly doubly stochastic matrix that favours high gains, whatever their offsets and scale.
fn softened(gains: &Matrix, sharpness: f32) -> Matrix {
    let count = gains.rows();
    let centred = gains.subtract_from_rows(&gains.column_means()).map_rows(|_, row| {
        let mean = row.iter().sum::<f32>() / count as f32;
        row.iter_mut().for_each(|gain| *gain -= mean);
    });
    let scale = sharpness * count as f32 / (centred.inner(&centred).sqrt() as f32).max(1e-12);
    let soft = centred.map_rows(
        #[inline(always)]
        |_, row| {
            let top = row.iter().fold(f32::MIN, |top, &gain| if gain > top { gain } else { top });
            row.iter_mut().for_each(|gain| *gain = vector::exp((scale * (*gain - top)).max(-40.0)));
        },
    );
    balanced(soft.values().to_vec(), count)
}

/// A few rounds of scaling columns and rows to sum to one. Exact balance would gain nothing.
fn balanced(mut values: Vec<f32>, count: usize) -> Matrix {
    let ones = vec![1.0; count];
    vectorized(
        #[inline(always)]
        || {
            for _ in 0..BALANCING_ROUNDS {
                let mut scales = vec![0.0; count];
                values.chunks_exact(count).for_each(|row| vector::add_scaled(&mut scales, 1.0, row));
                scales.iter_mut().for_each(|sum| *sum = sum.recip());
                for row in values.chunks_exact_mut(count) {
                    row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
                    let scale = vector::dot(row, &ones).recip();
                    // The floor keeps later products clear of slow subnormal numbers.
                    row.iter_mut().for_each(|value| *value = (*value * scale).max(1e-20));
                }
            }
        },
    );
    Matrix::new(count, count, values)
}
