//! Draws the pages of a PDF file.

use super::{Fault, Page, Pages};
use hayro::hayro_syntax::Pdf;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{DynamicImage, RgbaImage};

/// The longer side of a page in pixels: 300 to the inch on A4. Scanners state any page size.
const SIDE: f32 = 3508.0;

/// Each page of a PDF file, on white, with its annotations.
pub fn pdf_pages(bytes: Vec<u8>) -> Result<Pages, Fault> {
    let pdf = Pdf::new(bytes).map_err(|error| error.to_string())?;
    Ok(Box::new((0..pdf.pages().len()).map(move |index| draw(&pdf, index))))
}

fn draw(pdf: &Pdf, index: usize) -> Page {
    let page = &pdf.pages()[index];
    let (width, height) = page.render_dimensions();
    let scale = SIDE / width.max(height);
    if !(scale.is_finite() && scale * width.min(height) >= 1.0) {
        return Err("a page has no area".into());
    }
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixels =
        hayro::render(page, &RenderCache::new(), &Default::default(), &RenderSettings::default(), &size);
    let picture =
        RgbaImage::from_raw(pixels.width().into(), pixels.height().into(), pixels.data_as_u8_slice().into());
    Ok(DynamicImage::from(picture.ok_or("a page has no pixels")?).into_rgb8().into())
}
