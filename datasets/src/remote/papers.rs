//! The data that the papers use: fastText's Wikipedia vectors and MUSE's dictionaries.

use std::{fs, io::Write, path::PathBuf};

use super::{
    download::{Client, Download},
    is_plain_name, setting,
};
use crate::{
    Error, LoadOptions, Notice, Notify, VectorReader,
    convert::copy,
    error::InFile,
    parse::{Result, Rows, text::TextRows},
    write::Draft,
};

const HOST: &str = "https://dl.fbaipublicfiles.com";

fn start(path: &str) -> Result<Download> {
    let host = setting("UBDI_MIRROR").unwrap_or(HOST.into());
    Ok(Download::start(Client::new(None), format!("{}/{path}", host.trim_end_matches('/')))?)
}

fn cache(collection: &str) -> Result<PathBuf> {
    let root = setting("UBDI_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("ubdi")));
    let folder = root.ok_or("there is no folder for caches; set UBDI_CACHE")?.join(collection);
    fs::create_dir_all(&folder)
        .map_err(|error| format!("cannot make {}: {error}; set UBDI_CACHE", folder.display()))?;
    Ok(folder)
}

/// A cached file with at least the first `words` words of a language, or with all of them.
pub fn fasttext(language: &str, words: Option<usize>, notify: Notify) -> Result<PathBuf, Error> {
    let name = format!("fasttext:{language}");
    if !is_plain_name(language) || language.contains('.') {
        return Err(Error::new(name, "expected a Wikipedia language code, as in fasttext:fi"));
    }
    notify(Notice::Info(format!(
        "{name}: fastText's Wikipedia vectors (Bojanowski et al., 2017), under the licence CC BY-SA 3.0"
    )));
    let folder = cache("fasttext").in_file(&name)?;
    let path_of = |words: Option<usize>| match words {
        Some(words) => folder.join(format!("wiki.{language}.first-{words}.vec")),
        None => folder.join(format!("wiki.{language}.vec")),
    };
    let held = |file: fs::DirEntry| {
        let file = file.file_name().into_string().ok()?;
        file.strip_prefix(&format!("wiki.{language}.first-"))?.strip_suffix(".vec")?.parse::<usize>().ok()
    };
    let most_held = fs::read_dir(&folder).in_file(folder.display())?.flatten().filter_map(held).max();
    if path_of(None).is_file() {
        return Ok(path_of(None));
    } else if words.is_some() && most_held >= words {
        return Ok(path_of(most_held));
    }

    let download = start(&format!("fasttext/vectors-wiki/wiki.{language}.vec")).in_file(&name)?;
    let rows = TextRows::open(Box::new(download)).in_file(&name)?;
    let published = rows.shape().rows.ok_or("the download has no header, so it is not that file").in_file(&name)?;
    let path = path_of(words.filter(|&words| words < published));
    let options = LoadOptions { max_words: words, ..LoadOptions::default() };
    copy(VectorReader::new(name.as_ref(), Box::new(rows), &options, notify), &path, notify)?;
    if most_held.is_some() {
        // The new file holds all that the old one does, so failing to remove that only wastes space.
        fs::remove_file(path_of(most_held)).ok();
    }
    Ok(path)
}

/// The cached dictionary for `fi-en`, `fi-en/train`, `fi-en/test` or `fi-en/full`.
pub fn muse(name: &str, usual_split: &str, notify: Notify) -> Result<PathBuf> {
    const USAGE: &str = "expected two language codes, as in muse:fi-en, and then perhaps /train, /test or /full";
    let (languages, split) = name.split_once('/').unwrap_or((name, usual_split));
    if !is_plain_name(languages) || languages.split('-').count() != 2 {
        return Err(USAGE.into());
    }
    let file = match split {
        "train" => format!("{languages}.0-5000.txt"),
        "test" => format!("{languages}.5000-6500.txt"),
        "full" => format!("{languages}.txt"),
        _ => return Err(USAGE.into()),
    };
    notify(Notice::Info(format!(
        "muse:{name}: MUSE's {split} dictionary (Conneau et al., 2018), under the licence CC BY-NC 4.0, which \
         forbids commercial use"
    )));
    let path = cache("muse")?.join(&file);
    if !path.is_file() {
        let mut text = Vec::new();
        start(&format!("arrival/dictionaries/{file}"))?.copy_to(&mut text, &file, notify)?;
        if text.trim_ascii_start().starts_with(b"<") || !text.ends_with(b"\n") {
            return Err("the download is an error page or is cut short; try again".into());
        }
        let mut draft = Draft::new(&path)?;
        draft.file().write_all(&text)?;
        draft.publish()?;
    }
    Ok(path)
}
