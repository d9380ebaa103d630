//! The only module that names the YAML library, which is no longer maintained.

use std::path::Path;

use serde::{
    Serialize,
    de::{DeserializeOwned, DeserializeSeed},
};

use super::{limits, place::FailAt};

/// What is wrong with a YAML text, and where.
pub struct Fault {
    pub message: String,
    line: Option<usize>,
}

impl Fault {
    /// At the entry that these keys and list positions lead to, or as near to it as they go.
    pub fn at(text: &str, place: &[String], message: String) -> Self {
        let found = FailAt(place).deserialize(serde_yaml::Deserializer::from_str(text)).err();
        Self { message, line: found.and_then(|error| error.location()).map(|place| place.line()) }
    }

    pub fn in_file(&self, origin: &str) -> String {
        match self.line {
            Some(line) => format!("{origin}, line {line}: {}", self.message),
            None => format!("{origin}: {}", self.message),
        }
    }
}

pub fn read(path: &Path) -> crate::Result<String> {
    Ok(ubdi_datasets::read_text(path, limits::BYTES)?)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    limits::check_text(text).map_err(|message| Fault { message, line: None })?;
    let checked = limits::check_values(serde_yaml::Deserializer::from_str(text));
    checked.and_then(|()| serde_yaml::from_str(text)).map_err(|error| {
        let place = error.location();
        let suffix = place.as_ref().map(|place| format!(" at line {} column {}", place.line(), place.column()));
        let message = error.to_string().replacen(&suffix.unwrap_or_default(), "", 1);
        let line = place.map(|place| place.line());
        // A fault can show on the line after its cause.
        let mut near = text.lines().take(line.unwrap_or(0)).skip(line.unwrap_or(0).saturating_sub(2));
        let hint = if near.any(has_odd_blanks) { "; use plain spaces, not tabs or no-break spaces" } else { "" };
        Fault { message: super::with_nearest_name(message) + hint, line }
    })
}

fn has_odd_blanks(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with('\t') || line.contains(['\u{a0}', '\u{202f}', '\u{3000}'])
}

pub fn write(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).expect("a configuration holds only maps, lists and scalars")
}
