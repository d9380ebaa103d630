//! Parsers of untrusted bytes. They use nothing else in this crate, so `fuzz/` builds them alone.

pub mod delimited;
mod element;
pub mod fasttext;
pub mod limits;
mod lines;
pub mod lists;
pub mod matrix;
pub mod npy;
pub mod tensors;
pub mod text;
pub mod tokens;
pub mod word2vec;

use std::io::{self, BufRead, BufReader, Cursor, Read};

pub use element::Element;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub type Result<T, E = Problem> = std::result::Result<T, E>;
pub type Input = Box<dyn Read + Send>;

/// What is wrong with a file whose name the caller knows.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        Self::Invalid(message.into())
    }
}

/// A word as the file spells it.
#[derive(Debug)]
pub struct Label {
    pub bytes: Vec<u8>,
    /// Its line, or its row if the format has no lines, from 1.
    pub place: usize,
}

/// What is known of a file before its rows are read.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// What the header claims, if there is one.
    pub rows: Option<usize>,
    pub width: usize,
}

impl Shape {
    /// The shape that a header claims, if it is within the limits.
    pub fn claimed(rows: u64, width: u64) -> Result<Self> {
        if rows > limits::WORDS as u64 || width > limits::WIDTH as u64 {
            return Err(format!(
                "the header claims {rows} words of {width} numbers, and the limits are {} and {}; the file is \
                 probably damaged",
                limits::WORDS,
                limits::WIDTH
            )
            .into());
        }
        if rows == 0 || width == 0 {
            return Err(format!("the file is empty: its header claims {rows} words of {width} numbers").into());
        }
        Ok(Self { rows: Some(rows as usize), width: width as usize })
    }

    /// The problem with a file that ends after `rows` rows.
    pub fn cut_short(&self, rows: usize) -> Problem {
        let claimed = self.rows.unwrap_or_default();
        Problem::Invalid(format!(
            "the header claims {claimed} words, but the file ends after {rows}; download it again, or correct the \
             header if it was cut on purpose"
        ))
    }
}

/// A vector file that is being read.
pub trait Rows: Send {
    fn shape(&self) -> Shape;

    /// Appends up to `rows` further rows to `values`, and none only at the end. Nothing is checked for repeats or for
    /// values that are not finite.
    fn read(&mut self, rows: usize, values: &mut Vec<f32>) -> Result<Vec<Label>>;

    /// How many values are best read at a time.
    fn block_values(&self) -> usize {
        1 << 19
    }

    /// What [`Label::place`] counts.
    fn unit(&self) -> &'static str {
        "row"
    }
}

/// The first `bytes` bytes, and the input with them put back.
pub fn peek(mut input: Input, bytes: usize) -> io::Result<(Vec<u8>, Input)> {
    let mut head = Vec::new();
    input.by_ref().take(bytes as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(input))))
}

/// Reads exactly these bytes. An input that ends first has the problem that `cut_short` describes.
fn fill(input: &mut impl Read, bytes: &mut [u8], cut_short: impl FnOnce() -> Problem) -> Result<()> {
    input.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_short(),
        _ => error.into(),
    })
}

fn append_zeros(values: &mut Vec<f32>, count: usize) -> &mut [f32] {
    let start = values.len();
    values.resize(start + count, 0.0);
    &mut values[start..]
}

fn buffered(input: Input) -> Box<dyn BufRead + Send> {
    Box::new(BufReader::with_capacity(1 << 16, input))
}

/// UTF-8 without a byte-order mark. Bytes that are not valid pass through, for the parser to name.
fn decoded(input: Input) -> Input {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

/// The start of some of the user's text, safe to print.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    const LENGTH: usize = 40;
    let text = String::from_utf8_lossy(text.as_ref());
    let shown: String = text.chars().take(LENGTH).map(|c| if c.is_control() { '·' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LENGTH).is_some() { "…" } else { "" })
}

/// The whole of a text file.
pub fn read_text(input: Input, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    decoded(input).take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(format!("the file is larger than the limit of {limit} bytes").into());
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("this is a workbook or a zip archive; save it as CSV UTF-8, or unpack it".into());
    }
    let valid = str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to(), str::len);
    let end = memchr::memchr(0, &bytes[..valid]).unwrap_or(valid);
    if end < bytes.len() {
        let line = 1 + memchr::memchr_iter(lines::terminator(&bytes), &bytes[..end]).count();
        return Err(format!("line {line} is not UTF-8 text; save the file as UTF-8").into());
    }
    Ok(String::from_utf8(bytes).expect("checked above"))
}
