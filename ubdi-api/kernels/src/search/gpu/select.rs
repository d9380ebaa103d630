//! The device's part of the search: offering a tile of scores to running lists.
//!
//! A list is a binary heap with its worst entry at the root, so a long one costs little more than
//! a short one. An entry is two integers: a key that orders as its score does, and an index. Shader
//! languages leave comparisons with infinity and NaN undefined, which is why scores become keys.

use burn::{
    backend::{
        Backend, Dispatch, TensorMetadata, backend_extension,
        tensor::{FloatTensor, IntTensor},
    },
    tensor::{DType, Int, Shape, Tensor as BurnTensor},
};
use burn_cubecl::{
    CubeBackend,
    cubecl::{self, calculate_cube_count_elemwise, prelude::*},
    ops::numeric::empty_device_contiguous_dtype,
};

/// The key of −∞, which every finite score beats.
pub(super) const NO_SCORE: i32 = crate::vector::key(f32::NEG_INFINITY);

/// The most units that share one list's candidates in a tile.
const MAX_SLICES: usize = 32;

/// The fewest candidates that a unit scans for each that it may keep.
const SCANNED_PER_KEPT: usize = 4;

const EXPONENT_BITS: i32 = 0x7f80_0000;
const MAGNITUDE_BITS: i32 = i32::MAX;

/// Offers row `i` of `dots`, less both penalties, to heap `i`. Its columns are the candidates from
/// index `first` on, which must come after all that were offered before.
pub(super) fn offer(
    heaps: BurnTensor<1, Int>,
    dots: BurnTensor<2>,
    own_penalties: BurnTensor<1>,
    other_penalties: BurnTensor<1>,
    first: usize,
) -> BurnTensor<1, Int> {
    let (own, other) = (own_penalties.into_dispatch(), other_penalties.into_dispatch());
    BurnTensor::from_dispatch(Dispatch::offer_tile(heaps.into_dispatch(), dots.into_dispatch(), own, other, first))
}

#[backend_extension(Cube)]
trait Selection: Backend {
    fn offer_tile(
        heaps: IntTensor<Self>,
        dots: FloatTensor<Self>,
        own_penalties: FloatTensor<Self>,
        other_penalties: FloatTensor<Self>,
        first: usize,
    ) -> IntTensor<Self>;
}

impl Selection for CubeBackend {
    fn offer_tile(
        heaps: IntTensor<Self>,
        dots: FloatTensor<Self>,
        own_penalties: FloatTensor<Self>,
        other_penalties: FloatTensor<Self>,
        first: usize,
    ) -> IntTensor<Self> {
        let heaps = if heaps.can_mut() { heaps } else { heaps.copy() };
        let (client, [lists, candidates]) = (heaps.client.clone(), dots.shape().dims());
        let k = heaps.shape().num_elements() / (2 * lists);
        let slices = (candidates / (SCANNED_PER_KEPT * k)).clamp(1, MAX_SLICES);
        let shape = Shape::new([lists * slices * k * 2]);
        let partial = empty_device_contiguous_dtype(client.clone(), heaps.device.clone(), shape, DType::I32);
        let grid = |units: usize| {
            let dim = CubeDim::new(&client, units);
            (calculate_cube_count_elemwise(&client, units, dim), dim)
        };

        let (count, dim) = grid(lists * slices);
        scan::launch(
            &client,
            count,
            dim,
            dots.into_tensor_arg(),
            own_penalties.into_buffer_arg(),
            other_penalties.into_buffer_arg(),
            heaps.clone().into_buffer_arg(),
            partial.clone().into_buffer_arg(),
            k,
            slices,
            first,
        );
        let (count, dim) = grid(lists);
        merge::launch(
            &client,
            count,
            dim,
            partial.into_buffer_arg(),
            heaps.clone().into_buffer_arg(),
            lists,
            k,
            slices,
        );
        heaps
    }
}

/// Each unit takes every `slices`-th candidate of one list, and keeps the best `k` of those that
/// would enter the list.
#[cube(launch)]
#[allow(clippy::too_many_arguments)]
fn scan(
    dots: &Tensor<f32>,
    own_penalties: &[f32],
    other_penalties: &[f32],
    heaps: &[i32],
    partial: &mut [i32],
    k: usize,
    slices: usize,
    first: usize,
) {
    let lists = dots.shape(0);
    if ABSOLUTE_POS >= lists * slices {
        terminate!();
    }
    // Adjacent units read adjacent memory, whether or not the tile is transposed.
    let along_rows = dots.stride(1) == 1;
    let list = select(along_rows, ABSOLUTE_POS / slices, ABSOLUTE_POS % lists);
    let slice = select(along_rows, ABSOLUTE_POS % slices, ABSOLUTE_POS / lists);

    let root = (list * slices + slice) * k * 2;
    for entry in 0..k {
        partial[root + 2 * entry] = NO_SCORE;
        partial[root + 2 * entry + 1] = 0;
    }
    let own_penalty = own_penalties[list];
    let mut floor = heaps[list * k * 2];
    for candidate in range_stepped(slice, dots.shape(1), slices) {
        let dot = dots[list * dots.stride(0) + candidate * dots.stride(1)];
        let key = key_of(dot - (own_penalty + other_penalties[candidate]));
        // Indices only rise, so a tie with the floor loses.
        if key > floor {
            replace_root(partial, root, k, key, (first + candidate) as i32);
            floor = max(floor, partial[root]);
        }
    }
}

/// Each unit moves what the slices of one list kept into that list.
#[cube(launch)]
fn merge(partial: &[i32], heaps: &mut [i32], lists: usize, k: usize, slices: usize) {
    if ABSOLUTE_POS >= lists {
        terminate!();
    }
    let root = ABSOLUTE_POS * k * 2;
    for entry in 0..slices * k {
        let key = partial[root * slices + 2 * entry];
        let index = partial[root * slices + 2 * entry + 1];
        if key > NO_SCORE && beats(key, index, heaps[root], heaps[root + 1]) {
            replace_root(heaps, root, k, key, index);
        }
    }
}

/// −0 gets the key of 0, and a score that is not finite gets none.
#[cube]
fn key_of(score: f32) -> i32 {
    let bits = i32::reinterpret(score);
    let key = select(bits < 0 && (bits & MAGNITUDE_BITS) != 0, bits ^ MAGNITUDE_BITS, bits & MAGNITUDE_BITS);
    select((bits & EXPONENT_BITS) == EXPONENT_BITS, NO_SCORE, key)
}

#[cube]
fn beats(key: i32, index: i32, other_key: i32, other_index: i32) -> bool {
    key > other_key || (key == other_key && index < other_index)
}

/// Drops the worst entry of the heap that starts at `root`, and sifts the new one down.
#[cube]
fn replace_root(heaps: &mut [i32], root: usize, k: usize, key: i32, index: i32) {
    let mut hole = 0usize;
    while 2 * hole + 1 < k {
        let (left, right) = (2 * hole + 1, min(2 * hole + 2, k - 1));
        let (at_left, at_right) = (root + 2 * left, root + 2 * right);
        let worse =
            select(beats(heaps[at_left], heaps[at_left + 1], heaps[at_right], heaps[at_right + 1]), right, left);
        let (worse_key, worse_index) = (heaps[root + 2 * worse], heaps[root + 2 * worse + 1]);
        if !beats(key, index, worse_key, worse_index) {
            break;
        }
        heaps[root + 2 * hole] = worse_key;
        heaps[root + 2 * hole + 1] = worse_index;
        hole = worse;
    }
    heaps[root + 2 * hole] = key;
    heaps[root + 2 * hole + 1] = index;
}
