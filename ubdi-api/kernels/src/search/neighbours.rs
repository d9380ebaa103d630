use std::{cmp::Ordering, ops::Index};

use rayon::prelude::*;

use crate::{
    Matrix,
    vector::{self, vectorized},
};

/// Lists in one parallel job.
const JOB: usize = 128;
/// Scores that are compared with a floor at once.
const LANES: usize = 16;

/// A row of the other side, and its score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    index: u32,
    pub score: f32,
}

impl Neighbour {
    pub fn new(index: usize, score: f32) -> Self {
        Self { index: index as u32, score }
    }

    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Orders the higher score first, and the lower index first among equals.
    pub fn best_first(&self, other: &Self) -> Ordering {
        // Adding zero makes −0 equal to 0.
        (other.score + 0.0).total_cmp(&(self.score + 0.0)).then(self.index.cmp(&other.index))
    }

    /// The `k` best of a row of scores, best first.
    pub fn best_in(scores: &[f32], k: usize) -> Vec<Self> {
        let mut all = Vec::new();
        let mut floor = i32::MIN;
        for (chunk, scores) in scores.chunks(LANES).enumerate() {
            let key = |score: f32| vector::key(score + 0.0);
            if scores.iter().fold(false, |any, &score| any | (key(score) >= floor)) {
                all.extend(scores.iter().enumerate().map(|(lane, &score)| Self::new(chunk * LANES + lane, score)));
            }
            if all.len() > k.saturating_mul(2).max(8 * LANES) {
                floor = key(all.select_nth_unstable_by(k, Self::best_first).1.score);
                all.truncate(k);
            }
        }
        all.sort_unstable_by(Self::best_first);
        all.truncate(k);
        all
    }
}

/// One list of neighbours for each row of a matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours {
    /// List `i` is `entries[bounds[i]..bounds[i + 1]]`.
    pub(super) bounds: Vec<usize>,
    pub(super) entries: Vec<Neighbour>,
}

impl Default for Neighbours {
    fn default() -> Self {
        Self { bounds: vec![0], entries: Vec::new() }
    }
}

impl Neighbours {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Neighbour]> {
        (0..self.len()).map(|row| &self[row])
    }

    pub fn par_iter(&self) -> impl IndexedParallelIterator<Item = &[Neighbour]> {
        (0..self.len()).into_par_iter().with_min_len(JOB).map(|row| &self[row])
    }

    /// The first neighbour of each list.
    pub fn best(&self) -> Vec<usize> {
        self.iter().map(|list| list[0].index()).collect()
    }

    /// The mean score of each list.
    pub fn mean_scores(&self) -> Vec<f32> {
        self.iter().map(|list| vector::mean(list.iter().map(|neighbour| neighbour.score)) as f32).collect()
    }

    /// For each list, the mean of the rows of `vectors` that it names.
    pub fn mean_rows(&self, vectors: &Matrix) -> Matrix {
        let (values, width) = (vectors.values(), vectors.columns());
        vectors.build_rows(
            self.len(),
            width,
            #[inline(always)]
            |row, mean| {
                let share = (self[row].len() as f32).recip();
                for neighbour in &self[row] {
                    vector::add_scaled(mean, share, &values[neighbour.index() * width..][..width]);
                }
            },
        )
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = Neighbour>) {
        self.entries.extend(list);
        self.bounds.push(self.entries.len());
    }

    /// Calls `edit(row, list)` on every list, in parallel.
    pub(super) fn edit(&mut self, edit: impl Fn(usize, &mut [Neighbour]) + Sync) {
        let (bounds, rows) = (&self.bounds, self.bounds.len() - 1);
        let mut rest = self.entries.as_mut_slice();
        let jobs: Vec<_> = (0..rows)
            .step_by(JOB)
            .map(|first| {
                let job = first..rows.min(first + JOB);
                let entries =
                    rest.split_off_mut(..bounds[job.end] - bounds[first]).expect("bounds lie within the entries");
                (job, entries)
            })
            .collect();
        jobs.into_par_iter().for_each(|(job, entries)| {
            let base = bounds[job.start];
            vectorized(
                #[inline(always)]
                || {
                    for row in job {
                        edit(row, &mut entries[bounds[row] - base..bounds[row + 1] - base]);
                    }
                },
            );
        });
    }

    /// Sets every score to `x[row] · y[neighbour] − penalty(row, neighbour)`.
    pub(super) fn score(&mut self, x: &Matrix, y: &Matrix, penalty: impl Fn(usize, usize) -> f32 + Sync) {
        let (width, x, y) = (x.columns(), x.values(), y.values());
        self.edit(
            #[inline(always)]
            |row, list| {
                let vector = &x[row * width..][..width];
                for neighbour in list {
                    let other = &y[neighbour.index() * width..][..width];
                    neighbour.score = vector::dot(vector, other) - penalty(row, neighbour.index());
                }
            },
        );
    }

    /// Each list sorted and cut to `k`.
    pub(super) fn best_of_each(mut self, k: usize) -> Self {
        self.edit(|_, list| list.sort_unstable_by(Neighbour::best_first));
        self.iter().map(|list| &list[..list.len().min(k)]).collect()
    }

    /// For each of the `columns` rows of the other side, the rows that list it, in order.
    /// Also gives, for each entry of the result, the position of the entry that it mirrors.
    pub(super) fn transposed(&self, columns: usize) -> (Self, Vec<u32>) {
        let rows = (0..self.len()).flat_map(|row| self[row].iter().map(move |entry| (row, entry)));
        let mirrored = rows.map(|(row, entry)| (entry.index(), Neighbour::new(row, entry.score)));
        let mut mirrors = vec![0; self.entries.len()];
        (Self::placing(columns, mirrored, |slot, position| mirrors[slot] = position as u32), mirrors)
    }

    /// Each entry in the list that it names, in the order given.
    pub(crate) fn grouped(lists: usize, entries: impl Iterator<Item = (usize, Neighbour)> + Clone) -> Self {
        Self::placing(lists, entries, |_, _| ())
    }

    /// A counting sort, which tells `placed` where each entry went and where it came from.
    fn placing(
        lists: usize,
        entries: impl Iterator<Item = (usize, Neighbour)> + Clone,
        mut placed: impl FnMut(usize, usize),
    ) -> Self {
        let mut bounds = vec![0; lists + 1];
        entries.clone().for_each(|(list, _)| bounds[list + 1] += 1);
        (0..lists).for_each(|list| bounds[list + 1] += bounds[list]);
        let (mut next, mut sorted) = (bounds.clone(), vec![Neighbour::default(); bounds[lists]]);
        entries.enumerate().for_each(|(position, (list, entry))| {
            sorted[next[list]] = entry;
            placed(next[list], position);
            next[list] += 1;
        });
        Self { bounds, entries: sorted }
    }
}

impl Index<usize> for Neighbours {
    type Output = [Neighbour];

    fn index(&self, row: usize) -> &[Neighbour] {
        &self.entries[self.bounds[row]..self.bounds[row + 1]]
    }
}

impl<List: AsRef<[Neighbour]>> FromIterator<List> for Neighbours {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list.as_ref().iter().copied()));
        all
    }
}
