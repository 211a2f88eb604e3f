//! A writer's slant, and their size for a character's complexity.

use super::figure::Figure;
use super::line::{Course, Line, moments};
use super::ridge::{predict, ridge};
use super::sample::Sample;
use crate::Layout;
use fontgen_data::median;
use kurbo::{Affine, Point, Rect, Vec2};

const CENTRE: Point = Point::new(0.5, 0.5);
/// Until the samples show otherwise, a character's size grows with this power of its strokes' length.
const USUAL_GROWTH: f64 = 0.15;

#[derive(Debug)]
pub(super) struct Frames {
    /// The median of the samples'.
    pub(super) usual: Affine,
    /// For the logarithm of the width, and of the height.
    weights: [Vec<f64>; 2],
    /// The samples' mean of each term.
    means: Vec<f64>,
}

impl Frames {
    pub(super) fn new(samples: &[Sample]) -> Self {
        let usual = typical(samples);
        let all = Vec::from_iter(samples.iter().map(|sample| terms(&sample.figure)));
        let means = (0..all[0].len())
            .map(|index| all.iter().map(|terms| terms[index]).sum::<f64>() / all.len() as f64)
            .collect();
        let mut frames = Self { usual, weights: Default::default(), means };
        let rows = Vec::from_iter(samples.iter().map(|sample| {
            let flourishes = sample.flourishes.iter().map(|flourish| flourish.line.course());
            let written = sample.segments.iter().flatten().map(|written| written.course).chain(flourishes);
            let written = Vec::from_iter(written.map(|course| course.moved(usual.inverse() * sample.frame)));
            (frames.centred(&sample.figure), log_ratio(&written, &sample.usual))
        }));
        frames.weights = [0, 1].map(|axis| {
            ridge(
                rows.iter().map(|(terms, size)| (terms.clone(), size[axis] - USUAL_GROWTH * terms[1], 1.0)),
                1.0,
            )
        });
        frames
    }

    /// Takes a character's upright `courses` to where the writer would draw them. By habit they would be `usual`.
    pub(super) fn of(&self, figure: &Figure, usual: &[Course], courses: &[Course]) -> Affine {
        let (terms, to_usual) = (self.centred(figure), log_ratio(usual, courses));
        let [x, y] = [0, 1].map(|axis| {
            let size = (predict(&self.weights[axis], &terms) + USUAL_GROWTH * terms[1]).clamp(-0.3, 0.3);
            (size + to_usual[axis]).exp()
        });
        let [from, to] = [courses, usual].map(|courses| moments(courses.iter().copied()).0.to_vec2());
        self.usual * Affine::translate(-from).then_scale_non_uniform(x, y).then_translate(to)
    }

    /// Only the slant of upright strokes, so that Latin letters stay on their baseline.
    pub(super) fn lean(&self) -> Affine {
        let [_, _, sideways, down, ..] = self.usual.as_coeffs();
        Affine::skew(sideways / down, 0.0).pre_translate(-CENTRE.to_vec2()).then_translate(CENTRE.to_vec2())
    }

    /// After a constant, which the penalty hardly touches.
    fn centred(&self, figure: &Figure) -> Vec<f64> {
        [10.0]
            .into_iter()
            .chain(terms(figure).iter().zip(&self.means).map(|(term, mean)| term - mean))
            .collect()
    }
}

/// `lines` under `frame`. If a pen of this `radius` would leave the canvas, they are moved in, or made smaller.
pub(super) fn within_canvas(lines: Vec<Line>, frame: Affine, radius: f64) -> Vec<Line> {
    let extent = extent(lines.iter().flat_map(|line| &line.0).map(|dab| frame * dab.at));
    let room = 1.0 - 3.0 * radius - 0.01;
    let scale = (room / extent.size().max_side()).min(1.0);
    let inside = |centre: f64, size: f64| {
        let play = (room - scale * size).max(0.0) / 2.0;
        centre.clamp(0.5 - play, 0.5 + play)
    };
    let to = Vec2::new(inside(extent.center().x, extent.width()), inside(extent.center().y, extent.height()));
    let map = frame.then_translate(-extent.center().to_vec2()).then_scale(scale).then_translate(to);
    lines.iter().map(|line| line.moved(map)).collect()
}

/// Of their widths, and of their heights. The eye goes by the spread of the ink and by its extent alike.
fn log_ratio(courses: &[Course], others: &[Course]) -> [f64; 2] {
    let [own, other] = [courses, others].map(|courses| {
        let (spread, extent) =
            (moments(courses.iter().copied()).1, extent(courses.iter().flat_map(|course| course.0)));
        [(spread.x, extent.width()), (spread.y, extent.height())]
            .map(|(spread, extent)| ((spread + 0.02) * (extent + 0.07)).ln() / 2.0)
    });
    [own[0] - other[0], own[1] - other[1]]
}

fn extent(points: impl Iterator<Item = Point>) -> Rect {
    points.map(|point| Rect::from_points(point, point)).reduce(|a, b| a.union(b)).unwrap_or_default()
}

/// Its complexity, and how it and its two parts divide.
fn terms(figure: &Figure) -> Vec<f64> {
    let mut terms = vec![figure.length().ln(), (figure.segments.len() as f64).ln()];
    let [first, second] = figure.parts[0].children.map_or([None; 2], |children| children.map(Some));
    for part in [Some(0), first, second] {
        let layout = || Some(figure.parts[figure.parts[part?].children?[0]].role?.0);
        terms.extend([Layout::ACROSS, Layout::DOWN].map(|wanted| 0.5 * f64::from(layout() == Some(wanted))));
    }
    // A hand needs room for each stroke, so many upright ones make a character wide.
    let chords = figure.segments.iter().map(|segment| segment.course.chord());
    let Vec2 { x, y } = chords.map(|Vec2 { x, y }| Vec2::new(x.abs(), y.abs())).sum();
    terms.push(((x + 0.3) / (y + 0.3)).ln());
    terms
}

/// The median of each term of their frames, about the canvas's centre. There must be one.
pub(super) fn typical(samples: &[Sample]) -> Affine {
    let term = |index: usize| {
        let terms = samples
            .iter()
            .map(|sample| sample.frame.pre_translate(CENTRE.to_vec2()).as_coeffs()[index] as f32);
        median(terms).expect("there is a sample").into()
    };
    Affine::new(std::array::from_fn(term)).pre_translate(-CENTRE.to_vec2())
}
