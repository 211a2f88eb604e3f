//! What a method implements. Every job reaches a network through these two traits.

use crate::nn::Weights;
use crate::style::{batch_size, in_batches};
use crate::{Adaptation, Device, Method, Pair, Sample};
use fontgen_data::{Cancelled, Framing, Glyph, Observer, spread};
use std::any::Any;
use std::fmt::Debug;

/// A trained network of some method. [`Model::custom`](crate::Model::custom) takes one from another crate.
pub trait FontModel: Debug + Send + Sync {
    /// Which method it is. Another crate's is a [`Method::Custom`].
    fn method(&self) -> Method;

    /// The width and height of the glyphs that it takes and draws.
    fn size(&self) -> usize;

    /// The settings that build its network, for its file.
    fn settings(&self) -> serde_json::Value;

    /// Its parameters, for its file: [`Weights::of`] its network.
    fn weights(&self) -> Weights;

    /// Where it computes.
    fn device(&self) -> Device;

    /// Reads the style of `references`. There is at least one, and all have the model's size.
    fn read_style(&self, references: &[Pair]) -> Box<dyn MethodStyle>;

    /// How the glyphs that it takes must be put on the canvas.
    fn framing(&self) -> Framing {
        Framing::default()
    }

    /// Whether it was trained on the first source font only, and so should be given that one.
    fn has_fixed_source(&self) -> bool {
        false
    }
}

/// A method's side of a [`Style`](crate::Style). Glyphs have the model's size, and no list is empty.
pub trait MethodStyle: Any + Send + Sync {
    /// Redraws one small batch of source glyphs, giving one glyph for each. Batches run on several threads.
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph>;

    /// Tunes the style to reproduce `references`, and reports each step as
    /// [`Stage::Adapting`](fontgen_data::Stage::Adapting). By default it does nothing.
    fn adapt(&mut self, _references: &[Pair], _: Adaptation, _: &Observer) -> Result<(), Cancelled> {
        Ok(())
    }

    /// Why [`draw`](Self::draw) must not be given `character`, if so.
    fn obstacle(&self, _character: char) -> Option<&'static str> {
        None
    }

    /// The style that lies `share` of the way to `other`, which is of the same model. By default there is none.
    fn interpolate(&self, _other: &dyn MethodStyle, _share: f32) -> Option<Box<dyn MethodStyle>> {
        None
    }

    /// How badly it redraws `references` from their sources. The source font with the least error is chosen.
    /// By default, this is one minus the mean correlation with the real glyphs.
    fn error_on(&self, references: &[Pair]) -> f32 {
        let drawable =
            Vec::from_iter(references.iter().filter(|pair| self.obstacle(pair.character).is_none()));
        let pairs = Vec::from_iter(spread(&drawable, 2 * batch_size(128)));
        let sources = Vec::from_iter(pairs.iter().map(|pair| pair.source_sample()));
        let drawn = in_batches(&sources, &Observer::default(), |batch| self.draw(batch)).unwrap_or_default();
        let errors = drawn.iter().zip(&pairs).map(|(glyph, pair)| 1.0 - glyph.correlation(&pair.target));
        errors.sum::<f32>() / pairs.len().max(1) as f32
    }
}

impl dyn MethodStyle {
    /// The style as its own type, for what only that method can do.
    pub fn downcast_ref<S: MethodStyle>(&self) -> Option<&S> {
        (self as &dyn Any).downcast_ref()
    }
}
