//! Finds the round markers: a ring and a disc about one centre, which any view shows as like ellipses.

use crate::layout::RADII;
use fontgen_data::paper::{Plane, X};
use fontgen_data::{islands, quantile};
use image::GrayImage;
use kurbo::{Point, Vec2};

/// Markers are looked for at no more than this size.
const SEARCH_SIDE: usize = 1700;
/// Those of six pages.
const MOST_CANDIDATES: usize = 24;
const LEAST_CORE_PIXELS: usize = 20;

/// A small copy of a photo.
pub(crate) struct Overview {
    grey: Plane,
    factor: usize,
}

/// In the photo's pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Marker {
    pub(crate) centre: Point,
    /// Of its core.
    pub(crate) area: f64,
}

struct Blob {
    centre: Point,
    area: f64,
    /// Its area over that of the filled ellipse with its moments.
    fullness: f64,
}

impl Blob {
    fn new(pixels: &[usize], width: usize) -> Self {
        let (points, area) = (
            pixels.iter().map(|at| Vec2::new((at % width) as f64 + 0.5, (at / width) as f64 + 0.5)),
            pixels.len() as f64,
        );
        let centre = points.clone().sum::<Vec2>() / area;
        let moment = |of: fn(Vec2) -> f64| points.clone().map(|point| of(point - centre)).sum::<f64>() / area;
        let spread = moment(|v| v.x * v.x) * moment(|v| v.y * v.y) - moment(|v| v.x * v.y).powi(2);
        Self {
            centre: centre.to_point(),
            area,
            fullness: area / (4.0 * std::f64::consts::PI * spread.sqrt()),
        }
    }

    fn radius(&self) -> f64 {
        (self.area / self.fullness / std::f64::consts::PI).sqrt()
    }
}

impl Overview {
    pub(crate) fn new(photo: &GrayImage) -> Self {
        let [width, height] = [photo.width(), photo.height()].map(|side| side as usize);
        let factor = width.max(height).div_ceil(SEARCH_SIDE).min(width.min(height));
        let block = |x: usize, y: usize| {
            let rows =
                (y * factor..(y + 1) * factor).map(|y| &photo.as_raw()[y * width + x * factor..][..factor]);
            rows.flatten().map(|&grey| f32::from(grey)).sum::<f32>() / (factor * factor) as f32
        };
        Self { grey: Plane::from_fn(width / factor, height / factor, block), factor }
    }

    /// The largest things that look like markers.
    pub(crate) fn markers(&self) -> Vec<Marker> {
        let Plane { width, values } = &self.grey;
        let paper = self.grey.smoothed().closed((values.len() / width).max(*width) / 40 + 1);
        let darkness = paper.zip(&self.grey, |paper, grey| (paper - grey) / paper.max(16.0));
        let found = islands(*width, darkness.values.iter().map(|&darkness| darkness > 0.4).collect());
        let blobs = Vec::from_iter(
            found.filter(|pixels| pixels.len() >= LEAST_CORE_PIXELS).map(|pixels| Blob::new(&pixels, *width)),
        );

        let [outer, inner, core] = RADII.map(|radius| radius * radius);
        let is_near =
            |found: f64, wanted: f64, factor: f64| (1.0 / factor..factor).contains(&(found / wanted));
        let mut discs = Vec::from_iter(blobs.iter().filter(|blob| blob.fullness > 0.975));
        discs.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        let core_of = |ring: &Blob| {
            let slack = 0.08 * ring.radius();
            let [from, to] = [-slack, slack]
                .map(|shift| discs.partition_point(|disc| disc.centre.x < ring.centre.x + shift));
            discs[from..to].iter().find(|disc| {
                disc.centre.distance(ring.centre) < slack
                    && is_near(disc.radius() / ring.radius(), (core / (outer + inner)).sqrt(), 1.25)
            })
        };
        let rings =
            blobs.iter().filter(|blob| is_near(blob.fullness, (outer - inner) / (outer + inner), 1.7));
        let mut cores = Vec::from_iter(rings.filter_map(core_of));
        cores.sort_by(|a, b| b.area.total_cmp(&a.area));
        cores
            .iter()
            .take(MOST_CANDIDATES)
            .map(|core| Marker {
                centre: (core.centre.to_vec2() * self.factor as f64).to_point(),
                area: core.area * self.factor.pow(2) as f64,
            })
            .collect()
    }

    /// Whether it has contrast, but no edge that is sharp.
    pub(crate) fn is_soft(&self) -> bool {
        let smooth = self.grey.smoothed();
        let rise = |step: f64| {
            let apart = smooth.clone().zip_at(&smooth, X * step, |_, further| further);
            quantile(apart.zip(&smooth, |further, own| (further - own).abs()).values, 0.999)
        };
        rise(32.0) > 20.0 && rise(2.0) < 0.3 * rise(32.0)
    }
}
