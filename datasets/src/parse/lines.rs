use std::io::{BufRead, ErrorKind};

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
        let start = text.len();
        // As `read_until`, whose search for the terminator is several times slower.
        loop {
            let waiting = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                waiting => waiting?,
            };
            let end = memchr::memchr(self.terminator, waiting);
            let length = end.map_or(waiting.len(), |end| end + 1);
            text.extend_from_slice(&waiting[..length]);
            self.input.consume(length);
            if text.len() - start > limits::LINE_BYTES {
                let (number, limit) = (self.number, limits::LINE_BYTES);
                return Err(format!("line {number} is longer than the limit of {limit} bytes").into());
            }
            if end.is_some() || length == 0 {
                return Ok((text.len() > start).then_some(self.number));
            }
        }
    }
}
