use ubdi_api::{
    RowKind, RowOrder, Vocabulary,
    measure::{Judgement, Reason, Verdict},
    prelude::*,
};
use ubdi_datasets::synthetic::Synthetic;

use crate::{space, stream};

/// Parallel sentences, each of whose vectors is its row.
fn counting(rows: usize) -> Spaces {
    let side = || space(Matrix::from_fn(rows, 1, |row, _| row as f32));
    Spaces::new(side(), side())
}

#[test]
fn words_keep_their_order_and_so_does_what_they_are_aligned_with() {
    let words =
        Space::new(Vocabulary::numbered(50).with_order(RowOrder::Frequency), counting(50).source.vectors().clone());
    let spaces = Spaces::new(words, counting(50).target);
    assert_eq!(spaces.row_kind(), RowKind::Words);
    assert_eq!(spaces.shuffled(10).vectors(), spaces.vectors());
}

#[test]
fn leading_sentences_come_from_the_whole_file_and_not_from_the_same_rows_of_both() {
    let drawn = counting(10_000).shuffled(500);
    let (x, y) = drawn.vectors();
    for side in [x, y] {
        assert!(side.rows() == 500 && (4500.0..5500.0).contains(&side.column_means()[0]));
    }
    let shared = x.values().iter().filter(|row| y.values().contains(row)).count();
    assert!(shared < 50, "{shared}, where 25 are expected");
}

#[test]
fn seed_pairs_follow_their_rows_however_few_are_drawn() {
    let seeds = (0..40).map(|row| (row / 2 * 7, 999 - row)).collect::<Dictionary>();
    let drawn = counting(1000).with_seeds(Some(seeds.clone())).shuffled(60);
    let (x, y) = drawn.seeds.as_ref().unwrap().rows(&drawn);
    let mut found = Vec::from_iter(x.values().iter().zip(y.values()).map(|(&x, &y)| (x as usize, y as usize)));
    found.sort_by_key(|pair| std::cmp::Reverse(pair.1));
    assert_eq!(Dictionary::from_iter(found), seeds);
}

#[test]
fn a_wrong_map_of_sentences_fails_only_where_there_are_enough_to_tell() {
    for (words, expected) in
        [(300, (Verdict::Unsure, Reason::TooSmall)), (16_000, (Verdict::Failed, Reason::NoAgreement))]
    {
        let sample = |seed| Synthetic { words, width: 32, seed, ..Synthetic::default() }.generate().spaces.source;
        let spaces = Spaces::new(space(sample(0).vectors().clone()), space(sample(1).vectors().clone()));
        let judgement = Judgement::of(&spaces, &Alignment::from_map(&spaces, random::orthogonal(32, &mut stream(0))));
        assert_eq!((judgement.verdict, judgement.reason), expected, "{judgement:?}");
    }
}
