//! The search on wgpu. Tiles of the product and the running lists stay on the device, and the
//! host reads only the finished lists.

mod select;

use burn::tensor::{Int, Tensor, TensorData, Transaction};

use super::{Neighbour, Neighbours, Search, Side};
use crate::{
    Matrix,
    product::{DEVICE_BUFFER, device_rows},
    vector,
};

/// Neither `k` may exceed the rows of the other side.
pub(super) fn search(search: &Search, forward_k: usize, backward_k: usize) -> (Neighbours, Neighbours) {
    let widest = search.x.vectors.columns().max(2 * forward_k.max(backward_k));
    let size = DEVICE_BUFFER.isqrt().min(device_rows(widest));
    let (mut rows, mut columns) = (blocks(&search.x, size, forward_k), blocks(&search.y, size, backward_k));
    for row in &mut rows {
        for column in &mut columns {
            let dots = row.vectors.clone().matmul(column.vectors.clone().transpose());
            row.offer(dots.clone(), column);
            column.offer(dots.transpose(), row);
        }
    }
    let heaps = rows.iter().chain(&columns).filter_map(|block| block.heaps.clone());
    let mut read = heaps.fold(Transaction::default(), Transaction::register).execute();
    let backward = read.split_off(rows.len());
    (lists(read, search.x.len(), forward_k), lists(backward, search.y.len(), backward_k))
}

/// A run of one side's rows, on the device.
struct Block {
    first: usize,
    vectors: Tensor<2>,
    penalties: Tensor<1>,
    /// The best candidates of each row so far, if any are wanted.
    heaps: Option<Tensor<1, Int>>,
}

impl Block {
    fn offer(&mut self, dots: Tensor<2>, other: &Self) {
        let (own_penalties, other_penalties) = (self.penalties.clone(), other.penalties.clone());
        self.heaps =
            self.heaps.take().map(|heaps| select::offer(heaps, dots, own_penalties, other_penalties, other.first));
    }
}

fn blocks(side: &Side, size: usize, k: usize) -> Vec<Block> {
    let device = side.vectors.backend().device();
    // Once the whole is on the device, its blocks are views, in this search and in the next.
    crate::resident::whole(&side.vectors);
    // As on the host, placeholders name real rows, so that a list is usable whatever the scores.
    let empty_heap: Vec<i32> = (0..k as i32).rev().flat_map(|index| [select::NO_SCORE, index]).collect();
    let block = |(first, vectors): (usize, Matrix)| {
        let rows = vectors.rows();
        let penalties: Vec<f32> = (first..first + rows).map(|row| side.penalty(row)).collect();
        let heaps = || Tensor::from_data(TensorData::new(empty_heap.repeat(rows), [2 * k * rows]), device);
        Block {
            first,
            vectors: vectors.tensor(),
            penalties: Tensor::from_data(TensorData::new(penalties, [rows]), device),
            heaps: (k > 0).then(heaps),
        }
    };
    side.vectors.blocks(size).map(block).collect()
}

/// Decodes and sorts the heaps of one side.
fn lists(heaps: Vec<TensorData>, rows: usize, k: usize) -> Neighbours {
    let mut lists = Neighbours { bounds: (0..=rows).map(|row| row * k).collect(), entries: Vec::new() };
    for block in &heaps {
        let entries = block.as_slice::<i32>().expect("heaps hold i32").as_chunks().0.iter();
        lists.entries.extend(entries.map(|&[key, index]| Neighbour::new(index as usize, vector::from_key(key))));
    }
    lists.edit(|_, list| list.sort_unstable_by(Neighbour::best_first));
    lists
}
