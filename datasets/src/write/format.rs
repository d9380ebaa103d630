//! The bytes of each format that can be written.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use niffler::compression::Format as Compression;
use serde_json::json;

use crate::parse::{Result, npy, text, word2vec};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Text,
    Word2vec,
    Npy,
    Safetensors,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The path without the extension of its compression, and that compression.
pub fn without_compression(path: &Path) -> (PathBuf, Compression) {
    let compression = match extension(path).as_str() {
        "gz" => Compression::Gzip,
        "bz2" => Compression::Bzip,
        "xz" => Compression::Lzma,
        "zst" => Compression::Zstd,
        _ => return (path.into(), Compression::No),
    };
    (path.with_extension(""), compression)
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "" | "vec" | "txt" | "emb" => Ok(Self::Text),
            "bin" => Ok(Self::Word2vec),
            "npy" => Ok(Self::Npy),
            "safetensors" => Ok(Self::Safetensors),
            _ => Err("the extension chooses the format: use .vec or .txt for text, .bin for word2vec binary, .npy or \
                      .safetensors, and add .gz, .bz2, .xz or .zst to compress"
                .into()),
        }
    }

    /// Whether the words are in the file, and not in a list beside it.
    pub fn holds_words(self) -> bool {
        matches!(self, Self::Text | Self::Word2vec)
    }

    pub fn header(self, rows: usize, width: usize) -> Vec<u8> {
        // One length for any shape lets the header be written last, and aligns the numbers.
        const LENGTH: usize = 128;
        match self {
            Self::Text | Self::Word2vec => format!("{rows} {width}\n").into(),
            Self::Npy => {
                let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {width}), }}");
                let text = format!("{fields:0$}\n", LENGTH - 11);
                [npy::MAGIC, &[1, 0], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
            }
            Self::Safetensors => {
                let tensor = json!({ "dtype": "F32", "shape": [rows, width], "data_offsets": [0, 4 * rows * width] });
                let text = format!("{:1$}", json!({ "vectors": tensor }).to_string(), LENGTH - 8);
                [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat()
            }
        }
    }

    /// The bytes of some rows, which are those of the values themselves where the format allows.
    pub fn encode<'a>(self, words: &[String], values: &'a [f32]) -> Cow<'a, [u8]> {
        if !self.holds_words() {
            return little_endian(values);
        }
        let mut bytes = Vec::with_capacity(values.len() * if self == Self::Text { 12 } else { 5 });
        for (word, row) in words.iter().zip(values.chunks(values.len() / words.len())) {
            if self == Self::Text {
                append_line(word, row, &mut bytes)
            } else {
                append_word2vec_row(word, row, &mut bytes)
            }
            bytes.push(b'\n');
        }
        bytes.into()
    }
}

fn append_line(word: &str, values: &[f32], bytes: &mut Vec<u8>) {
    bytes.extend(word.as_bytes());
    let mut separator = if text::needs_tab(word.as_bytes()) { b'\t' } else { b' ' };
    let mut digits = zmij::Buffer::new();
    for &value in values {
        bytes.push(std::mem::replace(&mut separator, b' '));
        bytes.extend(digits.format_finite(value).as_bytes());
    }
}

fn append_word2vec_row(word: &str, values: &[f32], bytes: &mut Vec<u8>) {
    bytes.extend(word.bytes().map(|byte| if byte == b' ' { word2vec::INNER_SPACE } else { byte }));
    bytes.push(b' ');
    bytes.extend_from_slice(&little_endian(values));
}

fn little_endian(values: &[f32]) -> Cow<'_, [u8]> {
    if cfg!(target_endian = "little") {
        Cow::Borrowed(bytemuck::cast_slice(values))
    } else {
        values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }
}
