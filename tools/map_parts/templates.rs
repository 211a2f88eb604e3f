//! The shapes that each part has been seen in.

use crate::splitting::{Glyph, Mapped};
use fontgen_parts::Shape;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Shapes this close are one template.
const SAME: f32 = 0.05;
const MOST_TEMPLATES: usize = 24;
/// Of a part's sightings, the share that a template needs. A rarer shape may be a wrong split.
const LEAST_SHARE: f32 = 0.004;

struct Template {
    shape: Shape,
    count: usize,
    /// The character that it was seen in, unless there were several.
    only_in: Option<char>,
    /// Whether it is the part's own glyph.
    is_whole: bool,
}

pub(crate) struct Templates(HashMap<char, Vec<Template>>);

impl Templates {
    pub(crate) fn new(glyphs: &[Glyph], maps: &[Mapped]) -> Self {
        let mut sightings = HashMap::<char, Vec<(&Glyph, &Mapped)>>::new();
        for (glyph, map) in glyphs.iter().zip(maps) {
            map.visit(&mut |part| sightings.entry(part.name).or_default().push((glyph, part)));
        }
        Self(sightings.into_par_iter().map(|(name, sightings)| (name, clustered(sightings))).collect())
    }

    /// How far `shape` is from the nearest look of a part in characters other than `character`.
    pub(crate) fn distance(&self, name: char, shape: &Shape, character: char) -> Option<f32> {
        let others = self.0.get(&name)?.iter().filter(|template| template.only_in != Some(character));
        others.map(|template| template.shape.distance(shape)).reduce(f32::min)
    }
}

fn clustered(mut sightings: Vec<(&Glyph, &Mapped)>) -> Vec<Template> {
    sightings.sort_by_key(|(glyph, part)| glyph.character != part.name);
    let mut templates = Vec::<Template>::new();
    for &(glyph, part) in &sightings {
        let shape = glyph.shape(part.strokes);
        if let Some(template) = templates.iter_mut().find(|template| template.shape.distance(&shape) < SAME) {
            template.count += 1;
            template.only_in.take_if(|character| *character != glyph.character);
        } else {
            let is_whole = glyph.character == part.name;
            templates.push(Template { shape, count: 1, only_in: Some(glyph.character), is_whole });
        }
    }
    templates.retain(|template| {
        template.is_whole || template.count as f32 >= LEAST_SHARE * sightings.len() as f32
    });
    templates.sort_by_key(|template| (!template.is_whole, Reverse(template.count)));
    templates.truncate(MOST_TEMPLATES);
    templates
}
