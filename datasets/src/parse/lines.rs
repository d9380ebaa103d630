use std::io::{BufRead, Read};

use super::{Input, Result, buffered, limits};

/// The byte that ends lines: a carriage return only if the text has no line feed where its first line ends.
pub fn terminator(head: &[u8]) -> u8 {
    let first_break = memchr::memchr2(b'\n', b'\r', head).unwrap_or(head.len());
    match head[first_break..].iter().find(|&&byte| byte != b'\r') {
        Some(b'\n') | None => b'\n',
        Some(_) => b'\r',
    }
}

/// Lines of bounded length.
pub struct Lines {
    input: Box<dyn BufRead + Send>,
    terminator: u8,
    number: usize,
}

impl Lines {
    pub fn new(input: Input, terminator: u8) -> Self {
        Self { input: buffered(input), terminator, number: 0 }
    }

    /// Appends the next line, with its terminator, and returns its number.
    pub fn append_to(&mut self, text: &mut Vec<u8>) -> Result<Option<usize>> {
        self.number += 1;
        match self.input.by_ref().take(limits::LINE_BYTES as u64 + 1).read_until(self.terminator, text)? {
            0 => Ok(None),
            length if length <= limits::LINE_BYTES => Ok(Some(self.number)),
            _ => Err(format!("line {} is longer than the limit of {} bytes", self.number, limits::LINE_BYTES).into()),
        }
    }
}
