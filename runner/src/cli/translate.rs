use std::{
    io::{self, BufRead, BufReader, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use clap::Args;
use ubdi_api::Backend;

use super::{
    Console,
    between::{Between, chance},
    console::printable,
};
use crate::{Answer, Error, Result};

#[derive(Args)]
pub struct Translate {
    /// The folder that `align` saved
    #[arg(value_name = "DIR")]
    model: PathBuf,
    /// The words to translate; without any, one a line from standard input
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    #[command(flatten)]
    between: Between,
    /// Translate from the target into the source
    #[arg(long)]
    reverse: bool,
    /// How many translations to give for each word
    #[arg(short, value_name = "N", default_value = "5")]
    k: NonZeroUsize,
    /// Leave out the translations whose estimated chance of being right is below this
    #[arg(long, value_name = "CHANCE", default_value_t = 0.0, value_parser = chance)]
    min_confidence: f32,
    /// A fastText .bin to build unseen words from [default: the one that was aligned, if any]
    #[arg(long, value_name = "FILE")]
    subwords: Option<PathBuf>,
}

impl Translate {
    pub fn run(&self, backend: &Backend, console: &Console) -> Result<()> {
        let model = self.between.open(&self.model)?.on(backend);
        let model = if self.reverse { model.reversed() } else { model };
        let translator = match &self.subwords {
            Some(subwords) => model.translator().with_subwords(subwords)?,
            None => model.translator(),
        };
        let (mut for_json, mut asked, mut answered) = (Vec::new(), 0, 0);
        let mut answer = |words: Vec<String>| {
            let mut answers = translator.translate(&words, self.k.get(), &|notice| console.notice(notice))?;
            asked += answers.len();
            for answer in &mut answers {
                self.remark_on(answer, console);
                answered += usize::from(!answer.translations.is_empty());
                answer.translations.retain(|found| found.confidence >= self.min_confidence);
            }
            if console.is_json() {
                for_json.extend(answers);
                return Ok(());
            }
            console.result(&(), |out| answers.iter().try_for_each(|answer| write_answer(answer, out)))
        };
        if self.words.is_empty() {
            for_each_batch_of_lines(&mut answer)?
        } else {
            answer(self.words.clone())?
        }
        console.result(&for_json, |_| Ok(()))?;
        if asked > 0 && answered == 0 {
            let other = if self.reverse { "drop" } else { "add" };
            return Err(Error::Invalid(format!(
                "no word could be translated; check spelling and case, or {other} --reverse"
            )));
        }
        Ok(())
    }

    fn remark_on(&self, Answer { word, translations, from_subwords, suggestions }: &Answer, console: &Console) {
        let from = if self.reverse { "target" } else { "source" };
        if *from_subwords {
            console.info(&format!("the {from} vocabulary lacks `{word}`, so its vector was built from subwords"));
        } else if translations.is_empty() {
            let hint = match suggestions.is_empty() {
                true => String::new(),
                false => format!("; did you mean `{}`?", suggestions.join("`, `")),
            };
            console.warn(&format!("the {from} vocabulary has no vector for `{word}`{hint}"));
        }
    }
}

fn write_answer(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let word = printable(&answer.word);
    let mut translations = answer.translations.iter();
    translations
        .try_for_each(|found| writeln!(out, "{word}\t{}\t{}", printable(found.word), found.figures().join("\t")))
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
