//! The component-conditioned style encoder.

use super::Features;
use super::attention::{Cbam, GlobalContext};
use super::residual::{ResBlock, activate};
use crate::nn::to_floats;
use crate::nn::{Conv, ConvConfig, Init, Mixing};
use burn::module::{Module, Param};
use burn::tensor::{Int, Tensor, activation::sigmoid};
use fontgen_ops::average_pool;

#[derive(Module, Debug)]
pub(super) struct StyleEncoder {
    convs: [Conv; 3],
    context: GlobalContext,
    /// `[components, channels]`: what each component adds to the map.
    condition: Param<Tensor<2>>,
    gates: [Cbam; 3],
    blocks: [ResBlock; 4],
}

impl StyleEncoder {
    pub(super) fn new(channels: usize, components: usize, init: &mut Init) -> Self {
        let [narrow, wide] = [4 * channels, 8 * channels];
        Self {
            convs: [
                ConvConfig::new([1, channels], 3).init(init),
                ConvConfig::new([channels, 2 * channels], 3).init(init),
                ConvConfig::new([2 * channels, narrow], 3).init(init),
            ],
            context: GlobalContext::new(2 * channels, init),
            condition: init.zeros([components, narrow]),
            gates: [narrow, narrow, wide].map(|channels| Cbam::new(channels, init)),
            blocks: [
                ResBlock::new(narrow, narrow, false, init),
                ResBlock::new(narrow, narrow, false, init),
                ResBlock::new(narrow, wide, true, init),
                ResBlock::new(wide, wide, false, init),
            ],
        }
    }

    /// Whether training met each component: the conditions start at zero.
    pub(super) fn learned_components(&self) -> Vec<bool> {
        to_floats(self.condition.val().abs().sum_dim(1)).into_iter().map(|size| size > 0.0).collect()
    }

    /// One item for each of `rows`, which name a picture and a component. The layers before the
    /// condition run once for each picture.
    pub(super) fn forward(&self, pictures: Tensor<4>, rows: &[(usize, Option<u16>)]) -> Features {
        let Self { convs, gates, blocks, .. } = self;
        let device = &pictures.device();
        let x = average_pool(convs[1].forward(activate(convs[0].forward(pictures))));
        let x = average_pool(convs[2].forward(activate(self.context.forward(x))));
        let x = gates[0].forward(x);

        let glyphs = Vec::from_iter(rows.iter().map(|&(glyph, _)| glyph));
        let components =
            Vec::from_iter(rows.iter().map(|(_, component)| Mixing::mean_of(component.map(usize::from))));
        let table = self.condition.val();
        let condition = Mixing::new(&components, table.dims()[0], device).apply(table);
        let x =
            x.select(0, Tensor::<1, Int>::from_data(&glyphs[..], device)) + condition.unsqueeze_dims(&[1, 2]);

        let skip = blocks[1].forward(gates[1].forward(blocks[0].forward(x, activate)), activate);
        let x = gates[2].forward(blocks[2].forward(skip.clone(), activate));
        Features { skip: sigmoid(skip), last: sigmoid(blocks[3].forward(x, activate)) }
    }
}
