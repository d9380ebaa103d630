//! The whole-word rows of a language model's token table.

use std::{
    fs::File,
    io::Seek,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    input,
    parse::{
        Problem, Result, Rows, excerpt, limits,
        matrix::{Layout, MatrixRows},
        tensors, tokens,
    },
    remote::hub::Hub,
};

const VOCABULARIES: [&str; 3] = ["tokenizer.json", "vocab.txt", "vocab.json"];
const WEIGHTS: [&str; 2] = ["model.safetensors", "model.safetensors.index.json"];

/// Where a model's files are.
pub trait Repository {
    /// The first of these files that the model has.
    fn first_of(&self, names: &[&str]) -> Result<Option<PathBuf>>;
}

impl Repository for &Path {
    fn first_of(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        Ok(names.iter().map(|name| self.join(name)).find(|path| path.is_file()))
    }
}

impl Repository for Hub<'_> {
    fn first_of(&self, names: &[&str]) -> Result<Option<PathBuf>> {
        self.fetch_first(names)
    }
}

pub fn token_rows(model: &impl Repository) -> Result<Box<dyn Rows>> {
    let find = |names: &[&str]| -> Result<PathBuf> {
        model
            .first_of(names)?
            .ok_or_else(|| format!("found no model with {}; check the name", names.join(" or ")).into())
    };
    let vocabulary = find(&VOCABULARIES)?;
    let parse = if is_json(&vocabulary) { tokens::from_json } else { tokens::from_lines };
    let mut words = read(&vocabulary).and_then(|text| parse(&text)).map_err(within(&vocabulary))?;

    let mut weights = find(&WEIGHTS)?;
    if is_json(&weights) {
        weights = find(&[&read(&weights).and_then(|index| shard_of_table(&index)).map_err(within(&weights))?])?;
    }
    let mut file = File::open(&weights)?;
    let layout = tensors::layout(&mut file).map_err(within(&weights))?;
    file.seek_relative(i64::try_from(layout.offset).map_err(|_| "the header of the weights is damaged")?)?;
    if words.last_key_value().is_some_and(|(&row, _)| row >= layout.rows) {
        return Err(format!("the vocabulary has more tokens than the table's {} rows", layout.rows).into());
    }
    let count = words.len();
    let names = Box::new((0..layout.rows).map(move |row| words.remove(&row)));
    Ok(Box::new(MatrixRows::open(Box::new(file), Layout { offset: 0, ..layout }, names, count)?))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

fn read(path: &Path) -> Result<String> {
    crate::parse::read_text(input::open(path)?, limits::LIST_BYTES)
}

fn within(path: &Path) -> impl Fn(Problem) -> Problem {
    move |problem| format!("{}: {problem}", path.display()).into()
}

/// The file of a sharded checkpoint that holds the token table.
fn shard_of_table(index: &str) -> Result<String> {
    let index: Value = serde_json::from_str(index).map_err(|error| error.to_string())?;
    let shards = index["weight_map"].as_object().ok_or("it has no `weight_map`")?;
    let table = tensors::token_table(&shards.keys().map(String::as_str).collect::<Vec<_>>());
    let shard = table.and_then(|table| shards[table].as_str()).ok_or("no tensor has the name of a token table")?;
    if !crate::remote::is_plain_name(shard) {
        return Err(format!("{} is not the name of a file beside it", excerpt(shard)).into());
    }
    Ok(shard.into())
}
