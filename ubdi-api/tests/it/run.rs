use std::sync::{Arc, Mutex};

use ubdi_api::{Checkpoint, Event, Interrupt, Pipeline, Settings, Stage, Value, prelude::*};
use ubdi_datasets::synthetic::Synthetic;

use crate::{assert_close, space, stream};

fn run(pipeline: Value, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
    Pipeline::from_value(pipeline)?.run(spaces, cx)
}

#[test]
fn a_stage_sees_its_words_preprocessed_and_padded() {
    let (x, y) = (random::gaussian(400, 3, &mut stream(0)), random::gaussian(20, 5, &mut stream(1)));
    let (spaces, cx) = (Spaces::new(space(x.clone()), space(y.clone())), &mut Context::seeded(0));
    let given = json!({ "given": { "preprocess": { "source": ["center"], "target": ["unit"] } } });
    let alignment = run(json!({ "initializer": given }), &spaces, cx).unwrap();
    assert_eq!(cx.reports()[0].notes["shapes"], json!([[300, 5], [20, 5]]));
    let transforms = alignment.given_transforms().unwrap();
    // The mean is of every loaded word, and not only of those that the stage sees.
    assert_close(&transforms.source.apply(&x), &x.subtract_from_rows(&x.column_means()).matmul(&Matrix::eye(3, 5)));
    assert_close(&transforms.target.apply(&y), &y.unit_rows());
}

#[test]
fn a_dictionary_crosses_unchanged_unless_there_is_a_handover() {
    let pair = Synthetic { block: 50, ..Synthetic::default() }.generate();
    let pinned = Pair { pinned: true, ..pair.truth.pairs()[499] };
    let seeds: Dictionary = pair.truth.pairs()[..40].iter().copied().chain([pinned]).collect();
    let spaces = pair.spaces.clone().with_seeds(Some(seeds.clone()));
    let handed = |echo: Value| {
        let pipeline = json!({ "initializer": "given", "refiners": [{ "echo": echo }] });
        run(pipeline, &spaces, &mut Context::seeded(0)).unwrap().given_dictionary().unwrap().clone()
    };
    assert_eq!(handed(json!({ "words": 10, "preprocess": ["center"] })), seeds);
    let induced = pair.truth.pairs()[..100].iter().copied().chain([pinned]).collect();
    assert_eq!(handed(json!({ "words": 10, "handover": { "direction": "forward", "words": 100 } })), induced);
}

#[test]
fn a_stage_without_a_usable_result_is_an_error_that_names_it() {
    let spaces = Synthetic::default().generate().spaces;
    let error = |given: Value, spaces: &Spaces| {
        run(json!({ "initializer": given }), spaces, &mut Context::seeded(0)).unwrap_err().to_string()
    };
    assert!(error(json!({ "given": { "scale": 1e30 } }), &spaces).starts_with("`given`: its map is not finite"));
    assert_eq!(error(json!("given"), &spaces.with_seeds(Some(Dictionary::default()))), "`given`: it found no pairs");
}

#[test]
fn an_interrupt_ends_the_rounds_and_skips_later_stages() {
    let (interrupt, log) = (Interrupt::default(), Arc::new(Mutex::new(Vec::new())));
    let (stop, lines) = (interrupt.clone(), log.clone());
    let observer = move |event: Event| match event {
        Event::Started { name, depth, .. } => lines.lock().unwrap().push(format!("{name} at depth {depth}")),
        Event::Round { stage: 2, round: 2, .. } => stop.raise(),
        Event::Finished { report, .. } => lines.lock().unwrap().push(format!("{} rounds", report.rounds)),
        _ => {}
    };
    let cx = &mut Context::new(Settings { interrupt, observer: Some(Arc::new(observer)), ..Settings::default() });
    let pipeline = json!({ "initializer": "given", "refiners": [{ "echo": { "inner": ["echo"] } }, "echo"] });
    assert!(run(pipeline, &Synthetic::default().generate().spaces, cx).unwrap().given_transforms().is_some());
    let expected = ["given at depth 0", "0 rounds", "echo at depth 0", "echo at depth 1", "2 rounds", "3 rounds"];
    assert_eq!(*log.lock().unwrap(), expected);
}

#[test]
fn parallel_jobs_draw_their_own_numbers_at_any_thread_count() {
    let pair = Synthetic { words: 20, ..Synthetic::default() }.generate();
    let echo = Stage::<dyn Refiner>::from_value(json!("echo")).unwrap();
    let draws = |seed, threads| {
        let (cx, start) = (&mut Context::seeded(seed), Alignment::from_dictionary(pair.truth.clone()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cx.parallel(0..7, |_, cx| echo.run(&pair.spaces, start.clone(), cx).unwrap()));
        cx.reports().iter().map(|report| report.notes["draw"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(draws(0, 1), draws(0, 3));
    assert_eq!(std::collections::BTreeSet::from_iter([draws(0, 1), draws(1, 1)].concat()).len(), 14);
}

#[test]
fn a_resumed_pipeline_runs_only_the_rest_and_draws_what_a_whole_run_would() {
    let spaces = Synthetic { words: 20, ..Synthetic::default() }.generate().spaces;
    let echoes =
        |count| Pipeline::from_value(json!({ "initializer": "given", "refiners": vec!["echo"; count] })).unwrap();
    let draws = |cx: &Context| Vec::from_iter(cx.reports().iter().map(|report| report.notes.get("draw").cloned()));
    let whole = &mut Context::seeded(7);
    let expected = echoes(3).run(&spaces, whole).unwrap();

    // The alignments do not depend on the seed, so another seed's checkpoints serve.
    let mut checkpoints = Vec::new();
    echoes(1).resume(&spaces, None, &mut Context::seeded(8), |reached| checkpoints.push(reached.clone())).unwrap();
    assert_eq!(Vec::from_iter(checkpoints.iter().map(Checkpoint::stages)), [1, 2]);
    for from in checkpoints {
        let (done, cx) = (from.stages(), &mut Context::seeded(7));
        assert_eq!(echoes(3).resume(&spaces, Some(from), cx, |_| {}).unwrap(), expected);
        assert_eq!(draws(cx), draws(whole)[done..]);
    }
}

#[test]
fn pinned_pairs_outlive_a_refiner_that_gives_only_a_map() {
    let pair = Synthetic::default().generate();
    let pinned: Dictionary = pair.truth.pairs()[..40].iter().map(|&pair| Pair { pinned: true, ..pair }).collect();
    let spaces = pair.spaces.clone().with_seeds(Some(pinned.clone()));
    let pipeline = json!({ "initializer": "given", "refiners": ["map-only"] });
    let found = run(pipeline, &spaces, &mut Context::seeded(0)).unwrap();
    assert_eq!(found.pinned(), pinned);
    assert!(found.dictionary(&spaces).len() > pinned.len(), "the pairs that the map induces cross too");
}
