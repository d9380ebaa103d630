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
mod error;
mod model;
pub mod reference;

pub use align::{Report, align};
pub use config::{Config, Preset};
pub use error::{Error, Result};
pub use model::{Destination, Model, Translation, Translator};
pub use ubdi_api as api;
pub use ubdi_datasets as datasets;
use ubdi_plugins as _;
