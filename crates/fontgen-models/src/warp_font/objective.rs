//! What training and adaptation minimise.

use super::WarpFont;
use super::field::warp;
use super::layout::Layout;
use super::skeleton::centre_lines;
use crate::nn::losses::{contradiction, drawing_errors, huber, misalignment, roughness};
use burn::module::Module;
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

/// Glyphs of several styles, each `[count, size, size, 1]` and grouped by style.
#[derive(Clone, Debug)]
pub struct Batch {
    /// How many styles. Each has equally many references, and equally many targets.
    pub styles: usize,
    /// What the styles are read from.
    pub references: Tensor<4>,
    /// The references' characters in a source font.
    pub reference_sources: Tensor<4>,
    /// What is to be drawn.
    pub targets: Tensor<4>,
    /// The targets' characters in a source font.
    pub sources: Tensor<4>,
}

/// The weight of each loss term.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LossWeights {
    /// The teacher's warp brings the source onto the target.
    pub teacher_alignment: f64,
    /// The teacher's field stretches little.
    pub teacher_roughness: f64,
    /// The renderer's pixels match the target's.
    pub pixels: f64,
    /// The renderer uses as much ink as the target.
    pub ink: f64,
    /// The renderer keeps the source's strokes whole and the gaps between them open.
    pub skeleton: f64,
    /// The prior's field matches the teacher's.
    pub prior_field: f64,
    /// The prior's warp brings the source onto the target.
    pub prior_alignment: f64,
    /// The prior's field bends little.
    pub prior_roughness: f64,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for LossWeights {
    fn default() -> Self {
        Self {
            teacher_alignment: 1.0,
            teacher_roughness: 0.08,
            pixels: 1.0,
            ink: 2.0,
            skeleton: 3.0,
            prior_field: 2.0,
            prior_alignment: 0.3,
            prior_roughness: 0.003,
            _non_exhaustive: (),
        }
    }
}

pub(super) type Term = (&'static str, Tensor<1>);

impl LossWeights {
    pub(super) fn renderer_terms(
        &self,
        aligned: Tensor<4>,
        logits: Tensor<4>,
        targets: Tensor<4>,
    ) -> [Term; 3] {
        let skeleton = contradiction(logits.clone(), centre_lines(aligned));
        let (pixels, ink) = drawing_errors(logits, targets);
        [("pixels", pixels * self.pixels), ("ink", ink * self.ink), ("skeleton", skeleton * self.skeleton)]
    }

    /// The prior's terms where only the strokes' places are wanted of it.
    pub(super) fn layout_terms(&self, field: Tensor<4>, layout: Layout, sources: Tensor<4>) -> [Term; 3] {
        let missed = (field.clone() - layout.field.clone()) * (layout.support * 5.0 + 0.1);
        // This field is smaller and smoother than the teacher's, so both its terms count for more.
        let weights = Self {
            prior_field: 5.0 * self.prior_field,
            prior_roughness: 2.0 * self.prior_roughness,
            ..*self
        };
        weights.prior_terms(field, missed, sources.clone(), warp(sources, layout.field))
    }

    /// `missed` is how far `field` is from the teacher's.
    pub(super) fn prior_terms(
        &self,
        field: Tensor<4>,
        missed: Tensor<4>,
        sources: Tensor<4>,
        targets: Tensor<4>,
    ) -> [Term; 3] {
        [
            ("prior_field", huber(missed, 0.01) * self.prior_field),
            ("prior_alignment", misalignment(warp(sources, field.clone()), targets) * self.prior_alignment),
            ("prior_roughness", roughness(field, 2) * self.prior_roughness),
        ]
    }
}

impl WarpFont {
    /// The named, weighted terms of the training loss.
    pub fn losses(&self, batch: Batch, weights: &LossWeights) -> Vec<(&'static str, Tensor<1>)> {
        let Batch { styles, references, reference_sources, targets, sources } = batch;
        let style = self.encoder.forward(references, reference_sources, styles);
        let style = style.unsqueeze_dim::<3>(1).repeat_dim(1, targets.dims()[0] / styles).flatten(0, 1);
        let field = self.prior.forward([sources.clone()], Some(&style));
        let drawing = |aligned: Tensor<4>| {
            weights.renderer_terms(aligned.clone(), self.renderer.forward(aligned, &style), targets.clone())
        };
        if self.is_second_phase() {
            let layout = self.valid().layout(sources.clone(), targets.clone());
            let aligned = warp(sources.clone(), layout.rippled_like(field.clone().without_autodiff()));
            return [drawing(aligned), weights.layout_terms(field, layout, sources)].concat();
        }

        let taught = self.teacher.forward([sources.clone(), targets.clone()], None);
        let aligned = warp(sources.clone(), taught.clone());
        let teaching = [
            ("teacher_alignment", misalignment(aligned.clone(), targets.clone()) * weights.teacher_alignment),
            ("teacher_roughness", roughness(taught.clone(), 1) * weights.teacher_roughness),
        ];
        let drawing = drawing(aligned);
        let missed = field.clone() - taught.detach();
        [&teaching[..], &drawing, &weights.prior_terms(field, missed, sources, targets)].concat()
    }

    /// Where the teacher finds the strokes of `sources` in `targets`.
    pub(super) fn layout(&self, sources: Tensor<4>, targets: Tensor<4>) -> Layout {
        Layout::of(self.teacher.forward([sources.clone(), targets], None), sources)
    }
}
