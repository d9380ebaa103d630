use ubdi_api::{Pipeline, Value, json};

fn written(pipeline: Value) -> Value {
    json!(Pipeline::from_value(pipeline).unwrap())
}

#[test]
fn a_bare_name_is_written_out_with_its_defaults() {
    let expected = json!({
        "initializer": { "given": { "scale": 1.0, "preprocess": ["unit"], "words": 300 } },
        "refiners": [{ "echo": { "max-rounds": 3, "rate": 0.1, "sizes": [2], "inner": [], "preprocess": [], "words": null } }],
    });
    assert_eq!(written(json!({ "initializer": "given", "refiners": ["echo"] })), expected);
    assert_eq!(written(json!({ "initializer": { "given": null }, "refiners": [{ "echo": {} }] })), expected);
}

#[test]
fn what_is_written_reads_back_the_same() {
    let sides = json!({ "source": [{ "iterative-norm": { "rounds": 2 } }], "target": [] });
    let once = written(json!({
        "initializer": { "given": { "preprocess": sides, "words": null } },
        "refiners": [{ "echo": { "handover": { "words": 7 }, "inner": ["echo"] } }],
    }));
    assert_eq!(once["initializer"]["given"], json!({ "scale": 1.0, "preprocess": sides, "words": null }));
    assert_eq!(once["refiners"][0]["echo"]["handover"], json!({ "direction": "union", "words": 7 }));
    assert_eq!(written(once.clone()), once);
}

#[test]
fn each_mistake_is_named_with_its_remedy() {
    let mistakes = [
        (json!("ecko"), "unknown refiner `ecko`; did you mean `echo`?"),
        (json!("unit"), "`unit` is among the preprocessors, not the refiners"),
        (json!({ "echo": { "max_rounds": 2 } }), "did you mean `max-rounds`?"),
        (json!({ "echo": null, "rate": 1 }), "`rate` stands beside `echo`; indent it"),
        (json!({ "echo": 3 }), "the parameters of `echo`"),
        (json!({}), "the name of one refiner"),
        (json!({ "echo": { "max-rounds": 0 } }), "`max-rounds` must be at least 1, not 0"),
        (json!({ "echo": { "max-rounds": 10 } }), "`max-rounds` must be at most 9, not 10"),
        (json!({ "echo": { "rate": 0 } }), "`rate` must be above 0, not 0"),
        (json!({ "echo": { "rate": 1e60 } }), "`rate` must be a finite number"),
        (json!({ "echo": { "rate": "fast" } }), "refiners[0].echo.rate: invalid type"),
        (json!({ "echo": { "sizes": [] } }), "`sizes` must list at least 1"),
        (json!({ "echo": { "sizes": [4, 1] } }), "`sizes` must be at least 2, not 1"),
        (json!({ "echo": { "words": 0 } }), "refiners[0].echo.words"),
        (json!({ "echo": { "handover": { "words": 0 } } }), "refiners[0].echo.handover.words"),
        (json!({ "echo": { "preprocess": "unit" } }), "a list of preprocessors"),
        (json!({ "echo": { "preprocess": { "source": [] } } }), "missing field `target`"),
        (json!({ "echo": { "preprocess": [{ "unit": { "words": 5 } }] } }), "`unit` takes no keys"),
        (
            json!({ "echo": { "inner": [{ "echo": { "rate": -1 } }] } }),
            "refiners[0].echo.inner[0].echo: `rate` must be",
        ),
    ];
    for (stage, expected) in mistakes {
        let error = Pipeline::from_value(json!({ "initializer": "given", "refiners": [stage] })).unwrap_err();
        assert!(error.to_string().contains(expected), "{stage} gives: {error}");
    }
    let error = Pipeline::from_value(json!({ "initializer": { "given": { "handover": {} } } })).unwrap_err();
    assert!(error.to_string().contains("`given` has no key `handover`"), "{error}");
}

#[test]
fn a_nested_mistake_keeps_its_line() {
    let text =
        "{\"initializer\": \"given\",\n\"refiners\": [{\"echo\": {\"inner\": [{\"echo\": {\n\"rat\": 1\n}}]\n}}]}";
    let error = serde_json::from_str::<Pipeline>(text).unwrap_err();
    assert_eq!(error.line(), 3, "{error}");
}

#[test]
fn a_repeated_key_is_refused() {
    for key in ["max-rounds", "words"] {
        let text = format!(r#"{{"initializer": "given", "refiners": [{{"echo": {{"{key}": 1, "{key}": 2}}}}]}}"#);
        let error = serde_json::from_str::<Pipeline>(&text).unwrap_err();
        assert!(error.to_string().contains(&format!("`echo` is given `{key}` twice")), "{error}");
    }
}
