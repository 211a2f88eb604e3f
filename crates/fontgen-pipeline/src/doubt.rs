//! Which generated glyphs a proofreader should see first.

use fontgen_data::{Glyph, Recogniser, islands, median};
use fontgen_models::Made;
use std::collections::BTreeMap;

/// In robust standard deviations above the font's own median.
const OUTLYING: f32 = 3.0;

/// How far a glyph's strokes are from its source's, with more for each that broke and each counter that closed.
pub(crate) fn doubt(character: char, made: &Made) -> f32 {
    if !character.is_alphanumeric() {
        return 0.0;
    }
    let [(pieces, gaps), (source_pieces, source_gaps)] =
        [&made.glyph, &made.original.glyph].map(|glyph| (parts(glyph, true), parts(glyph, false)));
    let changes = pieces.saturating_sub(source_pieces) + source_gaps.saturating_sub(gaps);
    // The fewer strokes a glyph has, the more a harmless shift of one changes its whole.
    let intricacy = (made.original.glyph.coverage().sum::<f32>() / made.glyph.ink().len() as f32).sqrt();
    intricacy * Recogniser::unlikeness(&made.glyph, &made.original.glyph) * (1.0 + 0.1 * changes as f32)
}

fn parts(glyph: &Glyph, of_ink: bool) -> usize {
    islands(glyph.side(), glyph.ink().iter().map(|&ink| (ink >= 128) == of_ink).collect()).count()
}

/// The outliers, the worst first, and the others in their own order.
pub(crate) fn sort_out(doubts: &BTreeMap<char, f32>) -> (Vec<char>, Vec<char>) {
    let measured = || doubts.values().copied().filter(|&doubt| doubt > 0.0);
    let usual = median(measured()).unwrap_or(0.0);
    let spread = 1.48 * median(measured().map(|doubt| (doubt - usual).abs())).unwrap_or(0.0);
    let (mut doubtful, others): (Vec<char>, _) =
        doubts.keys().partition(|character| doubts[character] > usual + OUTLYING * spread);
    doubtful.sort_by(|a, b| doubts[b].total_cmp(&doubts[a]));
    (doubtful, others)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fontgen_data::{NamedSet, spread};

    #[test]
    fn glyphs_that_lost_a_part_or_clogged_come_first() {
        let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 200).copied());
        let fonts = fontgen_models::bundled_sources().0;
        let [sans, serif] = [0, 1].map(|font| fonts[font].render(&characters, 128).unwrap());
        let mut doubts = BTreeMap::new();
        for (index, (original, made)) in
            sans.into_iter().flatten().zip(serif.into_iter().flatten()).enumerate()
        {
            let mut ink = made.glyph.ink().to_vec();
            let damaged = (20..70).flat_map(|y| (60..110).map(move |x| 128 * y + x)).filter(|_| index < 10);
            damaged.for_each(|at| ink[at] = if index % 2 == 0 { 0 } else { 255 });
            doubts.insert(
                characters[index],
                doubt(characters[index], &Made { glyph: Glyph::new(128, ink), original, source: 0 }),
            );
        }
        let (doubtful, others) = sort_out(&doubts);
        let caught = characters[..10].iter().filter(|character| doubtful.contains(character)).count();
        assert!(
            caught >= 8 && doubtful.len() <= 20 && doubtful.len() + others.len() == 200,
            "{caught} of {doubtful:?}"
        );
    }
}
