//! Picks the device that a job runs on.

use burn::tensor::Device;
use std::str::FromStr;

/// A device as users name it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceChoice {
    /// A real GPU if the build and the machine have one, else the CPU. Never a software rasteriser.
    #[default]
    Auto,
    /// The tuned CPU path.
    Cpu,
    /// Any adapter that wgpu finds, a software rasteriser as the last resort.
    Wgpu,
    /// LibTorch on the CPU.
    Tch,
    /// LibTorch on the first CUDA device.
    TchCuda,
}

/// Why a device cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// No device has this name.
    #[error("no device is called `{0}`: choose auto, cpu, wgpu, tch or tch-cuda")]
    Unknown(String),
    /// The `wgpu` feature is off.
    #[error("this build has no GPU support, which needs the Cargo feature `wgpu`")]
    NotBuilt,
    /// wgpu found no adapter.
    #[error("no GPU was found: install its Vulkan driver")]
    NotPresent,
    /// The `tch` feature is off.
    #[error("this build has no LibTorch, which needs the Cargo feature `tch`")]
    TchNotBuilt,
    /// LibTorch found no CUDA device.
    #[error("LibTorch found no CUDA device: install NVIDIA's driver and build against a CUDA LibTorch")]
    CudaNotPresent,
}

impl FromStr for DeviceChoice {
    type Err = DeviceError;

    fn from_str(name: &str) -> Result<Self, DeviceError> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "wgpu" => Ok(Self::Wgpu),
            "tch" => Ok(Self::Tch),
            "tch-cuda" => Ok(Self::TchCuda),
            _ => Err(DeviceError::Unknown(name.to_owned())),
        }
    }
}

impl DeviceChoice {
    /// The Burn device, without autodiff.
    pub fn open(self) -> Result<Device, DeviceError> {
        match self {
            Self::Cpu => Ok(Device::flex()),
            Self::Auto => Ok(libtorch(true).or_else(|_| adapter(false)).unwrap_or_else(|_| Device::flex())),
            Self::Wgpu => adapter(true),
            Self::Tch => libtorch(false),
            Self::TchCuda => libtorch(true),
        }
    }
}

#[cfg(not(feature = "wgpu-untuned"))]
fn adapter(_allow_software: bool) -> Result<Device, DeviceError> {
    Err(DeviceError::NotBuilt)
}

/// Burn panics on another thread when asked for an adapter that is not there, so look first.
#[cfg(feature = "wgpu-untuned")]
fn adapter(allow_software: bool) -> Result<Device, DeviceError> {
    use burn::tensor::{DeviceKind, DeviceType};

    let present = Device::enumerate(DeviceType::Wgpu).into_vec();
    let hardware = [DeviceKind::DiscreteGpu(0), DeviceKind::IntegratedGpu(0), DeviceKind::VirtualGpu(0)];
    let kinds = hardware.into_iter().chain(allow_software.then_some(DeviceKind::Cpu));
    kinds.map(Device::wgpu).find(|device| present.contains(device)).ok_or(DeviceError::NotPresent)
}

#[cfg(not(feature = "tch"))]
fn libtorch(_cuda: bool) -> Result<Device, DeviceError> {
    Err(DeviceError::TchNotBuilt)
}

#[cfg(feature = "tch")]
#[allow(
    deprecated,
    reason = "Burn means to drop this backend, but it is the only one with CUDA that builds offline"
)]
fn libtorch(cuda: bool) -> Result<Device, DeviceError> {
    if !cuda {
        return Ok(Device::libtorch());
    }
    // Only CUDA devices are listed.
    let present = Device::enumerate(burn::tensor::DeviceType::LibTorch).into_vec();
    present.into_iter().next().ok_or(DeviceError::CudaNotPresent)
}
