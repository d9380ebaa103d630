//! Finding a dictionary's entries in two vocabularies, and saying how well they fit.

use std::collections::HashSet;

use ubdi_api::{Pair, Sides, Vocabulary};

use super::{
    MatchedPairs,
    layout::{Columns, Entry, Sheet},
    lookup::Lookup,
};
use crate::{
    Notice, Notify,
    parse::{Result, delimited::Table, excerpt},
};

/// Other columns replace the first two only if they cover this many times as many entries.
const CLEAR_LEAD: usize = 4;
/// The entries on which columns are compared.
const SAMPLE_ENTRIES: usize = 2000;

pub struct Matcher<'a> {
    name: &'a str,
    lookups: Sides<Lookup<'a>>,
    notify: Notify<'a>,
}

impl<'a> Matcher<'a> {
    pub fn new(name: &'a str, vocabularies: Sides<&'a Vocabulary>, notify: Notify<'a>) -> Self {
        Self { name, lookups: vocabularies.map(Lookup::new), notify }
    }

    pub fn match_text(self, text: &str) -> Result<MatchedPairs> {
        let sheet = Sheet::new(Table::parse(text)?, self.lookups.as_ref())?;
        self.match_sheet(sheet)
    }

    pub fn match_sheet(mut self, mut sheet: Sheet) -> Result<MatchedPairs> {
        sheet.skipped.warn(self.name, self.notify);
        if let Some(line) = sheet.header_line {
            self.info(format!("line {line} is taken as a header"));
        }
        let entries = sheet.entries(self.choose_columns(&sheet)).collect::<Vec<_>>();
        self.settle_spellings(&entries);

        let (mut pairs, mut seen, mut uncovered) = (Vec::new(), HashSet::new(), HashSet::new());
        for entry in &entries {
            let (sources, targets) = (self.lookups.source.rows(entry.source), self.lookups.target.rows(entry.target));
            if sources.is_empty() {
                uncovered.insert(entry.source.trim());
            }
            for source in sources {
                uncovered.insert(self.lookups.source.word(source));
                let new = targets.iter().filter(|&&target| seen.insert((source, target)));
                pairs.extend(new.map(|&target| Pair::new(source, target)));
            }
        }
        let words = uncovered.len();
        for pair in &pairs {
            uncovered.remove(self.lookups.source.word(pair.source));
        }
        if pairs.is_empty() {
            return Err(
                format!("no pair has both its words in the vocabularies: {}", self.likely_cause(&entries)).into()
            );
        }
        let covered = words - uncovered.len();
        let percent = 100.0 * covered as f64 / words as f64;
        self.info(format!(
            "{} pairs cover {covered} of its {words} source words ({percent:.1}% coverage)",
            pairs.len()
        ));
        if 10 * covered < words {
            self.warn(format!("few pairs are in the vocabularies: {}", self.likely_cause(&entries)));
        }
        Ok(MatchedPairs { dictionary: pairs.into_iter().collect(), uncovered: uncovered.len() })
    }

    /// The first two columns, unless others clearly fit the vocabularies better.
    fn choose_columns(&self, sheet: &Sheet) -> Columns {
        let step = sheet.len().div_ceil(SAMPLE_ENTRIES);
        let coverage = |columns: Columns| {
            let is_covered = |entry: &Entry| {
                self.lookups.source.resembles(entry.source) && self.lookups.target.resembles(entry.target)
            };
            sheet.entries(columns).step_by(step).filter(is_covered).count()
        };
        let candidates = sheet.column_choices(self.lookups.as_ref());
        let usual = (candidates[0], coverage(candidates[0]));
        if 10 * usual.1 > 9 * sheet.len().div_ceil(step) && candidates[0] == Sides::new(0, 1) {
            return usual.0;
        }
        let rivals = candidates[1..].iter().map(|&columns| (columns, coverage(columns)));
        let best = rivals.fold(usual, |best, rival| if rival.1 > best.1 { rival } else { best });
        let describe = |columns: Columns| {
            let swapped = if columns.source > columns.target { "the columns are swapped: " } else { "" };
            format!(
                "{swapped}column {} as the source and column {} as the target",
                columns.source + 1,
                columns.target + 1
            )
        };
        let chosen = if best.1 > CLEAR_LEAD * usual.1 { best.0 } else { usual.0 };
        if chosen != Sides::new(0, 1) {
            self.warn(format!("{} fit the vocabularies, and are read so", describe(chosen)));
        } else if 4 * best.1 > 5 * usual.1 {
            self.warn(format!(
                "it is read as it stands, but perhaps {} would cover {} entries where this covers {}",
                describe(best.0),
                best.1,
                usual.1
            ));
        }
        chosen
    }

    fn settle_spellings(&mut self, entries: &[Entry]) {
        let sides = [
            ("source", self.lookups.source.settle(entries.iter().map(|entry| entry.source))),
            ("target", self.lookups.target.settle(entries.iter().map(|entry| entry.target))),
        ];
        for (side, findings) in sides {
            findings.into_iter().for_each(|finding| self.warn(format!("in the {side} column, {finding}")));
        }
    }

    fn likely_cause(&self, entries: &[Entry]) -> String {
        let sides = [
            ("source", &self.lookups.source, entries.iter().map(|entry| entry.source).collect::<Vec<_>>()),
            ("target", &self.lookups.target, entries.iter().map(|entry| entry.target).collect()),
        ];
        let missing = |(_, lookup, words): &&(_, &Lookup, Vec<&str>)| {
            words.iter().filter(|word| lookup.rows(word).is_empty()).count()
        };
        let (side, lookup, words) = sides.iter().rev().max_by_key(missing).expect("there are two sides");
        let example = excerpt(words.iter().find(|word| lookup.rows(word).is_empty()).unwrap_or(&""));
        if words.iter().all(|word| word.trim().is_empty()) {
            format!("the {side} column is empty")
        } else if !lookup.is_spelled() {
            format!("the {side} rows are known only by number, and {example} is none; give the vectors a word list")
        } else if 2 * words.iter().filter(|word| lookup.resembles(word)).count() > words.len() {
            format!("{side} words such as {example} differ in letter case from the vocabulary's; spell them as it does")
        } else {
            format!(
                "{side} words such as {example} are not among the {} loaded; check the languages, and that enough \
                 words are loaded",
                lookup.len()
            )
        }
    }

    fn info(&self, message: String) {
        (self.notify)(Notice::Info(format!("{}: {message}", self.name)));
    }

    fn warn(&self, message: String) {
        (self.notify)(Notice::Warning(format!("{}: {message}", self.name)));
    }
}
