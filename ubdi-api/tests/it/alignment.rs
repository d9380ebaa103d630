use ubdi_api::prelude::*;
use ubdi_datasets::synthetic::Synthetic;

use crate::{assert_close, space, stream};

#[test]
fn a_transform_does_its_steps_in_order_on_more_rows_than_one_block() {
    let (x, map) = (random::gaussian(13_000, 3, &mut stream(0)), random::gaussian(3, 2, &mut stream(1)));
    let transform = Transform::from(Step::Normalize).then(map.clone()).then(Step::Subtract(vec![1.0, -2.0]));
    let expected = x.unit_rows().matmul(&map).subtract_from_rows(&[1.0, -2.0]);
    assert_eq!((transform.output_width(3), transform.output_width(2)), (Some(2), None));
    let view = space(x).then(transform);
    assert_close(&view.head(5).rows(&[12_999, 2]), &expected.gather(&[12_999, 2]));
    assert_close(&Matrix::new(1, 2, view.mean()), &Matrix::new(1, 2, expected.column_means()));
    assert_close(&view.second_moment(), &expected.transposed_matmul(&expected).map(|sum| sum / 13_000.0));
    assert_close(view.vectors(), &expected);
}

#[test]
fn directions_join_the_two_lists_of_matches() {
    let pairs = |direction| {
        let dictionary = Dictionary::from_matches(direction, &[1, 1, 5], &[2, 0]);
        dictionary.pairs().iter().map(|pair| (pair.source, pair.target)).collect::<Vec<_>>()
    };
    assert_eq!(pairs(Direction::Forward), [(0, 1), (1, 1), (2, 5)]);
    assert_eq!(pairs(Direction::Backward), [(2, 0), (0, 1)]);
    assert_eq!(pairs(Direction::Union), [(0, 1), (1, 1), (2, 5), (2, 0), (0, 1)]);
    assert_eq!(pairs(Direction::Intersection), [(0, 1)]);
}

#[test]
fn covariances_weigh_every_pair_whether_in_view_or_not() {
    let stream = &mut stream(0);
    let (x, y) = (random::gaussian(60, 4, stream), random::gaussian(50, 3, stream));
    for (pairs, in_view) in [(0, 60), (5, 60), (200, 60), (200, 10)] {
        let mut pair =
            |_| Pair { weight: stream.random(), ..Pair::new(stream.random_range(0..60), stream.random_range(0..50)) };
        let dictionary: Dictionary = (0..pairs).map(&mut pair).collect();
        let spaces = Spaces::new(space(x.clone()), space(y.clone())).head(in_view);
        let (x, y) = (x.gather(&dictionary.sources()), y.gather(&dictionary.targets()));
        let weighted = |left: &Matrix, right: &Matrix| left.scale_rows(&dictionary.weights()).transposed_matmul(right);
        assert_close(&dictionary.cross_covariance(&spaces), &weighted(&x, &y));
        let (xx, yy) = dictionary.covariances(&spaces);
        assert_close(&xx, &weighted(&x, &x));
        assert_close(&yy, &weighted(&y, &y));
    }
}

#[test]
fn a_dictionary_gives_the_map_and_a_map_the_dictionary() {
    let pair = Synthetic::default().generate();
    let spaces = pair.spaces.unit();
    let from_dictionary = Alignment::from_dictionary(pair.truth.clone());
    assert_close(&from_dictionary.rotation(&spaces), &pair.rotation);
    assert_eq!(pair.accuracy(&from_dictionary), 1.0);

    let from_map = Alignment::from_map(&spaces, pair.rotation.clone());
    assert_eq!(from_map.induce(&spaces, Direction::Intersection), pair.truth);
    assert_eq!(from_map.dictionary(&spaces).len(), 2 * pair.truth.len());
}

#[test]
fn a_map_is_kept_in_its_own_spaces_and_derived_anew_in_others() {
    let pair = Synthetic::default().generate();
    let stretched = pair.rotation.map(|entry| 3.0 * entry);
    let alignment = Alignment::from_map(&pair.spaces, stretched.clone());
    assert_eq!(alignment.rotation(&pair.spaces), stretched);
    assert_close(&alignment.rotation(&pair.spaces.unit()), &pair.rotation);

    let turn = random::orthogonal(16, &mut stream(1));
    let turned = Spaces::new(pair.spaces.source.clone(), pair.spaces.target.then(turn.clone()));
    assert_close(&alignment.rotation(&turned), &pair.rotation.matmul(&turn));
}
