//! Prints the seconds that loading a vector file takes. `benchmarks/reading_writing.py` runs it.

use std::{env, error::Error, path::PathBuf, time::Instant};

use ubdi_datasets::{LoadOptions, load_space};

// The command's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(env::args_os().nth(1).ok_or("name a vector file")?);
    let start = Instant::now();
    let _space = load_space(&path, &LoadOptions::default(), &|_| ())?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
