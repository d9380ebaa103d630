//! Searches in which rows meet only within their group.

use rayon::prelude::*;

use super::{Search, Side};

/// Some rows of `x`, and some of `y`.
pub type Group = (Vec<usize>, Vec<usize>);

impl Search<'_> {
    /// [`rough_best`](Self::rough_best) within each group. Every row must be in exactly one, and
    /// every group must hold rows of both sides.
    pub fn rough_best_within(&self, groups: &[Group]) -> (Vec<usize>, Vec<usize>) {
        let (mut forward, mut backward) = (vec![0; self.x.len()], vec![0; self.y.len()]);
        for ((rows, columns), (best_columns, best_rows)) in groups.iter().zip(self.best_places(groups)) {
            rows.iter().zip(best_columns).for_each(|(&row, best)| forward[row] = columns[best]);
            columns.iter().zip(best_rows).for_each(|(&column, best)| backward[column] = rows[best]);
        }
        (forward, backward)
    }

    fn best_places(&self, groups: &[Group]) -> Vec<Group> {
        #[cfg(feature = "wgpu")]
        if let Some(found) = crate::resident::best_in_groups(
            (&self.x.vectors, |row| self.x.penalty(row)),
            (&self.y.vectors, |row| self.y.penalty(row)),
            groups,
        ) {
            return found;
        }
        let part = |side: &Side, rows: &[usize]| {
            (side.vectors.gather(rows), Vec::from_iter(rows.iter().map(|&row| side.penalty(row))))
        };
        let search = |(rows, columns): &Group| {
            let ((x, x_penalties), (y, y_penalties)) = (part(&self.x, rows), part(&self.y, columns));
            Search::new(&x, &y).x_penalties(&x_penalties).y_penalties(&y_penalties).rough_best()
        };
        groups.par_iter().map(search).collect()
    }
}
