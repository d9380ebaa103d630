//! The aligned words in two dimensions.

use ubdi_api::{Matrix, Sides, Space};

use super::chart::{Axis, Chart, Mark, Point};
use crate::Translation;

/// The picture samples this many of the first words of each side.
const WORDS: usize = 3000;
const DOTS: usize = 750;
/// This many pairs choose the axes, and are labelled where there is room.
const PAIRS: usize = 200;
const MAX_LABELS: usize = 45;
const MAX_LABEL_LETTERS: usize = 16;
/// The room that a label needs, as shares of the picture's width and height.
const LABEL_ROOM: (f64, f64) = (0.17, 0.06);

/// There is no picture of fewer than three words or two dimensions.
pub(super) fn chart(shared: Sides<&Space>, entries: &[(&str, Translation)]) -> Option<Chart> {
    let entries = &entries[..entries.len().min(WORDS)];
    if entries.len() < 3 || shared.source.width() < 2 {
        return None;
    }
    // From the rarer end, where words say more than "the" does.
    let pairs = Vec::from_iter(entries.iter().rev().step_by(entries.len().div_ceil(PAIRS)));
    let vectors_of = |space: &Space, words: Vec<&str>| {
        space.rows(&Vec::from_iter(words.iter().filter_map(|word| space.vocabulary().row(word))))
    };
    let sources = vectors_of(shared.source, pairs.iter().map(|(word, _)| *word).collect());
    let targets = vectors_of(shared.target, pairs.iter().map(|(_, best)| best.word).collect());
    let axes = leading_axes(&sources.add_scaled(1.0, &targets));
    let project = |vectors: &Matrix| -> Vec<Point> {
        vectors.matmul(&axes).iter_rows().map(|row| (row[0].into(), row[1].into())).collect()
    };
    let sample = |words: usize| Vec::from_iter((0..words).step_by(words.div_ceil(DOTS)));
    let clouds = shared.map(|space| project(&space.rows(&sample(space.len().min(WORDS)))));
    let links = pairs.iter().zip(project(&sources).into_iter().zip(project(&targets)));
    let links = links.map(|((word, best), ends)| (format!("{} → {}", short(word), short(best.word)), ends.into()));
    let links = spaced_out(links, &clouds.source);

    let chart = Chart::new("", Axis::Linear("first principal axis"), Axis::Linear("second principal axis")).wide();
    let chart = chart.series(Mark::Cloud, "source", clouds.source).series(Mark::Cloud, "target", clouds.target);
    Some(links.into_iter().fold(chart, |chart, (label, ends)| chart.link(label, ends)))
}

/// Through the rows' products with each other, which costs the same at any width.
fn leading_axes(vectors: &Matrix) -> Matrix {
    let centred = vectors.subtract_from_rows(&vectors.column_means());
    let weights = centred.matmul_transposed(&centred).symmetric_eigen().vectors.slice_columns(0..2);
    weights.transposed_matmul(&centred).unit_rows().transpose()
}

/// Chosen by place and never by score, so that they are a fair sample.
fn spaced_out(links: impl Iterator<Item = (String, [Point; 2])>, cloud: &[Point]) -> Vec<(String, [Point; 2])> {
    let extent = |read: fn(&Point) -> f64| {
        cloud.iter().map(read).fold(f64::MIN, f64::max) - cloud.iter().map(read).fold(f64::MAX, f64::min)
    };
    let room = (LABEL_ROOM.0 * extent(|point| point.0), LABEL_ROOM.1 * extent(|point| point.1));
    let mut kept: Vec<(String, [Point; 2])> = Vec::new();
    for (label, ends) in links {
        let own = ends[0];
        let mut others = kept.iter().map(|(_, ends)| ends[0]);
        if kept.len() < MAX_LABELS && others.all(|(x, y)| (x - own.0).abs() > room.0 || (y - own.1).abs() > room.1) {
            kept.push((label, ends));
        }
    }
    kept
}

fn short(word: &str) -> String {
    word.char_indices().nth(MAX_LABEL_LETTERS).map_or(word.into(), |(end, _)| format!("{}…", &word[..end]))
}
