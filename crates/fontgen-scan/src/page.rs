//! From a photo to what was written in each box.

use crate::layout::{self, CODE_BITS, CODE_COLUMNS, MARKERS, RADII};
use crate::markers::Overview;
use crate::perspective::View;
use crate::plane::{Plane, quantile};
use crate::{ScanError, boxes, code};
use fontgen_data::Glyph;
use image::GrayImage;
use kurbo::{Point, Vec2};

/// A larger photo has no more to give, and may be scaled down to this first.
pub const WORKING_SIDE: u32 = 4200;
/// In millimetres, as the deviation of a Gaussian. Beyond it, the gaps between strokes close.
const MOST_BLUR: f64 = 0.36;

/// One box of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What was to be written.
    pub character: char,
    /// Its ink, centred on 26 mm at 10 px to the millimetre. `None` if it was left empty.
    pub glyph: Option<Glyph>,
}

/// Reads a photo of one page, from any side and under any light.
pub fn scan(photo: &GrayImage) -> Result<Vec<Entry>, ScanError> {
    if photo.width().min(photo.height()) < 64 {
        return Err(ScanError::NoTemplate);
    }
    let overview = Overview::new(photo);
    let markers = overview.markers();
    let views = Vec::from_iter(orders(&markers).filter_map(|corners| View::new(photo, corners)));
    let read = |view| (0..MARKERS.len()).map(|marker| read_code(view, marker)).collect::<Result<Vec<_>, _>>();
    match views.iter().map(|view| (view, read(view))).find(|(_, read)| *read != Err(ScanError::Unreadable)) {
        Some((view, _)) if blur(view) > MOST_BLUR => Err(ScanError::Blurred),
        Some((view, characters)) => Ok(boxes::read(view, &characters?.concat())),
        None if markers.len() < 2 => {
            Err(if overview.is_soft() { ScanError::Featureless } else { ScanError::NoTemplate })
        }
        None if views.is_empty() => {
            Err(if overview.is_soft() { ScanError::Blurred } else { ScanError::CutOff })
        }
        None => Err(if views.iter().all(|view| blur(view) > MOST_BLUR) {
            ScanError::Blurred
        } else {
            ScanError::Unreadable
        }),
    }
}

/// Every way to take four of them, so a turned or mirrored page is among those.
fn orders(markers: &[Point]) -> impl Iterator<Item = [Point; 4]> {
    let count = markers.len();
    let choices =
        (0..count.pow(4)).map(move |choice| [0, 1, 2, 3].map(|place| choice / count.pow(place) % count));
    choices
        .filter(|chosen| (1..4).all(|at| !chosen[..at].contains(&chosen[at])))
        .map(|chosen| chosen.map(|at| markers[at]))
}

fn read_code(view: &View, marker: usize) -> Result<Vec<Option<char>>, ScanError> {
    // A page that is not quite flat moves the far end of a code.
    let drifts = [0.0, -0.6, 0.6].into_iter().flat_map(|x| [0.0, -0.6, 0.6].map(|y| Vec2::new(x, y)));
    let tones = |drift: Vec2| {
        // With a border of bare paper, one cell wide.
        let (first, width) = (layout::cell(marker, 0), CODE_COLUMNS + 2);
        let greys = Plane::from_fn(width, CODE_BITS / CODE_COLUMNS + 2, |x, y| {
            let centre = first.center() + Vec2::new(x as f64 - 1.0, y as f64 - 1.0) * first.width();
            let centre = centre + drift * ((centre.x - MARKERS[marker].x).abs() / 50.0);
            [(-0.2, -0.2), (0.2, -0.2), (-0.2, 0.2), (0.2, 0.2)]
                .map(|offset| view.grey(centre + offset))
                .iter()
                .sum()
        });
        let tones = greys.clone().closed(2).zip(&greys, |paper, grey| 0.5 - grey / paper.max(1.0));
        std::array::from_fn(|bit| tones.values[(bit / CODE_COLUMNS + 1) * width + bit % CODE_COLUMNS + 1])
    };
    let mut attempts = drifts.map(|drift| code::decode(marker, &tones(drift)));
    attempts.find(|read| *read != Err(ScanError::Unreadable)).unwrap_or(Err(ScanError::Unreadable))
}

/// From how steep the markers' outer edges are, in the direction in which they are least so: a shaken
/// camera blurs only one.
fn blur(view: &View) -> f64 {
    const STEP: f64 = 0.2;
    let of_ray = |centre: Point, ray: Vec2| {
        let greys = Vec::from_iter(
            (-9..=15).map(|step| view.grey(centre + ray * (RADII[0] + f64::from(step) * STEP / 2.0))),
        );
        let steepest = greys.windows(3).map(|greys| greys[2] - greys[0]).fold(1e-3, f32::max);
        // Heavy blur lightens the ring, so the black is the core's.
        (greys[24] - view.grey(centre)).abs() / steepest * (STEP / std::f64::consts::TAU.sqrt()) as f32
    };
    let along = |eighth: i32| {
        let ray = Vec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4);
        quantile(MARKERS.iter().flat_map(|&centre| [of_ray(centre, ray), of_ray(centre, -ray)]), 0.6)
    };
    (0..4).map(along).fold(0.0, f32::max).into()
}
