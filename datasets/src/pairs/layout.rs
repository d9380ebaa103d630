//! Telling a dictionary's entries from its titles, header and further columns.

use ubdi_api::Sides;

use super::lookup::Lookup;
use crate::{
    notice::Tally,
    parse::{
        Result,
        delimited::{Record, Table},
        excerpt,
    },
};

/// The columns that may hold the words.
const SEARCHED_COLUMNS: usize = 6;

/// What people call a dictionary's columns.
const LABELS: &str = "source target src tgt trg word words term translation translations lang language lang1 lang2 l1 \
    l2 word1 word2 id index ar bg ca cs da de en es fa fi fr he hu it ja ko nl pl pt ro ru sv th tr uk vi zh arabic \
    chinese czech danish dutch english finnish french german greek hebrew hindi hungarian italian japanese korean \
    norwegian persian polish portuguese romanian russian spanish swedish thai turkish ukrainian vietnamese";

/// The column of each side's words, from 0.
pub type Columns = Sides<usize>;
pub type Entry<'a> = Sides<&'a str>;

/// The records of a dictionary that hold pairs.
pub struct Sheet {
    records: Vec<Record>,
    pub header_line: Option<usize>,
    pub skipped: Tally,
}

impl Sheet {
    pub fn new(table: Table, lookups: Sides<&Lookup>) -> Result<Self> {
        let Table { delimiter, mut records } = table;
        let first = records.first().ok_or("the file is empty")?;
        let no_pairs = format!(
            "line {}: expected a word and its translation, separated by a tab, a comma or a space, found {}",
            first.line,
            excerpt(first.cells.join(" "))
        );
        let titles = records.iter().take_while(|record| record.filled_cells() < 2 || is_comment(record)).count();
        records.drain(..titles);

        let mut skipped = Tally::default();
        let usual_cells = median(records.iter().map(|record| record.cells.len()).collect());
        records.retain_mut(|record| {
            if let [line] = &record.cells[..] {
                record.cells = line.split_ascii_whitespace().map(String::from).collect();
            } else if delimiter != b' ' || usual_cells > 2 {
                return true;
            }
            let is_pair = record.cells.len() == 2 || split_phrases(record, lookups);
            if !is_pair && !is_comment(record) {
                skipped.add(|| {
                    let (line, text) = (record.line, excerpt(record.cells.join(" ")));
                    format!(
                        "line {line}: {text} is left out; separate a word or phrase from its translation with a tab"
                    )
                });
            }
            is_pair
        });
        let header_line = records.drain(..header_rows(&records)).next_back().map(|header| header.line);
        if records.is_empty() {
            return Err(no_pairs.into());
        }
        Ok(Self { records, header_line, skipped })
    }

    /// Pairs that were never text, and so have no titles or header.
    pub fn of_pairs(pairs: impl Iterator<Item = [String; 2]>) -> Result<Self> {
        let records: Vec<Record> = pairs.enumerate().map(|(line, pair)| Record { line, cells: pair.into() }).collect();
        if records.is_empty() {
            return Err("there are no pairs".into());
        }
        Ok(Self { records, header_line: None, skipped: Tally::default() })
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The records that have a source word in these columns.
    pub fn entries(&self, columns: Columns) -> impl Iterator<Item = Entry<'_>> {
        let entries = self.records.iter().map(move |record| columns.map(|column| record.cell(column)));
        entries.filter(|entry| !entry.source.is_empty())
    }

    /// Every way to take two columns, the usual one first. Row numbers and scores are not words.
    pub fn column_choices(&self, lookups: Sides<&Lookup>) -> Vec<Columns> {
        let spelled = lookups.source.is_spelled() && lookups.target.is_spelled();
        let holds_words = |&column: &usize| {
            let is_word = |cell: &str| !(cell.is_empty() || spelled && is_number(cell));
            2 * self.records.iter().filter(|record| is_word(record.cell(column))).count() >= self.len()
        };
        let columns: Vec<usize> = (0..SEARCHED_COLUMNS).filter(holds_words).collect();
        let choices = columns.iter().flat_map(|&source| columns.iter().map(move |&target| Sides::new(source, target)));
        choices.filter(|columns| columns.source != columns.target).chain([Sides::new(0, 1), Sides::new(1, 0)]).collect()
    }
}

fn median(mut counts: Vec<usize>) -> usize {
    counts.sort_unstable();
    counts.get(counts.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// `#` is also a word, which one translation or a score follows.
fn is_comment(record: &Record) -> bool {
    let is_marked = record.cell(0).starts_with("# ") || (record.cell(0) == "#" && record.cells.len() > 2);
    is_marked && !is_number(record.cell(2))
}

fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && cell.trim().replace(',', ".").parse::<f64>().is_ok()
}

/// Makes a pair of words that only spaces separate, if the vocabularies allow one reading.
fn split_phrases(record: &mut Record, lookups: Sides<&Lookup>) -> bool {
    const LONGEST: usize = 16;
    let words = &record.cells;
    let halves = (1..words.len()).map(|middle| [words[..middle].join(" "), words[middle..].join(" ")]);
    let mut readings =
        halves.filter(|[source, target]| lookups.source.resembles(source) && lookups.target.resembles(target));
    if words.len() > LONGEST {
        return false;
    }
    match (readings.next(), readings.next()) {
        (Some(pair), None) => record.cells = pair.into(),
        _ => return words.len() > 2 && words[2..].iter().all(|word| is_number(word)),
    }
    true
}

/// How many rows are headers: one that names its columns in a usual way, or those above a column of numbers.
fn header_rows(records: &[Record]) -> usize {
    const MOST: usize = 3;
    let Some(first) = records.first() else { return 0 };
    let is_label = |cell: &str| {
        let cell = cell.to_lowercase();
        let mut parts = cell.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).peekable();
        parts.peek().is_some() && parts.all(|part| LABELS.split(' ').any(|label| label == part))
    };
    let labelled = first.cells.iter().filter(|cell| is_label(cell)).count() >= 2
        && first.cell(0) != first.cell(1)
        && !first.cells.iter().any(|cell| is_number(cell));
    let above_numbers = |column: usize| {
        let rows = records.iter().position(|record| is_number(record.cell(column)))?;
        let (name, numbers) = (records[..rows].last()?.cell(column), &records[rows..]);
        let is_column = numbers.len() > rows && numbers.iter().all(|record| is_number(record.cell(column)));
        (rows <= MOST && is_column && !name.trim().is_empty()).then_some(rows)
    };
    (0..SEARCHED_COLUMNS).filter_map(above_numbers).max().unwrap_or(usize::from(labelled))
}
