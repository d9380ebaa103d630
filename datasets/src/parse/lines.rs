use std::io::{BufRead, Read};

use super::{Input, Result, buffered, limits};

/// The byte that ends lines: a carriage return only where there is no line feed, since words can hold one.
pub fn terminator(head: &[u8]) -> u8 {
    if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' }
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
