use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use ubdi_api::{
    Backend,
    kernels::{InstructionSet, Kernel},
};

use super::Console;
use crate::{Device, Error, Result};

/// Where the work runs. None of it changes a result by more than rounding does.
#[derive(Args)]
#[command(next_help_heading = "Hardware")]
pub struct Machine {
    /// Where to compute
    #[arg(long, global = true, value_enum, default_value_t = Device::Auto)]
    device: Device,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How the CPU searches neighbours: in f32, or in int8 with exact rescoring [default: the fastest here]
    #[arg(long, global = true, value_parser = kernel_parser())]
    kernel: Option<Kernel>,
}

fn kernel_parser() -> impl TypedValueParser<Value = Kernel> {
    let names = ["exact"].into_iter().chain(InstructionSet::ALL.map(InstructionSet::name));
    PossibleValuesParser::new(names)
        .map(|name| InstructionSet::ALL.into_iter().find(|set| set.name() == name).map_or(Kernel::Exact, Kernel::Int8))
}

impl Machine {
    pub fn start(&self, console: &Console) -> Result<Backend> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.build_global().map_err(|cause| Error::Invalid(format!("cannot start {threads} threads: {cause}")))?;
        }
        self.device.open(self.kernel, &console.listener())
    }
}
