//! The names in the checkpoints of LF-Font's two releases.

use super::WeightFile;
use super::state_dict::{Names, StateDict};
use crate::lf_font::{ComponentClassifier, Discriminator, DiscriminatorConfig, LfFont, LfFontConfig};
use crate::{Device, ModelError};
use burn::module::Module;
use fontgen_data::{Decomposition, Framing};

type Inner = &'static [(&'static str, &'static str)];

const BLOCK: Inner = &[("convs.0", "conv1.conv"), ("convs.1", "conv2.conv"), ("shortcut", "skip")];
const CONV: Inner = &[("weight", "conv.weight"), ("bias", "conv.bias")];
const SPECTRAL: Inner = &[("weight", "weight_orig"), ("bias", "bias"), ("direction", "weight_u")];
const CONTEXT: Inner = &[
    ("key", "gc.k_proj"),
    ("squeeze", "gc.transform.0"),
    ("norm", "gc.transform.1"),
    ("expand", "gc.transform.3"),
];
const CBAM: Inner = &[
    ("squeeze", "ChannelGate.mlp.1"),
    ("expand", "ChannelGate.mlp.3"),
    ("spatial", "SpatialGate.spatial.conv"),
    ("norm", "SpatialGate.spatial.bn"),
];
/// The style encoder's layers in the official order.
const STYLE_LAYERS: [(&str, Inner); 12] = [
    ("convs.0", CONV),
    ("convs.1", CONV),
    ("context", CONTEXT),
    ("convs.2", CONV),
    ("gates.0", CBAM),
    ("condition", &[]),
    ("blocks.0", BLOCK),
    ("gates.1", CBAM),
    ("blocks.1", BLOCK),
    ("blocks.2", BLOCK),
    ("gates.2", CBAM),
    ("blocks.3", BLOCK),
];

struct Release {
    style_layer: fn(usize) -> String,
    content: &'static str,
    /// The style's and then the component's, each for `skip` and then `last`.
    factors: [&'static str; 4],
}

const RELEASES: [Release; 2] = [
    Release {
        style_layer: |n| format!("component_encoder.{}.{}", ["body", "head"][n / 6], n % 6),
        content: "content_encoder.net",
        factors: ["skip_emb_style", "emb_style", "skip_emb_comp", "emb_comp"],
    },
    Release {
        style_layer: |n| format!("comp_enc.layers.{n}"),
        content: "content_enc.net",
        factors: [
            "style_emb_blocks.skip",
            "style_emb_blocks.last",
            "comp_emb_blocks.skip",
            "comp_emb_blocks.last",
        ],
    },
];

impl Release {
    fn names(&self, decoder_blocks: usize) -> Names {
        let mut names = Names::default();
        for (n, (ours, inner)) in STYLE_LAYERS.into_iter().enumerate() {
            names.add_within(&format!("style_encoder.{ours}"), &(self.style_layer)(n), inner);
        }
        names.add("style_encoder.condition", self.condition());
        (0..5).for_each(|n| {
            names.add(format!("content_encoder.convs.{n}"), format!("{}.{n}.conv", self.content))
        });
        for (ours, official) in
            ["style.0", "style.1", "component.0", "component.1"].into_iter().zip(self.factors)
        {
            names.add(format!("factors.{ours}"), official);
        }

        let blocks = (0..decoder_blocks).map(|block| (format!("blocks.{block}"), BLOCK));
        let convs = ["ups.0", "ups.1", "ups.2", "head"].map(|ours| (ours.to_owned(), CONV));
        for ((ours, inner), n) in blocks.chain(convs).zip(1..) {
            names.add_within(&format!("decoder.{ours}"), &format!("decoder.layers.{n}"), inner);
        }
        let joins = [("merge", "layers.0.integrate_layer.conv"), ("skip", "skip_layer.integrate_layer.conv")];
        names.add_within("decoder", "decoder", &joins);
        names
    }

    fn condition(&self) -> String {
        (self.style_layer)(5) + ".bias"
    }
}

impl WeightFile {
    fn lf_generator(&self) -> Option<(StateDict<'_>, &'static Release)> {
        let found = self.state_dict(&["generator_ema", "generator", ""]).ok()?;
        let has_content =
            |release: &&Release| found.tensors.keys().any(|name| name.starts_with(release.content));
        let release = RELEASES.iter().find(has_content)?;
        Some((found, release))
    }

    /// Whether it is from one of LF-Font's releases.
    pub fn is_lf_font(&self) -> bool {
        self.lf_generator().is_some()
    }

    /// LF-Font's generator of either phase, for glyphs of `size` pixels and the table that it was trained with.
    pub fn lf_font(
        &self,
        decomposition: Decomposition,
        size: usize,
        device: &Device,
    ) -> Result<LfFont, ModelError> {
        let (found, release) =
            self.lf_generator().ok_or_else(|| self.refused("it has no generator of LF-Font"))?;
        let (own, listed) = (found.size(&release.condition(), 0)?, decomposition.count());
        if own != listed {
            return Err(self.refused(format!(
                "it has {own} components, and the table {listed}. Give the one it was trained with"
            )));
        }
        let factors = release.factors.iter().find_map(|name| found.size(&format!("{name}.w"), 0).ok());
        let paper = LfFontConfig::default();
        let config = LfFontConfig {
            size,
            channels: found.size(&format!("{}.0.conv.weight", release.content), 0)?,
            style_channels: found.size(&((release.style_layer)(0) + ".conv.weight"), 0)?,
            decoder_blocks: found
                .count(|block| format!("decoder.layers.{}.conv1.conv.weight", block + 1))
                .max(1),
            factors: factors.unwrap_or(paper.factors),
            ..paper
        };
        let mut network = config.init(decomposition, 0, device)?;
        network.framing = Framing::LfFont;
        let network = if factors.is_some() { network.with_new_factors(0) } else { network };
        found.fill(network, &release.names(config.decoder_blocks), &["num_batches_tracked"], device)
    }

    /// The component classifier that goes with `network`.
    pub fn lf_classifier(&self, network: &LfFont) -> Result<ComponentClassifier, ModelError> {
        let mut names = Names::default();
        (0..2).for_each(|n| names.add_within(&format!("blocks.{n}"), &format!("layers.{n}"), BLOCK));
        names.add("head", "layers.5");
        self.state_dict(&["aux_clf"])?.fill(
            ComponentClassifier::new(network, 0),
            &names,
            &[],
            &network.devices()[0],
        )
    }

    /// LF-Font's discriminator.
    pub fn lf_discriminator(&self, device: &Device) -> Result<Discriminator, ModelError> {
        let (found, mut names) = (self.state_dict(&["discriminator"])?, Names::default());
        for (ours, official) in
            [("stem", "feats.0.conv"), ("heads.0", "projD.font_emb"), ("heads.1", "projD.char_emb")]
        {
            names.add_within(ours, official, SPECTRAL);
        }
        for (n, (ours, official)) in (0..5).flat_map(|n| BLOCK.iter().map(move |conv| (n, conv))) {
            names.add_within(&format!("blocks.{n}.{ours}"), &format!("feats.{}.{official}", n + 1), SPECTRAL);
        }
        let config = DiscriminatorConfig {
            channels: found.size("feats.0.conv.weight_orig", 0)?,
            most_channels: found.size("projD.font_emb.weight_orig", 1)?,
            ..DiscriminatorConfig::default()
        };
        let classes =
            [found.size("projD.font_emb.weight_orig", 0)?, found.size("projD.char_emb.weight_orig", 0)?];
        // A power iteration starts from `weight_u` alone.
        found.fill(config.init(classes, 0, device)?, &names, &["weight_v"], device)
    }
}
