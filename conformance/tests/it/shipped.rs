//! Every plugin that ships. `UBDI_PLUGINS=a,b` checks only those, and `UBDI_BACKENDS=flex,wgpu` only there.

use std::{env, fs, path::Path, sync::Mutex, thread, time::Instant};

use ubdi_api::{Backend, Plugin};
use ubdi_conformance::{assert_no_failures, check, check_compositions};

use crate::broken;

fn shipped() -> Vec<&'static Plugin> {
    Plugin::all().into_iter().filter(|plugin| !plugin.name.starts_with(broken::PREFIX)).collect()
}

/// The items that the environment variable names, or all of them if it is not set.
fn picked<T: Clone>(variable: &str, items: Vec<T>, name_of: impl Fn(&T) -> &str) -> Vec<T> {
    let Ok(names) = env::var(variable) else { return items };
    let named = |name: &str| {
        let found: Vec<T> = items.iter().filter(|item| name_of(item) == name).cloned().collect();
        assert!(!found.is_empty(), "{variable} names `{name}`, which this build lacks");
        found
    };
    names.split(',').flat_map(named).collect()
}

#[test]
fn every_plugin_conforms() {
    let backends = picked("UBDI_BACKENDS", Backend::all().unwrap(), |backend| backend.name());
    let plugins = Mutex::new(picked("UBDI_PLUGINS", shipped(), |plugin| plugin.name));
    let failures = Mutex::new(Vec::new());
    let next = || plugins.lock().unwrap().pop();
    // Each check runs on one thread, so plugins run side by side.
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(plugin) = next() {
                    let start = Instant::now();
                    let found = check(plugin, &backends);
                    println!("{plugin:?}: {} failures, {:.1?}", found.len(), start.elapsed());
                    failures.lock().unwrap().extend(found);
                }
            });
        }
    });
    assert_no_failures(&failures.into_inner().unwrap());
}

#[test]
fn every_initializer_composes_with_every_refiner() {
    let picked = picked("UBDI_PLUGINS", shipped(), |plugin| plugin.name);
    // A picked plugin still meets every plugin of the other kind.
    let meets = |plugin: &&Plugin| picked.iter().any(|other| other.name == plugin.name || other.kind != plugin.kind);
    let plugins: Vec<_> = shipped().into_iter().filter(meets).collect();
    assert_no_failures(&check_compositions(&plugins, &Backend::cpu()));
}

#[test]
fn every_crate_that_registers_a_plugin_is_linked() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugins");
    let linked = fs::read_to_string(folder.join("all/src/lib.rs")).unwrap();
    let crates = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let registering: Vec<_> = crates.filter(|path| registers(&path.join("src"))).collect();
    assert!(!registering.is_empty());
    let is_linked = |path: &Path| {
        let name = path.file_name().unwrap().to_string_lossy().replace('-', "_");
        linked.lines().any(|line| line == format!("use ubdi_{name} as _;"))
    };
    let unlinked: Vec<_> = registering.iter().filter(|path| !is_linked(path)).collect();
    assert!(unlinked.is_empty(), "plugins/all does not link {unlinked:?}");
}

fn registers(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| registers(&entry.unwrap().path())),
        Err(_) => fs::read_to_string(path).is_ok_and(|source| source.contains("register!")),
    }
}
