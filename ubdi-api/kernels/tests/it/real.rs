//! On real vectors, every fast search picks the neighbour that flex picks in f32.

use ubdi_api::{Dictionary, Space, Spaces, Step};
use ubdi_conformance::shared;
use ubdi_kernels::{Backend, CSLS_NEIGHBOURS, Csls, Matrix, Search};

use crate::oracle::{every_backend, label};

const LEAST_AGREEMENT: f64 = 0.999;

/// French mapped to another language by the strings that both hold, which needs no further file.
fn aligned(language: &str, prepare: fn(Space) -> Space) -> Option<(Matrix, Matrix)> {
    let spaces = Spaces::new(prepare(shared::space("fr")?), prepare(shared::space(language)?));
    let words = spaces.source.words().iter().enumerate();
    let pairs: Dictionary =
        words.filter_map(|(row, word)| Some((row, spaces.target.vocabulary().row(word)?))).collect();
    let (x, y) = spaces.vectors();
    Some((x.matmul(&pairs.procrustes(&spaces)), y.clone()))
}

fn unit(space: Space) -> Space {
    space.then(Step::Normalize)
}

fn unit_center_unit(space: Space) -> Space {
    let space = unit(space);
    unit(space.then(Step::Subtract(space.mean())))
}

fn assert_agreement(what: &str, backends: &[Backend], neighbours: impl Fn(&Backend) -> Vec<usize>) {
    let exact = Backend::cpu().exact();
    let expected = neighbours(&exact);
    for backend in backends.iter().filter(|&backend| *backend != exact) {
        let same = neighbours(backend).iter().zip(&expected).filter(|(found, expected)| found == expected).count();
        let line = format!("{what}, {}: {same} of {} words", label(backend), expected.len());
        println!("{line}");
        assert!(same as f64 >= LEAST_AGREEMENT * expected.len() as f64, "{line}");
    }
}

#[test]
fn a_sample_of_words_finds_the_exact_neighbours() {
    let Some((x, y)) = aligned("fi", unit_center_unit) else { return };
    let queries = x.gather(&Vec::from_iter((0..x.rows()).step_by(10)));
    assert_agreement("fr-fi", &every_backend(), |backend| Search::new(&queries.on(backend), &y).forward(1).best());
}

#[test]
#[ignore = "takes minutes; run it with --ignored --nocapture for the figures"]
fn all_words_find_the_exact_neighbours() {
    let backends: Vec<_> = every_backend().into_iter().filter(|backend| !backend.is_software_gpu()).collect();
    for (language, name, prepare) in [("fi", "centred", unit_center_unit as fn(_) -> _), ("ja", "not centred", unit)] {
        let Some((x, y)) = aligned(language, prepare) else { return };
        assert_agreement(&format!("fr-{language} {name}, cosine"), &backends, |backend| {
            let (forward, backward) = Search::new(&x.on(backend), &y).two_way(1);
            [forward.best(), backward.best()].concat()
        });
        assert_agreement(&format!("fr-{language} {name}, CSLS"), &backends, |backend| {
            let csls = Csls::new(&x.on(backend), &y.on(backend), CSLS_NEIGHBOURS);
            [csls.forward(usize::MAX), csls.backward(usize::MAX)].concat().iter().map(|best| best.index()).collect()
        });
    }
}
