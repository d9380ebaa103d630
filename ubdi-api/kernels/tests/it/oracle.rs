//! Brute force in f64, and what the tests share.

use proptest::test_runner::{Config, RngSeed};
use ubdi_kernels::{
    Backend, InstructionSet, Kernel, Matrix,
    random::{self, SeedableRng, Stream},
};

pub type Table = Vec<Vec<f64>>;

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, max_shrink_iters: 50, ..Config::default() }
}

pub fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

pub fn gaussian(rows: usize, columns: usize, seed: u64) -> Matrix {
    random::gaussian(rows, columns, &mut stream(seed))
}

/// Flex with each instruction set of this processor.
pub fn int8_backends() -> Vec<Backend> {
    InstructionSet::available().map(|set| Backend::cpu_with(Kernel::Int8(set)).unwrap()).collect()
}

/// Every backend of this build, searching in f32.
pub fn exact_backends() -> Vec<Backend> {
    Backend::all().unwrap().iter().map(Backend::exact).collect()
}

pub fn every_backend() -> Vec<Backend> {
    [exact_backends(), int8_backends()].concat()
}

pub fn label(backend: &Backend) -> String {
    match backend.kernel() {
        Kernel::Exact => format!("{} f32", backend.name()),
        Kernel::Int8(set) => format!("{set} int8"),
    }
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// `x · yᵀ`
pub fn dots(x: &Matrix, y: &Matrix) -> Table {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
    x.iter_rows().map(|a| y.iter_rows().map(|b| dot(a, b)).collect()).collect()
}

pub fn transposed(table: &Table) -> Table {
    (0..table[0].len()).map(|column| table.iter().map(|row| row[column]).collect()).collect()
}

/// The indices of the `k` best scores, best first, with the lowest index first among equals.
pub fn best(scores: &[f64], k: usize) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| scores[b].partial_cmp(&scores[a]).unwrap().then(a.cmp(&b));
    let mut indices: Vec<usize> = (0..scores.len()).collect();
    if k < indices.len() {
        indices.select_nth_unstable_by(k, order);
        indices.truncate(k);
    }
    indices.sort_unstable_by(order);
    indices
}

pub fn largest_magnitude(table: &Table) -> f64 {
    table.iter().flatten().fold(0.0, |largest, value| value.abs().max(largest))
}
