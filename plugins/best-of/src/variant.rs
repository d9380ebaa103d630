//! The candidates under each combination of the values in `vary`.

use std::collections::BTreeMap;

use ubdi_api::{Value, prelude::*, set_path};

use crate::Candidate;

/// The most variants that `vary` may make.
const MAX_VARIANTS: usize = 10_000;

/// A candidate with one value for each varied path.
pub struct Variant<C> {
    pub candidate: C,
    /// The candidate's position in the list.
    pub position: usize,
    pub values: BTreeMap<String, Value>,
}

pub fn variants<C: Candidate>(candidates: &[C], vary: &BTreeMap<String, Vec<Value>>) -> Result<Vec<Variant<C>>> {
    let count = vary.values().fold(candidates.len(), |count, values| count.saturating_mul(values.len()));
    if count > MAX_VARIANTS || vary.values().any(Vec::is_empty) {
        return Err(Error::config(format!("`vary` must make from 1 to {MAX_VARIANTS} variants, not {count}")));
    }
    let mut combinations = vec![BTreeMap::new()];
    for (path, values) in vary {
        let with = |chosen: &BTreeMap<String, Value>, value: &Value| {
            chosen.clone().into_iter().chain([(path.clone(), value.clone())]).collect()
        };
        combinations = combinations.iter().flat_map(|chosen| values.iter().map(|value| with(chosen, value))).collect();
    }
    let variant = |(position, values): (usize, &BTreeMap<String, Value>)| {
        let mut written = json!(candidates[position]);
        values.iter().try_for_each(|(path, value)| set_path(&mut written, path, value))?;
        let candidate = C::deserialize(written).map_err(|cause| Error::config(format!("under `vary`: {cause}")))?;
        Ok(Variant { candidate, position, values: values.clone() })
    };
    (0..candidates.len())
        .flat_map(|position| combinations.iter().map(move |values| (position, values)))
        .map(variant)
        .collect()
}
