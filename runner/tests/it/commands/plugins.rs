use ubdi::{
    Config, Preset,
    api::{Plugin, Value, json},
};

use super::json_of;
use crate::desk::{Desk, fails, succeeds};

#[test]
fn plugins_lists_the_registry_and_explains_one() {
    let desk = Desk::new();
    let listed = json_of(&mut desk.ubdi("plugins"));
    assert_eq!(listed.as_array().unwrap().len(), Plugin::all().len());
    assert!(listed.as_array().unwrap().iter().any(|plugin| plugin["name"] == "sdi" && plugin["kind"] == "refiner"));
    let help = succeeds(&mut desk.ubdi("plugins sdi")).out;
    assert!(help.contains("patience: 50") && help.contains("recovers always"), "{help}");
    fails(&mut desk.ubdi("plugins procrustus"), "did you mean `procrustes`");
}

#[test]
fn every_preset_has_a_summary_and_reads_back_from_its_resolved_yaml() {
    for preset in Preset::ALL {
        let resolved = Config::preset(preset.name).unwrap().to_yaml();
        assert_eq!(Config::from_yaml(&resolved, preset.name).unwrap().to_yaml(), resolved);
        assert!(!preset.summary().is_empty(), "{}", preset.name);
    }
}

#[test]
fn the_reference_page_is_current() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/plugins.md")).unwrap();
    assert!(page == ubdi::reference::page(), "run `cargo run --release -- plugins --reference > docs/plugins.md`");
}

#[test]
fn the_committed_schema_is_current() {
    let schema = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/pipeline.schema.json")).unwrap();
    let printed = succeeds(&mut Desk::new().ubdi("schema")).out;
    assert!(schema == printed, "run `cargo run --release -- schema > docs/pipeline.schema.json`");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_presets_and_plugins() {
    let desk = Desk::new();
    for program in ["ubdi", "my_ubdi"] {
        desk.write("script", succeeds(&mut desk.ubdi(&format!("completions bash --program {program}"))).out);
        let offered = |line: &str| {
            let ask = format!(
                r#"source ./script; COMP_WORDS=({program} {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                read -r _ function _ <<< "$(complete -p {program} | grep -o -- '-F .*')"
                $function {program} "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo -n "${{COMPREPLY[*]}}""#
            );
            succeeds(desk.command("bash", "-c").arg(ask)).out
        };
        assert_eq!(offered("tra"), "translate");
        assert_eq!(offered("align --max-v"), "--max-vocab");
        assert_eq!(offered("align a.vec b.vec --preset c-m"), "c-muse c-muse-cpu");
        assert_eq!(offered("plugins un"), "unit unsupervised");
    }
}

/// Each preset is a whole file, so that users can copy it. This keeps the two from drifting apart.
#[test]
fn auto_searches_words_as_unsupervised_does_but_from_more_starts() {
    let [auto, unsupervised] = ["auto", "unsupervised"].map(|name| json!(Config::preset(name).unwrap()));
    let mut search = auto["initializer"]["best-of"]["candidates"][1].clone();
    let mut expected = unsupervised;
    for pipeline in [&mut search, &mut expected] {
        for candidate in pipeline["initializer"]["best-of"]["candidates"].as_array_mut().unwrap() {
            let consensus = &mut candidate["initializer"]["consensus"];
            consensus["population"] = Value::Null;
            let is_told = |start: &Value| ["dictionary", "romanized"].iter().any(|name| start.get(name).is_some());
            consensus["starts"].as_array_mut().unwrap().retain(|start| !is_told(start));
        }
    }
    assert_eq!((&search["initializer"], &search["refiners"]), (&expected["initializer"], &expected["refiners"]));
}
