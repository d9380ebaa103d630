//! Reports as single HTML files that work offline. Every word and name in them stays text.

mod align;
mod chart;
mod diagnosis;
mod dictionary;
pub(crate) mod page;
mod stages;
mod word_map;

pub use align::align;
pub use diagnosis::diagnosis;

pub use crate::grid::html as grid;

/// The name of the report in the folder of a model or a grid.
pub const FILE_NAME: &str = "report.html";
