//! A learned style with its source fonts, which draws any character.

use crate::{Imitator, ModelError, Pair, Style};
use fontgen_data::{Glyph, Rendered, Sources};

/// A style, and the source fonts in the order that it draws from them.
pub struct Imitation<'a> {
    pub(crate) imitator: &'a Imitator,
    pub(crate) style: Style,
    pub(crate) sources: Sources,
    /// As the model takes glyphs.
    pub(crate) framed: Sources,
    /// What the style was learned from.
    pub(crate) references: Vec<Pair>,
}

/// Two styles of one model, and all that lie between.
pub struct Spectrum<'a>(pub(crate) [Imitation<'a>; 2]);

/// A glyph in an imitated style.
#[derive(Clone, Debug)]
pub struct Made {
    /// It lies on the canvas as `original` does.
    pub glyph: Glyph,
    /// The source font's glyph.
    pub original: Rendered,
    /// That font's position in [`Imitation::sources`].
    pub source: usize,
}

impl Imitation<'_> {
    /// The source fonts, the preferred one first.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// See [`Style::obstacle`].
    pub fn obstacle(&self, character: char) -> Option<&'static str> {
        self.style.obstacle(character)
    }

    /// `None` for each character that no source has.
    pub fn draw(&self, characters: &[char]) -> Result<Vec<Option<Made>>, ModelError> {
        let found = self.framed.render(characters, self.style.size)?;
        let sample = |(found, &character): (&Option<(usize, Rendered)>, &char)| {
            Some(self.imitator.sample(character, found.as_ref()?.1.glyph.clone()))
        };
        let samples: Vec<_> = found.iter().zip(characters).filter_map(sample).collect::<Result<_, _>>()?;
        let mut glyphs = self.style.draw(&samples)?.into_iter();
        let mut made = |(source, original)| Some(Made { glyph: glyphs.next()?, original, source });
        Ok(found.into_iter().map(|found| found.and_then(&mut made)).collect())
    }

    /// Only the glyphs, framed as in a dataset pack whatever the model's own rule. A character that no
    /// source has is refused.
    pub fn draw_normalised(&self, characters: &[char]) -> Result<Vec<Glyph>, ModelError> {
        let made = self.draw(characters)?.into_iter().zip(characters);
        let glyphs = made.map(|(made, &character)| Ok(made.ok_or_else(|| unsourced(character))?.glyph));
        self.imitator.normalised(glyphs.collect::<Result<_, ModelError>>()?, characters, &self.sources)
    }

    /// Glyphs that lie each of `shares` of the way from one character to another. Only a second-phase
    /// LF-Font has any. They are placed like the first character.
    pub fn draw_between(&self, characters: [char; 2], shares: &[f32]) -> Result<Vec<Made>, ModelError> {
        let found = |character| {
            let found = self.framed.render(&[character], self.style.size)?.remove(0);
            let (source, original) = found.ok_or_else(|| unsourced(character))?;
            Ok::<_, ModelError>((self.imitator.sample(character, original.glyph.clone())?, source, original))
        };
        let ((from, source, original), (to, ..)) = (found(characters[0])?, found(characters[1])?);
        shares.iter().try_for_each(|&share| ModelError::check_range("share", share, 0.0..=1.0))?;
        let glyphs = self.style.drawer.draw_between(&[from, to], shares).ok_or(ModelError::NotFactorised)?;
        Ok(glyphs.into_iter().map(|glyph| Made { glyph, original: original.clone(), source }).collect())
    }
}

impl<'a> Spectrum<'a> {
    /// The style that lies `share` of the way from the first to the second.
    pub fn at(&self, share: f32) -> Result<Imitation<'a>, ModelError> {
        ModelError::check_range("share", share, 0.0..=1.0)?;
        let [Imitation { imitator, style, sources, framed, references }, second] = &self.0;
        Ok(Imitation {
            imitator,
            style: style.towards(&second.style, share),
            sources: sources.clone(),
            framed: framed.clone(),
            references: [&references[..], &second.references].concat(),
        })
    }
}

pub(crate) fn unsourced(character: char) -> ModelError {
    ModelError::Undrawable { character, reason: "no source font has it" }
}
