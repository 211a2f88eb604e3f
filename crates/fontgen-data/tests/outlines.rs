//! Outlines from fonts and from paths, against the rasteriser and against geometry.

use fontgen_data::kurbo::{BezPath, Circle, Point, Rect, Shape};
use fontgen_data::{Face, Glyph, Outline};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// The share of the clearly inked or blank pixels on which the two disagree.
fn disagreement(outline: &Outline, glyph: &Glyph) -> f32 {
    let path = outline.to_path();
    let side = glyph.side();
    let centre =
        |at: usize| Point::new((at % side) as f64 + 0.5, (at / side) as f64 + 0.5).to_vec2() / side as f64;
    let clear = glyph.ink().iter().enumerate().filter(|(_, ink)| !(64..192).contains(*ink));
    let wrong = clear.filter(|&(at, &ink)| (path.winding(centre(at).to_point()) != 0) != (ink >= 128));
    wrong.count() as f32 / glyph.ink().len() as f32
}

#[test]
fn a_fonts_outline_lies_over_its_picture_and_runs_as_truetype_wants() {
    // The sans has cubic curves and the kai quadratic ones, which run the other way round.
    for file in [fontgen_assets_sources::SANS, fontgen_assets_sources::KAI] {
        let face = Face::from_bytes(file, 0).unwrap();
        let characters = Vec::from_iter("永口鬱한あg。".chars());
        for (&character, rendered) in characters.iter().zip(face.render(&characters, 96).unwrap()) {
            let rendered = rendered.unwrap();
            let outline = face.outline(character, rendered.placement).unwrap().unwrap();
            assert!(disagreement(&outline, &rendered.glyph) < 0.001, "{character}");
            assert!(outline.to_path().area() > 0.0, "{character}");
            assert!(outline.contours().iter().all(|contour| contour[0].on_curve), "{character}");
        }
        assert_eq!(face.outline('😀', face.placement()).unwrap(), None);
    }
}

#[test]
fn a_path_keeps_its_shape_and_its_holes_whichever_way_it_runs() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..50 {
        let radius = random.random_range(0.1..0.5);
        let hole = Rect::from_center_size((0.5, 0.5), (radius, radius * random.random_range(0.1..1.0)));
        let mut ring = Circle::new((0.5, 0.5), radius).to_path(1e-6);
        ring.extend(hole.to_path(1e-6).reverse_subpaths());
        for path in [ring.clone(), ring.reverse_subpaths()] {
            let outline = Outline::from_path(&path);
            assert!((outline.to_path().area() - ring.area()).abs() < 1e-3 * radius);
            assert_eq!((outline.contours().len(), outline.contours()[1].len()), (2, 4));
            assert!(
                (Outline::from_path(&outline.to_path()).to_path().area() - outline.to_path().area()).abs()
                    < 1e-9
            );
        }
    }
}

#[test]
fn an_open_path_is_closed_and_one_without_area_is_dropped() {
    let outline = |svg: &str| Outline::from_path(&BezPath::from_svg(svg).unwrap());
    assert_eq!(outline("M0 0 L1 0 L1 1"), outline("M0 0 L1 0 L1 1 Z"));
    assert_eq!(outline("M0 0 L1 0 L1 1").to_path().area(), 0.5);
    for empty in ["", "M0 0", "M0 0 L1 1", "M0 0 Z"] {
        assert_eq!(outline(empty), Outline::default(), "{empty}");
    }
}
