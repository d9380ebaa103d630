use std::{
    io::{self, BufRead, BufReader, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::Args;
use serde::Serialize;
use ubdi_api::Backend;

use super::{Console, console::printable};
use crate::{Error, Model, Result, Translation};

#[derive(Args)]
pub struct Translate {
    /// The folder that `align` saved
    #[arg(value_name = "DIR")]
    model: PathBuf,
    /// The words to translate; without any, one a line from standard input
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Translate from the target into the source
    #[arg(long)]
    reverse: bool,
    /// How many translations to give for each word
    #[arg(short, value_name = "N", default_value = "5")]
    k: NonZeroUsize,
}

#[derive(Serialize)]
struct Answer<'a> {
    word: String,
    translations: Vec<Translation<'a>>,
}

impl Translate {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let model = Model::load(&self.model)?.on(backend);
        let translator = model.translator(self.reverse);
        let (from, other) = if self.reverse { ("target", "drop") } else { ("source", "add") };
        let (mut for_json, mut asked, mut answered) = (Vec::new(), 0, 0);
        let mut answer = |words: Vec<String>| {
            let lists = translator.translate(&words, self.k.get());
            let answers: Vec<Answer> =
                words.into_iter().zip(lists).map(|(word, translations)| Answer { word, translations }).collect();
            for answer in answers.iter().filter(|answer| answer.translations.is_empty()) {
                console.warn(&format!("the {from} vocabulary has no vector for `{}`", answer.word));
            }
            asked += answers.len();
            answered += answers.iter().filter(|answer| !answer.translations.is_empty()).count();
            if console.is_json() {
                for_json.extend(answers);
                return Ok(());
            }
            console.result(&(), |out| answers.iter().try_for_each(|answer| answer.write(out)))
        };
        if self.words.is_empty() {
            for_each_batch_of_lines(&mut answer)?
        } else {
            answer(self.words.clone())?
        }
        console.result(&for_json, |_| Ok(()))?;
        if asked > 0 && answered == 0 {
            return Err(Error::Invalid(format!(
                "no word could be translated; check spelling and case, or {other} --reverse"
            )));
        }
        Ok(())
    }
}

impl Answer<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let word = printable(&self.word);
        self.translations
            .iter()
            .try_for_each(|found| writeln!(out, "{word}\t{}\t{:.4}", printable(found.word), found.score))
    }
}

/// Hands over the lines that have come whenever the input pauses, so that a person or a program
/// can ask one word at a time while a file is answered in bulk.
fn for_each_batch_of_lines(mut handle: impl FnMut(Vec<String>) -> Result<()>) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, encoding_rs_io::DecodeReaderBytes::new(io::stdin().lock()));
    let (mut batch, mut line) = (Vec::new(), String::new());
    loop {
        line.clear();
        let ended = input.read_line(&mut line).map_err(Error::file("read", Path::new("standard input")))? == 0;
        batch.extend(Some(line.trim_ascii()).filter(|word| !word.is_empty()).map(str::to_owned));
        if !batch.is_empty() && !input.buffer().contains(&b'\n') {
            handle(std::mem::take(&mut batch))?;
        }
        if ended {
            return Ok(());
        }
    }
}
