//! Our side of `benchmarks/transport.py`. It reads raw f32 matrices of ROWS rows, writes the plan
//! in the same form, and prints the seconds taken.
//!
//! `couple sinkhorn ROWS EPSILON TOLERANCE MAX_ROUNDS PLAN COSTS`
//! `couple gromov-wasserstein ROWS EPSILON SINKHORN_TOLERANCE MAX_ROUNDS PLAN X Y`

use std::{env, error::Error, fs, time::Instant};

use ubdi_api::{Context, Matrix, kernels::Sinkhorn};
use ubdi_gromov_wasserstein::GromovWasserstein;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [method, rows, epsilon, tolerance, max_rounds, output, inputs @ ..] = &arguments[..] else {
        return Err("too few arguments".into());
    };
    let (rows, epsilon, tolerance, max_rounds) =
        (rows.parse()?, epsilon.parse()?, tolerance.parse::<f32>()?, max_rounds.parse()?);
    let read = |path: &String| -> Result<Matrix, std::io::Error> {
        let values: Vec<f32> = fs::read(path)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Ok(Matrix::new(rows, values.len() / rows, values))
    };
    let inputs = inputs.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let start = Instant::now();
    let plan = match (method.as_str(), &inputs[..]) {
        ("sinkhorn", [costs]) => Sinkhorn { epsilon, tolerance: tolerance * rows as f32, max_rounds }.solve(costs).plan,
        ("gromov-wasserstein", [x, y]) => {
            GromovWasserstein { epsilon, max_rounds, sinkhorn_tolerance: tolerance, ..GromovWasserstein::default() }
                .couple(x, y, &mut Context::seeded(0))
        }
        _ => return Err("unknown method, or the wrong number of inputs".into()),
    };
    println!("{}", start.elapsed().as_secs_f64());
    Ok(fs::write(output, plan.values().iter().flat_map(|share| share.to_le_bytes()).collect::<Vec<u8>>())?)
}
