use ubdi::{Config, Preset, api::Plugin};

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
