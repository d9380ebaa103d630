//! The whole words in a tokenizer's vocabulary.

use std::collections::BTreeMap;

use serde_json::Value;
use unicode_normalization::char::is_combining_mark;

use super::Result;

/// The whole words by row: tokens that start a word and have two or more letters and nothing else.
pub type Words = BTreeMap<usize, String>;

/// From `tokenizer.json`, or from `vocab.json`, which is its vocabulary alone.
pub fn from_json(text: &str) -> Result<Words> {
    let json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let model = &json["model"];
    let tokens: Option<Vec<(usize, &str)>> = match if model.is_object() { &model["vocab"] } else { &json } {
        Value::Object(rows) => rows.iter().map(|(token, row)| Some((row.as_u64()? as usize, token.as_str()))).collect(),
        Value::Array(scored) => scored.iter().enumerate().map(|(row, entry)| Some((row, entry[0].as_str()?))).collect(),
        _ => None,
    };
    let tokens = tokens.ok_or("this is not a WordPiece, BPE or Unigram vocabulary")?;
    let setting = |key: &str| model[key].as_str().filter(|mark| !mark.is_empty());
    if setting("end_of_word_suffix").is_some() {
        return Err("this vocabulary marks the ends of words, so its whole words cannot be told from endings".into());
    }
    whole_words(&tokens, setting("continuing_subword_prefix"))
}

/// From WordPiece's `vocab.txt`.
pub fn from_lines(text: &str) -> Result<Words> {
    whole_words(&text.lines().enumerate().collect::<Vec<_>>(), Some("##"))
}

fn whole_words(tokens: &[(usize, &str)], continuation: Option<&str>) -> Result<Words> {
    const BYTE_LEVEL_SPACE: char = 'Ġ';
    const METASPACE: char = '▁';
    let count = |mark: char| tokens.iter().filter(|(_, token)| token.starts_with(mark)).count();
    let (byte_level, metaspace) = (count(BYTE_LEVEL_SPACE), count(METASPACE));
    let word = |token: &str| match continuation {
        Some(mark) => (!token.starts_with(mark)).then(|| token.to_owned()),
        None if byte_level > metaspace => from_byte_level(token.strip_prefix(BYTE_LEVEL_SPACE)?),
        None if metaspace > 0 => token.strip_prefix(METASPACE).map(String::from),
        None => Some(token.to_owned()),
    };
    let is_word = |word: &String| {
        word.chars().all(|c| c.is_alphabetic() || is_combining_mark(c))
            && word.chars().filter(|c| c.is_alphabetic()).count() >= 2
    };
    let words: Words = tokens.iter().filter_map(|&(row, token)| Some((row, word(token).filter(is_word)?))).collect();
    if words.is_empty() { Err("the vocabulary holds no whole words".into()) } else { Ok(words) }
}

/// Byte-level BPE shows a printable byte as itself, and the others, in order, from U+0100 on.
fn from_byte_level(token: &str) -> Option<String> {
    let is_printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..);
    let byte =
        |c: char| u8::try_from(c).ok().or_else(|| (0..=255).filter(|byte| !is_printable(byte)).nth(c as usize - 256));
    String::from_utf8(token.chars().map(byte).collect::<Option<_>>()?).ok()
}
