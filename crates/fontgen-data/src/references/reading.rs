//! Finds the drawing in a picture of one character.
//!
//! A dark band along the border is the desk in a photo, and a stroke in a tight crop. So a picture is read in each
//! way that it allows, and the guide chooses.

use super::drawing::{DUST, Drawing};
use crate::glyph::Shape;
use crate::paper::{Blot, Border, Pen, Plane, Scale, channels, pen_darkness};
use crate::{Bounds, Glyph, Recogniser, Script, quantile, spread};
use image::DynamicImage;
use kurbo::Point;

/// A printed line spans this share of the picture.
const RULE_SPAN: f32 = 0.88;
/// Something is taken away only if the rest is then so much nearer to the guide.
const LEAST_GAIN: f32 = 0.015;
/// No character has more separate marks.
const MOST_BLOTS: usize = 48;

/// The reason for a picture that holds many characters.
pub(super) const PAGE: &str = "it looks like a page of writing";

/// The drawing of `character`, or why there is none.
pub(super) fn find(
    picture: &DynamicImage,
    character: char,
    guide: Option<&Glyph>,
) -> Result<Drawing, &'static str> {
    let channels = channels(picture);
    let cropped = Marks::new(channels.clone(), Border::Cropped);
    let grey = &channels[channels.len() / 2];
    let drawing = if has_light_border(grey) && cropped.as_ref().is_none_or(Marks::is_plain) {
        cropped.and_then(|marks| marks.drawing(guide))
    } else {
        let negative = Vec::from_iter(channels.iter().map(|channel| channel.map(|value| 255.0 - value)));
        let evidence = dark_on_light(grey);
        let light =
            best(Marks::new(negative.clone(), Border::Cropped), Marks::new(negative, Border::Open), guide);
        // A slip of paper on a dark desk is no light character.
        let light =
            light.map(|drawing| (if drawing.fitted(64).block_fill() > 0.65 { -1.5 } else { 0.0 }, drawing));
        let dark =
            best(cropped, Marks::new(channels, Border::Open), guide).map(|drawing| (evidence, drawing));
        let scored = light.into_iter().chain(dark).map(|(evidence, drawing)| {
            let likeness = guide.map_or(0.0, |guide| drawing.fitted(16).correlation(&guide.resized(16)));
            let thickness = (drawing.pen / drawing.bounds.span()).max(0.06).ln();
            (likeness + evidence - 0.6 * thickness, drawing)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, drawing)| drawing)
    };
    let drawing = drawing.ok_or("it is blank or all one colour")?;
    if drawing.blots > MOST_BLOTS && drawing.pen < 0.01 * drawing.bounds.span() {
        return Err(PAGE);
    }
    if Script::of(character).is_some() && drawing.fitted(128).block_fill() > 0.97 {
        return Err("it is a solid block");
    }
    Ok(drawing)
}

/// The reading that is most like the guide. With no guide, only a tight crop keeps everything.
fn best(cropped: Option<Marks>, open: Option<Marks>, guide: Option<&Glyph>) -> Option<Drawing> {
    let whole = cropped.as_ref().and_then(|marks| marks.drawing(guide));
    let Some(guide) = guide else {
        let cleaned = open.and_then(|marks| marks.drawing(None)).filter(|drawing| drawing.contact == 0.0);
        return cleaned.or(whole);
    };
    let trimmed = open.iter().flat_map(|marks| [marks.without_neighbours(), marks.without_frame()]).flatten();
    let cleaned =
        Vec::from_iter(open.iter().cloned().chain(trimmed).filter_map(|marks| marks.drawing(Some(guide))));

    // What is much wider or fainter than the strokes is the desk or print, even where the guide has a line there.
    let widening = whole
        .as_ref()
        .zip(cleaned.first())
        .map_or(0.0, |(whole, cleaned)| (whole.pen / cleaned.pen / 1.3).ln());
    let is_faint = cropped.zip(open).is_some_and(|(cropped, open)| cropped.adds_faint_ink_to(&open));
    let whole = whole.map(|whole| (whole, 0.5 * widening.max(0.0) + 0.25 * f32::from(is_faint)));
    let readings = whole.into_iter().chain(cleaned.into_iter().map(|drawing| (drawing, LEAST_GAIN)));
    let scored = readings.map(|(drawing, cost)| (cost + distance(&drawing.fitted(128), guide), drawing));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, drawing)| drawing)
}

/// By two measures, since either alone may prefer a ruled picture by chance.
fn distance(glyph: &Glyph, guide: &Glyph) -> f32 {
    let [own, printed] = [glyph, guide].map(|glyph| Some(Shape::of_glyph(glyph)?.signature(Script::Han)));
    Recogniser::dissimilarity(glyph, guide)
        - 0.5 * own.zip(printed).map_or(0.0, |(own, printed)| own.likeness(&printed))
}

fn has_light_border(grey: &Plane) -> bool {
    quantile(grey.border(), 0.02) > 0.7 * quantile(spread(&grey.values, 100_003).copied(), 0.999)
}

/// The evidence that the ink is the darker tone: strokes are thinner than the gaps between them, and seldom the border.
fn dark_on_light(grey: &Plane) -> f32 {
    let (right, bottom) = (grey.width - 1, grey.height() - 1);
    if right.max(bottom) > 4 * right.min(bottom) {
        // One stroke fills its tight crop, all but the corners.
        let corners = grey.at(0, 0) + grey.at(right, 0) + grey.at(0, bottom) + grey.at(right, bottom);
        return 3.0 * (corners / 4.0 - grey.at(right / 2, bottom / 2)).signum();
    }
    let factor = grey.width.max(grey.height()).div_ceil(5);
    let (means, count) = (grey.reduced(factor), grey.values.len() as f32);
    let detail = Plane::from_fn(grey.width, grey.height(), |x, y| {
        grey.at(x, y) - means.interpolated(Point::new(x as f64 / factor as f64, y as f64 / factor as f64))
    });
    let moment = |power: i32| detail.values.iter().map(|value| value.powi(power) / count).sum::<f32>();
    let skewness = moment(3) / moment(2).powf(1.5).max(1e-3);

    let middle =
        [0.02, 0.98].map(|share| quantile(spread(&grey.values, 10_007).copied(), share)).iter().sum::<f32>()
            / 2.0;
    let border = grey.border();
    let light = border.iter().filter(|&&value| value > middle).count() as f32 / border.len() as f32;
    (-skewness).clamp(-1.2, 1.2) + 0.6 * (light - 0.3)
}

/// What one reading takes for ink.
#[derive(Clone)]
struct Marks {
    darkness: Plane,
    pen: Pen,
    blots: Vec<Blot>,
}

impl Marks {
    fn new(channels: Vec<Plane>, border: Border) -> Option<Self> {
        let size = [channels[0].width, channels[0].height()];
        let side = size[0].max(size[1]);
        let shortest_rule = size.map(|side| (RULE_SPAN * side as f32) as usize);
        let scale = Scale { stroke: side / 7 + 1, rule: (side / 60).max(3), shortest_rule };
        let darkness = pen_darkness(channels, scale, border);
        let pen = Pen::of(&darkness)?;
        Some(Self { blots: pen.blots(&darkness), darkness, pen })
    }

    fn drawing(&self, guide: Option<&Glyph>) -> Option<Drawing> {
        let coverage = self.pen.coverage(&self.darkness, &self.blots);
        let contact = coverage.border().iter().sum::<f32>() / self.pen.width;
        let drawing = Drawing::new(&coverage.to_image(), guide, DUST)?;
        Some(Drawing { contact, blots: self.blots.len(), ..drawing })
    }

    /// Whether it has more ink than `other`, and nearly all of that is fainter than the pen.
    fn adds_faint_ink_to(&self, other: &Self) -> bool {
        let own = self
            .blots
            .iter()
            .flat_map(|blot| &blot.pixels)
            .map(|&at| (self.darkness.values[at], other.darkness.values[at]));
        let added = own.filter(|&(own, other)| own > 0.3 * self.pen.darkness && other < 0.5 * own);
        let added = Vec::from_iter(added.map(|(own, _)| own));
        added.len() > self.darkness.width && quantile(added, 0.9) < 0.7 * self.pen.darkness
    }

    fn size(&self) -> [f32; 2] {
        [self.darkness.width as f32, self.darkness.height() as f32]
    }

    /// Whether it lies within clear margins, so that no other reading is possible.
    fn is_plain(&self) -> bool {
        let margins = self.size().map(|side| (1.0 - RULE_SPAN) / 2.0 * side);
        let is_inside = |blot: &Blot| {
            (0..2).all(|axis| {
                let [from, to] = blot.bounds.along(axis);
                from > margins[axis] && to < self.size()[axis] - margins[axis]
            })
        };
        self.blots.iter().all(is_inside) && self.without_frame().is_none()
    }

    fn with(&self, blots: Vec<Blot>) -> Option<Self> {
        (1..self.blots.len()).contains(&blots.len()).then(|| Self { blots, ..self.clone() })
    }

    /// Without what runs off a border, is small, and has a gap between it and the rest.
    fn without_neighbours(&self) -> Option<Self> {
        let ink = |blots: &[Blot]| blots.iter().map(|blot| blot.pixels.len()).sum::<usize>();
        let mut blots = self.blots.clone();
        for (axis, is_last) in [(0, false), (0, true), (1, false), (1, true)] {
            let side = self.size()[axis];
            // From that border.
            let depths = |blot: &Blot| {
                let [from, to] = blot.bounds.along(axis);
                if is_last { [side - to, side - from] } else { [from, to] }
            };
            blots.sort_by(|a, b| depths(a)[0].total_cmp(&depths(b)[0]));
            let (mut reached, mut count) = (0.5, 0);
            while let Some([from, to]) = blots.get(count).map(depths)
                && from < reached
            {
                (reached, count) = (reached.max(to + 0.03 * side), count + 1);
            }
            if reached < 0.3 * side && 2 * ink(&blots[..count]) < ink(&blots[count..]) {
                blots.drain(..count);
            }
        }
        self.with(blots)
    }

    /// Without a box around all the rest.
    fn without_frame(&self) -> Option<Self> {
        let all = self.blots.iter().map(|blot| blot.bounds).reduce(Bounds::union)?;
        let (width, slack) = (self.darkness.width, 0.1 * all.span());
        let is_outer = |&at: &usize| {
            let place = [at % width, at / width];
            (0..2).any(|axis| all.along(axis).iter().any(|edge| (place[axis] as f32 - edge).abs() < slack))
        };
        let inner = self.blots.iter().filter(|blot| blot.bounds != all || !blot.pixels.iter().all(is_outer));
        self.with(inner.cloned().collect())
    }
}
