//! Prints the seconds that saving a loaded space takes. `benchmarks/reading_writing.py` runs it.

use std::{env, error::Error, path::PathBuf, time::Instant};

use ubdi_datasets::{LoadOptions, load_space, save_space};

// The command's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, target] = &env::args_os().map(PathBuf::from).collect::<Vec<_>>()[..] else {
        return Err("name a vector file to load, and one to save".into());
    };
    let space = load_space(source, &LoadOptions::default(), &|_| ())?;
    let start = Instant::now();
    save_space(&space, target, &|_| ())?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
