use serde_json::{Value, json};

use crate::{Error, Plugin, Result, nearest_name};

/// Sets the entry at a dotted path in a pipeline that was written out with its defaults.
///
/// A path starts at the top, as in `refiners.0.sdi.patience`, or at a plugin's name, as in
/// `sdi.patience`, which stands for every stage of that name. The last key may be a new one:
/// reading the pipeline back checks it.
pub fn set_path(root: &mut Value, path: &str, value: &Value) -> Result<()> {
    let keys: Vec<&str> = path.split('.').collect();
    let is_plugin = Plugin::all().iter().any(|plugin| plugin.name == keys[0]);
    let result = if is_plugin && keys.len() > 1 {
        let found = set_in_stages(root, &keys, value);
        found.and_then(|count| if count > 0 { Ok(()) } else { Err(format!("the pipeline has no stage `{}`", keys[0])) })
    } else {
        set(root, &keys, value)
    };
    result.map_err(|cause| Error::config(format!("cannot set `{path}`: {cause}")))
}

/// Returns how many stages are named `keys[0]`.
fn set_in_stages(node: &mut Value, keys: &[&str], value: &Value) -> Result<usize, String> {
    let is_stage = node.as_object().is_some_and(|map| map.len() == 1 && map.contains_key(keys[0]));
    let nested: usize = match node {
        Value::Array(items) => items.iter_mut().map(|item| set_in_stages(item, keys, value)).sum::<Result<_, _>>()?,
        Value::Object(map) => map.values_mut().map(|item| set_in_stages(item, keys, value)).sum::<Result<_, _>>()?,
        _ => 0,
    };
    if is_stage {
        set(node, keys, value)?;
    }
    Ok(nested + usize::from(is_stage))
}

fn set(node: &mut Value, keys: &[&str], value: &Value) -> Result<(), String> {
    let [key, rest @ ..] = keys else {
        *node = value.clone();
        return Ok(());
    };
    if node.is_null() {
        *node = json!({});
    }
    let child = match node {
        Value::Array(items) => {
            let count = items.len();
            let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
            item.ok_or_else(|| format!("`{key}` is no position in a list of {count}; positions start at 0"))?
        }
        Value::Object(map) => {
            // A stage is written without its `handover` unless it has one.
            if !map.contains_key(*key) && !rest.is_empty() && *key != "handover" {
                let plugins = Plugin::all();
                let names = map.keys().map(String::as_str).chain(plugins.iter().map(|plugin| plugin.name));
                let hint =
                    nearest_name(key, names.filter(|name| name != key)).map(|name| format!("; did you mean `{name}`?"));
                return Err(format!("there is no `{key}` here{}", hint.unwrap_or_default()));
            }
            map.entry(*key).or_insert(Value::Null)
        }
        other => return Err(format!("`{other}` has no part `{key}`")),
    };
    set(child, rest, value)
}
