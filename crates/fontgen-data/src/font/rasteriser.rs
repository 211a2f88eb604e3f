//! Draws a face's glyphs onto the normalised canvas.

use super::face::{Face, FontFile, damaged};
use super::framing::{Extent, Framing};
use crate::glyph::frame::Frame;
use crate::{Bounds, FontError, Glyph, NamedSet, Script, spread};
use image::GrayImage;
use kurbo::Affine;
use skrifa::Tag;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use write_fonts::FontBuilder;
use write_fonts::tables::cmap::{Cmap, CmapSubtable, EncodingRecord, PlatformId, SequentialMapGroup};

/// Where a glyph's canvas lies in a font, in ems from the pen position, with y running up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The canvas's left edge.
    pub left: f32,
    /// The canvas's top edge.
    pub top: f32,
    /// The canvas's width and height.
    pub size: f32,
    /// How far the pen moves on.
    pub advance: f32,
}

impl Placement {
    /// Takes a point of the font, in ems, to the canvas.
    pub fn to_canvas(self) -> Affine {
        let scale = f64::from(self.size).recip();
        Affine::translate((-f64::from(self.left), -f64::from(self.top))).then_scale_non_uniform(scale, -scale)
    }
}

/// A glyph drawn from a font.
#[derive(Clone, Debug, PartialEq)]
pub struct Rendered {
    /// The picture. CJK letters share the font's frame, and other characters are centred.
    /// A glyph that would be clipped is moved or shrunk.
    pub glyph: Glyph,
    /// Puts the picture back where the font has it.
    pub placement: Placement,
}

/// The flattened outlines of some of a face's characters. See [`Face::rasteriser`].
#[derive(Debug)]
pub struct Rasteriser {
    font: fontdue::Font,
    frame: Frame,
    framing: Framing,
    ascender: f32,
    side: usize,
}

impl Rasteriser {
    pub(super) fn new(face: &Face, characters: &[char], side: usize) -> Result<Self, FontError> {
        let font = flatten(&face.file, characters, side as f32 / face.frame.size)?;
        Ok(Self { font, frame: face.frame, framing: face.framing, ascender: face.file.ascender(), side })
    }

    /// Whether the character was asked for, is mapped and has an outline.
    pub fn has(&self, character: char) -> bool {
        ink_bounds(&self.font, character).is_some()
    }

    /// `None` unless it [`has`](Self::has) the character.
    pub fn render(&self, character: char) -> Option<Rendered> {
        let ink = ink_bounds(&self.font, character)?;
        let extent = Extent { character, ink, advance: self.font.metrics(character, 1.0).advance_width };
        let frame = self.framing.glyph_frame(self.frame, extent, self.ascender).containing(ink);

        // fontdue keeps the pen on a whole pixel, so the frame snaps to that grid.
        let pixels_per_em = self.side as f32 / frame.size;
        let [left, top] = frame.corner().map(|edge| (edge * pixels_per_em).round());
        let (metrics, coverage) = self.font.rasterize(character, pixels_per_em);
        let picture = GrayImage::from_raw(metrics.width as u32, metrics.height as u32, coverage)?;
        let picture_top = -i64::from(metrics.ymin) - metrics.height as i64;
        Some(Rendered {
            glyph: Glyph::placed(
                self.side,
                &picture,
                i64::from(metrics.xmin) - left as i64,
                picture_top - top as i64,
            ),
            placement: Placement {
                left: left / pixels_per_em,
                top: -top / pixels_per_em,
                size: frame.size,
                advance: metrics.advance_width / pixels_per_em,
            },
        })
    }
}

/// In ems. `None` if there is no outline.
fn ink_bounds(font: &fontdue::Font, character: char) -> Option<Bounds> {
    let fontdue::OutlineBounds { xmin, ymin, width, height } = font.metrics(character, 1.0).bounds;
    let bounds = Bounds { left: xmin, top: -ymin - height, right: xmin + width, bottom: -ymin };
    (font.has_glyph(character) && width > 0.0 && height > 0.0).then_some(bounds)
}

/// fontdue flattens every mapped glyph at load and mixes legacy cmaps in with Unicode ones, so it
/// is given a copy of the font that maps only `characters`.
fn flatten(file: &FontFile, characters: &[char], pixels_per_em: f32) -> Result<fontdue::Font, FontError> {
    let ids: BTreeMap<_, _> = characters.iter().filter_map(|c| file.glyph_ids.get_key_value(c)).collect();
    let groups = ids.into_iter().map(|(&c, id)| SequentialMapGroup::new(c.into(), c.into(), id.to_u32()));
    let subtable = CmapSubtable::format_12(0, groups.collect());

    let mut copy = FontBuilder::new();
    copy.add_table(&Cmap::new(vec![EncodingRecord::new(PlatformId::Windows, 10, subtable)]))
        .map_err(damaged)?;
    for tag in [b"head", b"hhea", b"maxp", b"hmtx", b"loca", b"glyf", b"CFF ", b"CFF2", b"fvar"].map(Tag::new)
    {
        if let Some(table) = file.font().table_data(tag) {
            copy.add_raw_with_checksum(tag, table.as_bytes(), 0);
        }
    }
    let settings =
        fontdue::FontSettings { scale: pixels_per_em, load_substitutions: false, collection_index: 0 };
    fontdue::Font::from_bytes(copy.build(), settings).map_err(damaged)
}

/// The frame that `framing` gives a face.
pub(super) fn measure(file: &FontFile, framing: Framing) -> Result<Frame, FontError> {
    const PROBES: usize = 200;
    const ENOUGH: usize = 30;
    // Fixed characters come first, so that a subset of a font gets the frame of the whole.
    static COMMON: LazyLock<[Vec<char>; 2]> = LazyLock::new(|| {
        let han = &NamedSet::Gb2312.characters() & &NamedSet::Jis0208.characters();
        [han, NamedSet::Ks2350.characters()].map(Vec::from_iter)
    });
    let all: Vec<char> = file.glyph_ids.keys().copied().collect();
    let letters: Vec<char> =
        all.iter().copied().filter(|&character| Script::of(character).is_some()).collect();

    for (characters, enough) in [(&COMMON[0], ENOUGH), (&COMMON[1], ENOUGH), (&letters, 1), (&all, 1)] {
        let probes: Vec<char> = spread(characters, PROBES).copied().collect();
        let font = flatten(file, &probes, 100.0)?;
        let inks = Vec::from_iter(probes.iter().filter_map(|&character| ink_bounds(&font, character)));
        if inks.len() >= enough {
            return Ok(framing.font_frame(&inks, file.ascender()));
        }
    }
    Err(FontError::NoOutlines)
}
