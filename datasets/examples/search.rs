//! Times the two-way search between two vector files, and prints as JSON its seconds and the lists
//! of every STRIDE-th row. `benchmarks/speed.py` runs it.

use std::{env, error::Error, path::Path, time::Instant};

use serde_json::json;
use ubdi_api::kernels::{Neighbours, Search};
use ubdi_datasets::{LoadOptions, load_space};

// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, x, y, k, stride] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: search X Y K STRIDE".into());
    };
    let (k, stride): (usize, usize) = (k.parse()?, stride.parse()?);
    let load = |path: &str| load_space(Path::new(path), &LoadOptions::default(), &|_| ());
    let (x, y) = (load(x)?, load(y)?);
    let search = Search::new(x.vectors(), y.vectors());

    let start = Instant::now();
    let (forward, backward) = search.two_way(k);
    let seconds = start.elapsed().as_secs_f64();

    let sample = |lists: &Neighbours| -> Vec<Vec<usize>> {
        lists.iter().step_by(stride).map(|list| list.iter().map(|found| found.index()).collect()).collect()
    };
    let products = x.len() * y.len() * x.width();
    let lists = [sample(&forward), sample(&backward)];
    println!("{}", json!({ "seconds": seconds, "products": products, "stride": stride, "lists": lists }));
    Ok(())
}
