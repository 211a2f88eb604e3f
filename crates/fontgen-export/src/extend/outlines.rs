//! A font's glyphs and their metrics, as TrueType has them.

use super::Result;
use super::cff::quadratic;
use fontgen_data::{Face, Script, spread};
use rayon::prelude::*;
use std::collections::BTreeMap;
use write_fonts::from_obj::ToOwnedTable;
use write_fonts::read::{FontRef, TableProvider};
use write_fonts::tables::glyf::{Bbox, Contour, SimpleGlyph};
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::{head::Head, hhea::Hhea, maxp::Maxp, vhea::Vhea, vmtx::Vmtx};
use write_fonts::types::{GlyphId, Tag};
use write_fonts::{FontBuilder, dump_table};

#[derive(Default)]
pub(super) struct Outlines {
    glyf: Vec<u8>,
    /// Where each glyph starts in `glyf`.
    starts: Vec<u32>,
    horizontal: Vec<LongMetric>,
    /// Only if the font has them.
    vertical: Option<Vec<LongMetric>>,
    /// Of each glyph that was encoded here: its id, its box, and its numbers of points and of contours.
    encoded: Vec<(usize, Bbox, [u16; 2])>,
}

impl Outlines {
    pub(super) fn read(face: &Face) -> Result<Self> {
        let font = face.tables();
        let (count, hmtx, vmtx) = (font.maxp()?.num_glyphs(), font.hmtx()?, font.vmtx().ok());
        let ids = || (0..count).map(GlyphId::from);
        let metric = |advance: Option<u16>, bearing: Option<i16>| {
            LongMetric::new(advance.unwrap_or(0), bearing.unwrap_or(0))
        };
        let horizontal = Vec::from_iter(ids().map(|id| metric(hmtx.advance(id), hmtx.side_bearing(id))));
        let vertical =
            vmtx.map(|vmtx| Vec::from_iter(ids().map(|id| metric(vmtx.advance(id), vmtx.side_bearing(id)))));
        if let Some(glyf) = font.table_data(Tag::new(b"glyf")) {
            let loca = font.loca(None)?;
            let mut starts: Vec<u32> = (0..=usize::from(count))
                .map(|id| loca.get_raw(id))
                .collect::<Option<_>>()
                .ok_or("its loca table is cut off")?;
            let glyf = glyf
                .as_bytes()
                .get(..starts.pop().unwrap_or(0) as usize)
                .ok_or("its glyf table is cut off")?
                .to_vec();
            return Ok(Self { glyf, starts, horizontal, vertical, encoded: Vec::new() });
        }

        // Unlike skrifa, this parser keeps the fractions of CFF's coordinates.
        let table = font
            .table_data(Tag::new(b"CFF "))
            .and_then(|table| ttf_parser::cff::Table::parse(table.as_bytes()));
        let table = table.ok_or("its CFF table is damaged")?;
        let converted: Vec<_> = (0..count).into_par_iter().map(|id| quadratic(&table, id)).collect();
        let (mut outlines, origins) =
            (Self { vertical: vertical.as_ref().map(|_| Vec::new()), ..Self::default() }, font.vorg().ok());
        for (id, converted) in converted.into_iter().enumerate() {
            let ((shape, top), vertical) =
                (converted?, vertical.as_ref().map_or(metric(None, None), |metrics| metrics[id].clone()));
            let origin = origins.as_ref().map(|origins| origins.vertical_origin_y(GlyphId::new(id as u32)));
            outlines.push(
                &shape,
                horizontal[id].advance,
                (origin.unwrap_or(top.saturating_add(vertical.side_bearing)), vertical.advance),
            )?;
        }
        Ok(outlines)
    }

    /// The median vertical origin and advance of its CJK letters.
    pub(super) fn usual_vertical(&self, ids: &BTreeMap<char, u16>) -> Option<(i16, u16)> {
        let letters = Vec::from_iter(
            ids.iter()
                .filter(|(character, _)| Script::of(**character).is_some())
                .map(|(_, &id)| usize::from(id)),
        );
        let vertical = |&id: &usize| {
            let data = self.glyf.get(
                self.starts[id] as usize
                    ..self.starts.get(id + 1).map_or(self.glyf.len(), |&end| end as usize),
            )?;
            let (top, metric) =
                (i16::from_be_bytes(*data.get(8..)?.first_chunk()?), &self.vertical.as_ref()?[id]);
            Some((top.saturating_add(metric.side_bearing), metric.advance))
        };
        let mut found = Vec::from_iter(spread(&letters, 500).filter_map(vertical));
        found.sort_unstable();
        found.get(found.len() / 2).copied()
    }

    /// Adds a glyph with its vertical origin and advance, and gives its id.
    pub(super) fn push(
        &mut self,
        shape: &SimpleGlyph,
        advance: u16,
        (origin, height): (i16, u16),
    ) -> Result<u16> {
        let (id, points) = (self.starts.len(), shape.contours.iter().map(Contour::len).sum::<usize>());
        self.starts.push(self.glyf.len().try_into()?);
        if points > 0 {
            self.glyf.extend(dump_table(shape)?);
            self.encoded.push((id, shape.bbox, [points.try_into()?, shape.contours.len().try_into()?]));
        }
        self.horizontal.push(LongMetric::new(advance, shape.bbox.x_min));
        self.vertical.iter_mut().for_each(|metrics| {
            metrics.push(LongMetric::new(height, origin.saturating_sub(shape.bbox.y_max)))
        });
        Ok(id.try_into()?)
    }

    /// With the headers that count the glyphs and bound them.
    pub(super) fn write(self, old: &FontRef, file: &mut FontBuilder) -> Result<()> {
        let count = u16::try_from(self.starts.len())?;
        let (mut head, mut hhea): (Head, Hhea) = (old.head()?.to_owned_table(), old.hhea()?.to_owned_table());
        let mut maxp: Maxp =
            if old.glyf().is_ok() { old.maxp()?.to_owned_table() } else { crate::ttf::maxp(&[]) };
        let mut vhea: Option<Vhea> = old.vhea().ok().map(|vhea| vhea.to_owned_table());
        for &(id, bounds, [points, contours]) in &self.encoded {
            (head.x_min, head.y_min) = (head.x_min.min(bounds.x_min), head.y_min.min(bounds.y_min));
            (head.x_max, head.y_max) = (head.x_max.max(bounds.x_max), head.y_max.max(bounds.y_max));
            (maxp.max_points, maxp.max_contours) =
                (maxp.max_points.max(Some(points)), maxp.max_contours.max(Some(contours)));
            let advance = self.horizontal[id].advance;
            hhea.advance_width_max = hhea.advance_width_max.max(advance.into());
            hhea.min_left_side_bearing = hhea.min_left_side_bearing.min(bounds.x_min.into());
            hhea.min_right_side_bearing =
                hhea.min_right_side_bearing.min((advance as i16).saturating_sub(bounds.x_max).into());
            hhea.x_max_extent = hhea.x_max_extent.max(bounds.x_max.into());
            if let Some((vhea, metrics)) = vhea.as_mut().zip(self.vertical.as_ref()) {
                vhea.min_top_side_bearing = vhea.min_top_side_bearing.min(metrics[id].side_bearing.into());
            }
        }
        (head.index_to_loc_format, maxp.num_glyphs, hhea.number_of_h_metrics) = (1, count, count);
        let ends = self.starts.iter().copied().chain([self.glyf.len().try_into()?]);
        file.add_raw(Tag::new(b"loca"), Vec::from_iter(ends.flat_map(u32::to_be_bytes)))
            .add_raw(Tag::new(b"glyf"), self.glyf);
        file.add_table(&head)?
            .add_table(&hhea)?
            .add_table(&maxp)?
            .add_table(&Hmtx::new(self.horizontal, Vec::new()))?;
        if let Some((vhea, metrics)) = vhea.zip(self.vertical) {
            file.add_table(&Vhea { number_of_long_ver_metrics: count, ..vhea })?
                .add_table(&Vmtx::new(metrics, Vec::new()))?;
        }
        Ok(())
    }
}
