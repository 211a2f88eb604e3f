//! Layers that networks are made of. Feature maps are `[batch, height, width, channels]`.

mod conv;
mod init;
mod linear;
pub(crate) mod resample;
mod residual;

pub(crate) use conv::Conv;
pub(crate) use init::Init;
pub(crate) use linear::{Linear, Mlp};
pub(crate) use residual::Residual;
