//! Reading and writing vectors and dictionaries, and synthetic spaces.

mod error;
mod input;
mod load;
mod notice;
mod pairs;
mod parse;
mod reader;
pub mod synthetic;
mod write;

pub use error::Error;
pub use input::read_text;
pub use load::{LoadOptions, load_space};
pub use notice::{Notice, Notify};
pub use pairs::{MatchedPairs, load_pairs, warn_of_overlap, write_pairs};
pub use parse::limits;
pub use reader::{Block, VectorReader};
pub use write::save_space;
