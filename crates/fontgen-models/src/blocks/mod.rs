//! Layers that networks are made of. Feature maps are `[batch, height, width, channels]`.

mod conv;
mod deformable;
mod detour;
mod init;
mod linear;
mod mixing;
mod norm;
pub(crate) mod resample;
mod residual;

pub(crate) use conv::Conv;
pub(crate) use deformable::{DeformableConv, DeformableConvConfig};
pub(crate) use detour::Detour;
pub(crate) use init::{Init, Spread};
pub(crate) use linear::{Linear, Mlp};
pub(crate) use mixing::Mixing;
pub(crate) use norm::{Activation, BatchNorm, adaptive_norm, instance_norm};
pub(crate) use residual::Residual;
