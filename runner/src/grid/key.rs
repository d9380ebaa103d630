use std::fmt;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;
use ubdi_api::json;

/// A hash of everything that decides a result. It names the result's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Key(u128);

impl Key {
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(bytes))
    }

    pub(super) fn of(value: impl Serialize) -> Self {
        let mut value = json!(value);
        value.sort_all_objects();
        Self::of_bytes(value.to_string().as_bytes())
    }

    pub(super) fn then(self, value: impl Serialize) -> Self {
        Self::of((self, value))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&text, 16).map(Self)
    }
}
