//! Moves the sides of neighbouring parts until they keep the font's distance.

use crate::skeleton::Axis;
use crate::{align, fit};
use kurbo::{Affine, Rect, Vec2};

const ROUNDS: usize = 12;
/// How far a part gives way in one round.
const STEP: f64 = 0.005;
/// Joined parts overlap at least this far.
const LEAST_JOINT: f64 = 0.005;
/// A smaller miss does not show.
const TOLERANCE: f64 = 0.002;

/// A part on its way into a box.
pub(crate) struct Body {
    /// Its centre lines, where its donor has them.
    pub(crate) axes: Vec<Axis>,
    pub(crate) from: Rect,
    pub(crate) to: Rect,
    pub(crate) widths: [f64; 2],
}

/// What two bodies must keep to.
pub(crate) struct Pair {
    pub(crate) bodies: [usize; 2],
    /// The least gap between their ink. It is negative if they may overlap.
    pub(crate) least: f64,
    /// Whether they are joined in the guide, and so must not part.
    pub(crate) is_joined: bool,
    /// From the first to the second.
    pub(crate) direction: Vec2,
}

impl Body {
    /// From the donor's canvas to the new glyph's.
    pub(crate) fn map(&self) -> Affine {
        fit::map(self.from, self.to, self.widths)
    }

    fn placed(&self) -> Vec<Axis> {
        let map = self.map();
        self.axes.iter().map(|axis| align::moved(axis, map)).collect()
    }

    /// Moves the ink at `axis` by `step`, mostly by the sides of the box that are nearest to it.
    fn push(&mut self, axis: &Axis, step: Vec2) {
        let (point, Rect { x0, y0, x1, y1 }) = (axis.point(), self.to);
        let shares = |at: f64, from: f64, to: f64| {
            let share = ((at - from) / (to - from).max(1e-3)).clamp(0.0, 1.0);
            [1.0 - share, share].map(|own| own / (share * share + (1.0 - share).powi(2)))
        };
        let ([left, right], [top, bottom]) = (shares(point.x, x0, x1), shares(point.y, y0, y1));
        self.to = Rect::new(x0 + left * step.x, y0 + top * step.y, x1 + right * step.x, y1 + bottom * step.y);
    }
}

/// Gives how far the worst pair still is from its rule.
pub(crate) fn space(bodies: &mut [Body], pairs: &[Pair]) -> f64 {
    let mut worst = 0.0;
    for _ in 0..ROUNDS {
        worst = 0.0;
        for pair in pairs {
            let [first, second] = pair.bodies.map(|body| bodies[body].placed());
            let gaps = first.iter().flat_map(|a| second.iter().map(move |b| (a.gap(b), a, b)));
            let Some((gap, a, b)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let most = if pair.is_joined { pair.least.max(-LEAST_JOINT) } else { f64::INFINITY };
            let shortfall = f64::from(gap).clamp(pair.least, most) - f64::from(gap);
            worst = shortfall.abs().max(worst);
            // Strokes that cross give no direction of their own.
            let apart = (b.point() - a.point() + pair.direction * 0.02).normalize();
            let step = apart * (shortfall / 2.0).clamp(-STEP, STEP);
            if step.is_finite() {
                bodies[pair.bodies[0]].push(a, -step);
                bodies[pair.bodies[1]].push(b, step);
            }
        }
        if worst < TOLERANCE {
            break;
        }
    }
    worst
}
