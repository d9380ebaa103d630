//! Opening files and pipes, compressed or not.

use std::{
    fs::File,
    io::{self, Seek},
    path::Path,
};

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

/// The bytes in a source that is a file.
pub fn size_of(path: &Path) -> Option<usize> {
    let file = path.metadata().ok().filter(|file| file.is_file() && !is_standard_stream(path))?;
    file.len().try_into().ok()
}

/// What follows `scheme:` in a source such as `hf:OWNER/MODEL`.
pub fn named<'a>(source: &'a Path, scheme: &str) -> Option<&'a str> {
    source.to_str()?.strip_prefix(scheme)?.strip_prefix(':')
}

pub fn open(path: &Path) -> Result<Input> {
    decompressed(if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The contents of an input that starts with `magic`, as a file to seek in. A pipe or an archive is copied to one.
pub fn seekable(path: &Path, mut input: Input, magic: &[u8]) -> Result<File> {
    if !is_standard_stream(path) && path.is_file() && parse::peek(Box::new(File::open(path)?), magic.len())?.0 == magic
    {
        return Ok(File::open(path)?);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut input, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

fn decompressed(input: Input) -> Result<Input> {
    let (head, input) = parse::peek(input, 10)?;
    // niffler refuses short input, and takes any text that starts with "BZ" for bzip2.
    if head.len() < 10 || (head.starts_with(b"BZ") && !head.ends_with(b"1AY&SY")) {
        return Ok(input);
    }
    Ok(match niffler::send::get_reader(input).map_err(|error| error.to_string())? {
        (plain, niffler::send::compression::Format::No) => plain,
        (unpacked, _) => Box::new(Unpacked(unpacked)),
    })
}

/// Puts a decompressor's errors in the user's terms.
struct Unpacked(Input);

impl io::Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(format!("the archive is damaged or cut short ({error}); download it again")),
        })
    }
}

/// The whole of a text file of at most `limit` bytes, in UTF-8 or, with a byte-order mark, UTF-16.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    open(path).and_then(|input| parse::read_text(input, limit)).in_file(name_of(path))
}
