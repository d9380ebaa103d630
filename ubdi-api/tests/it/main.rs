mod alignment;
mod confidence;
mod cosines;
mod measure;
mod parse;
mod path;
mod plugins;
mod run;
mod shuffle;
mod synthetic;
mod verdict;

use ubdi_api::{
    Matrix, Space, Vocabulary,
    kernels::random::{SeedableRng, Stream},
};
use ubdi_normalize as _;

fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

fn space(vectors: Matrix) -> Space {
    Space::new(Vocabulary::numbered(vectors.rows()), vectors)
}

#[track_caller]
fn assert_close(found: &Matrix, expected: &Matrix) {
    approx::assert_abs_diff_eq!(found.max_difference(expected), 0.0, epsilon = 1e-4);
}
