//! The sample sheet: what the model makes of a few designs, above the real glyphs.

use crate::TrainError;
use crate::corpus::{Corpus, Design};
use fontgen_data::{Face, Sheet, Split, spread};
use fontgen_models::{Model, Pair, Sample};

const DESIGNS: usize = 6;
const COLUMNS: usize = 10;
const LABEL_WIDTH: usize = 260;
const TITLE_HEIGHT: usize = 40;

/// Held-out designs if the pack has any. The characters drawn are not among the references.
pub(crate) fn sheet(
    model: &Model,
    corpus: &Corpus,
    title: &str,
    label_face: &Face,
) -> Result<Sheet, TrainError> {
    let (split, kind) = match corpus.split(Split::Test).next() {
        Some(_) => (Split::Test, "held-out"),
        None => (Split::Train, "training"),
    };
    let designs: Vec<&Design> = corpus.split(split).collect();
    let size = model.size();
    let rows = 2 * designs.len().min(DESIGNS);
    let mut sheet = Sheet::new(LABEL_WIDTH + COLUMNS * size, TITLE_HEIGHT + rows * size);
    sheet.write(label_face, &format!("{title}, {kind} designs, without adaptation"), 20.0, [8, 28])?;

    for (index, design) in spread(&designs, DESIGNS).enumerate() {
        let font = &design.fonts[design.fonts.len() / 2];
        let source = if model.has_fixed_source() { 0 } else { font.nearest_source };
        let pairs = |characters: &[char]| -> Result<Vec<Pair>, _> {
            spread(characters, COLUMNS).map(|&character| corpus.pair(font, source, character)).collect()
        };
        let references =
            Vec::from_iter(spread(&font.characters, COLUMNS.min(font.characters.len().div_ceil(2))).copied());
        let style = model.style(&pairs(&references)?)?;
        let others =
            font.characters.iter().filter(|c| !references.contains(c) && style.obstacle(**c).is_none());
        let shown = pairs(&Vec::from_iter(others.copied()))?.into_iter();
        let (sources, real): (Vec<_>, Vec<_>) =
            shown.map(|pair| (Sample { character: pair.character, glyph: pair.source }, pair.target)).unzip();
        let generated = style.draw(&sources)?;

        for (row, (label, glyphs)) in [("generated", generated), ("real", real)].into_iter().enumerate() {
            let top = (TITLE_HEIGHT + (2 * index + row) * size) as i64;
            sheet.write(
                label_face,
                &format!("{:.15}: {label}", design.name),
                18.0,
                [8, top + size as i64 / 2],
            )?;
            for (column, glyph) in glyphs.iter().enumerate() {
                sheet.draw(glyph, [(LABEL_WIDTH + column * size) as i64, top]);
            }
        }
    }
    Ok(sheet)
}
