//! Sizes above anything real. Input beyond them is refused before memory is spent on it.

/// Rows in a vector file.
pub const WORDS: usize = 100_000_000;
/// Numbers in a vector.
pub const WIDTH: usize = 65_536;
/// Bytes in a word.
pub const WORD_BYTES: usize = 65_536;
/// Bytes in a line of text.
pub const LINE_BYTES: usize = 4 << 20;
/// Bytes in a dictionary, a word list or a frequency list, each of which is read whole.
pub const LIST_BYTES: usize = 1 << 30;
