use std::sync::Mutex;

use ubdi_api::{Effort, Pipeline, Settings, StageReport, Value, Vocabulary, kernels::random::SeedableRng, prelude::*};
use ubdi_best_of as _;
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_lexical as _;

fn pair() -> KnownPair {
    Synthetic::default().generate()
}

/// The true map if `turn` is 0, and otherwise a random one.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Turned {
    turn: u64,
}

register!(Plugin::initializer::<Turned>("turned", ""));

impl Initializer for Turned {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        let wrong = random::orthogonal(16, &mut random::Stream::seed_from_u64(self.turn));
        Ok(Alignment::from_map(spaces, if self.turn == 0 { pair().rotation } else { wrong }))
    }
}

/// How many pairs each run of `spy` found among the seeds, and in its start.
static SEEN: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Spy {}

register!(Plugin::refiner::<Spy>("spy", ""));

impl Refiner for Spy {
    fn refine(&self, spaces: &Spaces, start: Alignment, _: &mut Context) -> Result<Alignment> {
        SEEN.lock().unwrap().push((spaces.seeds.as_ref().unwrap().len(), start.dictionary(spaces).len()));
        Ok(Alignment::from_map(spaces, start.rotation(spaces)))
    }
}

fn run(pipeline: Value, spaces: &Spaces, effort: Effort) -> Result<(Alignment, StageReport)> {
    let mut cx = Context::new(Settings { effort, ..Settings::default() });
    let alignment = Pipeline::from_value(pipeline)?.run(spaces, &mut cx)?;
    Ok((alignment, cx.reports().last().unwrap().clone()))
}

fn choose(parameters: Value, effort: Effort) -> Result<(Alignment, StageReport)> {
    run(json!({ "initializer": { "best-of": parameters } }), &pair().spaces, effort)
}

fn turned(turn: u64) -> Value {
    json!({ "initializer": { "turned": { "turn": turn } } })
}

fn trials(report: &StageReport) -> &Vec<Value> {
    report.notes["trials"].as_array().unwrap()
}

#[test]
fn the_true_map_wins_among_nine_random_ones_wherever_it_stands() {
    for place in [0, 4, 9] {
        let turns: Vec<u64> = (0..10).map(|position| if position == place { 0 } else { position + 1 }).collect();
        let (alignment, report) =
            choose(json!({ "candidates": [turned(0)], "vary": { "turned.turn": turns } }), Effort::Normal).unwrap();
        assert_eq!((&report.notes["winner"], pair().accuracy(&alignment)), (&json!(place), 1.0));
        assert!(trials(&report).len() == 10 && trials(&report).iter().all(|trial| trial["score"].is_f64()));
    }
}

#[test]
fn restarts_and_variants_multiply() {
    let vary = json!({ "turned.turn": [1, 2], "turned.words": [100, 200, 300] });
    let candidates = json!([turned(0), { "initializer": "turned", "restarts": 1 }]);
    let (_, report) = choose(json!({ "candidates": candidates, "restarts": 2, "vary": vary }), Effort::Normal).unwrap();
    assert_eq!((report.rounds, report.stages.len()), (18, 18));
}

#[test]
fn a_candidate_runs_only_on_its_kind_of_rows() {
    let candidates = ["words", "sentences"].map(|rows| json!({ "rows": rows, "initializer": "turned" }));
    let pipeline = json!({ "initializer": { "best-of": { "candidates": candidates } } });
    let unnamed = pair().spaces.map(|space| Space::new(Vocabulary::numbered(space.len()), space.vectors().clone()));
    for (position, spaces) in [pair().spaces, unnamed].iter().enumerate() {
        let (_, report) = run(pipeline.clone(), spaces, Effort::Normal).unwrap();
        assert_eq!(Vec::from_iter(trials(&report).iter().map(|trial| &trial["candidate"])), [position]);
    }
}

#[test]
fn until_aligned_stops_at_the_first_sure_candidate_that_the_effort_allows() {
    let costly = json!({ "effort": "thorough", "initializer": "turned" });
    let parameters = json!({ "until": "aligned", "candidates": [turned(1), costly, turned(2)] });
    let verdicts = |effort| {
        let (_, report) = choose(parameters.clone(), effort).unwrap();
        trials(&report).iter().map(|trial| trial["verdict"] == "aligned").collect::<Vec<_>>()
    };
    assert_eq!(verdicts(Effort::Thorough), [false, true]);
    assert_eq!(verdicts(Effort::Normal), [false, false]);
}

#[test]
fn a_candidate_that_lacks_seeds_is_skipped_and_one_that_errs_is_recorded() {
    let candidates = json!([{ "initializer": "dictionary" }, { "initializer": "identical" }, turned(0)]);
    let (alignment, report) = choose(json!({ "candidates": candidates }), Effort::Normal).unwrap();
    assert!(trials(&report).len() == 2 && trials(&report)[0]["error"].as_str().unwrap().contains("share no word"));
    assert_eq!(pair().accuracy(&alignment), 1.0);
    let error = choose(json!({ "candidates": [{ "initializer": "dictionary" }] }), Effort::Normal).unwrap_err();
    assert!(error.to_string().contains("--dictionary"));
}

#[test]
fn held_out_pairs_are_hidden_from_the_trials_and_given_back_to_the_winner() {
    let pair = pair();
    let spaces = pair.spaces.clone().with_seeds(Some(pair.truth.filter(|pair| pair.source < 200)));
    let starved = json!({ "procrustes": { "rounds": 0, "handover": { "words": 3 } } });
    let candidates = json!([{ "refiners": [starved] }, { "refiners": ["spy"] }]);
    let pipeline = json!({ "initializer": "dictionary", "refiners": [{ "best-of": { "by": "held-out", "candidates": candidates } }] });
    let (alignment, report) = run(pipeline, &spaces, Effort::Normal).unwrap();
    assert_eq!((&report.notes["by"], &report.notes["winner"]), (&json!("held-out"), &json!(1)));
    assert_eq!(*SEEN.lock().unwrap(), [(160, 160), (200, 200)]);
    let held_out = alignment.provenance().held_out.unwrap();
    assert_eq!((held_out.queries, held_out.p_at_1), (40, 1.0));
}

#[test]
fn a_bad_variant_is_refused_when_the_pipeline_is_read() {
    for (vary, cause) in [
        (json!({ "vecmap.cls": [1] }), "did you mean `csls`"),
        (json!({ "procrustes.rounds": [1] }), "no stage"),
        (json!({ "vecmap.csls": [] }), "variants"),
    ] {
        let error =
            Pipeline::from_value(json!({ "initializer": { "best-of": { "vary": vary } } })).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_unsure_result_that_is_found_twice_ends_the_search() {
    // Too few words for any verdict but `unsure`.
    let spaces = pair().spaces.map(|space| {
        Space::new(space.words()[..60].iter().collect::<ubdi_api::Vocabulary>(), space.vectors().head(60))
    });
    let tried = |turns: [u64; 4]| {
        let pipeline = json!({ "initializer": { "best-of": { "until": "aligned", "candidates": turns.map(turned) } } });
        trials(&run(pipeline, &spaces, Effort::Normal).unwrap().1).len()
    };
    assert_eq!([tried([1, 1, 2, 3]), tried([1, 2, 3, 4])], [2, 4]);
}

/// Sends every word to nearly one point, so that all cosines are close to 1.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Collapsed {}

register!(Plugin::initializer::<Collapsed>("collapsed", ""));

impl Initializer for Collapsed {
    fn initialize(&self, spaces: &Spaces, _: &mut Context) -> Result<Alignment> {
        let far_away = Step::Subtract(vec![1000.0; spaces.source.width()]);
        Ok(Alignment::from_maps(spaces, far_away.clone(), far_away))
    }
}

#[test]
fn a_map_that_collapses_the_spaces_gets_no_credit_for_its_cosines() {
    let (_, report) =
        choose(json!({ "candidates": [{ "initializer": "collapsed" }, turned(0)] }), Effort::Normal).unwrap();
    assert!(trials(&report)[0]["score"].as_f64().unwrap() < 0.9, "{:?}", trials(&report));
    assert_eq!(report.notes["winner"], 1);
}
