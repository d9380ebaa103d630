use serde_json::{Value, json};

use crate::{Error, Plugin, Result, nearest_name};

/// Sets the entry at a dotted path in a pipeline that was written out with its defaults.
///
/// A path starts at the top, as in `refiners.0.sdi.patience`, or at a plugin's name, as in
/// `sdi.patience`, which stands for every stage of that name. With a side first, as in
/// `source.pca.width`, it stands for that side's preprocessors alone. The last key may be a new
/// one: reading the pipeline back checks it.
pub fn set_path(root: &mut Value, path: &str, value: &Value) -> Result<()> {
    let keys: Vec<&str> = path.split('.').collect();
    let is_plugin = |name: &str| Plugin::all().iter().any(|plugin| plugin.name == name);
    let found =
        |name: &str, count: usize| (count > 0).then_some(()).ok_or(format!("the pipeline has no stage `{name}`"));
    let result = match keys[..] {
        [side @ ("source" | "target"), name, _, ..] => {
            set_on_side(root, side, &keys[1..], value).and_then(|count| found(name, count))
        }
        [name, _, ..] if is_plugin(name) => set_in_stages(root, &keys, value).and_then(|count| found(name, count)),
        _ => set(root, &keys, value),
    };
    result.map_err(|cause| Error::config(format!("cannot set `{path}`: {cause}")))
}

/// Returns how many preprocessors of that side are named `keys[0]`.
fn set_on_side(node: &mut Value, side: &str, keys: &[&str], value: &Value) -> Result<usize, String> {
    let in_entry = |(key, entry): (&String, &mut Value)| {
        if key != "preprocess" {
            return set_on_side(entry, side, keys, value);
        }
        if entry.is_array() {
            *entry = json!({ "source": entry, "target": entry });
        }
        entry.get_mut(side).map_or(Ok(0), |list| set_in_stages(list, keys, value))
    };
    match node {
        Value::Array(items) => items.iter_mut().map(|item| set_on_side(item, side, keys, value)).sum(),
        Value::Object(map) => map.iter_mut().map(in_entry).sum(),
        _ => Ok(0),
    }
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
