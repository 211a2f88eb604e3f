//! The component-conditioned style encoder.

use super::Features;
use super::attention::{Cbam, GlobalContext};
use super::residual::{ResBlock, activate};
use crate::Training;
use crate::blocks::{Conv, Init, Mixing};
use crate::images::floats;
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
            convs: [(1, channels), (channels, 2 * channels), (2 * channels, narrow)]
                .map(|(inputs, outputs)| Conv::he(3, inputs, outputs, init)),
            context: GlobalContext::new(2 * channels, init),
            condition: init.zeros([components, narrow]),
            gates: [narrow, narrow, wide].map(|channels| Cbam::new(channels, init)),
            blocks: [(narrow, narrow), (narrow, narrow), (narrow, wide), (wide, wide)]
                .map(|(inputs, outputs)| ResBlock::new(inputs, outputs, inputs != outputs, init)),
        }
    }

    /// Whether training met each component: the conditions start at zero.
    pub(super) fn learned_components(&self) -> Vec<bool> {
        floats(self.condition.val().abs().sum_dim(1)).into_iter().map(|size| size > 0.0).collect()
    }

    /// One item for each of `rows`, which name a picture and a component. The layers before the
    /// condition run once for each picture.
    pub(super) fn forward(
        &self,
        pictures: Tensor<4>,
        rows: &[(usize, Option<u16>)],
        training: Option<&Training>,
    ) -> Features {
        let (Self { convs, gates, blocks, .. }, device) = (self, &pictures.device());
        let x = average_pool(convs[1].forward(activate(convs[0].forward(pictures))));
        let x = average_pool(convs[2].forward(activate(self.context.forward(x))));
        let x = gates[0].forward(x, training);

        let glyphs = Vec::from_iter(rows.iter().map(|&(glyph, _)| glyph));
        let components =
            Vec::from_iter(rows.iter().map(|(_, component)| Mixing::mean_of(component.map(usize::from))));
        let table = self.condition.val();
        let condition = Mixing::new(&components, table.dims()[0], device).apply(table);
        let x =
            x.select(0, Tensor::<1, Int>::from_data(&glyphs[..], device)) + condition.unsqueeze_dims(&[1, 2]);

        let skip = blocks[1].forward(gates[1].forward(blocks[0].forward(x, activate), training), activate);
        let x = gates[2].forward(blocks[2].forward(skip.clone(), activate), training);
        Features { skip: sigmoid(skip), last: sigmoid(blocks[3].forward(x, activate)) }
    }
}
