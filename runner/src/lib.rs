//! Unsupervised bilingual dictionary induction: given two embedding spaces and no translations,
//! find the map between them and the dictionary.
//!
//! ```
//! use ubdi::{Config, api::Settings, datasets::synthetic::Synthetic};
//!
//! let pair = Synthetic::default().generate();
//! let (model, _report) = ubdi::align(&pair.spaces, &Config::preset("vecmap")?, Settings::default())?;
//! assert!(model.evaluate(&pair.gold(), Default::default()).p_at_1 > 0.99);
//! # Ok::<(), ubdi::Error>(())
//! ```

mod align;
pub mod cli;
mod config;
pub mod diagnose;
mod error;
pub mod grid;
pub mod html;
mod model;
mod output_file;
pub mod reference;
mod scorecard;
mod summary;

pub use align::{Report, align, connect};
pub use config::{Config, Preset};
pub use error::{Error, Result};
pub use model::{
    Answer, Comparison, Coordinates, Destination, Extras, Folder, Label, Mapped, Mapper, Model, Opened, Shift,
    Translation, Translator, Vacancy,
};
pub use output_file::OutputFile;
pub use scorecard::{Scorecard, Scores, retriever_of_aligned};
pub use summary::Summary;
pub use ubdi_api as api;
pub use ubdi_datasets as datasets;
use ubdi_plugins as _;
