//! The library as a Rust program uses it.

use ubdi::{
    Aligner, Config, Error, Listener, Pairs, Seeds, Update, Vectors,
    api::{
        Interrupt,
        kernels::random::{self, SeedableRng, Stream},
    },
};

const TARGETS: usize = 300;
/// More than are mapped at once.
const SOURCES: usize = 70_000;

/// Each source is a noisy, rotated copy of the target whose number it has, modulo `TARGETS`.
fn long_pair() -> (Aligner, [Vectors; 2]) {
    let stream = &mut Stream::seed_from_u64(0);
    let y = random::gaussian(TARGETS, 24, stream);
    let copies = y.gather(&Vec::from_iter((0..SOURCES).map(|row| row % TARGETS)));
    let x = copies.add_scaled(0.1, &random::gaussian(SOURCES, 24, stream)).matmul(&random::orthogonal(24, stream));
    let spaces = [("a", x), ("b", y)].map(|(prefix, rows)| Vectors::Rows {
        words: Some((0..rows.rows()).map(|row| format!("{prefix}{row}")).collect()),
        values: rows.values().to_vec(),
        width: rows.columns(),
    });
    let seeds = Seeds::Pairs(Pairs::Words((0..100).map(|row| (format!("a{row}"), format!("b{row}"))).collect()));
    (Aligner { seeds, ..Aligner::new(Config::preset("procrustes").unwrap()) }, spaces)
}

#[test]
fn a_long_source_is_matched_in_both_directions() {
    let (aligner, [source, target]) = long_pair();
    let model = aligner.align(source, target).unwrap();
    let number = |word: &str| word[1..].parse::<usize>().unwrap();
    let right = model.dictionary().filter(|(word, best)| number(word) % TARGETS == number(best.word));
    assert_eq!(right.count(), SOURCES);

    let model = model.reversed();
    assert!(model.dictionary().any(|(_, best)| number(best.word) > SOURCES / 2));
    for (word, best) in model.dictionary() {
        assert_eq!(number(best.word) % TARGETS, number(word));
    }
}

#[test]
fn a_run_that_is_not_to_be_kept_stops_within_its_last_pass() {
    let ((aligner, [source, target]), interrupt) = (long_pair(), Interrupt::default());
    let raised = interrupt.clone();
    let listener = Listener::new(move |update| {
        if matches!(update, Update::Status(status) if status().0 == "matching every word: 50%") {
            raised.raise();
        }
    });
    let outcome = Aligner { listener, interrupt, keep_interrupted: false, ..aligner }.align(source, target);
    assert!(matches!(outcome, Err(Error::Interrupted)));
}
