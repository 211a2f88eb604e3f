//! Collects glyphs into a font, and keeps account of them.

use crate::inputs::Samples;
use crate::layout::{self, Host};
use crate::{Job, PipelineError, Summary};
use fontgen_data::{Face, Glyph, Placement, References, Sources};
use fontgen_export::{Font, Outline, trace};
use fontgen_models::cf_font::Basis;
use fontgen_models::warp_font::{Doubt, WarpFont};
use fontgen_models::{Device, Imitation, Made, Model, Reviewed, Reviewer};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Characters whose images are in memory at once.
const CHUNK: usize = 256;

pub(crate) struct Assembly<'a> {
    font: Font,
    sources: &'a Sources,
    /// The font that the glyphs must go with.
    host: Option<Host>,
    device: Device,
    /// The generated characters, each with what seems wrong with it.
    generated: BTreeMap<char, Option<Doubt>>,
    redrawn: usize,
    /// The positions of the source fonts that gave strokes.
    used: BTreeSet<usize>,
    references: usize,
    missing: Vec<char>,
    undrawable: BTreeMap<&'static str, Vec<char>>,
}

pub(crate) struct Finished {
    pub(crate) font: Font,
    pub(crate) summary: Summary,
    /// The generated characters that are not doubtful.
    pub(crate) passed: Vec<char>,
    pub(crate) samples: Vec<Samples>,
}

impl<'a> Assembly<'a> {
    pub(crate) fn new(font: Font, sources: &'a Sources, job: &Job) -> Self {
        Self {
            font,
            host: None,
            device: job.device.clone(),
            generated: BTreeMap::new(),
            redrawn: 0,
            sources,
            used: BTreeSet::new(),
            references: 0,
            missing: Vec::new(),
            undrawable: BTreeMap::new(),
        }
    }

    pub(crate) fn hosted(self, host: Host) -> Self {
        Self { host: Some(host), ..self }
    }

    /// References are traced as they were drawn, at their own finer size.
    pub(crate) fn add_references(
        &mut self,
        characters: &[char],
        glyphs: &BTreeMap<char, Glyph>,
    ) -> Result<(), PipelineError> {
        for chunk in characters.chunks(CHUNK) {
            let guides = self.sources.render(chunk, References::SIDE)?;
            let outlines: Vec<_> = chunk.par_iter().map(|character| trace(&glyphs[character])).collect();
            for ((&character, guide), outline) in chunk.iter().zip(guides).zip(outlines) {
                let placed = guide.map(|(_, guide)| layout::place(character, &glyphs[&character], &guide));
                let placement = placed.unwrap_or_else(|| self.sources.0[0].placement());
                self.references += usize::from(self.font.insert(character, &outline, placement));
            }
        }
        Ok(())
    }

    /// Those of `characters` that `style` can draw. The others are noted with the reason.
    fn drawable(&mut self, mut characters: Vec<char>, style: &Imitation) -> Vec<char> {
        characters.retain(|&c| {
            style.obstacle(c).map(|reason| self.undrawable.entry(reason).or_default().push(c)).is_none()
        });
        characters
    }

    /// `progress` hears how many are done, and of how many.
    pub(crate) fn draw(
        &mut self,
        characters: Vec<char>,
        style: &Imitation,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), PipelineError> {
        let characters = self.drawable(characters, style);
        let reviewer = Reviewer::new(style, &WarpFont::bundled(&self.device));
        for (index, chunk) in characters.chunks(CHUNK).enumerate() {
            self.add(chunk, &reviewer.draw(chunk)?);
            progress(index * CHUNK + chunk.len(), characters.len());
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, characters: &[char], glyphs: &[Option<Reviewed>]) {
        let traced: Vec<_> = characters
            .par_iter()
            .zip(glyphs)
            .map(|(&character, glyph)| self.outline(character, &glyph.as_ref()?.made))
            .collect();
        for ((&character, glyph), traced) in characters.iter().zip(glyphs).zip(traced) {
            match glyph.as_ref().zip(traced) {
                Some((glyph, (outline, placement))) if self.font.insert(character, &outline, placement) => {
                    self.used.insert(glyph.made.source);
                    self.generated.insert(character, glyph.doubt);
                    self.redrawn += usize::from(glyph.is_redrawn);
                }
                _ => self.missing.push(character),
            }
        }
    }

    /// Gives the font its notices, and says what went into it.
    pub(crate) fn finish(mut self, model: &Model, samples: Vec<Samples>) -> Finished {
        let used = Vec::from_iter(self.used.iter().map(|&position| &self.sources.0[position]));
        let inputs = Vec::from_iter(
            used.iter().copied().chain(samples.iter().flat_map(|samples| &samples.references.fonts)),
        );
        credit(&mut self.font, &inputs, model.basis());
        let guesses = samples.iter().flat_map(|samples| &samples.guesses);
        let mut doubts = Vec::from_iter(
            self.generated.iter().filter_map(|(&character, &doubt)| Some((character, doubt?))),
        );
        doubts.sort_by(|a, b| b.1.severity.total_cmp(&a.1.severity));
        self.generated.retain(|_, doubt| doubt.is_none());
        let summary = Summary {
            doubtful: doubts.into_iter().map(|(character, doubt)| (character, doubt.fault)).collect(),
            redrawn: self.redrawn,
            family: self.font.family.as_str().to_owned(),
            characters: self.font.character_count(),
            references: self.references,
            coverage: None,
            missing: self.missing,
            undrawable: self.undrawable,
            sources: used.iter().map(|face| face.family()).collect(),
            basis: model.basis().map(Basis::names).unwrap_or_default(),
            instances: inputs.iter().filter_map(|face| Some((face.family(), face.instance()?))).collect(),
            left_out: samples.iter().flat_map(|samples| samples.references.left_out.clone()).collect(),
            guesses: guesses.map(|(&character, path)| (path.clone(), character)).collect(),
        };
        Finished { font: self.font, summary, passed: self.generated.into_keys().collect(), samples }
    }

    fn outline(&self, character: char, made: &Made) -> Option<(Outline, Placement)> {
        // A light style can erase a lone dot. The source's own is better than none.
        let mut traced = [&made.glyph, &made.original.glyph].into_iter().map(|glyph| (glyph, trace(glyph)));
        let (glyph, outline) = traced.find(|(_, outline)| !outline.contours().is_empty())?;
        let placed = layout::place(character, glyph, &made.original);
        let source = &self.sources.0[made.source];
        Some((
            outline,
            self.host.as_ref().map_or(placed, |host| host.place(character, placed, &made.original, source)),
        ))
    }
}

/// A font that takes its strokes from others must carry their notices.
fn credit(font: &mut Font, faces: &[&Face], basis: Option<&Basis>) {
    let faces = Vec::from_iter(faces.iter().copied().chain(basis.map_or(&[][..], Basis::named_fonts)));
    let notices = |notice: fn(&Face) -> Option<String>| {
        let distinct: BTreeSet<String> = faces.iter().filter_map(|face| notice(face)).collect();
        Vec::from_iter(distinct).join("\n")
    };
    let sources = notices(Face::copyright);
    if !sources.is_empty() {
        font.copyright = format!("Made with fontgen from fonts with these notices:\n{sources}");
    }
    if let Some(basis) = basis.filter(|basis| !basis.carried_fonts().is_empty()) {
        font.copyright +=
            &format!("\nIts strokes are blended from these fonts: {}", basis.names().join(", "));
    }
    font.licence = notices(Face::licence);
}
