//! The names in DG-Font's and CF-Font's checkpoints.

use super::WeightFile;
use super::state_dict::Names;
use crate::dg_font::{DgFont, DgFontConfig, Discriminator, DiscriminatorConfig};
use crate::{Device, ModelError};

/// The style encoder's convolutions. Each one's batch normalisation has the next number.
const VGG_LAYERS: [usize; 8] = [0, 4, 8, 11, 15, 18, 22, 25];

fn residual(network: &str, block: usize, conv: usize) -> String {
    format!("{network}.model.0.model.{block}.model.{conv}.conv")
}

fn generator_names(blocks: usize) -> Names {
    let mut names = Names::default();
    let deformable = [
        ("encoder.layers.0", "cnt_encoder.dcn1"),
        ("encoder.layers.1", "cnt_encoder.dcn2"),
        ("encoder.layers.2", "cnt_encoder.dcn3"),
        ("mixer.skips.0", "decoder.dcn_2"),
        ("mixer.skips.1", "decoder.dcn"),
    ];
    for (ours, official) in deformable {
        names.add(ours, official);
        names.add_within(ours, official, &[("field", "conv_offset_mask")]);
    }
    for (block, conv) in (0..blocks).flat_map(|block| [(block, 0), (block, 1)]) {
        names.add(format!("encoder.blocks.{block}.convs.{conv}"), residual("cnt_encoder", block, conv));
        names.add(format!("mixer.blocks.{block}.convs.{conv}"), residual("decoder", block, conv));
    }
    names.add_within(
        "mixer",
        "decoder.model",
        &[("ups.0", "2.conv"), ("ups.1", "4.conv"), ("head", "5.conv")],
    );
    names.add_within("mixer.adain", "mlp.model", &[("0", "0.fc"), ("1", "1.fc"), ("2", "2.fc")]);
    names
}

fn style_encoder_names() -> Names {
    let mut names = Names::default();
    for (index, layer) in VGG_LAYERS.into_iter().enumerate() {
        names.add(format!("convs.{index}"), format!("features.{layer}"));
        names.add(format!("norms.{index}"), format!("features.{}", layer + 1));
    }
    names.add("head", "cont");
    names
}

impl WeightFile {
    /// DG-Font's or CF-Font's generator and style encoder, for glyphs of `size` pixels.
    pub fn dg_font(&self, size: usize, device: &Device) -> Result<DgFont, ModelError> {
        let generator = self.state_dict(&["G_EMA_state_dict", "G_state_dict"])?;
        let style_encoder = self.state_dict(&["C_EMA_state_dict", "C_state_dict"])?;
        let config = DgFontConfig {
            size,
            colours: generator.size("cnt_encoder.dcn1.weight", 1)?,
            channels: generator.size("cnt_encoder.dcn1.weight", 0)?,
            residual_blocks: generator.count(|block| residual("cnt_encoder", block, 0) + ".weight").max(1),
            outer_kernel: generator.size("cnt_encoder.dcn1.weight", 2)?,
            up_kernel: generator.size("decoder.model.2.conv.weight", 2)?,
            style_channels: style_encoder.size("features.0.weight", 0)?,
            style_dims: generator.size("mlp.model.0.fc.weight", 1)?,
            style_hidden: generator.size("mlp.model.0.fc.weight", 0)?,
            ..DgFontConfig::default()
        };
        let mut network = config.init(0, device)?;
        let (names, unused) =
            (generator_names(config.residual_blocks), ["norm.running_mean", "norm.running_var"]);
        network.generator = generator.fill(network.generator, &names, &unused, device)?;
        let unused = ["num_batches_tracked", "disc.weight", "disc.bias"];
        network.style_encoder =
            style_encoder.fill(network.style_encoder, &style_encoder_names(), &unused, device)?;
        Ok(network)
    }

    /// The discriminator that goes with `network`.
    pub fn dg_discriminator(
        &self,
        network: &DgFontConfig,
        device: &Device,
    ) -> Result<Discriminator, ModelError> {
        let (found, mut names) = (self.state_dict(&["D_state_dict"])?, Names::default());
        let blocks = found.count(|block| format!("main.{}.conv1.weight", block + 1));
        let inner = [
            ("norms.0", "norm1"),
            ("norms.1", "norm2"),
            ("convs.0", "conv1"),
            ("convs.1", "conv2"),
            ("shortcut", "conv1x1"),
        ];
        (0..blocks).for_each(|block| {
            names.add_within(&format!("blocks.{block}"), &format!("main.{}", block + 1), &inner)
        });
        let heads = format!("main.{}", blocks + 4);
        let [fonts, most_channels] = [0, 1].map(|axis| found.size(&format!("{heads}.weight"), axis));
        names.add("stem", "main.0");
        names.add("summary", format!("main.{}", blocks + 2));
        names.add("heads", heads);

        let config = DiscriminatorConfig {
            channels: found.size("main.0.weight", 0)?,
            most_channels: most_channels?,
            ..DiscriminatorConfig::default()
        };
        found.fill(config.init(network, fonts?, 0, device)?, &names, &[], device)
    }
}
