//! Choosing the parser for a source. A file's contents decide its format.

use std::path::{Path, PathBuf};

use super::{LoadOptions, model};
use crate::{
    Error, Notify,
    error::InFile,
    input,
    parse::{
        self, Input, Rows,
        fasttext::{self, FastTextRows},
        limits, lists,
        matrix::{Layout, MatrixRows, Names},
        npy, tensors,
        text::TextRows,
        word2vec::{self, Word2vecRows},
    },
    remote::{hub::Hub, papers},
};

/// What tells the formats apart lies within this many bytes.
const HEAD_BYTES: usize = 1 << 16;

/// How the name of a word list ends, after the name of its matrix with or without the extension.
const WORD_LIST_ENDINGS: [&str; 4] = [".words.txt", ".words", ".vocab.txt", ".vocab"];

/// Files that people take for vector files, and what to do with each.
const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "this is a zip archive (as .npz, .pt and .xlsx are); unpack it, or save the vectors as .npy"),
    (b"\x80\x02", PICKLE),
    (b"\x80\x03", PICKLE),
    (b"\x80\x04", PICKLE),
    (b"\x80\x05", PICKLE),
    (b"version https://git-lfs", "this is a Git LFS pointer; fetch the file itself with `git lfs pull`"),
];
const PICKLE: &str = "this is a Python pickle; export it with gensim's `save_word2vec_format` or with `numpy.save`";

pub fn rows(source: &Path, options: &LoadOptions, notify: Notify) -> Result<Box<dyn Rows>, Error> {
    let name = input::name_of(source);
    let has_own_words = || match options.word_list {
        Some(_) => {
            Err(Error::new(&name, "it has its own words; a word list is for .npy, safetensors and fastText .bin"))
        }
        None => Ok(()),
    };
    if let Some(id) = input::named(source, "hf") {
        has_own_words()?;
        return model::token_rows(&Hub::new(id, notify).in_file(&name)?).in_file(&name);
    }
    if source.is_dir() {
        has_own_words()?;
        return model::token_rows(&source).in_file(&name);
    }
    let path = &match input::named(source, "fasttext") {
        Some(language) => papers::fasttext(language, options.max_words, notify)?,
        None => source.into(),
    };

    let (head, mut input) = input::open(path).and_then(|input| Ok(parse::peek(input, HEAD_BYTES)?)).in_file(&name)?;
    if let Some((_, remedy)) = OTHER_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)) {
        Err(Error::new(name, *remedy))
    } else if head.starts_with(npy::MAGIC) {
        let layout = npy::layout(&head, &mut input).in_file(&name)?;
        matrix(path, input, layout, options)
    } else if tensors::is_safetensors(&head) {
        let layout = tensors::layout(&mut input).in_file(&name)?;
        matrix(path, input, layout, options)
    } else if head.starts_with(fasttext::MAGIC) {
        let asked = options.word_list.as_deref().map(|list| read_words(list, None)).transpose()?;
        let file = input::seekable(path, input, fasttext::MAGIC).in_file(&name)?;
        Ok(Box::new(FastTextRows::open(file, asked).in_file(&name)?))
    } else if word2vec::is_word2vec(
        &head,
        path.iter().next_back().is_some_and(|name| name.to_string_lossy().contains(".bin")),
    ) {
        has_own_words()?;
        Ok(Box::new(Word2vecRows::open(input).in_file(&name)?))
    } else {
        has_own_words()?;
        Ok(Box::new(TextRows::open(input).in_file(&name)?))
    }
}

fn matrix(path: &Path, input: Input, layout: Layout, options: &LoadOptions) -> Result<Box<dyn Rows>, Error> {
    let names: Names = match options.word_list.clone().or_else(|| word_list_beside(path)) {
        Some(list) => Box::new(packed(read_words(&list, Some(layout.rows))?).map(Some)),
        None => Box::new((0..layout.rows).map(|row| Some(row.to_string()))),
    };
    Ok(Box::new(MatrixRows::open(input, layout, names, layout.rows).in_file(input::name_of(path))?))
}

/// The lines of a list, held as one text until each is wanted, in a fraction of the memory.
fn packed(lines: Vec<String>) -> impl Iterator<Item = String> {
    let (text, mut start) = (lines.join("\n") + "\n", 0);
    std::iter::from_fn(move || {
        let (line, _) = text[start..].split_once('\n')?;
        start += line.len() + 1;
        Some(line.to_owned())
    })
}

pub fn read_words(list: &Path, rows: Option<usize>) -> Result<Vec<String>, Error> {
    let words = lists::word_list(&input::read_text(list, limits::LIST_BYTES)?, rows).in_file(list.display())?;
    let is_verbatim = list.to_string_lossy().ends_with(WORD_LIST_ENDINGS[0]);
    Ok(if is_verbatim { words } else { lists::without_counts(words) })
}

/// Where the words of a matrix are written.
pub fn word_list_of(matrix: &Path) -> PathBuf {
    with_ending(matrix, WORD_LIST_ENDINGS[0])
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(&ending[1..])
}

/// The word list that is read with a matrix when none is named.
pub fn word_list_beside(matrix: &Path) -> Option<PathBuf> {
    let unpacked = crate::write::without_compression(matrix).0;
    let starts = [matrix, &unpacked, &unpacked.with_extension("")];
    let mut lists = starts.iter().flat_map(|start| WORD_LIST_ENDINGS.map(|ending| with_ending(start, ending)));
    lists.find(|list| list.is_file())
}
