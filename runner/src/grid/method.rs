//! What a row of a grid runs, and its settings.

use ubdi_api::{Plugin, Tag, Value, json, set_path};

use crate::{
    Config,
    config::from_value,
    diagnose::{self, Diagnostic},
};

#[derive(Clone)]
pub enum Method {
    Pipeline(Box<Config>),
    Diagnostic(Diagnostic, Box<diagnose::Plan>),
}

impl Method {
    /// With every default written out.
    pub fn settings(&self) -> Value {
        match self {
            Self::Pipeline(config) => json!(config),
            Self::Diagnostic(_, plan) => json!(plan),
        }
    }

    pub fn with(&self, path: &str, value: &Value) -> Result<Self, String> {
        let mut settings = self.settings();
        set_path(&mut settings, path, value).map_err(|cause| cause.to_string())?;
        Ok(match *self {
            Self::Pipeline(_) => Self::Pipeline(from_value(settings)?),
            Self::Diagnostic(diagnostic, _) => {
                let plan: Box<diagnose::Plan> = from_value(settings)?;
                plan.check().map_err(|cause| cause.to_string())?;
                Self::Diagnostic(diagnostic, plan)
            }
        })
    }

    /// Whether the path leads into it. A wrong last key or value is a mistake, and is found later.
    pub fn has(&self, path: &str) -> bool {
        let mut settings = self.settings();
        let is_nested = path.contains('.') || settings.get(path).is_some();
        is_nested && set_path(&mut settings, path, &Value::Null).is_ok()
    }
}

/// Whether a stage, as written out, names a plugin that depends on the seed, at any depth.
pub fn is_stochastic(stage: &Value) -> bool {
    let is_named = |name: &str| Plugin::all().iter().any(|plugin| plugin.name == name && plugin.has(Tag::Stochastic));
    match stage {
        Value::String(name) => is_named(name),
        Value::Array(items) => items.iter().any(is_stochastic),
        Value::Object(entries) => entries.iter().any(|(key, value)| is_named(key) || is_stochastic(value)),
        _ => false,
    }
}
