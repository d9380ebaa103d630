//! One line of vectors as a spreadsheet saves it: with commas or semicolons, quotes, or decimal commas.

use super::row;

const DELIMITERS: [u8; 4] = *b"\t;, ";

/// What people call the column of words.
const WORD_COLUMNS: [&[u8]; 7] = [b"", b"word", b"words", b"token", b"term", b"label", b"key"];

#[derive(Clone, Copy)]
pub struct Sheet {
    delimiter: u8,
}

/// Whether a line holds the names of the columns, which may be their numbers.
pub fn names_columns(line: &[u8]) -> bool {
    DELIMITERS[..3].iter().any(|&delimiter| {
        let mut cells = Sheet { delimiter }.cells(line).map(unquoted);
        let first = cells.next().unwrap_or_default();
        let numbers: Vec<Option<f32>> = cells.map(row::number).collect();
        let counts_from =
            |start: usize| numbers.iter().zip(start..).all(|(number, place)| *number == Some(place as f32));
        WORD_COLUMNS.iter().any(|name| first.eq_ignore_ascii_case(name))
            && numbers.len() > 1
            && (numbers.iter().all(Option::is_none) || counts_from(0) || counts_from(1))
    })
}

impl Sheet {
    /// The reading that finds the most numbers, unless blanks alone do as well.
    pub fn detect(sample: &[&[u8]]) -> Option<Self> {
        let plain: usize = sample.iter().map(|line| row::count_numbers(line)).sum();
        let numbers = |sheet: &Self| sample.iter().map(|line| sheet.count_numbers(line)).sum::<usize>();
        let best = DELIMITERS.map(|delimiter| Self { delimiter }).into_iter().rev().max_by_key(numbers)?;
        let is_quoted =
            |line: &&[u8]| best.cells(line).next().is_some_and(|word| unquoted(word).len() + 2 <= word.len());
        let quotes_words = sample.len() > 1 && sample.iter().all(|line| line.starts_with(b"\"") && is_quoted(line));
        // A word may hold what looks like a cell, so a lead must show on most lines.
        let leads = numbers(&best) >= plain + sample.len().div_ceil(2).max(1);
        (leads || (quotes_words && numbers(&best) == plain)).then_some(best)
    }

    pub fn is_blank(self, line: &[u8]) -> bool {
        self.trimmed(line).is_empty()
    }

    pub fn count_numbers(self, line: &[u8]) -> usize {
        let numbers = self.cells(line).rev().take_while(|cell| number(cell).is_some()).count();
        numbers.min(self.cells(line).count() - 1)
    }

    pub fn starts_with_value(self, line: &[u8]) -> bool {
        self.cells(line).next().is_some_and(|cell| row::is_value(&with_point(cell)))
    }

    /// Fills `values` and returns the word.
    pub fn parse(self, line: &[u8], values: &mut [f32]) -> Result<Vec<u8>, String> {
        let width = values.len();
        let miscount = || row::miscount(width, self.count_numbers(line));
        let mut cells = self.trimmed(line).rsplitn(width + 1, |&byte| byte == self.delimiter);
        let numbers: Vec<&[u8]> = cells.by_ref().take(width).collect();
        let word = cells.next().ok_or_else(miscount)?;
        for (value, cell) in values.iter_mut().rev().zip(numbers) {
            *value = number(cell).ok_or_else(|| row::no_number(width, cell))?;
        }
        match word {
            [b'"', inner @ .., b'"'] => {
                Ok(inner.chunk_by(|a, b| a == b && *a == b'"').flat_map(halved_quotes).copied().collect())
            }
            _ if self.count_numbers(word) > 0 => Err(miscount()),
            _ => Ok(Some(row::trim_blanks(word)).filter(|word| !word.is_empty()).unwrap_or(word).to_vec()),
        }
    }

    /// Without the empty cells that pad a row.
    fn trimmed(self, line: &[u8]) -> &[u8] {
        &line[..line.iter().rposition(|&byte| byte != self.delimiter).map_or(0, |last| last + 1)]
    }

    fn cells(self, line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.trimmed(line).split(move |&byte| byte == self.delimiter)
    }
}

fn halved_quotes(run: &[u8]) -> &[u8] {
    &run[..run.len().div_ceil(2)]
}

fn unquoted(cell: &[u8]) -> &[u8] {
    match row::trim_blanks(cell) {
        [b'"', inner @ .., b'"'] => inner,
        bare => bare,
    }
}

fn with_point(cell: &[u8]) -> Vec<u8> {
    unquoted(cell).iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect()
}

fn number(cell: &[u8]) -> Option<f32> {
    row::number(unquoted(cell)).or_else(|| row::number(&with_point(cell)))
}
