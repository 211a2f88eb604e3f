//! What only LF-Font's second phase can do: borrow components, draw between characters, and LF-FontMix.

use crate::stages::{network, outline, place, source};
use crate::{Catalog, Engine, EngineError, GeneratedGlyph, Session, Source, pairing, ranking};
use fontgen_data::{CharSet, Glyph, Observer, Recogniser, Reference, Region, Script, Sources, get_or_make};
use fontgen_models::lf_font::{Blend, LfFont, LfStyle};
use fontgen_models::{Model, ModelError};
use std::sync::{Arc, OnceLock};

/// The network, if `model` is an LF-Font of the second phase.
pub fn factorised(model: &Model) -> Result<&LfFont, ModelError> {
    match model {
        Model::LfFont(network) if network.is_factorised() => Ok(network),
        _ => Err(ModelError::NotFactorised),
    }
}

/// Gives a CJK letter whose components the model never learned those of the most similar letter that it knows.
/// The default changes no letter.
#[derive(Clone, Debug, Default)]
pub(crate) struct PseudoLabels(Option<Arc<Known>>);

#[derive(Debug)]
struct Known {
    characters: CharSet,
    source: Source,
    recogniser: OnceLock<Recogniser>,
}

impl PseudoLabels {
    pub(crate) fn new(model: &Model, catalog: &Catalog) -> Self {
        let (Ok(network), Some(source)) = (factorised(model), catalog.general().next()) else {
            return Self::default();
        };
        let characters = network.known_characters();
        Self(Some(Arc::new(Known { characters, source: source.clone(), recogniser: OnceLock::new() })))
    }

    /// The character under which the model is given `glyph`, a source font's picture of `character`.
    pub(crate) fn label(
        &self,
        character: char,
        glyph: &Glyph,
        observer: &Observer,
    ) -> Result<char, EngineError> {
        let Some(known) = &self.0 else { return Ok(character) };
        if Script::of(character).is_none() || known.characters.contains(&character) {
            return Ok(character);
        }
        let recogniser = get_or_make(&known.recogniser, || {
            let characters = Vec::from_iter(known.characters.iter().copied());
            Recogniser::new(&Sources(vec![known.source.face().clone()]), &characters, observer)
        })?;
        observer.check()?;
        Ok(recogniser.read(glyph).unwrap_or(character))
    }
}

/// The same engine, in which LF-Font encodes a letter that it does not know without any components.
pub fn without_borrowed_components(mut engine: Engine) -> Engine {
    engine.pseudo_labels = PseudoLabels::default();
    engine
}

/// Glyphs that lie each of `shares` of the way from one character to another. They stand under the first
/// character and are placed like it. They are not checked, since they show neither.
pub fn draw_between(
    session: &Session,
    characters: [char; 2],
    shares: &[f32],
    observer: &Observer,
) -> Result<Vec<GeneratedGlyph>, EngineError> {
    factorised(session.engine.model())?;
    let style = session.style.downcast_ref::<LfStyle>().ok_or(ModelError::NotFactorised)?;
    observer.run(|| {
        let ends = source::run(session, &characters)?.into_iter().collect::<Result<Vec<_>, _>>();
        let ends = ends.map_err(|omission| EngineError::NoSource(omission.character))?;
        let samples =
            [network::sample(session, &ends[0], observer)?, network::sample(session, &ends[1], observer)?];
        let mut blends = Vec::new();
        for shares in shares.chunks(fontgen_models::batch_size(session.engine.model().size())) {
            observer.check()?;
            let rasters = style.draw_between(&samples, shares)?;
            blends.extend(rasters.into_iter().map(|raster| GeneratedGlyph { raster, ..ends[0].clone() }));
        }
        let glyphs = &mut Vec::from_iter(&mut blends);
        outline::run(session, glyphs, observer)?;
        place::run(session, glyphs, None);
        Ok(blends)
    })
}

/// LF-FontMix: each new picture has a blend of the styles of `pictures`, and a blend of their characters.
/// There must be as many `styles` as `characters`. The results have the default framing.
pub fn font_mix(
    engine: &Engine,
    pictures: &[Reference],
    styles: &[Blend],
    characters: &[Blend],
) -> Result<Vec<Glyph>, EngineError> {
    let network = factorised(engine.model())?;
    let observer = Observer::default();
    let sources = ranking::rank(engine, &[], Region::Mainland, &observer)?;
    let pairs = pairing::pairs(engine, &Vec::from_iter(pictures), &sources, &observer)?;
    if pairs.len() < pictures.len() {
        let labels = Vec::from_iter(pictures.iter().map(|picture| picture.character));
        let lacking = labels.iter().zip(sources.render(&labels, 16)?).find(|(_, found)| found.is_none());
        return Err(EngineError::NoSource(*lacking.expect("only such a picture has no pair").0));
    }
    let mixed = network.mix(&pairs, styles, characters)?;
    let labels = Vec::from_iter(characters.iter().map(|blend| pictures[blend.from].character));
    Ok(sources.normalised(&labels, mixed)?)
}
