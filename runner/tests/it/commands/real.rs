//! The real binary on real vectors.

use ubdi_conformance::shared;

use super::json_of;
use crate::desk::{Desk, succeeds};

fn align(desk: &Desk, target: &str, arguments: &str, seeded: bool) -> Option<ubdi::api::Value> {
    let dictionary = |half: &str| shared::path(&format!("data/dictionaries/fr-{target}.{half}.tsv"));
    let mut command = desk.ubdi(&format!("align -o m --force {arguments}"));
    command.args([shared::vectors("fr")?, shared::vectors(target)?]).arg("--gold").arg(dictionary("test")?);
    if seeded {
        command.arg("--dictionary").arg(dictionary("train")?);
    }
    Some(json_of(&mut command))
}

/// The expected figures are VecMap's own, on the same files.
#[test]
fn supervised_presets_score_as_vecmap_does() {
    let expected = [
        ("fi", "procrustes", vec![("nn", 51.36), ("csls", 54.94), ("inverted-softmax", 48.47)]),
        ("ja", "procrustes", vec![("nn", 44.85), ("csls", 53.25), ("inverted-softmax", 51.69)]),
        ("fi", "vecmap-supervised", vec![("nn", 51.79), ("csls", 55.88)]),
        ("ja", "vecmap-supervised", vec![("nn", 48.48), ("csls", 54.72)]),
    ];
    for (target, preset, scores) in expected {
        let desk = Desk::new();
        let Some(outcome) = align(&desk, target, &format!("--preset {preset}"), true) else { return };
        assert_eq!(outcome["verdict"], "aligned");
        let gold = shared::path(&format!("data/dictionaries/fr-{target}.test.tsv")).unwrap();
        for (retrieval, score) in scores {
            let found = json_of(desk.ubdi(&format!("evaluate --retrieval {retrieval} m")).arg(&gold))["p_at_1"]
                .as_f64()
                .unwrap();
            assert!((100.0 * found - score).abs() <= 0.3, "fr-{target}, {preset}, {retrieval}: {found}");
        }
    }
}

#[test]
fn french_and_japanese_align_from_the_vectors_alone() {
    let desk = Desk::new();
    let Some(outcome) = align(&desk, "ja", "--preset unsupervised", false) else { return };
    assert!(outcome["verdict"] == "aligned" && outcome["evaluation"]["p_at_1"].as_f64().unwrap() >= 0.53, "{outcome}");
    assert!(succeeds(&mut desk.ubdi("translate m eau -k 1")).out.starts_with("eau\t水\t"));
}
