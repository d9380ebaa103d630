//! Lists of words: the names of a matrix's rows, and frequency lists.

use std::collections::HashMap;

use super::{
    Result,
    delimited::{Record, Table},
    limits,
    lines::terminator,
};

/// One word a line. If `rows` is given, there must be that many, and blank lines are words only if they are needed.
pub fn word_list(text: &str, rows: Option<usize>) -> Result<Vec<String>> {
    let end = char::from(terminator(text.as_bytes()));
    let is_from_windows = text.contains("\r\n") && text.matches('\n').count() == text.matches("\r\n").count();
    let lines =
        || text.split_terminator(end).map(|line| if is_from_windows { line.trim_end_matches('\r') } else { line });
    let keeps_blanks = rows == Some(lines().count());
    let words: Vec<String> = lines().filter(|line| keeps_blanks || !line.is_empty()).map(String::from).collect();
    if words.iter().any(|word| word.len() > limits::WORD_BYTES) {
        return Err(format!("a word is longer than the limit of {} bytes", limits::WORD_BYTES).into());
    }
    match rows {
        Some(rows) if rows != words.len() => {
            Err(format!("{} words are listed for {rows} rows; list one word a line, with no header", words.len())
                .into())
        }
        _ if words.is_empty() => Err("the file is empty".into()),
        _ => Ok(words),
    }
}

/// Drops the counts or scores that GloVe, word2vec and SentencePiece put after every word.
pub fn without_counts(words: Vec<String>) -> Vec<String> {
    let bare = |line: &String| {
        let (word, count) = line.rsplit_once([' ', '\t'])?;
        count.parse::<f64>().is_ok().then(|| word.to_owned())
    };
    words.iter().map(bare).collect::<Option<_>>().unwrap_or(words)
}

/// The rank of each word, from words with their counts in either order, or from words alone, most frequent first.
pub fn frequency_ranks(text: &str) -> Result<HashMap<String, usize>> {
    let Table { records, .. } = Table::parse(text)?;
    let count = |cell: &str| {
        let grouped = cell.trim().split(',').skip(1).all(|group| group.len() == 3);
        let digits = cell.replace(',', if grouped { "" } else { "." }).replace([' ', '\u{a0}', '\u{202f}'], "");
        digits.parse::<f64>().ok().filter(|count| count.is_finite())
    };
    let columns = records.iter().map(|record| record.cells.len()).max().unwrap_or(0).min(8);
    let is_numeric = |&column: &usize| {
        2 * records.iter().filter(|record| count(record.cell(column)).is_some()).count() > records.len()
    };
    let (numeric, textual): (Vec<usize>, Vec<usize>) = (0..columns).partition(is_numeric);
    let &word_column = textual.first().ok_or("expected a word on each line, with or without its count")?;

    // A column that goes up by one is a rank or a row number.
    let is_serial = |&&column: &&usize| {
        let numbers: Vec<f64> = records.iter().filter_map(|record| count(record.cell(column))).collect();
        numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0) && numbers[0] <= 1.0
    };
    let mut counted: Vec<(f64, String)> = match numeric.iter().find(|column| !is_serial(column)) {
        Some(&column) => {
            let entry = |record: &Record| Some((count(record.cell(column))?, record.cell(word_column).trim().into()));
            records.iter().filter_map(entry).collect()
        }
        None if numeric.is_empty() => word_list(text, None)?.iter().map(|word| (0.0, word.trim().into())).collect(),
        None => records.iter().map(|record| (0.0, record.cell(word_column).trim().into())).collect(),
    };
    counted.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(counted.into_iter().enumerate().rev().map(|(rank, (_, word))| (word, rank)).collect())
}
