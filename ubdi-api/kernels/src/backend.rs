use burn::tensor::Device;

use crate::InstructionSet;

/// Where matrix work runs. A [`Matrix`](crate::Matrix) carries one, and so do its results.
#[derive(Clone, Debug, PartialEq)]
pub struct Backend {
    device: Device,
    kind: Kind,
    kernel: Kernel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Flex,
    #[cfg(feature = "ndarray")]
    Ndarray,
    #[cfg(feature = "wgpu")]
    Wgpu {
        software: bool,
    },
}

/// How neighbours are searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Every score in f32.
    Exact,
    /// A shortlist in int8, rescored in f32.
    Int8(InstructionSet),
}

/// A backend that this build or this machine does not have.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BackendError {
    #[error("this build has no {0} backend; rebuild with `--features {0}`")]
    NotBuilt(&'static str),
    #[error("no usable GPU adapter: {0}")]
    NoAdapter(String),
    #[error("this processor has no {0} instructions")]
    NoInstructions(InstructionSet),
}

impl Default for Backend {
    fn default() -> Self {
        Self::cpu()
    }
}

impl Backend {
    /// Burn's flex backend, searching with the best instructions of this processor.
    pub fn cpu() -> Self {
        Self { device: Device::flex(), kind: Kind::Flex, kernel: Kernel::Int8(InstructionSet::best()) }
    }

    /// Burn's flex backend with the given search kernel.
    pub fn cpu_with(kernel: Kernel) -> Result<Self, BackendError> {
        match kernel {
            Kernel::Int8(set) if !set.is_available() => Err(BackendError::NoInstructions(set)),
            _ => Ok(Self { kernel, ..Self::cpu() }),
        }
    }

    /// Burn's ndarray backend.
    pub fn ndarray() -> Result<Self, BackendError> {
        #[cfg(feature = "ndarray")]
        #[allow(deprecated)]
        return Ok(Self { device: Device::ndarray(), kind: Kind::Ndarray, kernel: Kernel::Exact });
        #[cfg(not(feature = "ndarray"))]
        Err(BackendError::NotBuilt("ndarray"))
    }

    /// Burn's wgpu backend on the default adapter, which may be a software one.
    pub fn gpu() -> Result<Self, BackendError> {
        #[cfg(feature = "wgpu")]
        {
            use burn::tensor::wgpu::wgpu::DeviceType;
            // An adapter can be opened only once in a process.
            static OPENED: std::sync::LazyLock<Result<Backend, BackendError>> = std::sync::LazyLock::new(|| {
                let (device, setup) = Device::wgpu_options()
                    .init_with_setup()
                    .map_err(|error| BackendError::NoAdapter(error.to_string()))?;
                let software = setup.adapter.get_info().device_type == DeviceType::Cpu;
                Ok(Backend { device, kind: Kind::Wgpu { software }, kernel: Kernel::Exact })
            });
            OPENED.clone()
        }
        #[cfg(not(feature = "wgpu"))]
        Err(BackendError::NotBuilt("wgpu"))
    }

    /// Every backend of this build, flex first. One that is built but cannot start is an error.
    pub fn all() -> Result<Vec<Self>, BackendError> {
        [Ok(Self::cpu()), Self::ndarray(), Self::gpu()]
            .into_iter()
            .filter(|backend| !matches!(backend, Err(BackendError::NotBuilt(_))))
            .collect()
    }

    /// The same device, with every score computed in f32.
    pub fn exact(&self) -> Self {
        Self { kernel: Kernel::Exact, ..self.clone() }
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Whether this is a GPU that the processor emulates.
    pub fn is_software_gpu(&self) -> bool {
        match self.kind {
            #[cfg(feature = "wgpu")]
            Kind::Wgpu { software } => software,
            _ => false,
        }
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Flex => "flex",
            #[cfg(feature = "ndarray")]
            Kind::Ndarray => "ndarray",
            #[cfg(feature = "wgpu")]
            Kind::Wgpu { .. } => "wgpu",
        }
    }

    /// Whether tensors live in memory that the host kernels can borrow.
    pub fn is_flex(&self) -> bool {
        self.kind == Kind::Flex
    }

    #[cfg(feature = "wgpu")]
    pub(crate) fn is_wgpu(&self) -> bool {
        matches!(self.kind, Kind::Wgpu { .. })
    }
}
