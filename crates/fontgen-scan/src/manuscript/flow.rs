//! How large the writing is, and in which direction it may run.

use fontgen_data::glyph::Shape;
use fontgen_data::paper::{Blot, Plane};
use fontgen_data::spread;
use kurbo::{Affine, Point, Rect, Vec2};
use std::f64::consts::FRAC_PI_2;

/// Smaller characters have no strokes to see.
const LEAST_SIZE: f64 = 10.0;
/// Of a straightened page.
const MOST_PIXELS: f64 = 30e6;

/// What a page's ink shows before any of it is read.
pub(super) struct Layout {
    /// About that of a character, in pixels.
    size: f64,
    /// Around the ink.
    corners: Vec<Point>,
    /// The angle of the lines if they are nearer to horizontal, and if they are nearer to vertical. The likelier is first.
    angles: [f64; 2],
}

/// One way to read a page. Its lines run along x, and follow each other along y.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    /// From the straightened page to the photo.
    pub(super) to_photo: Affine,
    /// From a direction on the straightened page to the one in an upright character.
    pub(super) to_upright: Affine,
    size: [usize; 2],
}

impl Layout {
    pub(super) fn new(blots: &[Blot], width: usize) -> Option<Self> {
        // Characters that touch make a mark long, but not wide.
        let size = |blot: &Blot| blot.bounds.span().min(1.5 * blot.bounds.width().min(blot.bounds.height()));
        let mut sizes = Vec::from_iter(blots.iter().map(size));
        sizes.sort_by(f32::total_cmp);
        let mut rest = 0.75 * sizes.iter().map(|size| size.powf(1.5)).sum::<f32>();
        let size = sizes.into_iter().find(|size| {
            rest -= size.powf(1.5);
            rest <= 0.0
        });
        let size = (1.1 * f64::from(size?)).max(LEAST_SIZE);

        let written = blots.iter().filter(|blot| f64::from(blot.bounds.span()) < 8.0 * size);
        let pixels = Vec::from_iter(written.clone().flat_map(|blot| &blot.pixels));
        let points = Vec::from_iter(
            spread(&pixels, 20_011).map(|&at| Vec2::new((at % width) as f64, (at / width) as f64)),
        );
        let mut found = [0.0, FRAC_PI_2].map(|axis| {
            let angles = (-80..=80).map(|half: i32| axis + f64::from(half).to_radians() / 2.0);
            let scored = angles
                .map(|angle| (angle, lining(&points, angle, size) * (1.0 - 0.1 * (angle - axis).abs())));
            scored.fold((axis, 0.0), |best, other| if other.1 > best.1 { other } else { best })
        });
        // Rows are commoner than columns.
        if found[1].1 > 1.2 * found[0].1 {
            found.reverse();
        }
        let corners = written.flat_map(|blot| {
            let [xs, ys] = [0, 1].map(|axis| blot.bounds.along(axis).map(f64::from));
            xs.into_iter().flat_map(move |x| ys.map(|y| Point::new(x, y)))
        });
        Some(Self { size, corners: corners.collect(), angles: found.map(|(angle, _)| angle) })
    }

    /// The likeliest first: the page upright, and then on each other side.
    pub(super) fn flows(&self) -> Vec<Flow> {
        let mut flows = Vec::new();
        for quarter in [0, 1, 3, 2] {
            for angle in self.angles {
                let is_steep = angle > FRAC_PI_2 / 2.0;
                let turn = angle + FRAC_PI_2 * f64::from(quarter - i32::from(is_steep));
                // Columns mostly run from the right.
                let ways: &[Affine] = match is_steep == (quarter % 2 == 1) {
                    true => &[Affine::IDENTITY],
                    false => &[
                        Affine::new([0.0, 1.0, -1.0, 0.0, 0.0, 0.0]),
                        Affine::new([0.0, 1.0, 1.0, 0.0, 0.0, 0.0]),
                    ],
                };
                flows.extend(ways.iter().filter_map(|&to_upright| self.flow(turn, to_upright)));
            }
        }
        flows
    }

    fn flow(&self, turn: f64, to_upright: Affine) -> Option<Flow> {
        let to_photo = Affine::rotate(turn) * to_upright * Affine::scale(self.size / Shape::SPAN as f64);
        let from_photo = to_photo.inverse();
        let corners =
            self.corners.iter().map(|&corner| Rect::from_origin_size(from_photo * corner, (0.0, 0.0)));
        let extent =
            corners.reduce(|all, corner| all.union(corner))?.inflate(Shape::SPAN as f64, Shape::SPAN as f64);
        let size = [extent.width(), extent.height()].map(|side| side as usize);
        Some(Flow { to_photo: to_photo.pre_translate(extent.origin().to_vec2()), to_upright, size })
    }
}

/// How much the `points` gather in lines at `angle`.
fn lining(points: &[Vec2], angle: f64, size: f64) -> f64 {
    let normal = Vec2::from_angle(angle).turn_90() * (4.0 / size);
    let first = points.iter().map(|point| point.dot(normal)).fold(f64::MAX, f64::min);
    let mut counts = Vec::new();
    for point in points {
        let bin = (point.dot(normal) - first) as usize + 4;
        counts.resize(counts.len().max(bin + 5), 0.0);
        counts[bin] += 1.0;
    }
    counts.array_windows().map(|[a, b, _, c, d]: &[f64; 5]| (a + b - c - d).powi(2)).sum()
}

impl Flow {
    pub(super) fn is_column(self) -> bool {
        self.to_upright != Affine::IDENTITY
    }

    /// `ink`, with characters of about [`Shape::SPAN`]. `None` if that is far more than any page of writing.
    pub(super) fn straightened(self, ink: &Plane) -> Option<Plane> {
        let [width, height] = self.size;
        ((width * height) as f64 <= MOST_PIXELS).then(|| resampled(ink, self.to_photo, self.size))
    }
}

/// Each pixel is the mean of what `map` takes it to.
pub(super) fn resampled(ink: &Plane, map: Affine, [width, height]: [usize; 2]) -> Plane {
    let taps = (map.determinant().abs().sqrt() - 0.3).ceil().max(1.0) as usize;
    let offsets = Vec::from_iter((0..taps).map(|tap| (tap as f64 + 0.5) / taps as f64));
    let photo = Rect::new(0.0, 0.0, ink.width as f64, ink.height() as f64);
    Plane::from_fn(width, height, |x, y| {
        let points = offsets
            .iter()
            .flat_map(|dy| offsets.iter().map(move |dx| map * Point::new(x as f64 + dx, y as f64 + dy)));
        points.filter(|&point| photo.contains(point)).map(|point| ink.interpolated(point)).sum::<f32>()
            / (taps * taps) as f32
    })
}
