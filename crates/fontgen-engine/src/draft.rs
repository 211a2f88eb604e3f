//! A font being put together, and the account of what is in it.

use crate::{Drawn, Finding, Omission, Provenance, Reason, Source};
use fontgen_data::Face;
use fontgen_data::kurbo::Shape;
use fontgen_export::{FamilyName, Font, Mark};
use fontgen_models::Model;
use fontgen_models::cf_font::Basis;
use fontgen_parts::{Need, Suggestion};
use std::collections::{BTreeMap, BTreeSet};

/// The colours that a font editor marks generated glyphs with.
const OWN: [f32; 3] = [0.5, 0.9, 0.5];
const SOURCED: [f32; 3] = [1.0, 0.85, 0.3];
const DOUBTFUL: [f32; 3] = [1.0, 0.4, 0.4];

/// Collects glyphs into a font. It keeps their outlines, and not their pictures.
#[derive(Clone, Debug)]
pub struct Draft {
    font: Font,
    entries: BTreeMap<char, Entry>,
    omissions: BTreeMap<char, Reason>,
    needs: BTreeMap<char, Need>,
    basis: Option<Basis>,
    reference_fonts: Vec<Face>,
}

#[derive(Clone, Debug)]
struct Entry {
    provenance: Provenance,
    finding: Option<Finding>,
    rank: usize,
    /// Its area, in square ems.
    ink: f64,
}

impl Draft {
    /// Starts from `font`, such as a [new](Font::new) one, for glyphs that `model` draws.
    pub fn new(font: Font, model: &Model) -> Self {
        let basis = model.basis().cloned();
        Self {
            font,
            entries: BTreeMap::new(),
            omissions: BTreeMap::new(),
            needs: BTreeMap::new(),
            basis,
            reference_fonts: Vec::new(),
        }
    }

    /// Names fonts that gave references, so that the font carries their notices.
    pub fn credit(&mut self, faces: impl IntoIterator<Item = Face>) {
        self.reference_fonts.extend(faces);
    }

    /// Adds glyphs, each in place of any earlier one of its character. An omission never removes a glyph.
    pub fn insert(&mut self, drawn: impl IntoIterator<Item = Drawn>) {
        for drawn in drawn {
            let (character, need) = match &drawn {
                Ok(glyph) => (glyph.character, glyph.need.clone()),
                Err(omission) => (omission.character, omission.need.clone()),
            };
            self.needs.insert(character, need);
            let reason = match drawn {
                Ok(glyph) if self.font.insert(glyph.character, &glyph.outline, glyph.placement) => {
                    let ink = glyph.outline.to_path().area() * f64::from(glyph.placement.size).powi(2);
                    let entry =
                        Entry { provenance: glyph.provenance, finding: glyph.finding, rank: glyph.rank, ink };
                    self.entries.insert(glyph.character, entry);
                    self.omissions.remove(&glyph.character);
                    continue;
                }
                Ok(_) => Reason::Blank,
                Err(omission) => omission.reason,
            };
            if !self.entries.contains_key(&character) {
                self.omissions.insert(character, reason);
            }
        }
    }

    /// What font menus will show.
    pub fn family(&self) -> &FamilyName {
        &self.font.family
    }

    /// How many glyphs have gone in.
    pub fn character_count(&self) -> usize {
        self.entries.len()
    }

    /// Each glyph's character and where it comes from, in code point order.
    pub fn provenances(&self) -> impl Iterator<Item = (char, &Provenance)> {
        self.entries.iter().map(|(&character, entry)| (character, &entry.provenance))
    }

    /// The glyphs that fail the check, the worst first.
    pub fn findings(&self) -> Vec<(char, Finding)> {
        let found = self.entries.iter().filter_map(|(&character, entry)| Some((character, entry.finding?)));
        let mut findings = Vec::from_iter(found);
        findings.sort_by(|a, b| b.1.severity.total_cmp(&a.1.severity));
        findings
    }

    /// The characters that were wanted and have no glyph, in code point order.
    pub fn omissions(&self) -> impl Iterator<Item = Omission> {
        self.omissions.iter().map(|(&character, &reason)| Omission::new(character, reason))
    }

    /// The share of the generated glyphs' ink that is the user's own parts.
    pub fn own_share(&self) -> f32 {
        let (mut own, mut all) = (0.0, 0.0);
        for entry in self.entries.values().filter(|entry| entry.provenance != Provenance::Reference) {
            if let Provenance::Composed(composed) = &entry.provenance {
                own += f64::from(composed.own_share) * entry.ink;
            }
            all += entry.ink;
        }
        if all > 0.0 { (own / all) as f32 } else { 0.0 }
    }

    /// Up to `count` characters that, if the user drew them, would let the most others be made of own parts alone.
    pub fn suggestions(&self, count: usize) -> Vec<Suggestion> {
        fontgen_parts::suggest(&self.needs, count)
    }

    /// The source fonts that gave strokes, the preferred one first.
    pub fn sources(&self) -> Vec<&Source> {
        let mut entries = Vec::from_iter(self.entries.values());
        entries.sort_by_key(|entry| entry.rank);
        let mut sources = Vec::new();
        for source in entries.into_iter().flat_map(|entry| entry.provenance.sources()) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources
    }

    /// Those fonts, and then the ones that gave references.
    pub fn credited_fonts(&self) -> Vec<&Face> {
        self.sources().into_iter().map(Source::face).chain(&self.reference_fonts).collect()
    }

    /// The font, with the notices of every font that it takes strokes from.
    pub fn to_font(&self) -> Font {
        let mut faces = self.credited_fonts();
        faces.extend(self.basis.iter().flat_map(Basis::named_fonts));
        let notices = |notice: fn(&Face) -> Option<String>| {
            let distinct: BTreeSet<String> = faces.iter().filter_map(|face| notice(face)).collect();
            Vec::from_iter(distinct).join("\n")
        };
        let mut font = self.font.clone();
        for (&character, entry) in &self.entries {
            let Some(origin) = entry.provenance.origin() else { continue };
            let (colour, note) = match entry.finding {
                Some(finding) => {
                    (DOUBTFUL, format!("fontgen: {origin}. It may have {}", finding.fault.label()))
                }
                None => (if origin.sources.is_empty() { OWN } else { SOURCED }, format!("fontgen: {origin}")),
            };
            font.mark(character, Mark { colour, note });
        }
        let copyrights = notices(Face::copyright);
        if !copyrights.is_empty() {
            font.copyright = format!("Made with fontgen from fonts with these notices:\n{copyrights}");
        }
        if let Some(basis) = self.basis.as_ref().filter(|basis| !basis.carried_fonts().is_empty()) {
            font.copyright +=
                &format!("\nIts strokes are blended from these fonts: {}", basis.names().join(", "));
        }
        font.licence = notices(Face::licence);
        font
    }
}
