//! Reading and writing vectors and dictionaries, downloads, and synthetic spaces.

mod convert;
mod error;
mod input;
mod notice;
mod pairs;
mod parse;
mod remote;
pub mod synthetic;
mod vectors;
mod write;

pub use convert::convert;
pub use error::Error;
pub use input::read_text;
pub use notice::{Notice, Notify};
pub use pairs::{
    MatchedPairs, as_spreadsheet_text, load_pairs, load_seed_pairs, match_pairs, paired_rows, warn_of_overlap,
    write_pairs,
};
pub use parse::limits;
pub use vectors::{
    Block, LoadOptions, VectorReader, has_subwords, is_row_number, load_space, space_from_rows, subword_vectors,
    word_list_beside, word_list_of,
};
pub use write::{Converted, Draft, VectorWriter, is_stream, save_space};
