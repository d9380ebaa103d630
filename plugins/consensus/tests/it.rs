use ubdi_api::{Stage, StageReport, Value, prelude::*};
use ubdi_consensus as _;
use ubdi_datasets::synthetic::{KnownPair, Synthetic};
use ubdi_lexical as _;

/// The true map, which the seed pairs give away, under so much noise that it is mostly wrong.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Blurred {}

register!(Plugin::initializer::<Blurred>("blurred", "").tags(&[Tag::Stochastic]));

impl Initializer for Blurred {
    fn initialize(&self, spaces: &Spaces, cx: &mut Context) -> Result<Alignment> {
        let truth = spaces.seeds.as_ref().unwrap().procrustes(spaces);
        Ok(Alignment::from_map(spaces, truth.add_scaled(0.4, &random::gaussian(16, 16, cx.random())).polar()))
    }
}

fn run(parameters: Value, spaces: &Spaces) -> Result<(Alignment, StageReport)> {
    let mut cx = Context::seeded(0);
    let alignment = Stage::<dyn Initializer>::from_value(json!({ "consensus": parameters }))?.run(spaces, &mut cx)?;
    Ok((alignment, cx.reports()[0].clone()))
}

fn with_truth(pair: &KnownPair) -> Spaces {
    pair.spaces.clone().with_seeds(Some(pair.truth.clone()))
}

#[test]
fn summing_maps_cancels_their_errors() {
    let pair = Synthetic::default().generate();
    let accuracy = |generations: usize| {
        let parameters = json!({ "starts": ["blurred"], "grow": [], "population": 16, "parents": 8, "generations": generations, "preprocess": [] });
        pair.accuracy(&run(parameters, &with_truth(&pair)).unwrap().0)
    };
    let (unbred, bred) = (accuracy(0), accuracy(2));
    assert!(unbred < 0.5 && bred > 0.9, "{unbred} then {bred}");
}

#[test]
fn it_stops_once_the_members_agree_and_never_loses_its_best() {
    let pair = Synthetic::default().generate();
    let (alignment, report) = run(json!({ "starts": ["blurred"], "generations": 50 }), &with_truth(&pair)).unwrap();
    assert!(report.notes["generations"].as_u64().unwrap() < 5 && pair.accuracy(&alignment) > 0.9);
    let (_, report) = run(json!({ "starts": ["blurred"], "agreement": 1 }), &with_truth(&pair)).unwrap();
    assert!(report.objectives.len() == 4 && report.objectives.is_sorted_by(|a, b| a.1 <= b.1));
}

#[test]
fn a_start_that_cannot_run_is_left_out_unless_all_are() {
    let pair = Synthetic::default().generate();
    let (alignment, report) = run(json!({ "starts": ["identical", "dictionary"] }), &with_truth(&pair)).unwrap();
    assert!(report.notes["left_out"][0].as_str().unwrap().contains("share no word"));
    assert!(alignment.provenance().seeds && !alignment.provenance().spellings);
    assert!(run(json!({ "starts": ["identical"] }), &pair.spaces).unwrap_err().to_string().contains("share no word"));
}
