//! Entropic optimal transport between uniform weights (Cuturi 2013).
//!
//! The rounds multiply by a kernel in f32. Scalings that grow large are absorbed into potentials
//! in the log domain and the kernel is formed again (Schmitzer 2019), so no ε is too small for it.
//! Momentum on the scalings' logs reaches the same plan in far fewer rounds when ε is small.

use std::{array, hint};

use rayon::prelude::*;

use crate::{
    Matrix,
    vector::{self, vectorized},
};

/// Logs of kernel entries are raised to this, which keeps every product clear of subnormals.
const LOG_FLOOR: f32 = -50.0;
/// A scaling beyond this factor is absorbed, long before a floored entry could matter.
const MAX_SCALING: f32 = 1e5;
/// The most by which the log of a scaling moves in a round.
const MAX_STEP: f32 = 30.0;
/// No column of a solution has all its logs below this, so one that does is lifted at once.
const LOG_STARVED: f32 = -20.0;
/// Entries of a plan below this become zero, for the sake of the products that follow.
const NEGLIGIBLE: f32 = 1e-15;

/// The fewest entries in one parallel job, and the most jobs. Both depend on the shape alone.
const JOB: usize = 1 << 17;
const MAX_JOBS: usize = 32;
const LANES: usize = 8;
/// Rows that share each load of the scalings and the sums.
const GROUP: usize = 4;

/// Finds the plan `T` that minimises `⟨T, costs⟩ − ε · entropy(T)`, on the host.
///
/// Each row of `T` sums to one, and each column to `rows / columns`.
#[derive(Clone, Copy, Debug)]
pub struct Sinkhorn {
    pub epsilon: f32,
    /// The Euclidean norm of the errors of the column sums at which to stop.
    pub tolerance: f32,
    pub max_rounds: usize,
}

#[derive(Clone, Debug)]
pub struct Transport {
    pub plan: Matrix,
    /// The columns' dual variables, in the units of the costs: a warm start for similar costs.
    pub potentials: Vec<f32>,
    pub rounds: usize,
    /// What remains of the error that the tolerance bounds. Row sums are always right.
    pub error: f32,
}

impl Sinkhorn {
    /// Costs that are not finite may give a plan that is not finite, never a panic.
    pub fn solve(&self, costs: &Matrix) -> Transport {
        self.solve_from(costs, &vec![0.0; costs.columns()])
    }

    /// Starts from the `potentials` of an earlier solution.
    pub fn solve_from(&self, costs: &Matrix, potentials: &[f32]) -> Transport {
        assert!(costs.rows() > 0 && costs.columns() > 0 && potentials.len() == costs.columns(), "{costs:?}");
        let column_sum = costs.rows() as f32 / costs.columns() as f32;
        let mut kernel = Kernel::new(costs, self.epsilon, potentials);
        let mut sums = kernel.balance_rows();
        let mut momentum = Momentum { velocity: vec![0.0; costs.columns()], run: 0.0 };
        let (mut rounds, mut error) = (0, f32::INFINITY);
        while rounds < self.max_rounds.max(1) && error > self.tolerance {
            kernel.scale_columns(&momentum.extend(sums.iter().map(|sum| (column_sum / sum).ln()).collect()));
            sums = kernel.balance_rows();
            let errors: Vec<f32> = sums.iter().map(|sum| sum - column_sum).collect();
            (rounds, error) = (rounds + 1, vector::norm(&errors));
        }
        let potentials = kernel.offsets.iter().zip(&kernel.v).map(|(offset, v)| self.epsilon * (offset + v.ln()));
        Transport { potentials: potentials.collect(), plan: kernel.into_plan(), rounds, error }
    }
}

/// Nesterov's momentum, dropped whenever it points downhill (O'Donoghue and Candès 2015).
struct Momentum {
    velocity: Vec<f32>,
    /// Rounds since it was last dropped.
    run: f32,
}

impl Momentum {
    fn extend(&mut self, mut steps: Vec<f32>) -> Vec<f32> {
        vector::add_scaled(&mut self.velocity, 1.0, &steps);
        if vector::dot(&self.velocity, &steps) < 0.0 {
            self.run = 0.0;
        }
        let share = self.run / (self.run + 3.0);
        self.velocity.iter_mut().for_each(|velocity| *velocity *= share);
        self.run += 1.0;
        vector::add_scaled(&mut steps, 1.0, &self.velocity);
        steps
    }
}

/// The plan as `diag(u) · entries · diag(v)`, where `entries` is `exp(offsets − costs / ε)` with
/// each row scaled so that its largest entry is one.
struct Kernel<'a> {
    costs: &'a Matrix,
    epsilon: f32,
    offsets: Vec<f32>,
    entries: Vec<f32>,
    u: Vec<f32>,
    v: Vec<f32>,
    job_rows: usize,
}

impl<'a> Kernel<'a> {
    fn new(costs: &'a Matrix, epsilon: f32, potentials: &[f32]) -> Self {
        let [rows, columns] = costs.shape();
        let mut kernel = Self {
            costs,
            epsilon,
            offsets: potentials.iter().map(|potential| potential / epsilon).collect(),
            entries: vec![0.0; rows * columns],
            u: vec![1.0; rows],
            v: vec![1.0; columns],
            job_rows: JOB.div_ceil(columns).max(rows.div_ceil(MAX_JOBS)).next_multiple_of(GROUP),
        };
        let peaks = kernel.fill();
        if peaks.iter().any(|&peak| peak < LOG_STARVED) {
            kernel.offsets.iter_mut().zip(peaks).for_each(|(offset, peak)| *offset -= peak);
            kernel.fill();
        }
        kernel
    }

    fn scale_columns(&mut self, logs: &[f32]) {
        self.v.iter_mut().zip(logs).for_each(|(v, log)| *v *= vector::exp(log.clamp(-MAX_STEP, MAX_STEP)));
        if self.v.iter().any(|&v| v.max(v.recip()) > MAX_SCALING) {
            self.offsets.iter_mut().zip(&self.v).for_each(|(offset, v)| *offset += v.ln());
            self.v.fill(1.0);
            self.fill();
        }
    }

    /// Forms the entries, and gives the log of the largest in each column, before the floor.
    fn fill(&mut self) -> Vec<f32> {
        let (columns, offsets, sharpness) = (self.v.len(), &self.offsets, self.epsilon.recip());
        let size = self.job_rows * columns;
        let jobs = self.entries.par_chunks_mut(size).zip(self.costs.values().par_chunks(size));
        let peaks = jobs.map(|(entries, costs)| {
            let mut peaks = vec![f32::MIN; columns];
            vectorized(
                #[inline(always)]
                || {
                    for (row, costs) in entries.chunks_exact_mut(columns).zip(costs.chunks_exact(columns)) {
                        for (entry, (cost, offset)) in row.iter_mut().zip(costs.iter().zip(offsets)) {
                            *entry = offset - sharpness * cost;
                        }
                        let top = largest(row);
                        for (entry, peak) in row.iter_mut().zip(&mut peaks) {
                            *peak = larger(*peak, *entry - top);
                            *entry = vector::exp(larger(*entry - top, LOG_FLOOR));
                        }
                    }
                },
            );
            peaks
        });
        peaks.reduce_with(|a, b| a.into_iter().zip(b).map(|(a, b)| larger(a, b)).collect()).unwrap_or_default()
    }

    /// Sets `u` so that rows sum to one, and gives the sums of the columns.
    fn balance_rows(&mut self) -> Vec<f32> {
        let (columns, v) = (self.v.len(), &self.v);
        let jobs = self.entries.par_chunks(self.job_rows * columns).zip(self.u.par_chunks_mut(self.job_rows));
        let parts = jobs.map(|(entries, u)| {
            let mut sums = vec![0.0; columns];
            vectorized(
                #[inline(always)]
                || {
                    let height = u.len();
                    // Rows past the end repeat the last one, with no weight.
                    let group = |first: usize| {
                        array::from_fn(|row| &entries[(first + row).min(height - 1) * columns..][..columns])
                    };
                    let (mut last, mut weights) = (group(0), [0.0; GROUP]);
                    for (first, u) in (0..).step_by(GROUP).zip(u.chunks_mut(GROUP)) {
                        weights = dots_while_adding(group(first), v, last, weights, &mut sums).map(f32::recip);
                        weights[u.len()..].fill(0.0);
                        u.copy_from_slice(&weights[..u.len()]);
                        last = group(first);
                    }
                    dots_while_adding(last, v, last, weights, &mut sums);
                },
            );
            sums
        });
        let mut sums = vec![0.0; columns];
        parts.collect::<Vec<_>>().iter().for_each(|part| vector::add_scaled(&mut sums, 1.0, part));
        sums.iter().zip(v).map(|(sum, v)| sum * v).collect()
    }

    fn into_plan(mut self) -> Matrix {
        let (columns, v) = (self.v.len(), &self.v);
        self.entries.par_chunks_mut(columns).zip(&self.u).with_min_len(self.job_rows).for_each(|(row, u)| {
            vectorized(
                #[inline(always)]
                || {
                    for (entry, v) in row.iter_mut().zip(v) {
                        let share = u * *entry * v;
                        *entry = if share < NEGLIGIBLE { 0.0 } else { share };
                    }
                },
            );
        });
        self.costs.sibling(self.u.len(), columns, self.entries)
    }
}

/// Gives the dot products of the `next` rows with `v`, and adds the `last` rows, weighted, to `sums`.
///
/// The last rows are still in the cache, so a round reads the kernel from memory once, and their
/// arithmetic hides the wait for the next.
#[inline(always)]
fn dots_while_adding(
    next: [&[f32]; GROUP],
    v: &[f32],
    last: [&[f32]; GROUP],
    weights: [f32; GROUP],
    sums: &mut [f32],
) -> [f32; GROUP] {
    let whole = v.len() / LANES;
    let (v_chunks, sum_chunks) = (&v.as_chunks::<LANES>().0[..whole], &mut sums.as_chunks_mut::<LANES>().0[..whole]);
    let next_chunks: [_; GROUP] = array::from_fn(|row| &next[row].as_chunks::<LANES>().0[..whole]);
    let last_chunks: [_; GROUP] = array::from_fn(|row| &last[row].as_chunks::<LANES>().0[..whole]);
    let mut lanes = [[0.0; LANES]; GROUP];
    for chunk in 0..whole {
        let mut sum = sum_chunks[chunk];
        for row in 0..GROUP {
            for lane in 0..LANES {
                lanes[row][lane] += next_chunks[row][chunk][lane] * v_chunks[chunk][lane];
                sum[lane] += weights[row] * last_chunks[row][chunk][lane];
            }
        }
        sum_chunks[chunk] = sum;
    }
    // Otherwise the compiler lays the lanes out for this sum, and shuffles in the loop.
    let mut dots = hint::black_box(lanes).map(|lanes| lanes.iter().sum::<f32>());
    for column in whole * LANES..v.len() {
        for row in 0..GROUP {
            dots[row] += next[row][column] * v[column];
            sums[column] += weights[row] * last[row][column];
        }
    }
    dots
}

/// One instruction, unlike `f32::max`. It keeps an `a` that is not a number.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<{ GROUP * LANES }>();
    let mut lanes = [f32::MIN; GROUP * LANES];
    for chunk in chunks {
        for lane in 0..GROUP * LANES {
            lanes[lane] = larger(lanes[lane], chunk[lane]);
        }
    }
    lanes.iter().chain(rest).copied().fold(f32::MIN, larger)
}
