//! Takes one part's curves out of a glyph. Where it touches another part, the cut runs between concave corners.

use crate::contour::{Contour, direction, inward};
use crate::skeleton::Edge;
use kurbo::{CubicBez, Line, ParamCurve, PathSeg, Point, Shape, Vec2};
use std::f64::consts::FRAC_PI_2;

/// What it costs to change sides along a contour, as a length of it that is surely on the wrong side: at a
/// concave corner, and anywhere else.
const AT_CORNER: f32 = 0.07;
const ELSEWHERE: f32 = 0.35;
/// A turn of this many radians is a full corner.
const CORNER: f64 = 0.9;

/// No stroke is smaller than this share of a square as wide as a stroke.
const CRUMB: f64 = 0.5;

/// A stretch of one of the glyph's contours, as [`Contour::between`] takes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    contour: usize,
    from: f64,
    to: f64,
}

/// One contour of a part: runs, with a seam from each to the next.
#[derive(Clone, Debug)]
pub(crate) struct Ring(Vec<Run>);

/// A part's contours.
pub(crate) struct Cut {
    pub(crate) rings: Vec<Ring>,
    /// For each edge of each contour, whether it is the part's.
    pub(crate) is_own: Vec<Vec<bool>>,
    /// The length of the seams that will show. One that only continues a stroke's side does not.
    pub(crate) scar: f64,
}

/// `votes` has for each edge a value from -1, surely another part's, to 1, surely this part's. `width` is that of a
/// typical stroke.
pub(crate) fn cut(
    contours: &[Contour],
    islands: &[usize],
    edges: &[Vec<Edge>],
    votes: &[Vec<f32>],
    width: f64,
) -> Cut {
    let is_own = Vec::from_iter(edges.iter().zip(votes).map(|(edges, votes)| sides(edges, votes)));
    let mut cut = Cut { rings: Vec::new(), is_own, scar: 0.0 };
    let whole =
        |contour: usize| Ring(vec![Run { contour, from: 0.0, to: contours[contour].segments.len() as f64 }]);
    for outer in (0..contours.len()).filter(|&index| islands[index] == index) {
        let members = (0..contours.len()).filter(|&index| islands[index] == outer);
        let is_uncut = |index: &usize| cut.is_own[*index].iter().all(|&side| side == cut.is_own[*index][0]);
        let (uncut, mixed): (Vec<_>, Vec<_>) = members.partition(is_uncut);
        let runs = mixed
            .into_iter()
            .flat_map(|index| runs(index, &contours[index], &edges[index], &cut.is_own[index]));
        let (mut rings, scar) = link(runs.collect(), contours);
        // A crumb that the cut tore from a neighbour.
        rings.retain(|ring| {
            ring.contour(contours, false)
                .is_some_and(|ring| !(0.0..CRUMB * width * width).contains(&ring.area))
        });
        if uncut.contains(&outer) && cut.is_own[outer][0] {
            rings.push(whole(outer));
        }
        // A counter goes with the ink around it, whatever its own edges say.
        let paths = Vec::from_iter(
            rings.iter().flat_map(|ring| ring.contour(contours, false)).map(|ring| ring.to_path()),
        );
        for hole in uncut.into_iter().filter(|&index| index != outer) {
            let point =
                contours[hole].point(0.5) + inward(direction(&contours[hole].segments[0], 0.5)) * 1e-4;
            let is_own = paths.iter().map(|path| path.winding(point)).sum::<i32>() != 0;
            cut.is_own[hole].fill(is_own);
            rings.extend(is_own.then(|| whole(hole)));
        }
        cut.rings.extend(rings);
        cut.scar += scar;
    }
    cut
}

/// The cheapest labelling of a contour's edges, by Viterbi's algorithm around the loop.
fn sides(edges: &[Edge], votes: &[f32]) -> Vec<bool> {
    let count = edges.len();
    if votes.iter().all(|&vote| (vote > 0.0) == (votes[0] > 0.0)) {
        return vec![votes[0] > 0.0; count];
    }
    let turns = Vec::from_iter(
        (0..count).map(|index| turn(edges[(index + count - 1) % count].direction, edges[index].direction)),
    );
    let switch = |index: usize| {
        // A rounded corner spreads its turn over several edges.
        let near = turns[(index + count - 1) % count].min(0.0) + turns[(index + 1) % count].min(0.0);
        let concavity = (-(turns[index] + 0.7 * near) / CORNER).clamp(0.0, 1.0) as f32;
        ELSEWHERE + (AT_CORNER - ELSEWHERE) * concavity + 0.01 * turns[index] as f32
    };
    let from = |last: bool| {
        let mut costs = [false, true].map(|side| if side == last { 0.0 } else { f32::INFINITY });
        let mut switched = Vec::with_capacity(count);
        for (index, (edge, vote)) in edges.iter().zip(votes).enumerate() {
            let across = [costs[1] + switch(index), costs[0] + switch(index)];
            switched.push([across[0] < costs[0], across[1] < costs[1]]);
            costs = [costs[0].min(across[0]), costs[1].min(across[1]) - vote * edge.length];
        }
        let mut side = last;
        let mut labels = Vec::from_iter(switched.iter().rev().map(|switched| {
            let label = side;
            side ^= switched[usize::from(side)];
            label
        }));
        labels.reverse();
        (costs[usize::from(last)], labels)
    };
    let (outside, inside) = (from(false), from(true));
    if inside.0 < outside.0 { inside.1 } else { outside.1 }
}

/// Positive at a convex corner.
pub(crate) fn turn(from: Vec2, to: Vec2) -> f64 {
    from.cross(to).atan2(from.dot(to))
}

/// The own stretches of a contour that also has others.
fn runs(index: usize, contour: &Contour, edges: &[Edge], is_own: &[bool]) -> Vec<Run> {
    let count = edges.len();
    let starts = (0..count).filter(|&edge| is_own[edge] && !is_own[(edge + count - 1) % count]);
    let run = |start: usize| {
        let end = (start..start + count).find(|edge| !is_own[edge % count])?;
        let to = edges[end % count].place + (end / count * contour.segments.len()) as f64;
        Some(Run { contour: index, from: edges[start].place, to })
    };
    starts.filter_map(run).collect()
}

impl Run {
    /// The point and the direction at its start and at its end.
    fn ends(self, contours: &[Contour]) -> [(Point, Vec2); 2] {
        let end = |from: f64, to: f64, t: f64| {
            let segment = contours[self.contour].between(from, to).next().expect("a run is not empty");
            (segment.eval(t), direction(&segment, t))
        };
        [end(self.from, self.to, 0.0), end((self.to.ceil() - 1.0).max(self.from), self.to, 1.0)]
    }
}

/// Joins the end of each run to the start of another, the likeliest seam first. It also gives the scar.
fn link(runs: Vec<Run>, contours: &[Contour]) -> (Vec<Ring>, f64) {
    let ends = Vec::from_iter(runs.iter().map(|run| run.ends(contours)));
    let mut seams = Vec::new();
    for (from, &[_, (exit, leaving)]) in ends.iter().enumerate() {
        for (to, &[(entry, entering), _]) in ends.iter().enumerate() {
            let turns = [turn(leaving, entry - exit), turn(entry - exit, entering)];
            let kink = ((turns[0].abs() + turns[1].abs()) / FRAC_PI_2).min(1.0);
            // A seam that turns away from the ink would bridge a gap between two strokes.
            let bridging = turns.iter().map(|turn| (-turn - 0.5).max(0.0)).sum::<f64>();
            seams.push((exit.distance(entry) * (0.2 + 0.8 * kink + 3.0 * bridging), from, to));
        }
    }
    seams.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut next, mut scar) = (vec![None; runs.len()], 0.0);
    let mut is_entered = vec![false; runs.len()];
    for (cost, from, to) in seams {
        if next[from].is_none() && !is_entered[to] {
            (next[from], is_entered[to]) = (Some(to), true);
            scar += cost;
        }
    }
    let follow = |mut run: usize| {
        let mut ring = Vec::new();
        while let Some(following) = next[run].take() {
            ring.push(runs[run]);
            run = following;
        }
        (!ring.is_empty()).then_some(Ring(ring))
    };
    ((0..runs.len()).filter_map(follow).collect(), scar)
}

impl Ring {
    /// With its seams closed: by curves if the font `is_round`, and else by lines.
    pub(crate) fn contour(&self, contours: &[Contour], is_round: bool) -> Option<Contour> {
        let mut segments = Vec::new();
        for (index, run) in self.0.iter().enumerate() {
            segments.extend(contours[run.contour].between(run.from, run.to));
            let ([_, (exit, leaving)], [(entry, entering), _]) =
                (run.ends(contours), self.0[(index + 1) % self.0.len()].ends(contours));
            let length = exit.distance(entry);
            let is_tip = turn(leaving, entry - exit) > 0.3 && turn(entry - exit, entering) > 0.3;
            segments.push(if is_round && is_tip {
                let handle = (0.6 * length).min(0.04);
                PathSeg::Cubic(CubicBez::new(exit, exit + leaving * handle, entry - entering * handle, entry))
            } else {
                PathSeg::Line(Line::new(exit, entry))
            });
        }
        Contour::new(segments)
    }
}
