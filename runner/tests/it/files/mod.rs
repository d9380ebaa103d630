//! The real binary on the files that people have, and on the ways that reading and writing fail.

mod convert;
mod downloads;
#[cfg(unix)]
mod faults;
mod pipelines;
mod rows;
mod server;

use crate::desk::*;
