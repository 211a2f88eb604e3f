//! Networks that look at glyphs: classifiers, and those behind LPIPS and FID.
//!
//! They take glyphs as black ink on white paper, and have the published networks' layers, so that
//! the standard weight files fit.

mod classifier;
mod inception;
mod lpips;
mod resnet;

pub use classifier::{Classifier, Labels};
pub use inception::Inception;
pub use lpips::{Backbone, Lpips, LpipsFeatures};
pub use resnet::{ResNet, ResNetConfig};
