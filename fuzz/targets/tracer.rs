//! Any picture, traced and written as a font.

#![no_main]

use fontgen_data::kurbo::{Rect, Shape};
use fontgen_data::{Face, Glyph, Outline, Placement};
use fontgen_export::{FamilyName, Font, Manner, trace, trace_like};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [side, ink @ ..] = bytes else { return };
    let (coarse, side) = (ink.len().isqrt(), usize::from(side % 96) + 1);
    if coarse == 0 {
        return;
    }
    let picture = Glyph::new(coarse, ink[..coarse * coarse].to_vec()).resized(side);
    let outline = trace(&picture);
    let square = Rect::new(0.1, 0.1, 0.9, 0.9);
    for own in [square.to_path(0.001), square.to_rounded_rect(0.1).to_path(0.001)] {
        assert!(trace_like(&picture, Manner::of([&Outline::from_path(&own)])).to_path().is_finite());
    }
    // A sharp corner may lie a little outside the canvas.
    let reach = 2.0 / side as f64 + 0.05;
    for nodes in outline.contours() {
        assert!(nodes.len() >= 3 && nodes[0].on_curve && nodes.iter().all(|node| node.point.is_finite()));
        for node in nodes.iter().filter(|node| node.on_curve) {
            assert!(
                [node.point.x, node.point.y].iter().all(|at| (-reach..=1.0 + reach).contains(at)),
                "{node:?}"
            );
        }
    }
    let mut font = Font::new(FamilyName::new("Fuzzed").unwrap());
    if font.insert('永', &outline, Placement { left: 0.0, top: 0.88, size: 1.0, advance: 1.0 }) {
        Face::from_bytes(&font.to_ttf().unwrap(), 0).unwrap();
    }
});
