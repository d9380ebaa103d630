use ubdi_api::{
    Pipeline, RowOrder, Vocabulary,
    kernels::random::{SeedableRng, Stream},
    prelude::*,
};
use ubdi_datasets::synthetic::{KnownPair, Twin};
use ubdi_topics as _;

/// Words that each hold a few of 24 overlapping topics of unequal size, and their twin.
fn topical_twin(block: usize) -> KnownPair {
    let stream = &mut Stream::seed_from_u64(5);
    let holds = Matrix::from_fn(1500, 24, |_, topic| {
        f32::from(stream.random_bool(0.03 + 0.005 * topic as f64)) * stream.random_range(1.0..3.0)
    });
    let vectors = holds.matmul(&random::gaussian(24, 32, stream)).add_scaled(0.5, &random::gaussian(1500, 32, stream));
    Twin { block, ..Twin::default() }.of(&Space::new(Vocabulary::numbered(1500), vectors))
}

fn align(spaces: &Spaces) -> Alignment {
    let pipeline = Pipeline::from_value(json!({ "initializer": { "topics": { "draws": 4 } } })).unwrap();
    pipeline.run(spaces, &mut Context::seeded(0)).unwrap()
}

#[test]
fn matched_topics_alone_align_a_twin() {
    let pair = topical_twin(500);
    assert!(pair.accuracy(&align(&pair.spaces)) > 0.5);
}

#[test]
fn rows_in_no_order_are_not_read_as_ranks() {
    let unordered = |space: &Space, vectors: Matrix| {
        Space::new(Vocabulary::new(space.words().to_vec()).with_order(RowOrder::Arbitrary), vectors)
    };
    let pair = topical_twin(1);
    let parallel = pair.spaces.map(|space| unordered(space, space.vectors().clone()));
    let backwards = unordered(&parallel.target, parallel.target.vectors().gather(&Vec::from_iter((0..1500).rev())));
    let reversed = Spaces::new(parallel.source.clone(), backwards);
    // The maps serve either order of rows, so they can be scored on the same pair.
    let [with_parallel_rows, with_reversed_rows] = [parallel, reversed].map(|spaces| pair.accuracy(&align(&spaces)));
    assert!(with_reversed_rows > 0.5 && (with_parallel_rows - with_reversed_rows).abs() < 0.1);
}
