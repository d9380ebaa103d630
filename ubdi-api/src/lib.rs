//! Everything that a ubdi plugin needs: three traits, their data, the registry and the measures.
//!
//! A plugin is a struct of parameters that implements [`Preprocessor`], [`Initializer`] or
//! [`Refiner`], and one [`register!`] call. It opens no file, prints nothing, never sees gold
//! data, and draws all its randomness from its [`Context`].

mod compose;
mod context;
mod data;
mod error;
pub mod measure;
mod probe;
mod registry;
mod report;
mod traits;

pub use compose::{Checkpoint, Handover, Pipeline, Preprocess, Stage, editor_schema, set_path};
pub use context::{Context, Effort, Event, Interrupt, Settings};
pub use data::{
    Alignment, Dictionary, Direction, Pair, Provenance, RowKind, RowOrder, Sides, Space, Spaces, Step, Transform,
    Vocabulary, romanize,
};
pub use error::{Error, Result, nearest_name};
pub use inventory::submit as register;
pub use probe::{Discriminator, SIGNATURES_PROBE};
pub use registry::{Kind, Method, Parameters, Plugin, Strength, Tag};
pub use report::StageReport;
pub use serde;
pub use serde_json::{Value, json};
pub use traits::{Initializer, Preprocessor, Refiner};
pub use ubdi_kernels::{self as kernels, Backend, Matrix};

/// What most plugins use.
///
/// It has all that the derives need. A crate that does not depend on `serde` itself adds
/// `#[serde(crate = "ubdi_api::serde")]` to its parameters.
pub mod prelude {
    pub use schemars::{self, JsonSchema};
    pub use serde::{Deserialize, Serialize};

    pub use crate::{
        Alignment, Context, Dictionary, Direction, Error, Initializer, Matrix, Pair, Plugin, Preprocessor, Refiner,
        Result, Sides, Space, Spaces, Step, Strength, Tag, Transform, json,
        kernels::random::{self, RngExt as _},
        register,
    };
}
