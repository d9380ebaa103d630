use ubdi_api::nearest_name;

use crate::{Error, Result};

/// A named pipeline that is built into the program.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub yaml: &'static str,
}

impl Preset {
    pub const ALL: &[Self] = include!(concat!(env!("OUT_DIR"), "/presets.rs"));

    pub fn find(name: &str) -> Result<Self> {
        let names = || Self::ALL.iter().map(|preset| preset.name);
        Self::ALL.iter().copied().find(|preset| preset.name == name).ok_or_else(|| {
            let (nearest, all) =
                (nearest_name(name, names()).unwrap_or_default(), names().collect::<Vec<_>>().join(", "));
            Error::Invalid(format!("unknown preset `{name}`; did you mean `{nearest}`? The presets are {all}"))
        })
    }

    /// The comment on the first line.
    pub fn summary(&self) -> &'static str {
        self.yaml.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or_default()
    }
}
