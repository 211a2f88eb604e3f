//! Draws an SVG file.

use super::Page;
use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

/// The longer side in pixels, whatever size the file states.
const SIDE: u32 = 2048;

pub(super) fn draw(bytes: &[u8]) -> Page {
    let mut resolvers = Resolvers::default();
    // A drawing must not bring other files of this computer into a font.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = Tree::from_data(bytes, &Options::default(), &resolvers)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SIDE as f32 / width.max(height);
    let [width, height] = [width, height].map(|side| (side * scale).round() as u32);
    let mut pixels = Pixmap::new(width, height).ok_or("it has no area")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(RgbaImage::from_raw(width, height, pixels.take_demultiplied()).ok_or("it has no pixels")?.into())
}
