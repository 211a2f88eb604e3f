//! A picture to check the maps by: each part that divides no further has its own colour.

use fontgen_data::Region;
use fontgen_parts::{Guide, StrokeFont};
use rand::rngs::ChaCha8Rng;
use rand::{SeedableRng, seq::SliceRandom};

const COLOURS: [&str; 7] = ["#000", "#e00", "#06f", "#0a0", "#e80", "#c0c", "#0bb"];
const COLUMNS: usize = 10;

/// `count` random mapped characters. Under each are the names of its parts, in their colours.
pub(crate) fn svg(count: usize, seed: u64) -> String {
    let mut all = Vec::new();
    for font in StrokeFont::all() {
        all.extend(font.characters().map(|character| (character, font.region.unwrap_or(Region::Korea))));
    }
    all.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let guides = all.into_iter().filter_map(|(character, region)| Guide::new(character, region));
    let mut cells = String::new();
    for (index, guide) in guides.filter(|guide| guide.parts().len() > 1).take(count).enumerate() {
        let (mut paths, mut names) = (String::new(), String::new());
        let leaves = guide.parts().iter().filter(|part| part.children.is_none());
        for (part, colour) in leaves.zip(COLOURS.iter().cycle()) {
            for stroke in &guide.strokes()[part.strokes.clone()] {
                paths += &format!("<path fill='{colour}' d='{}'/>", stroke.outline().to_path().to_svg());
            }
            let name = if part.name >= '\u{F0000}' { '?' } else { part.name };
            names += &format!("<tspan fill='{colour}'>{name}</tspan>");
        }
        let (x, y) = (index % COLUMNS * 150, index / COLUMNS * 170);
        cells += &format!(
            "<g transform='translate({x} {y})'><g transform='scale(150)'>{paths}</g><text x='15' y='162' font-size='22'>{names}</text></g>\n"
        );
    }
    let (width, height) = (COLUMNS * 150, count.div_ceil(COLUMNS) * 170);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' style='background:#fff'>\n{cells}</svg>\n"
    )
}
