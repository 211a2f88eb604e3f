//! Marching squares: the polygons along which coverage is one half.

use super::SPACING;
use fontgen_data::Glyph;
use kurbo::Point;

const LEVEL: f64 = 127.5;

/// Closed polygons with the ink on their right.
pub(super) fn find(glyph: &Glyph) -> Vec<Vec<Point>> {
    // A border of paper closes the contours of ink that touches the edge.
    let pitch = glyph.side() + 2;
    let mut grid = vec![0; pitch * pitch];
    for (y, row) in glyph.ink().chunks(glyph.side()).enumerate() {
        grid[(y + 1) * pitch + 1..][..row.len()].copy_from_slice(row);
    }

    // Edge `2 * pixel` runs from that pixel to the right, and `2 * pixel + 1` down.
    let mut next = vec![None; 2 * grid.len()];
    for pixel in 0..grid.len() - pitch - 1 {
        let corners = [pixel, pixel + 1, pixel + pitch + 1, pixel + pitch].map(|corner| grid[corner]);
        let inked = corners.map(|value| f64::from(value) > LEVEL);
        if inked == [inked[0]; 4] {
            continue;
        }
        let edges = [2 * pixel, 2 * (pixel + 1) + 1, 2 * (pixel + pitch), 2 * pixel + 1];
        // Where two inked corners face each other, the cell's mean says whether they are joined.
        let turn = if corners.map(f64::from).iter().sum::<f64>() > 4.0 * LEVEL { 1 } else { 3 };
        for entry in (0..4).filter(|&edge| inked[edge] && !inked[(edge + 1) % 4]) {
            let mut others = (1..4).map(|count| (entry + count * turn) % 4);
            next[edges[entry]] =
                others.find(|&edge| !inked[edge] && inked[(edge + 1) % 4]).map(|exit| edges[exit] as u32);
        }
    }

    let crossing = |edge: usize| {
        let (pixel, is_down) = (edge / 2, edge % 2 == 1);
        let step = if is_down { pitch } else { 1 };
        let across = [0, 1, 2, 3]
            .map(|count| grid.get((pixel + count * step).wrapping_sub(step)).copied().unwrap_or(0));
        let (share, [x, y]) =
            (edge_position(across), [pixel % pitch, pixel / pitch].map(|at| at as f64 - 0.5));
        if is_down { Point::new(x, y + share) } else { Point::new(x + share, y) }
    };
    let follow = |mut edge: usize| {
        let mut polygon = Vec::new();
        while let Some(following) = next[edge].take() {
            polygon.push(crossing(edge));
            edge = following as usize;
        }
        (!polygon.is_empty()).then_some(polygon)
    };
    (0..2 * grid.len()).filter_map(follow).collect()
}

/// Where the edge lies between the middle two of four pixels in a row, from 0 to 1.
fn edge_position(pixels: [u8; 4]) -> f64 {
    let [before, from, to, after] = pixels.map(f64::from);
    if (before - after) * (from - to).signum() < 245.0 {
        return (LEVEL - from) / (to - from);
    }
    // Across a whole edge the ink adds up to its exact place. Interpolation would ripple by 0.1 px.
    let ink = (before + from + to + after) / 255.0;
    (if from > to { ink - 1.5 } else { 2.5 - ink }).clamp(0.0, 1.0)
}

fn sides(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Positive around ink, negative around a hole.
pub(super) fn area(polygon: &[Point]) -> f64 {
    sides(polygon).map(|(from, to)| from.to_vec2().cross(to.to_vec2())).sum::<f64>() / 2.0
}

/// Evenly spaced points along a polygon, about [`SPACING`] apart.
pub(super) fn resample(polygon: &[Point]) -> Vec<Point> {
    let perimeter: f64 = sides(polygon).map(|(from, to)| from.distance(to)).sum();
    let count = (perimeter / SPACING).ceil();
    let (mut samples, mut ahead) = (Vec::with_capacity(count as usize + 1), 0.0);
    for (from, to) in sides(polygon) {
        let length = from.distance(to);
        while ahead < length {
            samples.push(from.lerp(to, ahead / length));
            ahead += perimeter / count;
        }
        ahead -= length;
    }
    samples.truncate(count as usize);
    samples
}
