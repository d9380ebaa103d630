//! Collects the high scores of int8 tiles.
//!
//! What a list ends with depends on the scores alone, not on the order in which they came, so
//! threads may feed it in any order.

use std::array;

use super::tile::{BLOCK_ROWS, InstructionSet, PANEL};
use crate::{Neighbour, Neighbours, vector::vectorized};

/// Floors need be no finer than this, a fraction of the rounding error.
const GRAIN: i16 = 32;

/// Lists that keep every score within `margin` of their k-th best.
pub(super) struct Shortlists {
    k: usize,
    margin: i16,
    /// Slots of a list; a multiple of `PANEL`. Empty ones hold `i16::MIN`, which no score does.
    slots: usize,
    scores: Vec<i16>,
    indices: Vec<u32>,
    lengths: Vec<u32>,
    /// A score must exceed its list's floor to be kept. There are more floors than lists.
    floors: Vec<i16>,
    is_new: bool,
}

impl Shortlists {
    pub fn new(lists: usize, floors: usize, k: usize, margin: i16) -> Self {
        let slots = if k == 0 { 0 } else { (5 * k / 2 + 24).next_multiple_of(PANEL) };
        let open = |list| if list < lists && k > 0 { i16::MIN } else { i16::MAX };
        Self {
            k,
            margin,
            slots,
            scores: vec![i16::MIN; lists * slots],
            indices: vec![0; lists * slots],
            lengths: vec![0; lists],
            floors: (0..floors).map(open).collect(),
            is_new: k > 0,
        }
    }

    fn len(&self) -> usize {
        self.lengths.len()
    }

    /// Gives new lists a first floor, from the tiles that they are about to be offered. Without it most
    /// of all offers would come at the start.
    pub fn start_rows(&mut self, tiles: &[Tile]) {
        self.start(|row| {
            let whole = tiles.iter().filter(|tile| tile.width == PANEL);
            whole.fold([i16::MIN; PANEL], |peaks, tile| array::from_fn(|lane| peaks[lane].max(tile.scores[row][lane])))
        });
    }

    /// The same for the lists of the tiles' columns.
    pub fn start_columns(&mut self, tiles: &[Tile]) {
        self.start(|column| {
            let mut peaks = [i16::MIN; PANEL];
            for (row, scores) in tiles[column / PANEL].scores.iter().enumerate() {
                peaks[row % PANEL] = peaks[row % PANEL].max(scores[column % PANEL]);
            }
            peaks
        });
    }

    /// `peaks` gives the best scores of disjoint groups of a list's candidates. Their k-th is no higher than the list's.
    #[inline(always)]
    fn start(&mut self, peaks: impl Fn(usize) -> [i16; PANEL]) {
        if std::mem::take(&mut self.is_new) {
            vectorized(
                #[inline(always)]
                || {
                    for list in 0..self.len() {
                        self.floors[list] = nth_highest(&peaks(list), self.k, GRAIN).saturating_sub(self.margin);
                    }
                },
            );
        }
    }

    /// Writes whatever the score, and keeps it only if it passes: this branch would be a guess.
    #[inline(always)]
    fn offer(&mut self, list: usize, score: i16, index: usize) {
        let slot = list * self.slots + self.lengths[list] as usize;
        let passes = score > self.floors[list];
        self.scores[slot] = if passes { score } else { i16::MIN };
        self.indices[slot] = index as u32;
        self.lengths[list] += u32::from(passes);
        if self.lengths[list] as usize == self.slots {
            self.prune(list);
        }
    }

    /// Raises a list's floor as far as it may go, and says whether it had to go further than
    /// that to make room.
    #[inline(never)]
    fn prune(&mut self, list: usize) -> bool {
        let range = list * self.slots..(list + 1) * self.slots;
        let (scores, indices) = (&mut self.scores[range.clone()], &mut self.indices[range]);
        let (k, room, old_floor) = (self.k, self.slots - 8, self.floors[list]);
        let (safe_floor, floor) = vectorized(
            #[inline(always)]
            || {
                let safe_floor = nth_highest(scores, k, GRAIN).saturating_sub(self.margin);
                let floor = safe_floor.max(old_floor);
                // Exact, or whether a list overflows would depend on the order of its scores.
                (safe_floor, if count_above(scores, floor) > room { nth_highest(scores, room + 1, 1) } else { floor })
            },
        );
        let mut kept = 0;
        for slot in 0..self.lengths[list] as usize {
            let score = scores[slot];
            (scores[kept], indices[kept]) = (score, indices[slot]);
            kept += usize::from(score > floor);
        }
        scores[kept..].fill(i16::MIN);
        (self.lengths[list], self.floors[list]) = (kept as u32, floor);
        floor > safe_floor
    }

    /// The lists without their scores. One that lost a rival for lack of room comes back empty.
    pub fn finish(mut self) -> Neighbours {
        let mut lists = Neighbours::default();
        for list in 0..self.len() {
            let length = if self.k == 0 || self.prune(list) { 0 } else { self.lengths[list] as usize };
            lists.push(
                self.indices[list * self.slots..][..length].iter().map(|&index| Neighbour::new(index as usize, 0.0)),
            );
        }
        lists
    }
}

#[inline(always)]
fn count_above(scores: &[i16], floor: i16) -> usize {
    scores.iter().fold(0u16, |count, &score| count.wrapping_add(u16::from(score > floor))).into()
}

/// The n-th highest score, rounded down to a multiple of `grain`. Bisection needs no branches.
#[inline(always)]
fn nth_highest(scores: &[i16], n: usize, grain: i16) -> i16 {
    let mut found = i16::MIN;
    for bit in (grain.ilog2()..16).rev() {
        let trial = found.wrapping_add((1u16 << bit) as i16);
        found = std::hint::select_unpredictable(count_above(scores, trial - 1) >= n, trial, found);
    }
    found
}

/// The scores of a block of rows against a panel of columns.
pub(super) struct Tile<'a> {
    pub scores: &'a [[i16; PANEL]],
    pub width: usize,
    pub first_row: usize,
    pub first_column: usize,
}

impl Tile<'_> {
    /// Offers every score to its row's list, and to its column's, which start at `offset`.
    pub fn offer(&self, set: InstructionSet, rows: &mut Shortlists, columns: &mut Shortlists, offset: usize) {
        let (mut for_rows, mut for_columns) = ([0; BLOCK_ROWS], [0; BLOCK_ROWS]);
        let column_floors = &columns.floors.as_chunks().0[offset / PANEL];
        set.compare(self.scores, &rows.floors, column_floors, &mut for_rows, &mut for_columns);
        if self.width < PANEL {
            for_rows.iter_mut().for_each(|mask| *mask &= (1 << self.width) - 1);
        }
        for_each_bit(&mut for_rows, |row, lane| rows.offer(row, self.scores[row][lane], self.first_column + lane));
        for_each_bit(&mut for_columns, |row, lane| {
            columns.offer(offset + lane, self.scores[row][lane], self.first_row + row)
        });
    }
}

/// Visits every set bit. Each sweep takes one bit from every mask that has any, so that the
/// loops are few and long where a loop for each mask would end at an unpredictable point.
#[inline(always)]
fn for_each_bit(masks: &mut [u32; BLOCK_ROWS], mut visit: impl FnMut(usize, usize)) {
    let mut live = [0u8; 256];
    let mut count = 0u8;
    for (row, &mask) in masks.iter().enumerate() {
        live[usize::from(count)] = row as u8;
        count += u8::from(mask != 0);
    }
    while count > 0 {
        for position in 0..std::mem::take(&mut count) {
            let row = live[usize::from(position)];
            let mask = &mut masks[usize::from(row)];
            visit(row.into(), mask.trailing_zeros() as usize % PANEL);
            *mask &= *mask - 1;
            live[usize::from(count)] = row;
            count += u8::from(*mask != 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{RngExt, SeedableRng, SliceRandom, Stream};

    #[test]
    fn a_list_ends_the_same_in_any_order_even_where_it_nearly_overflows() {
        let stream = &mut Stream::seed_from_u64(0);
        for margin in 180..220 {
            // Ten leaders, and a crowd near the floor that they set.
            let mut scores =
                Vec::from_iter((0..10).map(|_| 1000).chain((0..90).map(|_| stream.random_range(770..800))));
            let kept = scores.iter().filter(|&&score| score > 1000 / GRAIN * GRAIN - margin).count();
            for _ in 0..20 {
                scores.shuffle(stream);
                let mut lists = Shortlists::new(1, 1, 10, margin);
                scores.iter().enumerate().for_each(|(index, &score)| lists.offer(0, score, index));
                let expected = if kept > lists.slots - 8 { 0 } else { kept };
                assert_eq!(lists.finish()[0].len(), expected, "margin {margin}");
            }
        }
    }
}
