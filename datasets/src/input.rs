//! Opening files and pipes, compressed or not.

use std::{fs::File, io, path::Path};

use crate::{
    error::{Error, InFile},
    parse::{self, Input, Result},
};

/// The path that stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Input> {
    decompressed(if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn decompressed(input: Input) -> Result<Input> {
    let (head, input) = parse::peek(input, 10)?;
    // niffler refuses short input, and takes any text that starts with "BZ" for bzip2.
    if head.len() < 10 || (head.starts_with(b"BZ") && !head.ends_with(b"1AY&SY")) {
        return Ok(input);
    }
    Ok(niffler::send::get_reader(input).map_err(|error| error.to_string())?.0)
}

/// The whole of a text file of at most `limit` bytes, in UTF-8 or, with a byte-order mark, UTF-16.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    open(path).and_then(|input| parse::read_text(input, limit)).in_file(name_of(path))
}
