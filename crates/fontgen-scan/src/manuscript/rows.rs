//! Finds the lines of writing on a straightened page, and the ink of each.

use fontgen_data::glyph::Shape;
use fontgen_data::paper::{Blot, Plane, X, Y, best_path};
use fontgen_data::{Bounds, islands, quantile};

const SIZE: f32 = Shape::SPAN as f32;
/// The density of ink is taken in cells of so many pixels, and a row may move by one in every few.
const CELL: usize = 6;
const STRETCH: usize = 5;
/// No other row is nearer, and no ink of a row has its middle further away.
const LEAST_PITCH: f32 = 0.75 * SIZE;
const REACH: f32 = 0.75 * SIZE;

/// In pixels.
const DUST: usize = 10;

/// The middle of a line of writing, at each stretch across the page.
pub(super) struct Row(Vec<f32>);

/// Connected ink of one row.
pub(super) struct Mark {
    pub(super) pixels: Vec<usize>,
    /// Whether it was parted from ink of another row.
    pub(super) is_parted: bool,
}

impl Row {
    pub(super) fn middle(&self, x: f32) -> f32 {
        let at = (x / (CELL * STRETCH) as f32 - 0.5).max(0.0);
        let [before, after] = [0, 1].map(|next| self.0[(at as usize + next).min(self.0.len() - 1)]);
        before + (after - before) * at.fract()
    }
}

/// From the top.
pub(super) fn find(ink: &Plane) -> Vec<(Row, Vec<Mark>)> {
    let rows = rows(ink);
    let mut marks = Vec::from_iter(rows.iter().map(|_| Vec::new()));
    let nearest = |x: f32, y: f32| {
        let distances = rows.iter().map(|row| (row.middle(x) - y).abs()).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, distance)| distance < REACH)
    };
    let place = |at: usize| [(at % ink.width) as f32, (at / ink.width) as f32];
    let found = islands(ink.width, ink.map(|ink| ink > 0.15).values).filter(|pixels| pixels.len() > DUST);
    let (small, large): (Vec<_>, Vec<_>) =
        found.map(|pixels| Blot::new(pixels, ink.width)).partition(|blot| blot.bounds.span() < 0.5 * SIZE);
    let mut owners = ink.map(|_| None);
    for Blot { pixels, bounds } in large.into_iter().chain(small) {
        let [x, y] =
            [0, 1].map(|axis| pixels.iter().map(|&at| place(at)[axis]).sum::<f32>() / pixels.len() as f32);
        let own = nearest(x, y).map(|(row, _)| row);
        if bounds.span() < 0.5 * SIZE {
            // A dot on top of a tall character may be nearer to the middle of the row above.
            if let Some(row) = owner_beside(&owners, bounds).or(own) {
                marks[row].push(Mark { pixels, is_parted: false });
            }
            continue;
        }
        pixels.iter().for_each(|&at| owners.values[at] = own.map(|row| row as u16));
        // A long tail may reach the next row, but another character has much ink there.
        let is_far =
            |at: usize| own.is_none_or(|own| (rows[own].middle(place(at)[0]) - place(at)[1]).abs() > REACH);
        let row_of = |at: usize| nearest(place(at)[0], place(at)[1]);
        let foreign = pixels
            .iter()
            .filter(|&&at| is_far(at) && row_of(at).is_some_and(|(_, distance)| distance < 0.35 * SIZE));
        if 8 * foreign.count() < pixels.len() {
            own.into_iter()
                .zip([pixels])
                .for_each(|(own, pixels)| marks[own].push(Mark { pixels, is_parted: false }));
            continue;
        }
        let mut owned = Vec::from_iter(pixels.iter().filter_map(|&at| Some((row_of(at)?.0, at))));
        owned.sort_unstable();
        for part in owned.chunk_by(|a, b| a.0 == b.0) {
            marks[part[0].0].push(Mark { pixels: part.iter().map(|&(_, at)| at).collect(), is_parted: true });
        }
    }
    rows.into_iter().zip(marks).collect()
}

/// The row that has all the ink close to `bounds`, if there is such ink.
fn owner_beside(owners: &Plane<Option<u16>>, bounds: Bounds) -> Option<usize> {
    let [columns, rows] = [(0, owners.width), (1, owners.height())].map(|(axis, side)| {
        let [from, to] = bounds.along(axis);
        (from - 0.2 * SIZE) as usize..side.min((to + 0.2 * SIZE) as usize)
    });
    let mut near = rows.flat_map(|y| columns.clone().filter_map(move |x| owners.at(x, y)));
    let first = near.next()?;
    near.all(|row| row == first).then_some(first.into())
}

/// Ridges of the ink's density, the strongest first, each as far as it goes.
fn rows(ink: &Plane) -> Vec<Row> {
    let mut density = ink.reduced(CELL).map(f32::sqrt);
    for offset in [X, X * 2.0, X * 4.0, X * 8.0, Y, Y, Y * 2.0, Y * 2.0] {
        density = density.smoothed_along(offset);
    }
    let crests = density.clone().most(Y, 4).zip(&density, |most, own| if own >= most { own } else { 0.0 });
    let usual = quantile(crests.values.iter().copied().filter(|&crest| crest > 0.01), 0.7);
    let crests = crests.smoothed_along(Y).map(|crest| (2.0 * crest / usual.max(0.01)).min(1.0));
    let stretch = |start: usize| {
        let columns = start..crests.width.min(start + STRETCH);
        Vec::from_iter(
            (0..crests.height())
                .map(|y| columns.clone().map(|x| crests.at(x, y)).sum::<f32>() / STRETCH as f32),
        )
    };
    let mut rewards = Vec::from_iter((0..crests.width).step_by(STRETCH).map(stretch));

    let (mut rows, near) = (Vec::new(), (LEAST_PITCH / CELL as f32) as usize);
    loop {
        let path = best_path(rewards.clone(), 1, 0.15);
        if path.iter().zip(&rewards).map(|(&y, rewards)| rewards[y].max(0.0)).sum::<f32>() < 0.3 {
            break;
        }
        for (&y, rewards) in path.iter().zip(&mut rewards) {
            let taken = y.saturating_sub(near)..rewards.len().min(y + near + 1);
            rewards[taken].fill(-0.3);
        }
        rows.push(Row(path.iter().map(|&y| (y as f32 + 0.5) * CELL as f32).collect()));
    }
    rows.sort_by(|a, b| a.0.iter().sum::<f32>().total_cmp(&b.0.iter().sum()));
    rows
}
