//! The checks that every ubdi plugin passes. What they ask follows from the plugin's registration:
//! its [`Strength`](ubdi_api::Strength), its [`Tag`](ubdi_api::Tag)s, its small parameters and its schema.
//!
//! A crate checks a plugin of its own with one call in a test:
//!
//! ```no_run
//! ubdi_conformance::assert_conforms("my-plugin");
//! ```

mod checks;
mod failure;
mod fixture;
mod outcome;
pub mod shared;
mod subject;

pub use checks::{check, check_compositions};
pub use failure::{Check, Failure};
use ubdi_api::{Backend, Plugin, nearest_name};

/// Checks every registered plugin of this name, whatever its kind.
pub fn check_named(name: &str, backends: &[Backend]) -> Vec<Failure> {
    let (named, others): (Vec<&Plugin>, Vec<_>) = Plugin::all().into_iter().partition(|plugin| plugin.name == name);
    if named.is_empty() {
        let nearest = nearest_name(name, others.iter().map(|plugin| plugin.name)).unwrap_or("none");
        let message = format!("it is not registered (the nearest name: {nearest}); link its crate with `use it as _;`");
        return vec![Failure::new(name, Check::Registration, &Backend::cpu(), message)];
    }
    named.into_iter().flat_map(|plugin| check(plugin, backends)).collect()
}

/// Panics, listing the failures, unless the plugin conforms on every backend of this build.
pub fn assert_conforms(name: &str) {
    assert_no_failures(&check_named(name, &Backend::all().expect("every backend of this build starts")));
}

/// Panics with one line for each failure, if there is any.
pub fn assert_no_failures(failures: &[Failure]) {
    let lines: Vec<String> = failures.iter().map(Failure::to_string).collect();
    assert!(lines.is_empty(), "conformance failed:\n{}", lines.join("\n"));
}
