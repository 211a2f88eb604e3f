//! The trees and the part maps.

use fontgen_data::kurbo::Rect;
use fontgen_data::{NamedSet, Region, spread};
use fontgen_parts::{Guide, Layout, Split, StrokeFont};
use rayon::prelude::*;

fn bounds(guide: &Guide, part: usize) -> Rect {
    let strokes = guide.strokes()[guide.parts()[part].strokes.clone()].iter();
    strokes.map(|stroke| stroke.bounds()).reduce(|a, b| a.union(b)).unwrap()
}

#[test]
fn a_syllable_divides_into_its_jamo() {
    fn leaves(part: char) -> String {
        Split::of(part).map_or(part.to_string(), |split| split.parts.map(leaves).concat())
    }
    for (syllable, jamo) in
        [('가', "ㄱㅏ"), ('뷁', "ㅂㅜㅔㄹㄱ"), ('꽉', "ㄱㄱㅗㅏㄱ"), ('의', "ㅇㅡㅣ"), ('힣', "ㅎㅣㅎ")]
    {
        assert_eq!(leaves(syllable), jamo);
    }
    assert_eq!(
        ['고', '기'].map(|syllable| Split::of(syllable).unwrap().layout),
        [Layout::DOWN, Layout::ACROSS]
    );
}

#[test]
fn parts_have_as_many_strokes_as_a_dictionary_gives_them() {
    // None of these parts has a stroke that turns, which the font may draw in two.
    for (character, part, strokes) in
        [('江', '氵', 3), ('休', '亻', 2), ('休', '木', 4), ('杜', '土', 3), ('点', '灬', 4)]
    {
        let guide = Guide::new(character, Region::Mainland).unwrap();
        let found = guide.parts().iter().find(|found| found.name == part).unwrap();
        assert_eq!(found.strokes.len(), strokes, "{part} in {character}");
    }
}

#[test]
fn every_map_uses_each_stroke_once_and_puts_the_parts_where_the_tree_says() {
    for font in StrokeFont::all() {
        let characters = Vec::from_iter(font.characters());
        Vec::from_iter(spread(&characters, 1500)).par_iter().for_each(|&&character| {
            let guide = Guide::new(character, font.region.unwrap_or_default()).unwrap();
            let boxes = |strokes: &[fontgen_parts::Stroke]| {
                let mut boxes = Vec::from_iter(strokes.iter().map(|stroke| stroke.bounds().to_string()));
                boxes.sort();
                boxes
            };
            assert_eq!(boxes(guide.strokes()), boxes(&font.strokes(character)), "{character}");
            for part in guide.parts() {
                let (Some(children), Some(split)) = (part.children, Split::of(part.name)) else { continue };
                let [first, second] = children.map(|child| bounds(&guide, child).center());
                assert!(split.layout != Layout::ACROSS || first.x < second.x, "{} in {character}", part.name);
                assert!(split.layout != Layout::DOWN || first.y < second.y, "{} in {character}", part.name);
            }
        });
    }
}

#[test]
fn most_everyday_characters_of_each_region_are_mapped() {
    let sets = [
        (NamedSet::Gb2312, Region::Mainland, 0.85),
        (NamedSet::Big5, Region::Taiwan, 0.85),
        (NamedSet::Hkscs, Region::HongKong, 0.85),
        (NamedSet::Jis0208, Region::Japan, 0.85),
        (NamedSet::Hanja, Region::Korea, 0.85),
        (NamedSet::Hangul, Region::Korea, 0.99),
    ];
    for (set, region, least) in sets {
        let characters = Vec::from_iter(set.characters());
        let mapped = spread(&characters, 500)
            .filter(|&&character| Guide::new(character, region).unwrap().parts().len() > 1);
        let share = mapped.count() as f32 / 500.0;
        assert!(share >= least, "{set:?}: {share}");
    }
}
