//! One language, two corpora.

use std::collections::BTreeSet;

use ubdi::{
    api::{Space, kernels::Search},
    datasets::synthetic::{KnownPair, Synthetic, Twin},
};
use ubdi_conformance::shared;

use super::{
    apply::{save, space},
    desk, json_of,
};
use crate::desk::{Desk, fails, succeeds};

/// Aligns a space with its copy, in which each word of `changed` has the vector of the next.
fn desk_with_changes(pair: &KnownPair, changed: &[usize]) -> Desk {
    let (desk, source) = (Desk::new(), &pair.spaces.source);
    let mut meanings = Vec::from_iter(0..source.len());
    changed.iter().zip(changed.iter().cycle().skip(1)).for_each(|(&word, &next)| meanings[next] = word);
    let mut words = vec![""; source.len()];
    pair.truth.pairs().iter().for_each(|both| words[both.target] = &source.words()[meanings[both.source]]);
    save(&desk, "old.npy", source.words(), source.vectors().clone());
    save(&desk, "new.npy", words, pair.spaces.target.vectors().clone());
    succeeds(&mut desk.ubdi("align old.npy new.npy -o m --preset same-language"));
    desk
}

fn assert_changes_come_first(desk: &Desk, source: &Space, changed: &[usize]) {
    let shifts = json_of(&mut desk.ubdi(&format!("compare m -n {}", changed.len())));
    let found = BTreeSet::from_iter(shifts.as_array().unwrap().iter().map(|shift| shift["word"].as_str().unwrap()));
    assert_eq!(found, changed.iter().map(|&row| source.words()[row].as_str()).collect());
}

#[test]
fn planted_changes_come_first_with_their_ranks_and_neighbours() {
    let (pair, changed) = (Synthetic { noise: 0.1, width: 32, ..Synthetic::default() }.generate(), [3, 90, 250, 499]);
    let desk = desk_with_changes(&pair, &changed);
    assert_changes_come_first(&desk, &pair.spaces.source, &changed);
    let first = &json_of(&mut desk.ubdi("compare m -k 3"))[0];
    for (side, file) in [("source", "old.npy"), ("target", "new.npy")] {
        let own = space(&desk, file);
        let (row, unit) = (own.vocabulary().row(first["word"].as_str().unwrap()).unwrap(), own.vectors().unit_rows());
        let nearest = Search::new(&unit.gather(&[row]), &unit).forward(4);
        assert_eq!(first["rank"][side], row + 1);
        let nearest = nearest[0][1..].iter().map(|found| own.words()[found.index()].as_str());
        assert_eq!(first["neighbours"][side], ubdi::api::Value::from_iter(nearest));
    }
    let table = succeeds(&mut desk.ubdi("compare m --max-rank 200 -n 1000")).out;
    let ranks = table.lines().skip(1).flat_map(|line| line.split('\t').skip(2).take(2));
    assert!(ranks.map(|rank| rank.parse::<usize>().unwrap()).max().is_some_and(|rank| rank <= 200));
}

#[test]
fn planted_changes_come_first_in_a_noisy_copy_of_french() {
    let Some(french) = shared::space("fr") else { return };
    let pair = Twin { words: 5000, noise: 0.5, ..Twin::default() }.of(&french);
    let changed = Vec::from_iter((100..5000).step_by(100));
    assert_changes_come_first(&desk_with_changes(&pair, &changed), &french, &changed);
}

#[test]
fn same_language_keeps_each_space_s_own_cosines() {
    let desk =
        desk_with_changes(&Synthetic { noise: 0.3, dominant_direction: 0.1, ..Synthetic::default() }.generate(), &[]);
    for (side, file) in [("source", "old.npy"), ("target", "new.npy")] {
        succeeds(&mut desk.ubdi(&format!("apply m {file} --side {side} --into shared -o out.npy --force")));
        let [before, after] = [file, "out.npy"].map(|name| space(&desk, name).vectors().unit_rows());
        assert!(before.matmul_transposed(&before).max_difference(&after.matmul_transposed(&after)) < 1e-5);
    }
}

#[test]
fn spaces_that_share_no_word_cannot_be_compared() {
    let desk = desk();
    succeeds(&mut desk.ubdi("align s.vec t.vec -o m --preset procrustes --dictionary train.tsv"));
    fails(&mut desk.ubdi("compare m"), "share no word");
}
