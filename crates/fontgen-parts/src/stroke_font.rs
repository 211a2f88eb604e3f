//! The bundled fonts whose strokes are known.

use crate::contour::{self, Contour};
use crate::skeleton::{self, Axis, SPACING};
use fontgen_assets_strokes as assets;
use fontgen_data::{Face, Outline, Placement, Region, get_or_make};
use kurbo::Rect;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

/// Where the canvas lies in the em of every stroke font.
const CANVAS: Placement = Placement { left: -0.075, top: 0.958, size: 1.15, advance: 1.0 };
/// The typical width of their strokes, on that canvas.
const WIDTH: f64 = 0.05;

/// A bundled sans font in which each stroke is a contour of its own. It is unpacked when it is first used.
#[derive(Debug)]
pub struct StrokeFont {
    /// Its file's name, without the ending.
    pub name: &'static str,
    /// Whose forms of the Han characters it has. The font of Hangul has none.
    pub region: Option<Region>,
    asset: &'static assets::StrokeFont,
    face: OnceLock<Face>,
    map: OnceLock<HashMap<char, &'static str>>,
}

static FONTS: [StrokeFont; 6] = [
    StrokeFont::new("cn", Some(Region::Mainland), &assets::MAINLAND),
    StrokeFont::new("tw", Some(Region::Taiwan), &assets::TAIWAN),
    StrokeFont::new("jp", Some(Region::Japan), &assets::JAPAN),
    StrokeFont::new("hk", Some(Region::HongKong), &assets::HONG_KONG),
    StrokeFont::new("kr", Some(Region::Korea), &assets::KOREA),
    StrokeFont::new("hangul", None, &assets::HANGUL),
];

impl StrokeFont {
    const fn new(name: &'static str, region: Option<Region>, asset: &'static assets::StrokeFont) -> Self {
        Self { name, region, asset, face: OnceLock::new(), map: OnceLock::new() }
    }

    /// Every one.
    pub fn all() -> &'static [Self] {
        &FONTS
    }

    /// The one with `region`'s form of the character, or else any that has it.
    pub fn with(character: char, region: Region) -> Option<&'static Self> {
        let preferred = region
            .with_fallbacks()
            .iter()
            .flat_map(|&own| FONTS.iter().find(|font| font.region == Some(own)));
        let is_hangul = ('가'..='힣').contains(&character);
        preferred
            .chain(&FONTS)
            .filter(|font| !is_hangul || font.region.is_none())
            .find(|font| font.map().contains_key(&character))
    }

    /// Unpacks, all at once, the fonts with these regions' forms of `characters`.
    pub fn unpack(characters: &[char], regions: &[Region]) {
        let fonts = regions.iter().flat_map(|&region| {
            characters.iter().filter_map(move |&character| Self::with(character, region))
        });
        let mut fonts = Vec::from_iter(fonts);
        fonts.sort_by_key(|font| font.name);
        fonts.dedup_by_key(|font| font.name);
        fonts.par_iter().for_each(|font| _ = font.face());
    }

    /// Its characters, in code point order.
    pub fn characters(&self) -> impl Iterator<Item = char> + use<> {
        self.asset.coverage.chars()
    }

    /// The font itself.
    pub fn face(&self) -> &Face {
        get_or_make(&self.face, || Face::from_bytes(self.asset.font, 0)).expect("the bundled fonts are whole")
    }

    /// Whether [`face`](Self::face) has nothing left to do.
    pub fn is_unpacked(&self) -> bool {
        self.face.get().is_some()
    }

    /// Each character's line of the part map, without the character. It is empty if no split is known.
    pub(crate) fn map(&self) -> &HashMap<char, &'static str> {
        self.map.get_or_init(|| {
            let lines = self.asset.map.lines().filter_map(|line| {
                let mut rest = line.chars();
                Some((rest.next()?, rest.as_str()))
            });
            self.characters().map(|character| (character, "")).chain(lines).collect()
        })
    }

    /// The strokes of a character, in the order that the part map numbers them.
    pub fn strokes(&self, character: char) -> Vec<Stroke> {
        let outline = self.face().outline(character, CANVAS).expect("the bundled fonts are whole");
        let contours = Contour::all_of(&outline.unwrap_or_default());
        let islands = contour::islands(&contours);
        let stroke = |outer: usize| {
            let own = contours.iter().zip(&islands).filter(|(_, island)| **island == outer);
            Stroke { contours: own.map(|(contour, _)| contour.clone()).collect(), axes: OnceLock::new() }
        };
        (0..contours.len()).filter(|&index| !contours[index].is_hole()).map(stroke).collect()
    }
}

/// One outer contour of a guide with its holes. That is mostly one stroke, or a box.
#[derive(Clone, Debug)]
pub struct Stroke {
    contours: Vec<Contour>,
    axes: OnceLock<Vec<Axis>>,
}

impl Stroke {
    /// Its box on the canvas.
    pub fn bounds(&self) -> Rect {
        contour::bounds(&self.contours)
    }

    /// Its shape.
    pub fn outline(&self) -> Outline {
        contour::to_outline(&self.contours)
    }

    /// Whether it overlaps or all but touches another.
    pub fn touches(&self, other: &Self) -> bool {
        let reach = |a: &Axis, b: &Axis| a.radius.min(0.03) + b.radius.min(0.03) - 0.006;
        self.bounds().overlaps(other.bounds())
            && self
                .axes()
                .iter()
                .any(|a| other.axes().iter().any(|b| a.distance_squared(b) < reach(a, b).powi(2)))
    }

    pub(crate) fn axes(&self) -> &[Axis] {
        self.axes.get_or_init(|| {
            let edges = skeleton::edges(&self.contours, WIDTH).concat();
            skeleton::axes(&edges, SPACING).map(|(_, axis)| axis).collect()
        })
    }

    pub(crate) fn area(&self) -> f64 {
        self.contours.iter().map(|contour| contour.area).sum()
    }
}
