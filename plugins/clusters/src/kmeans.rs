use ubdi_api::{
    Matrix,
    kernels::{
        Neighbour, Neighbours, nearest,
        random::{IndexedRandom, RngExt, Stream},
    },
};

/// The k-means++ start: each centre is drawn by its squared distance from those before it.
pub fn spread_centres(points: &Matrix, count: usize, stream: &mut Stream) -> Matrix {
    let (rows, squares): (Vec<usize>, _) = ((0..points.rows()).collect(), points.row_dots(points));
    let mut chosen = vec![stream.random_range(0..points.rows())];
    let mut distances = vec![f32::MAX; points.rows()];
    while chosen.len() < count {
        let last = chosen[chosen.len() - 1];
        let dots = points.matmul_transposed(&points.gather(&[last]));
        for ((distance, square), dot) in distances.iter_mut().zip(&squares).zip(dots.values()) {
            *distance = distance.min((square + squares[last] - 2.0 * dot).max(0.0));
        }
        // There is nothing to draw once every point is a centre.
        chosen.push(*rows.choose_weighted(stream, |&row| f64::from(distances[row])).unwrap_or(&last));
    }
    points.gather(&chosen)
}

/// Lloyd's iterations from the given centres, of which there must be no more than points.
pub fn kmeans(points: &Matrix, mut centres: Matrix, max_rounds: usize) -> Matrix {
    let mut labels = Vec::new();
    for _ in 0..max_rounds {
        let next = nearest(points, &centres);
        if next == labels {
            break;
        }
        labels = next;
        centres = members(points, &centres, &labels).mean_rows(points);
    }
    centres
}

/// The points of each cluster. An empty one starts again at a point far from its own centre.
fn members(points: &Matrix, centres: &Matrix, labels: &[usize]) -> Neighbours {
    let mut members = vec![Vec::new(); centres.rows()];
    labels.iter().enumerate().for_each(|(point, &label)| members[label].push(Neighbour::new(point, 0.0)));
    let empty: Vec<_> = members.iter_mut().filter(|list| list.is_empty()).collect();
    if !empty.is_empty() {
        let gaps = points.add_scaled(-1.0, &centres.gather(labels));
        let farthest = Neighbour::best_in(&gaps.row_dots(&gaps), empty.len());
        empty.into_iter().zip(farthest).for_each(|(list, point)| list.push(point));
    }
    members.into_iter().collect()
}
