//! Cuts a page of ordinary paper into characters, by aligning it with its text.

mod alignment;
mod flow;
mod rows;
mod segments;

use alignment::{Match, align};
use flow::{Flow, Layout};
use fontgen_data::glyph::Shape;
use fontgen_data::paper::{Border, Pen, Plane, Scale, channels, pen_darkness};
use fontgen_data::{DataError, Glyph, LabelCheck, Observer, Script, Sources, Trust, visible_characters};
use image::DynamicImage;
use rayon::prelude::*;
use segments::Segments;
use std::collections::BTreeMap;

/// The share of other letters that a cut may be more like than its label: beside one that fits, and between two.
const SURE_RANK: f32 = 0.02;
const LIKELY_RANK: f32 = 0.08;
/// In the second case, it also has at least this share of the page's mean gain.
const LEAST_GAIN: f32 = 0.55;
/// A neighbour with a higher rank says nothing about where in the text a cut is.
const SUPPORTING_RANK: f32 = 0.25;
/// Of the mean gain. Chance gives about 0.2, and a clear hand 0.55. With the second, no other direction is tried.
const LEAST_FIT: f32 = 0.29;
const ENOUGH_FIT: f32 = 0.37;

/// The text of a page, or of the pages of one file.
#[derive(Clone, Debug)]
pub struct Transcript {
    text: Vec<char>,
    check: LabelCheck,
}

/// One character of a page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cut {
    /// Its ink, upright and centred. All cuts of a page have one scale.
    pub glyph: Glyph,
    /// Higher for a writing that is clearer, and stands more free.
    pub quality: f32,
}

impl Transcript {
    /// The most characters.
    pub const LIMIT: usize = 10_000;

    /// `fonts` show how its characters look. Spaces and line breaks do not matter. Text past [`LIMIT`](Self::LIMIT) is ignored.
    pub fn new(text: &str, fonts: &Sources, observer: &Observer) -> Result<Self, DataError> {
        let text = Vec::from_iter(visible_characters(text).take(Self::LIMIT));
        let check = LabelCheck::new(fonts, &text.iter().copied().collect(), observer)?;
        Ok(Self { text, check })
    }

    /// The best writing of each Han character, Hangul syllable and kana that is surely what the text says. There is none
    /// if the page shows another text. It may be in rows or columns, and any side up.
    pub fn cut(
        &self,
        page: &DynamicImage,
        trust: &Trust,
        observer: &Observer,
    ) -> Result<BTreeMap<char, Cut>, DataError> {
        let Some((ink, layout)) = ink(page) else { return Ok(BTreeMap::new()) };
        let (mut best, mut fit) = (None, LEAST_FIT);
        for flow in layout.flows() {
            observer.check()?;
            let Some(reading) = self.read(&ink, flow) else { continue };
            if reading.fit > fit {
                (fit, best) = (reading.fit, Some(reading));
            }
            if fit >= ENOUGH_FIT {
                break;
            }
        }
        Ok(best.map(|reading| self.choose(&reading, &ink, trust)).unwrap_or_default())
    }

    fn read(&self, ink: &Plane, flow: Flow) -> Option<Reading> {
        let segments = Segments::new(&flow.straightened(ink)?, flow)?;
        let matches = align(&segments, &self.text, &self.check);
        let rank = |found: &Match| {
            self.check.rank(&segments.candidates[found.candidate].shape, self.text[found.position])
        };
        let ranks = Vec::from_par_iter(matches.par_iter().map(|found| rank(found).unwrap_or(1.0)));
        // Two more count as no gain, since a few characters can fit by chance.
        let fit = matches.iter().map(|found| found.gain).sum::<f32>() / (matches.len() + 2) as f32;
        Some(Reading { segments, matches, ranks, fit })
    }

    fn choose(&self, reading: &Reading, ink: &Plane, trust: &Trust) -> BTreeMap<char, Cut> {
        let Reading { segments, matches, ranks, fit } = reading;
        let mut writings = BTreeMap::<char, Vec<&Match>>::new();
        for (at, found) in matches.iter().enumerate() {
            let (character, neighbours) = (self.text[found.position], neighbours(matches, at));
            let support = neighbours.filter(|&other| ranks[other] <= SUPPORTING_RANK).count();
            let is_likely = ranks[at] <= [0.0, SURE_RANK, LIKELY_RANK][support]
                && (ranks[at] <= SURE_RANK || found.gain > LEAST_GAIN * fit);
            if Script::of(character).is_some() && found.is_whole && (is_likely || trust.covers(character)) {
                writings.entry(character).or_default().push(found);
            }
        }
        let best = |(character, mut writings): (char, Vec<&Match>)| {
            writings.sort_by(|a, b| b.quality.total_cmp(&a.quality));
            let mut cuts = writings
                .iter()
                .map(|found| Cut { glyph: segments.glyph(found.candidate, ink), quality: found.quality });
            Some((
                character,
                cuts.find(|cut| {
                    trust.covers(character) || !self.check.is_crossed_out(&cut.glyph, character)
                })?,
            ))
        };
        writings.into_par_iter().filter_map(best).collect()
    }
}

/// A page, as read in one direction.
struct Reading {
    segments: Segments,
    matches: Vec<Match>,
    /// Of each match.
    ranks: Vec<f32>,
    /// The mean gain of the matches.
    fit: f32,
}

/// The matches before and after one, where no letter of the text lies between.
fn neighbours(matches: &[Match], at: usize) -> impl Iterator<Item = usize> {
    let before = at.checked_sub(1).filter(|_| matches[at].follows);
    before.into_iter().chain(matches.get(at + 1).filter(|next| next.follows).map(|_| at + 1))
}

fn ink(page: &DynamicImage) -> Option<(Plane, Layout)> {
    let [short, long] =
        [page.width().min(page.height()), page.width().max(page.height())].map(|side| side as usize);
    if short < Shape::SPAN / 2 {
        return None;
    }
    let shortest = (short / 3).max(long / 5);
    let scale = Scale { stroke: long / 60 + 4, rule: (long / 400).max(3), shortest_rule: [shortest; 2] };
    let darkness = pen_darkness(channels(page), scale, Border::Open);
    let pen = Pen::of(&darkness)?;
    // Over a page the pressure varies more, and black print may have raised the pen.
    let blots = Pen { darkness: 0.75 * pen.darkness, ..pen }.blots(&darkness);
    Some((pen.coverage(&darkness, &blots), Layout::new(&blots, darkness.width)?))
}
