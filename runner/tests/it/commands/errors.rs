//! Bad input is refused, with its cause, before any training.

use super::desk;
use crate::desk::{Desk, ends_with_status};

#[track_caller]
fn refused(desk: &Desk, arguments: &str, causes: &[&str]) {
    let printed = ends_with_status(&mut desk.ubdi(&format!("align {arguments} -o m")), 1);
    assert!(causes.iter().all(|cause| printed.err.contains(cause)), "{:?} does not name {causes:?}", printed.err);
    let trained = printed.err.lines().any(|line| line.ends_with(" s"));
    assert!(!trained && printed.out.is_empty() && !desk.path("m").exists(), "{}", printed.err);
}

#[test]
fn bad_files_are_named_with_their_lines() {
    let desk = desk();
    desk.write("bad.vec", "2 2\na 1 2\nb 1 two\n");
    desk.write("other.tsv", "chat\tkissa\n");
    refused(&desk, "s.vec missing.vec", &["missing.vec"]);
    refused(&desk, "s.vec bad.vec", &["bad.vec", "line 3"]);
    refused(&desk, "s.vec t.vec --gold other.tsv", &["other.tsv"]);
    refused(&desk, "s.vec t.vec --gold missing.tsv", &["missing.tsv"]);
    refused(&desk, "s.vec t.vec --preset procrustes", &["--dictionary"]);
}

#[test]
fn a_bad_pipeline_is_refused_before_any_data_is_read() {
    let desk = Desk::new();
    let nested = "initializer:\n  best-of:\n    candidates:\n      - initializer: vecmap\n        refiners:\n          - sdi:\n              keep: 0.2\n";
    let cases: [(&str, &[&str]); 7] = [
        ("initializer: vecmap\nrefiners:\n  - sdi\n  - rewieght\n", &["line 4", "did you mean `reweight`"]),
        ("initializer: vecmap\nrefinners: [sdi]\n", &["line 2", "did you mean `refiners`"]),
        (&format!("{nested}              patients: 3\n"), &["line 8", "did you mean `patience`"]),
        (&format!("{nested}              preprocess: [unit, centre]\n"), &["line 8", "did you mean `center`"]),
        ("initializer: sdi\n", &["line 1", "among the refiners"]),
        ("initializer: vecmap\nrefiners: [{ sdi: { keep: 1.5 } }]\n", &["line 2", "`keep` must be at most 1"]),
        ("initializer: { vecmap: { direction: foward } }\n", &["line 1", "did you mean `forward`"]),
    ];
    for (yaml, causes) in cases {
        desk.write("p.yaml", yaml);
        refused(&desk, "no.vec no.vec --config p.yaml", &[&["p.yaml"], causes].concat());
    }
    refused(&desk, "no.vec no.vec --preset vecmapp", &["did you mean `vecmap`"]);
    refused(&desk, "no.vec no.vec --preset vecmap --set sdi.patients=3", &["did you mean `patience`"]);
    refused(&desk, "no.vec no.vec --preset vecmap --set sdi.patience", &["PATH=VALUE"]);
    refused(&desk, "no.vec no.vec --preset vecmap --set gan.epochs=1", &["no stage `gan`"]);
}

#[test]
fn wrong_usage_has_status_2() {
    let desk = Desk::new();
    for arguments in
        ["align s.vec", "align a b -o m --preset auto --config p.yaml", "translate m -k 0", "demo --threads 0"]
    {
        ends_with_status(&mut desk.ubdi(arguments), 2);
    }
}
