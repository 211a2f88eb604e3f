//! Reads which strokes of a bundled glyph form which part.

use crate::{Layout, Split, StrokeFont};
use kurbo::Rect;
use std::ops::Range;

/// A node of a guide's tree.
#[derive(Clone, Debug)]
pub struct Part {
    /// As [`Split`] names it.
    pub name: char,
    /// Its strokes, as positions in the guide's.
    pub strokes: Range<usize>,
    /// The positions of its two parts, if the map knows them.
    pub children: Option<[usize; 2]>,
    pub(crate) parent: Option<usize>,
    /// Its parent's layout, and whether it is the second part there.
    pub(crate) role: Option<(Layout, bool)>,
    pub(crate) bounds: Rect,
    /// Its share of the glyph's ink.
    pub(crate) share: f64,
}

impl Part {
    /// The position of the other part of the same split.
    pub(crate) fn sibling(parts: &[Self], part: usize) -> Option<usize> {
        parts[parts[part].parent?].children?.into_iter().find(|&child| child != part)
    }
}

/// One line of a part map.
#[derive(Default)]
pub(crate) struct PartMap {
    /// Without their boxes and shares, which need the font. Each comes before its own parts.
    pub(crate) parts: Vec<Part>,
    /// The font's number for each stroke, in the order of the parts. It is empty for a glyph with no split.
    pub(crate) order: Vec<usize>,
}

impl PartMap {
    /// `font` must have the character.
    pub(crate) fn new(font: &StrokeFont, character: char) -> Self {
        let mut map = Self::default();
        map.read(character, &mut font.map()[&character].as_bytes());
        map
    }

    /// Takes one part off the front of `line`: `(part,part)`, or a symbol for each stroke. Gives its position.
    fn read(&mut self, name: char, line: &mut &[u8]) -> usize {
        let (index, start) = (self.parts.len(), self.order.len());
        self.parts.push(Part {
            name,
            strokes: 0..0,
            children: None,
            parent: None,
            role: None,
            bounds: Rect::ZERO,
            share: 0.0,
        });
        if line.first() == Some(&b'(') {
            let split = Split::of(name).expect("the maps follow the trees");
            self.parts[index].children = Some([0, 1].map(|side| {
                line.split_off_first();
                let child = self.read(split.parts[side], line);
                self.parts[child].parent = Some(index);
                self.parts[child].role = Some((split.layout, side == 1));
                child
            }));
            line.split_off_first();
        } else {
            let count = line.iter().take_while(|symbol| **symbol >= b'0').count();
            self.order.extend(
                line.split_off(..count).into_iter().flatten().map(|symbol| usize::from(symbol - b'0')),
            );
        }
        self.parts[index].strokes = start..self.order.len();
        index
    }
}
