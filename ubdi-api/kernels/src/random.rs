//! Seeded random numbers that are the same on every backend and platform.

pub use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_distr::StandardNormal;

use crate::Matrix;

/// The one generator of ubdi. Make one with `Stream::seed_from_u64`.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// A stream that is independent of what `parent` gives next.
pub fn branch(parent: &mut Stream) -> Stream {
    Stream::seed_from_u64(parent.random())
}

pub fn normal(stream: &mut Stream) -> f32 {
    stream.sample(StandardNormal)
}

pub fn gaussian(rows: usize, columns: usize, stream: &mut Stream) -> Matrix {
    Matrix::from_fn(rows, columns, |_, _| normal(stream))
}

/// Uniform over rotations and reflections.
pub fn orthogonal(size: usize, stream: &mut Stream) -> Matrix {
    gaussian(size, size, stream).polar()
}

pub fn permutation(size: usize, stream: &mut Stream) -> Vec<usize> {
    let mut order: Vec<usize> = (0..size).collect();
    order.shuffle(stream);
    order
}

/// `count` distinct numbers below `size`, or all of them if there are fewer.
pub fn sample(size: usize, count: usize, stream: &mut Stream) -> Vec<usize> {
    rand::seq::index::sample(stream, size, count.min(size)).into_vec()
}
