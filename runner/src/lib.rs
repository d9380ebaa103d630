//! Unsupervised bilingual dictionary induction: given two embedding spaces and no translations,
//! find the map between them and the dictionary.
//!
//! ```
#![doc = include_str!("example_files.md")]
//! use ubdi::{Model, Verdict};
//!
//! let model = Model::align("fr.vec", "ja.vec")?;
//! assert_eq!(model.verdict(), Verdict::Aligned);
//! assert_eq!(model.translate("maison")?[0].word, "家");
//! assert_eq!(model.transform(vectors)?.rows(), vectors.rows());
//! assert!(model.score("gold.tsv")?.p_at_1 > 0.99);
//! model.save("fr-ja")?;
//! assert_eq!(Model::load("fr-ja")?.translate("maison")?, model.translate("maison")?);
//! # Ok::<(), ubdi::Error>(())
//! ```
//!
//! [`Aligner`] holds the options, and [`Vectors`] and [`Pairs`] take data that is already in memory. Burn is slow
//! without optimisation, so build with `--release`.

mod advice;
mod align;
mod aligner;
pub mod cli;
mod config;
mod device;
pub mod diagnose;
mod error;
pub mod grid;
pub mod html;
mod input;
mod listener;
mod model;
mod output_file;
mod progress;
mod ranking;
pub mod reference;
mod report;
mod scorecard;
mod shortcuts;
mod summary;

pub use align::align;
pub use aligner::{Aligner, Seeds};
pub use config::{Config, Preset};
pub use device::Device;
pub use error::{Error, Result};
pub use input::{Pairs, Vectors};
pub use listener::{Listener, Update};
/// Keeps freed memory, where the system's allocator would fault in every round's matrices anew.
pub use mimalloc::MiMalloc as Allocator;
pub use model::{
    Answer, Comparison, Coordinates, Destination, Extras, Folder, Label, Mapped, Mapper, Model, Opened, Shift,
    Translation, Translator, Vacancy, connect,
};
use output_file::OutputFile;
pub use ranking::Ranking;
pub use report::Report;
use scorecard::retriever_of_aligned;
pub use scorecard::{Scorecard, Scores};
pub use shortcuts::IntoDestination;
pub use summary::Summary;
pub use ubdi_api::{self as api, Matrix, measure::Verdict};
pub use ubdi_datasets as datasets;
use ubdi_plugins as _;

/// Makes a program the `ubdi` command, with every plugin that it links: its `main` and its [`Allocator`].
#[macro_export]
macro_rules! main {
    () => {
        #[global_allocator]
        static ALLOCATOR: $crate::Allocator = $crate::Allocator;

        fn main() -> ::std::process::ExitCode {
            $crate::cli::main()
        }
    };
}
