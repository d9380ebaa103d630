use clap::Args;
use ubdi_api::{Plugin, json, nearest_name};

use super::Console;
use crate::{Error, Preset, Result, reference};

#[derive(Args)]
pub struct Plugins {
    /// Show this plugin's parameters, or this preset's YAML
    name: Option<String>,
    /// Print the reference page of every plugin and preset, as Markdown
    #[arg(long, conflicts_with = "name")]
    reference: bool,
}

impl Plugins {
    pub fn run(&self, console: &Console) -> Result<()> {
        let (mut plugins, mut presets) = (Plugin::all(), Preset::ALL.to_vec());
        if let Some(name) = &self.name {
            let names = plugins.iter().map(|plugin| plugin.name).chain(presets.iter().map(|preset| preset.name));
            if let Some(nearest) = nearest_name(name, names).filter(|nearest| nearest != name) {
                return Err(Error::Invalid(format!("unknown plugin or preset `{name}`; did you mean `{nearest}`?")));
            }
            plugins.retain(|plugin| plugin.name == name);
            presets.retain(|preset| preset.name == name);
        }
        let describe = |plugin: &&Plugin| {
            json!({
                "name": plugin.name, "kind": plugin.kind, "summary": plugin.summary, "paper": plugin.paper,
                "strength": plugin.strength, "tags": plugin.tags, "preprocess": plugin.default_preprocess(),
                "words": plugin.words, "parameters": plugin.schema(),
            })
        };
        console.result(&plugins.iter().map(describe).collect::<Vec<_>>(), |out| {
            if self.reference {
                return write!(out, "{}", reference::page());
            }
            if self.name.is_some() {
                plugins.iter().try_for_each(|plugin| writeln!(out, "{}", reference::help(plugin)))?;
                return presets.iter().try_for_each(|preset| write!(out, "Preset {}:\n\n{}", preset.name, preset.yaml));
            }
            for plugin in &plugins {
                writeln!(out, "{:<13} {:<23} {}", plugin.kind, plugin.name, plugin.summary)?;
            }
            presets
                .iter()
                .try_for_each(|preset| writeln!(out, "{:<13} {:<23} {}", "preset", preset.name, preset.summary()))
        })
    }
}
