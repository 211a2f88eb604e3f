//! Collects glyphs into a font, and keeps account of them.

use crate::doubt::doubt;
use crate::inputs::Samples;
use crate::layout::{self, Host};
use crate::{Job, PipelineError, Summary};
use fontgen_data::{Face, Glyph, Placement, References, Sources};
use fontgen_export::{Font, Outline, trace};
use fontgen_models::cf_font::Basis;
use fontgen_models::{Imitation, Made, Model};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Characters whose images are in memory at once.
const CHUNK: usize = 256;

pub(crate) struct Assembly<'a> {
    font: Font,
    sources: &'a Sources,
    /// The font that the glyphs must go with.
    host: Option<Host>,
    /// Only if there is to be a proof.
    doubts: Option<BTreeMap<char, f32>>,
    /// The positions of the source fonts that gave strokes.
    used: BTreeSet<usize>,
    references: usize,
    missing: Vec<char>,
    undrawable: BTreeMap<&'static str, Vec<char>>,
}

pub(crate) struct Finished {
    pub(crate) font: Font,
    pub(crate) summary: Summary,
    pub(crate) doubts: BTreeMap<char, f32>,
    pub(crate) samples: Vec<Samples>,
}

impl<'a> Assembly<'a> {
    pub(crate) fn new(font: Font, sources: &'a Sources, job: &Job) -> Self {
        Self {
            font,
            host: None,
            doubts: job.proof.is_some().then(BTreeMap::new),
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
        for (index, chunk) in characters.chunks(CHUNK).enumerate() {
            self.add(chunk, &style.draw(chunk)?);
            progress(index * CHUNK + chunk.len(), characters.len());
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, characters: &[char], made: &[Option<Made>]) {
        let traced: Vec<_> = characters
            .par_iter()
            .zip(made)
            .map(|(&character, made)| self.outline(character, made.as_ref()?))
            .collect();
        for ((&character, made), traced) in characters.iter().zip(made).zip(traced) {
            match made.as_ref().zip(traced) {
                Some((made, (outline, placement))) if self.font.insert(character, &outline, placement) => {
                    self.used.insert(made.source);
                }
                _ => self.missing.push(character),
            }
        }
        if let Some(doubts) = &mut self.doubts {
            doubts.par_extend(
                characters.par_iter().zip(made).filter_map(|(&c, made)| Some((c, doubt(c, made.as_ref()?)))),
            );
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
        let summary = Summary {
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
        Finished { font: self.font, summary, doubts: self.doubts.unwrap_or_default(), samples }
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
