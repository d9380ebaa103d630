use ubdi_api::{Space, json};
use ubdi_datasets::synthetic::{Perturbation, Synthetic};

fn perturbation(value: ubdi_api::Value) -> Perturbation {
    serde_json::from_value(value).unwrap()
}

#[test]
fn injected_words_lie_in_the_box_at_any_rank_and_leave_the_real_ones_in_order() {
    let pair = Synthetic { words: 403, ..Synthetic::default() }.generate();
    let original = pair.spaces.clone().with_seeds(Some(pair.truth.clone()));
    let perturbed = perturbation(json!({ "noise-injection": 0.25 })).apply(&original);
    let (source, target) = (&perturbed.spaces.source, &perturbed.spaces.target);
    for (before, after, other) in [(&original.source, source, target), (&original.target, target, source)] {
        let (real, added): (Vec<usize>, Vec<usize>) =
            (0..after.len()).partition(|&row| before.vocabulary().row(&after.words()[row]).is_some());
        assert_eq!((real.len(), added.len()), (403, 100));
        assert_eq!(after.rows(&real).values(), before.vectors().values());
        assert!(added[0] < 50 && added[99] > 450);
        assert!(added.iter().all(|&row| other.vocabulary().row(&after.words()[row]).is_none()));
        for column in 0..before.width() {
            let bounds = |space: &Space, rows: &[usize]| {
                let values = rows.iter().map(|&row| space.vectors().row(row)[column]);
                (values.clone().fold(f32::MAX, f32::min), values.fold(f32::MIN, f32::max))
            };
            let ((low, high), (least, most)) = (bounds(after, &real), bounds(after, &added));
            assert!(low <= least && most <= high && most - least > 0.8 * (high - low));
        }
    }
    let moved = perturbed.spaces.seeds.as_ref().unwrap();
    assert_eq!(moved.rows(&perturbed.spaces), pair.truth.rows(&original));
}

#[test]
fn a_perturbation_depends_on_its_own_seed_and_an_empty_one_changes_nothing() {
    let spaces = Synthetic::default().generate().spaces;
    let vectors = |value| perturbation(value).apply(&spaces).spaces.source.vectors().clone();
    assert_eq!(&vectors(json!({})), spaces.source.vectors());
    for kind in ["noise-injection", "gaussian-noise", "dominant-direction"] {
        assert_eq!(vectors(json!({ kind: 0.5 })), vectors(json!({ kind: 0.5 })));
        assert_ne!(vectors(json!({ kind: 0.5 })), vectors(json!({ kind: 0.5, "seed": 1 })));
    }
}
