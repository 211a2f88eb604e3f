//! The tensor operations that fontgen's networks spend their time in.
//!
//! Each has one portable definition in plain Burn, which runs on every backend, and a threaded,
//! vectorised kernel that takes over for 32-bit floats on the CPU. Both have gradients, and a
//! kernel's result does not depend on the number of threads. On LibTorch, the costliest ones are LibTorch's own.
//!
//! Feature maps are channels-last: `[batch, height, width, channels]`.
//!
//! ```
//! use burn::tensor::{Device, Tensor};
//!
//! let device = Device::flex();
//! let image = Tensor::ones([1, 8, 8, 3], &device);
//! let weight = Tensor::ones([3, 3, 3, 16], &device);
//! let features = fontgen_ops::conv2d(image, weight, Tensor::zeros([16], &device), 2, 1);
//! assert_eq!(fontgen_ops::silu(features).dims(), [1, 4, 4, 16]);
//! ```

mod activation;
mod bilinear;
mod buffer;
mod conv;
mod device;
#[cfg(feature = "tch")]
mod libtorch;
mod norm;
mod operation;
mod pool;
mod remap;
mod shuffle;
#[cfg(test)]
mod testing;
mod warp;

pub use activation::{modulated_silu, silu};
pub use conv::{conv2d, deformable_conv2d, mirrored_conv2d};
pub use device::{DeviceChoice, DeviceError};
pub use norm::{filter_response_norm, filter_response_tangent, instance_norm, spatial_mean};
pub use operation::simd_level;
pub use pool::{max_pool, overlapping_max_pool};
pub use remap::{average_pool, enlarge, neighbourhood_mean};
pub use shuffle::{pixel_shuffle, pixel_unshuffle};
pub use warp::warp;
