//! Lists the files in `presets/`, so that adding a preset needs no change to the code.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=presets");
    let mut names = Vec::new();
    for entry in fs::read_dir("presets")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".yaml").map(str::to_owned));
    }
    names.sort();
    let entry = |name: &String| {
        format!(
            r#"Preset {{ name: "{name}", yaml: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/presets/{name}.yaml")) }}"#
        )
    };
    let entries: Vec<String> = names.iter().map(entry).collect();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("presets.rs"), format!("&[{}]", entries.join(",\n")))
}
