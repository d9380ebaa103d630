use ubdi_api::{Pipeline, Result, Value, json, set_path};

fn set(path: &str, value: Value) -> Result<Value> {
    let echo = json!({ "echo": { "preprocess": ["iterative-norm"], "inner": ["echo"] } });
    let mut written = json!(Pipeline::from_value(json!({ "initializer": "given", "refiners": [echo, echo] }))?);
    set_path(&mut written, path, &value)?;
    Ok(json!(Pipeline::from_value(written)?))
}

/// A key of both refiners, and then of the stage inside the second.
fn of_each(pipeline: &Value, key: &str) -> Value {
    let (first, second) = (&pipeline["refiners"][0]["echo"], &pipeline["refiners"][1]["echo"]);
    json!([first[key], second[key], second["inner"][0]["echo"][key]])
}

#[test]
fn a_path_from_the_top_sets_one_entry() {
    assert_eq!(of_each(&set("refiners.1.echo.max-rounds", json!(7)).unwrap(), "max-rounds"), json!([3, 7, 3]));
    assert_eq!(set("refiners", json!([])).unwrap()["refiners"], json!([]));
}

#[test]
fn a_plugins_name_stands_for_each_of_its_stages() {
    assert_eq!(of_each(&set("echo.max-rounds", json!(7)).unwrap(), "max-rounds"), json!([7, 7, 7]));
    let handover = json!({ "direction": "union", "words": 9 });
    assert_eq!(
        of_each(&set("echo.handover.words", json!(9)).unwrap(), "handover"),
        json!([handover, handover, handover])
    );
}

#[test]
fn a_side_before_a_name_leaves_the_other_side_alone() {
    let rounds = |rounds: usize| json!([{ "iterative-norm": { "rounds": rounds } }]);
    let sides = json!({ "source": rounds(5), "target": rounds(2) });
    let pipeline = set("target.iterative-norm.rounds", json!(2)).unwrap();
    assert_eq!(of_each(&pipeline, "preprocess"), json!([sides, sides, []]));
}

#[test]
fn a_path_that_leads_nowhere_is_refused() {
    let mistakes = [
        ("ecko.rate", "did you mean `echo`?"),
        ("center.rounds", "the pipeline has no stage `center`"),
        ("source.echo.rate", "the pipeline has no stage `echo`"),
        ("refiners.2.echo.rate", "`2` is no position in a list of 2"),
        ("echo.rate.more", "has no part `more`"),
        ("echo.rat", "did you mean `rate`?"),
        ("", "unknown field"),
    ];
    for (path, expected) in mistakes {
        let error = set(path, json!(1)).unwrap_err();
        assert!(error.to_string().contains(expected), "{path} gives: {error}");
    }
}
