use ubdi_api::{Stage, StageReport, Value, prelude::*};
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_idr as _;

/// Notes what it is given, and solves Procrustes.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Spy {}

register!(Plugin::refiner::<Spy>("spy", "For tests"));

impl Refiner for Spy {
    fn refine(&self, spaces: &Spaces, start: Alignment, cx: &mut Context) -> Result<Alignment> {
        let dictionary = start.dictionary(spaces);
        cx.note("width", spaces.source.width());
        cx.note("pairs", dictionary.len());
        cx.note("pinned", start.pinned().len());
        cx.note("has-map", start.given_transforms().is_some());
        Ok(Alignment::from_map(spaces, dictionary.procrustes(spaces)).with_dictionary(dictionary))
    }
}

fn run(stage: Value, pair: &KnownPair, start: &Dictionary) -> Result<(Alignment, StageReport)> {
    let (cx, start) = (&mut Context::seeded(0), Alignment::from_dictionary(start.clone()));
    let alignment = Stage::<dyn Refiner>::from_value(stage)?.run(&pair.spaces, start, cx)?;
    Ok((alignment, cx.reports()[0].clone()))
}

fn spied(report: &StageReport, key: &str) -> Value {
    report.stages.iter().map(|stage| stage.notes[key].clone()).collect()
}

/// One pair in five is right.
fn poor_start(pair: &KnownPair) -> Dictionary {
    let guess = |pair: &Pair| (pair.source, if pair.source.is_multiple_of(5) { pair.target } else { pair.source });
    pair.truth.pairs().iter().map(guess).collect()
}

#[test]
fn widths_double_up_to_what_the_reducer_leaves() {
    let pair = Synthetic { words: 400, width: 300, ..Synthetic::default() }.generate();
    let widths = |mut parameters: Value| {
        parameters["stages"] = json!(["spy"]);
        spied(&run(json!({ "idr": parameters }), &pair, &pair.truth).unwrap().1, "width")
    };
    assert_eq!(widths(json!({})), json!([50, 100, 200, 299]));
    assert_eq!(widths(json!({ "reduce": "pca" })), json!([50, 100, 200, 300]));
    assert_eq!(widths(json!({ "start": 300 })), json!([299]));
    assert_eq!(widths(json!({ "stop": 100 })), json!([50, 100]));
    assert_eq!(widths(json!({ "stop": 300 })), json!([50, 100, 200, 299]));
}

#[test]
fn only_frequent_translations_and_pinned_pairs_are_carried() {
    let pair = Synthetic::default().generate();
    let start = pair.truth.pairs().iter().map(|&pair| Pair { pinned: pair.source < 7, ..pair }).collect();
    let (_, report) = run(json!({ "idr": { "start": 8, "carry": 100, "stages": ["spy"] } }), &pair, &start).unwrap();
    assert_eq!(spied(&report, "pairs"), json!([500, 107]));
    assert_eq!(spied(&report, "pinned"), json!([7, 7]));
    assert_eq!(spied(&report, "has-map"), json!([false, false]));
}

#[test]
fn one_width_without_dropping_is_its_stages_on_rotated_input() {
    let pair = Synthetic { noise: 0.5, ..Synthetic::default() }.generate();
    let (sdi, start) = (json!({ "sdi": { "keep": 1, "patience": 2, "refresh": 1 } }), poor_start(&pair));
    let idr = json!({ "idr": { "start": 16, "reduce": { "dropmax": { "drop": 0 } }, "stages": [sdi] } });
    let cosines = |stage: Value| {
        let shared = run(stage, &pair, &start).unwrap().0.shared(&pair.spaces);
        shared.source.vectors().matmul_transposed(shared.target.vectors())
    };
    assert!(cosines(idr).max_difference(&cosines(sdi)) < 1e-3);
}

#[test]
fn it_recovers_from_a_dominant_direction_that_defeats_its_stages() {
    let pair = Synthetic { width: 24, dominant_direction: 1.0, ..Synthetic::default() }.generate();
    let accuracy = |reduce: Value| {
        let idr = json!({ "idr": { "start": 8, "reduce": reduce, "stages": [{ "sdi": { "patience": 8 } }] } });
        pair.accuracy(&run(idr, &pair, &poor_start(&pair)).unwrap().0)
    };
    let (with, without) = (accuracy(json!("dropmax")), accuracy(json!("pca")));
    assert!(with > 0.95 && without < 0.7, "{with} with dropmax, {without} without");
}

#[test]
fn settings_that_would_be_ignored_are_refused() {
    let pair = Synthetic::default().generate();
    let error = |parameters: Value| run(json!({ "idr": parameters }), &pair, &pair.truth).unwrap_err().to_string();
    assert!(error(json!({ "reduce": "unit" })).contains("`unit` takes no `width`"));
    assert!(error(json!({ "preprocess": ["unit"] })).contains("give `preprocess` to them"));
}
