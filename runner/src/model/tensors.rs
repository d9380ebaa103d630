//! A safetensors file that is checked whole, and then read only where it is needed.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use bytemuck::Pod;
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use ubdi_api::Matrix;

use crate::{Error, Result};

const _: () = assert!(cfg!(target_endian = "little"), "safetensors are little-endian");

/// It stays open, so a model that is replaced meanwhile is still read as it was.
#[derive(Debug)]
pub(super) struct Tensors {
    path: PathBuf,
    file: File,
    metadata: Metadata,
    data_start: u64,
}

impl Tensors {
    pub fn open(path: &Path, checksum: Option<u32>) -> io::Result<Arc<Self>> {
        let mut file = File::open(path)?;
        let (mut input, mut hasher) = (BufReader::with_capacity(1 << 18, &file), crc32fast::Hasher::new());
        while !input.fill_buf()?.is_empty() {
            hasher.update(input.buffer());
            input.consume(input.buffer().len());
        }
        verify(hasher.finalize(), checksum)?;

        let (size, mut length) = (file.stream_position()?, [0; 8]);
        file.rewind()?;
        file.read_exact(&mut length)?;
        let metadata: Metadata = serde_json::from_reader(BufReader::new((&file).take(u64::from_le_bytes(length))))?;
        let data_start = file.stream_position()?;
        if size.checked_sub(data_start) != Some(metadata.data_len() as u64) {
            return Err(io::Error::other("its size is not what its header says"));
        }
        Ok(Arc::new(Self { path: path.to_owned(), file, metadata, data_start }))
    }

    /// The shape of a tensor, and where in the file it starts.
    fn locate<const RANK: usize>(&self, name: &str, dtype: Dtype) -> io::Result<([usize; RANK], u64)> {
        let found = self.metadata.info(name).filter(|info| info.dtype == dtype).and_then(|info| {
            Some((info.shape.as_slice().try_into().ok()?, self.data_start + info.data_offsets.0 as u64))
        });
        found.ok_or_else(|| io::Error::other(format!("there is no {dtype} tensor `{name}` of rank {RANK}")))
    }

    fn read_at<T: Pod>(&self, start: u64, values: &mut [T]) -> io::Result<()> {
        // With no seek, since forked processes share the file's position.
        positioned_io::ReadAt::read_exact_at(&self.file, start, bytemuck::cast_slice_mut(values))
    }

    pub fn read<T: Pod, const RANK: usize>(&self, name: &str, dtype: Dtype) -> io::Result<([usize; RANK], Vec<T>)> {
        let (shape, start) = self.locate(name, dtype)?;
        let mut values = vec![T::zeroed(); shape.iter().product()];
        self.read_at(start, &mut values).map(|()| (shape, values))
    }

    pub fn vector(&self, name: &str) -> io::Result<Vec<f32>> {
        self.read(name, Dtype::F32).map(|([_], values)| values)
    }

    pub fn matrix(&self, name: &str) -> io::Result<Matrix> {
        self.read(name, Dtype::F32).map(|([rows, columns], values)| Matrix::new(rows, columns, values))
    }

    pub fn stored_matrix(self: Arc<Self>, name: &str) -> io::Result<StoredMatrix> {
        self.locate(name, Dtype::F32).map(|(shape, start)| StoredMatrix { tensors: self, shape, start })
    }
}

/// A tensor's name, type, shape and bytes.
pub(super) type Entry<'a> = (String, Dtype, Vec<usize>, &'a [u8]);

/// What precedes the bytes of `entries`. The library would copy them all, or make a private file.
pub(super) fn header(entries: &[Entry]) -> io::Result<Vec<u8>> {
    let mut end = 0;
    let placed = entries.iter().map(|(name, dtype, shape, bytes)| {
        end += bytes.len();
        (name.clone(), TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets: (end - bytes.len(), end) })
    });
    let mut json = serde_json::to_vec(&Metadata::new(None, placed.collect()).map_err(io::Error::other)?)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok([&(json.len() as u64).to_le_bytes(), json.as_slice()].concat())
}

pub(super) fn verify(checksum: u32, expected: Option<u32>) -> io::Result<()> {
    if expected == Some(checksum) { Ok(()) } else { Err(io::Error::other("its checksum differs")) }
}

#[derive(Clone, Debug)]
pub(super) struct StoredMatrix {
    tensors: Arc<Tensors>,
    pub shape: [usize; 2],
    start: u64,
}

impl StoredMatrix {
    pub fn slice(&self, rows: Range<usize>) -> Result<Matrix> {
        self.read(rows.len(), [rows])
    }

    pub fn gather(&self, rows: &[usize]) -> Result<Matrix> {
        self.read(rows.len(), rows.chunk_by(|row, next| row + 1 == *next).map(|run| run[0]..run[0] + run.len()))
    }

    fn read(&self, rows: usize, runs: impl IntoIterator<Item = Range<usize>>) -> Result<Matrix> {
        let width = self.shape[1];
        let mut values = vec![0.0_f32; rows * width];
        let mut rest = values.as_mut_slice();
        for run in runs {
            let part = rest.split_off_mut(..run.len() * width).expect("the runs add up to `rows`");
            let start = self.start + (run.start * width * size_of::<f32>()) as u64;
            self.tensors.read_at(start, part).map_err(Error::file("read", &self.tensors.path))?;
        }
        Ok(Matrix::new(rows, width, values))
    }
}
