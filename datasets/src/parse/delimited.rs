//! Small tables as people save them: separated by tabs, semicolons, commas or spaces.

use super::Result;

/// The lines that vote on the delimiter.
const SAMPLE_LINES: usize = 1000;
/// Further cells are dropped, so that a vector file given by mistake does not fill the memory.
const CELLS: usize = 32;

#[derive(Debug)]
pub struct Record {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Record {
    /// The cell in a column, which is empty if the record is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

/// The rows that are not blank.
#[derive(Debug)]
pub struct Table {
    pub delimiter: u8,
    pub records: Vec<Record>,
}

impl Table {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
        let delimiter = delimiter_of(&text);
        let text = if delimiter == b' ' { text.replace('\t', " ") } else { text };
        let mut records = split(&text, delimiter, true)?;
        // A quotation mark can be a word. It was one if, taken as a quote, it swallows other cells.
        let swallows = |cell: &String| match delimiter {
            b'\t' => cell.contains('\t'),
            _ => {
                cell.contains('\n') && cell.lines().all(|line| line.is_empty() || line.contains(char::from(delimiter)))
            }
        };
        let is_unclosed = text.matches('"').count() % 2 == 1;
        let mut cells = records.iter().flat_map(|record| &record.cells);
        if cells.any(|cell| swallows(cell) || (is_unclosed && cell.contains('\n'))) {
            records = split(&text, delimiter, false)?;
        }
        Ok(Self { delimiter, records })
    }
}

/// The first of tab, semicolon and comma that at least half of the lines hold, or else a space.
fn delimiter_of(text: &str) -> u8 {
    let sample: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES).collect();
    let is_decimal_comma = |line: &str| {
        let last = line.rsplit_once(' ').map_or("", |(_, last)| last);
        line.matches(',').count() == 1 && last.starts_with(|c: char| c.is_ascii_digit()) && last.contains(',')
    };
    let holds = |line: &str, delimiter: u8| {
        line.contains(char::from(delimiter)) && !(delimiter == b',' && is_decimal_comma(line))
    };
    let is_common = |&delimiter: &u8| 2 * sample.iter().filter(|line| holds(line, delimiter)).count() >= sample.len();
    b"\t;,".iter().copied().find(is_common).unwrap_or(b' ')
}

fn split(text: &str, delimiter: u8, quoting: bool) -> Result<Vec<Record>> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter).quoting(quoting);
    let mut records = Vec::new();
    for record in format.from_reader(text.as_bytes()).into_records() {
        let record = record.map_err(|error| error.to_string())?;
        // A record's position is that of the blank lines before it.
        let start = record.position().expect("the reader sets it");
        let blank_lines = text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let cells =
            record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).take(CELLS).map(String::from).collect();
        let record = Record { line: start.line() as usize + blank_lines, cells };
        if record.filled_cells() > 0 {
            records.push(record);
        }
    }
    Ok(records)
}
