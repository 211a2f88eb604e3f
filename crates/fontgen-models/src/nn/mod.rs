//! What the four networks are made of, for use in your own: layers, named weights, an optimiser and losses.
//!
//! Feature maps are channels-last, `[batch, height, width, channels]`, because the CPU kernels are fastest
//! so. Every layer is a Burn [`Module`](burn::module::Module) and runs on every backend.
//!
//! ```
//! use fontgen_models::Device;
//! use fontgen_models::burn::Tensor;
//! use fontgen_models::nn::{ConvConfig, Init};
//!
//! let device = Device::flex();
//! let conv = ConvConfig::new([1, 8], 3).with_stride(2).init(&mut Init::new(0, &device));
//! assert_eq!(conv.forward(Tensor::zeros([4, 32, 32, 1], &device)).dims(), [4, 16, 16, 8]);
//! ```

mod buffer;
mod conv;
mod deformable;
mod dropout;
mod images;
mod init;
mod linear;
pub mod losses;
mod mixing;
mod norm;
mod optimiser;
pub mod resample;
mod residual;
mod weights;

pub use conv::{Conv, ConvConfig};
pub use deformable::{DeformableConv, DeformableConvConfig};
pub use dropout::Dropout;
pub use images::{from_pictures, pair_tensors, to_floats, to_glyphs, to_pictures, to_tensor};
pub use init::{Init, Initialiser};
pub use linear::{Linear, LinearConfig, Mlp, MlpConfig};
pub(crate) use mixing::Mixing;
pub use norm::{Activation, BatchNorm, BatchNormConfig, adaptive_norm, instance_norm};
pub use optimiser::{Optimiser, OptimiserConfig};
pub use residual::{Residual, ResidualConfig};
pub use weights::Weights;
pub(crate) use weights::{Weight, listed};
