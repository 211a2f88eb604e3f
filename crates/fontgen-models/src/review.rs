//! Checks each glyph of a style, and draws one that fails again.

use crate::marks::is_mark;
use crate::warp_font::{Doubt, Inspector, WarpFont};
use crate::{Imitation, Made, ModelError, Pair, Sample};
use fontgen_data::Glyph;

/// How much of the warp each further attempt gives up.
const CAUTIONS: [f32; 2] = [0.5, 1.0];

/// Draws as an [`Imitation`] does, and says what is wrong with each glyph.
pub struct Reviewer<'a> {
    imitation: &'a Imitation<'a>,
    inspector: Inspector,
}

/// The best attempt at a character.
#[derive(Clone, Debug)]
pub struct Reviewed {
    /// The glyph.
    pub made: Made,
    /// `None` if it passes the check.
    pub doubt: Option<Doubt>,
    /// Whether the first attempt failed, and this one is better.
    pub is_redrawn: bool,
}

impl<'a> Reviewer<'a> {
    /// `network` only aligns glyphs, so the bundled one serves for a style of any model.
    pub fn new(imitation: &'a Imitation<'a>, network: &WarpFont) -> Self {
        Self { imitation, inspector: Inspector::new(network, &imitation.references) }
    }

    /// `None` for each character that no source has. Only Warp-Font can draw a glyph again, with less warp.
    pub fn draw(&self, characters: &[char]) -> Result<Vec<Option<Reviewed>>, ModelError> {
        let mut made = self.imitation.draw(characters)?;
        let found = characters.iter().zip(&made).filter_map(|(&character, made)| {
            let made = made.as_ref()?;
            Some(pair(character, made, made.glyph.clone()))
        });
        let mut doubts = self.inspector.inspect(&Vec::from_iter(found)).into_iter();
        let mut reviewed = Vec::from_iter(
            made.drain(..)
                .map(|made| Some(Reviewed { made: made?, doubt: doubts.next()?, is_redrawn: false })),
        );
        for caution in CAUTIONS {
            let glyphs =
                characters.iter().zip(&mut reviewed).filter_map(|(&c, glyph)| Some((c, glyph.as_mut()?)));
            self.redraw(glyphs.filter(|(c, glyph)| glyph.doubt.is_some() && !is_mark(*c)).collect(), caution);
        }
        Ok(reviewed)
    }

    fn redraw(&self, failed: Vec<(char, &mut Reviewed)>, caution: f32) {
        let sources = failed
            .iter()
            .map(|(character, old)| Sample { character: *character, glyph: old.made.original.glyph.clone() });
        let glyphs = self.imitation.style.draw_cautiously(&Vec::from_iter(sources), caution);
        let pairs =
            Vec::from_iter(failed.iter().zip(glyphs).map(|((c, old), glyph)| pair(*c, &old.made, glyph)));
        let doubts = self.inspector.inspect(&pairs);
        for (((_, old), pair), doubt) in failed.into_iter().zip(pairs).zip(doubts) {
            if doubt.map(|doubt| doubt.severity) < old.doubt.map(|doubt| doubt.severity) {
                (old.made.glyph, old.doubt, old.is_redrawn) = (pair.target, doubt, true);
            }
        }
    }
}

fn pair(character: char, made: &Made, target: Glyph) -> Pair {
    Pair { character, source: made.original.glyph.clone(), target }
}
