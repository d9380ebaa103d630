use super::*;

#[test]
fn a_mistake_is_refused_with_its_line_before_any_work() {
    // The pair takes lines 1 and 2.
    let mistakes = [
        ("initialisers: [vecmap]", 3, "did you mean `initializers`?"),
        ("seeds: 2\ninitializers:\n  - vecmap\n  - icq", 6, "did you mean `icp`?"),
        ("initializers: [vecmap]\nrefiners: [procrustes, sdi]", 4, "brackets of its own"),
        ("initializers: [vecmap]\nrefiners:\n  - []\n  - [{ sdi: { patiense: 3 } }]", 6, "did you mean `patience`?"),
        ("refiners: [[sdi]]\npresets: [idr]", 3, "crossed with `initializers`"),
        ("presets:\n  - idr\n  - vecmpa", 5, "did you mean `vecmap`?"),
        ("presets:\n  - idr\n  - idr", 5, "`idr` is listed twice"),
        ("presets: [idr, procrustes]", 3, "no pair has a `dictionary`"),
        ("pipelines:\n  - name: a\n    preset: ird", 5, "did you mean `idr`?"),
        ("pipelines:\n  - { name: a, preset: idr }\n  - { name: b }", 5, "needs a `preset` or an `initializer`"),
        ("pipelines:\n  - name: a\n    preset: idr\n    set:\n      gan.steps: 1", 7, "no stage `gan`"),
        ("presets: [idr]\nsweep:\n  idr.start: [10]\n  sdi.patiense:\n    - 1", 6, "did you mean `patience`?"),
        ("presets: [idr]\nsweep:\n  sdii.patience: [1]", 5, "did you mean `sdi`?"),
        ("presets: [idr]\nsweep:\n  sdi.keep: [0.1, 7]", 5, "keep"),
        ("presets: [idr]\nsweep:\n  sdi.keep: []", 5, "a list of distinct values"),
        ("presets: [idr]\nsweep:\n  sdi.keep: 0.5", 5, "expected a sequence"),
        ("presets: [idr]\nsweep: { seed: [1, 2] }", 4, "from `seeds`"),
        ("presets: [idr]\nset: { max-vocabs: 5 }", 4, "did you mean `max-vocab`?"),
        ("presets: [idr]\nset: { sdi.csls: 1, sdi.csls: 2 }", 4, "given twice"),
        ("presets: [idr]\nseeds: 0", 4, "a count from 1"),
        ("presets: [idr]\nseeds: [1, 1]", 4, "distinct seeds"),
        ("presets: [idr, vecmap]\nseeds: 1000000", 4, "limit"),
        ("presets: [idr]\nfails-below: 200", 4, "from 0 to 100"),
        ("presets: [idr]\nscore: mmr", 4, "did you mean `mrr`?"),
        ("presets: [idr]\nperturbations:\n  - { noise-injecton: 1 }", 5, "did you mean `noise-injection`?"),
        ("presets: [idr]\nperturbations:\n  - { noise-injection: 25 }", 5, "a quarter is written 0.25"),
        ("presets: [idr]\ntables: [bets]", 4, "did you mean `best`?"),
        ("presets: [idr]\npublished:\n  best:\n    ird: [1]", 6, "did you mean `idr`?"),
        ("presets: [idr]\npublished:\n  best:\n    idr: [1, 2]", 6, "for each of the 1 pairs"),
        ("diagnostics:\n  - { name: a, measures: [hubnes] }", 4, "did you mean `hubness`?"),
        ("diagnostics:\n  - { name: a, measures: [hubness] }\ntables: [hubness.valeu]", 5, "mean `hubness.value`?"),
        ("  - { name: s-t, source: s.vec, target: t.vec }\npresets: [idr]", 3, "two pairs are named `s-t`"),
        ("  - { name: b, source: s.vec, targte: t.vec }\npresets: [idr]", 3, "did you mean `target`?"),
        ("  - name: b\n    source: s.vec\n    target: lost.vec\npresets: [idr]", 5, "lost.vec"),
        ("  - name: b\n    source: e.yaml\n    target: t.vec\npresets: [idr]", 4, "e.yaml"),
        ("seeds: 2", 1, "nothing to run"),
    ];
    let desk = desk("");
    for (rest, line, cause) in mistakes {
        desk.write("e.yaml", format!("{PAIR}{rest}"));
        let Printed { err, .. } = ends_with_status(&mut desk.ubdi("grid e.yaml -o out --quiet"), 1);
        assert!(err.contains(&format!("e.yaml, line {line}: ")) && err.contains(cause), "{rest}\n{err}");
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn a_mistake_in_an_option_names_it() {
    let desk = desk("presets: [idr]");
    fails(&mut desk.ubdi("grid e.yaml -o out --pair t-s"), "--pair: there is no pair `t-s`; did you mean `s-t`?");
    fails(&mut desk.ubdi("grid e.yaml -o out --set gan.steps=1"), "--set gan.steps=1: ");
    for usage in ["grid e.yaml", "grid -o out", "grid --tables out --seeds 2", "grid e.yaml -o out --seeds 0"] {
        ends_with_status(&mut desk.ubdi(usage), 2);
    }
}
