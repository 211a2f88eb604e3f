//! From a photo to what was written in each box.

use crate::layout::{self, CODE_BITS, CODE_COLUMNS, MARKERS, RADII};
use crate::markers::{Marker, Overview};
use crate::perspective::View;
use crate::{Language, ScanError, boxes, code};
use fontgen_data::paper::Plane;
use fontgen_data::{Glyph, quantile};
use image::GrayImage;
use kurbo::{Point, Vec2};

/// A larger photo has no more to give, and may be scaled down to this first.
pub const WORKING_SIDE: u32 = 4200;
/// In millimetres, as the deviation of a Gaussian. Beyond it, the gaps between strokes close.
const MOST_BLUR: f64 = 0.36;

/// One box of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What was to be written.
    pub character: char,
    /// Its ink, centred on 26 mm at 10 px to the millimetre. `None` if it was left empty, or is spilled.
    pub glyph: Option<Glyph>,
    /// Whether it was written so far outside its box that it cannot be cut out whole.
    pub is_spilled: bool,
    /// What its page was printed for, if the page says so.
    pub language: Option<Language>,
}

/// Reads a photo of one page or of several, from any side and under any light.
pub fn scan(photo: &GrayImage) -> Result<Vec<Entry>, ScanError> {
    if photo.width().min(photo.height()) < 64 {
        return Err(ScanError::NoTemplate);
    }
    let overview = Overview::new(photo);
    let (mut markers, mut pages) = (overview.markers(), Vec::new());
    // Two further markers are only the edge of another page.
    while pages.is_empty() || markers.len() > 2 {
        pages.push(take_page(photo, &overview, &mut markers)?);
    }
    Ok(pages.concat())
}

/// Reads one page, and takes away its `markers`.
fn take_page(
    photo: &GrayImage,
    overview: &Overview,
    markers: &mut Vec<Marker>,
) -> Result<Vec<Entry>, ScanError> {
    let views = Vec::from_iter(orders(markers).filter_map(|corners| Some((view(photo, corners)?, corners))));
    let read = |view| (0..MARKERS.len()).map(|marker| read_code(view, marker)).collect::<Result<Vec<_>, _>>();
    let mut attempts = views.iter().map(|(view, corners)| (view, corners, read(view)));
    match attempts.find(|(.., codes)| *codes != Err(ScanError::Unreadable)) {
        Some((view, ..)) if blur(view) > MOST_BLUR => Err(ScanError::Blurred),
        Some((view, corners, codes)) => {
            // A much smaller ring is part of the writing.
            let least = corners.iter().map(|marker| marker.area).fold(f64::MAX, f64::min) / 2.0;
            markers.retain(|marker| !corners.contains(marker) && marker.area > least);
            let codes = codes?;
            let characters = Vec::from_iter(codes.iter().flat_map(|code| code.characters.iter().copied()));
            Ok(boxes::read(view, &characters, codes[0].language))
        }
        None if markers.len() < 2 => {
            Err(if overview.is_soft() { ScanError::Featureless } else { ScanError::NoTemplate })
        }
        None if views.is_empty() => {
            Err(if overview.is_soft() { ScanError::Blurred } else { ScanError::CutOff })
        }
        None if views.iter().all(|(view, _)| blur(view) > MOST_BLUR) => Err(ScanError::Blurred),
        None => Err(ScanError::Unreadable),
    }
}

/// `None` unless the markers have about the size that they would have on a page between them.
fn view(photo: &GrayImage, corners: [Marker; 4]) -> Option<View<'_>> {
    let view = View::new(photo, corners.map(|marker| marker.centre))?;
    let core = std::f64::consts::PI * RADII[2].powi(2);
    let fits =
        |(marker, place): (&Marker, Point)| (0.6..2.0).contains(&(marker.area / (core * view.area(place))));
    corners.iter().zip(MARKERS).all(fits).then_some(view)
}

/// Every way to take four of them, so a turned or mirrored page is among those.
fn orders(markers: &[Marker]) -> impl Iterator<Item = [Marker; 4]> {
    let count = markers.len();
    let choices =
        (0..count.pow(4)).map(move |choice| [0, 1, 2, 3].map(|place| choice / count.pow(place) % count));
    choices
        .filter(|chosen| (1..4).all(|at| !chosen[..at].contains(&chosen[at])))
        .map(|chosen| chosen.map(|at| markers[at]))
}

fn read_code(view: &View, marker: usize) -> Result<code::Code, ScanError> {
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
        let tones = greys.clone().closed(2).zip(&greys, |paper: f32, grey| 0.5 - grey / paper.max(1.0));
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
