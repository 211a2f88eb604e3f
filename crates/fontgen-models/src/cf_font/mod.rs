//! CF-Font, after Wang, Zhou, Ge, Jiang, Bao and Xu: "CF-Font: Content Fusion for Few-shot Font
//! Generation" (CVPR 2023).
//!
//! It has [DG-Font](crate::dg_font)'s networks, and draws from a blend of several *basis* fonts in
//! place of one source. The nearer a basis font is to the references, the more it counts. The style
//! vector is then refined on the references (ISR), under a loss on the glyphs' projections (PCL).

mod basis;
mod distance;
mod drawing;
mod fusion;
mod projection;

pub use basis::Basis;
pub use distance::Signature;
pub use fusion::{Fusion, Wanted};
pub use projection::{Projection, ProjectionLoss};

use crate::dg_font::{ContentEncoder, DgFont};
use crate::nn::Weights;
use crate::{Device, FontModel, Method, MethodStyle, ModelError, Pair};
use burn::module::Module;
use drawing::CfStyle;
use fontgen_data::Framing;

/// The networks that generate, and their basis.
#[derive(Module, Debug)]
pub struct CfFont {
    pub(crate) network: DgFont,
    gauge: ContentEncoder,
    #[module(skip)]
    pub(crate) basis: Basis,
    #[module(skip)]
    pub(crate) fusion: Fusion,
}

impl CfFont {
    /// `gauge` measures the distance between fonts: it is the content encoder as the first stage left it.
    pub fn new(
        network: DgFont,
        gauge: ContentEncoder,
        basis: Basis,
        fusion: Fusion,
    ) -> Result<Self, ModelError> {
        fusion.check()?;
        basis.check_size(network.config().size)?;
        Ok(Self { network, gauge, basis, fusion })
    }

    /// The networks that draw.
    pub fn network(&self) -> &DgFont {
        &self.network
    }

    /// With other networks to draw, such as these after more training. They must have the same size.
    pub fn with_network(self, network: DgFont) -> Result<Self, ModelError> {
        Self::new(network, self.gauge, self.basis, self.fusion)
    }
}

impl FontModel for CfFont {
    fn method(&self) -> Method {
        Method::CfFont
    }

    fn size(&self) -> usize {
        self.network.config().size
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::json!(self.network.config())
    }

    fn weights(&self) -> Weights {
        Weights::of(self)
    }

    fn device(&self) -> Device {
        self.devices().remove(0)
    }

    fn read_style(&self, references: &[Pair]) -> Box<dyn MethodStyle> {
        Box::new(CfStyle::new(self.valid(), references))
    }

    fn framing(&self) -> Framing {
        self.network.framing
    }

    fn has_fixed_source(&self) -> bool {
        true
    }
}
