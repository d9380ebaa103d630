use clap::ValueEnum;
use serde::Deserialize;
use ubdi_api::{Backend, kernels::Kernel};

use crate::{Error, Listener, Result, Update};

/// Where to compute.
#[derive(Clone, Copy, Debug, Default, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Device {
    /// Whichever is likely to be fastest
    #[default]
    Auto,
    /// Burn's flex backend, with ubdi's own kernels
    Cpu,
    /// Burn's wgpu backend; needs a build with `--features wgpu`
    Gpu,
    /// Burn's ndarray backend; needs a build with `--features ndarray`
    Ndarray,
}

impl Device {
    /// Without a `kernel`, the CPU searches with the fastest that it has.
    pub fn open(self, kernel: Option<Kernel>, listener: &Listener) -> Result<Backend> {
        let backend = match (self, kernel) {
            (Self::Auto | Self::Cpu, Some(kernel)) => Backend::cpu_with(kernel)?,
            (Self::Auto | Self::Cpu, None) => Backend::cpu(),
            (_, Some(Kernel::Int8(set))) => return Err(Error::Invalid(format!("--kernel {set} needs --device cpu"))),
            (Self::Gpu, _) => Backend::gpu()?,
            (Self::Ndarray, _) => Backend::ndarray()?,
        };
        if backend.is_software_gpu() {
            listener.tell(Update::Warning("the GPU adapter is emulated in software, and far slower than --device cpu"));
        }
        Ok(backend)
    }
}
