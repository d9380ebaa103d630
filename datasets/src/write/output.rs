//! Where written bytes go. The header comes last, since only then is the number of rows sure.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use niffler::{Level, compression::Format as Compression};

use super::Draft;
use crate::input::is_standard_stream;

/// Whether output to this path goes to a pipe, a device or an open descriptor, and not to a file of its own.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = path.starts_with("/dev/stdout") || path.starts_with("/dev/fd");
    is_standard_stream(path) || is_descriptor || (path.exists() && !path.is_file())
}

pub struct Output {
    path: PathBuf,
    compression: Compression,
    body: Body,
    /// The bytes left free for the header.
    gap: usize,
}

enum Body {
    /// Beside the destination, which it becomes if the header fits.
    Draft(Draft),
    /// Waiting to be sent down a pipe.
    Spool(File),
}

impl Output {
    pub fn create(path: &Path, compression: Compression, gap: usize) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "this is a folder; name a file"));
        }
        let body = if is_stream(path) { Body::Spool(tempfile::tempfile()?) } else { Body::Draft(Draft::new(path)?) };
        let mut output = Self { path: path.into(), compression, body, gap };
        output.body().write_all(&vec![0; gap])?;
        Ok(output)
    }

    pub fn body(&mut self) -> &mut File {
        match &mut self.body {
            Body::Draft(draft) => draft.file(),
            Body::Spool(file) => file,
        }
    }

    /// Puts the header before the body. A pipe has then had everything, and a file is still to be published.
    pub fn complete(mut self, header: &[u8]) -> io::Result<Option<Draft>> {
        match self.body {
            Body::Draft(mut draft) if header.len() == self.gap && self.compression == Compression::No => {
                draft.file().rewind()?;
                draft.file().write_all(header)?;
                Ok(Some(draft))
            }
            Body::Draft(_) => {
                let mut draft = Draft::new(&self.path)?;
                self.copy_to(header, draft.file())?;
                Ok(Some(draft))
            }
            Body::Spool(_) if is_standard_stream(&self.path) => {
                self.copy_to(header, io::stdout().lock()).map(|()| None)
            }
            Body::Spool(_) => {
                let pipe = File::options().append(true).open(&self.path)?;
                self.copy_to(header, pipe).map(|()| None)
            }
        }
    }

    fn copy_to(&mut self, header: &[u8], destination: impl Write) -> io::Result<()> {
        let (gap, compression) = (self.gap as u64, self.compression);
        self.body().seek(SeekFrom::Start(gap))?;
        let mut watched = Watched { destination, failure: None };
        let mut encoder =
            niffler::get_writer(Box::new(&mut watched), compression, Level::Three).map_err(io::Error::other)?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, header.chain(self.body())), &mut encoder)?;
        drop(encoder);
        watched.failure.map_or_else(|| watched.destination.flush(), |kind| Err(kind.into()))
    }
}

/// Remembers a failed write, which an encoder ignores when it is dropped and writes its last bytes.
struct Watched<Destination> {
    destination: Destination,
    failure: Option<io::ErrorKind>,
}

impl<Destination: Write> Write for Watched<Destination> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.destination.write_all(bytes).inspect_err(|error| self.failure = Some(error.kind()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.destination.flush()
    }
}
