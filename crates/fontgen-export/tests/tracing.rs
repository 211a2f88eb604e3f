//! The tracer, against real fonts and plain shapes.

use fontgen_data::Outline;
use fontgen_data::{Face, Glyph, NamedSet, Placement, spread};
use fontgen_export::{FamilyName, Font, Manner, trace, trace_like};
use kurbo::{Circle, ParamCurve, ParamCurveDeriv, PathSeg, Point, Rect, Shape};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use skrifa::outline::pen::PathElement;
use skrifa::prelude::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

const SIDE: usize = 128;

/// Exact coverage, to a sixty-fourth of a pixel.
fn drawn(is_ink: impl Fn(Point) -> bool) -> Glyph {
    let fine = 8 * SIDE;
    let at =
        |pixel: usize| Point::new(((pixel % fine) as f64 + 0.5) / 8.0, ((pixel / fine) as f64 + 0.5) / 8.0);
    Glyph::new(fine, (0..fine * fine).map(|pixel| 255 * u8::from(is_ink(at(pixel)))).collect()).resized(SIDE)
}

fn in_pixels(outline: &Outline) -> kurbo::BezPath {
    kurbo::Affine::scale(SIDE as f64) * outline.to_path()
}

/// How far a curve reaches past the box of its ends, in pixels. A font unit is about an eighth of one.
fn largest_bulge(outline: &Outline) -> f64 {
    let bulge = |segment: PathSeg| {
        let sides = segment.bounding_box() - Rect::from_points(segment.start(), segment.end());
        sides.x0.max(sides.y0).max(sides.x1).max(sides.y1)
    };
    in_pixels(outline).segments().map(bulge).fold(0.0, f64::max)
}

/// The points that a font file needs for a character, not counting those that TrueType implies.
fn points(font: &FontRef, character: char) -> usize {
    let glyph = font.outline_glyphs().get(font.charmap().map(character).unwrap()).unwrap();
    let mut elements: Vec<PathElement> = Vec::new();
    glyph.draw((Size::unscaled(), LocationRef::default()), &mut elements).unwrap();
    let needed = |pair: &[PathElement]| match *pair {
        [PathElement::QuadTo { cx0, cy0, x, y }, PathElement::QuadTo { cx0: next_x, cy0: next_y, .. }]
            if (cx0 + next_x - 2.0 * x).abs() <= 1.0 && (cy0 + next_y - 2.0 * y).abs() <= 1.0 =>
        {
            1
        }
        [PathElement::QuadTo { .. }, _] => 2,
        [PathElement::CurveTo { .. }, _] => 3,
        [PathElement::LineTo { .. }, _] => 1,
        _ => 0,
    };
    let closing_lines = elements.split(|element| *element == PathElement::Close).filter(|contour| {
        let end = |element: &PathElement| match *element {
            PathElement::MoveTo { x, y } | PathElement::LineTo { x, y } => (x, y),
            PathElement::QuadTo { x, y, .. } | PathElement::CurveTo { x, y, .. } => (x, y),
            PathElement::Close => unreachable!("the contours were split there"),
        };
        contour.first().map(end) != contour.last().map(end)
    });
    closing_lines.count() + elements.windows(2).map(needed).sum::<usize>()
}

#[test]
#[allow(clippy::print_stdout, reason = "docs/results.md quotes these figures")]
fn real_glyphs_survive_a_round_trip() {
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 100).copied());
    for woff2 in fontgen_assets_sources::ALL {
        let original = Face::from_bytes(woff2, 0).unwrap();
        let mut font = Font::new(FamilyName::new("Traced").unwrap());
        for (&character, rendered) in characters.iter().zip(original.render(&characters, SIDE).unwrap()) {
            let rendered = rendered.unwrap();
            let outline = trace(&rendered.glyph);
            assert!(largest_bulge(&outline) < 0.16, "{character} lacks a point on an extremum");
            assert!(font.insert(character, &outline, rendered.placement));
        }
        let (ttf, sfnt) = (font.to_ttf().unwrap(), wuff::decompress_woff2(woff2).unwrap());

        let [before, after] = [&sfnt, &ttf].map(|bytes| {
            let font = FontRef::new(bytes).unwrap();
            characters.iter().map(|&character| points(&font, character)).sum::<usize>()
        });
        let settings = fontdue::FontSettings { scale: 512.0, ..Default::default() };
        let [first, second] =
            [&sfnt, &ttf].map(|bytes| fontdue::Font::from_bytes(&bytes[..], settings).unwrap());
        let overlaps =
            Vec::from_iter(characters.iter().map(|&character| overlap(&first, &second, character)));
        let (mean, least) =
            (overlaps.iter().sum::<f32>() / 100.0, overlaps.iter().copied().fold(1.0, f32::min));
        let ratio = after as f32 / before as f32;
        println!("{original:?}: IoU {mean:.3}, at least {least:.3}; {ratio:.2} times the points");
        assert!(least >= 0.95 && ratio <= 2.0);
    }
}

/// Intersection over union, at 256 pixels to the em: finer than the image that was traced.
fn overlap(first: &fontdue::Font, second: &fontdue::Font, character: char) -> f32 {
    const CANVAS: i32 = 400;
    let [first, second] = [first, second].map(|font| {
        let (metrics, coverage) = font.rasterize(character, 256.0);
        let mut canvas = vec![0; (CANVAS * CANVAS) as usize];
        for (row, y) in coverage.chunks(metrics.width).rev().zip(metrics.ymin + 100..) {
            canvas[(y * CANVAS + metrics.xmin + 50) as usize..][..row.len()].copy_from_slice(row);
        }
        canvas
    });
    let total =
        |of: fn(u8, u8) -> u8| first.iter().zip(&second).map(|(&a, &b)| f32::from(of(a, b))).sum::<f32>();
    total(u8::min) / total(u8::max)
}

#[test]
fn a_tilted_square_has_four_sharp_corners() {
    for degrees in [0.0_f64, 7.0, 30.0, 45.0] {
        let turn = kurbo::Affine::rotate_about(degrees.to_radians(), Point::new(64.0, 64.0));
        let square = Rect::new(30.25, 30.625, 97.5, 95.125);
        let outline = trace(&drawn(|point| square.contains(turn.inverse() * point)));
        let [nodes] = outline.contours() else { panic!("one contour at {degrees} degrees") };
        assert!(nodes.len() == 4 && nodes.iter().all(|node| node.on_curve), "{degrees}: {nodes:?}");
        for (x, y) in
            [(square.x0, square.y0), (square.x1, square.y0), (square.x1, square.y1), (square.x0, square.y1)]
        {
            let corner = turn * Point::new(x, y);
            assert!(
                nodes
                    .iter()
                    .any(|node| (node.point.to_vec2() * SIDE as f64).to_point().distance(corner) < 0.3)
            );
        }
    }
}

#[test]
fn a_ring_is_smooth_and_its_hole_runs_the_other_way() {
    let centre = Point::new(63.3, 64.8);
    let outline = trace(&drawn(|point| (12.0..40.0).contains(&point.distance(centre))));
    let path = in_pixels(&outline);
    let expected = Circle::new(centre, 40.0).area() - Circle::new(centre, 12.0).area();
    // With y down, a positive area is clockwise to the eye, as TrueType wants of outer contours.
    assert!((path.area() / expected - 1.0).abs() < 0.005, "{} against {expected}", path.area());
    assert_eq!(path.winding(centre), 0);

    let curves = path.segments().map(|segment| match segment {
        PathSeg::Quad(curve) => curve,
        other => panic!("{other:?} is not a curve"),
    });
    for pair in Vec::from_iter(curves).windows(2).filter(|pair| pair[0].end() == pair[1].start()) {
        let [leaving, entering] =
            [pair[0].deriv().end(), pair[1].deriv().start()].map(|d| d.to_vec2().normalize());
        assert!(leaving.dot(entering) > 0.999, "a kink at {}", pair[0].end());
    }
}

#[test]
fn specks_and_pinholes_go_but_dots_stay() {
    let block = Rect::new(10.0, 10.0, 60.0, 60.0);
    let near = |point: Point, x: f64, y: f64, radius: f64| point.distance(Point::new(x, y)) < radius;
    let glyph = drawn(|p| {
        block.contains(p) && !near(p, 30.5, 30.5, 0.6) || near(p, 90.5, 20.5, 0.9) || near(p, 90.0, 90.0, 2.0)
    });
    assert_eq!(trace(&glyph).contours().len(), 2);
}

#[test]
fn any_bitmap_gives_bounded_outlines_that_a_font_can_hold() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut font = Font::new(FamilyName::new("Noise").unwrap());
    for character in ('一'..).take(150) {
        let (coarse, side) = (random.random_range(1..40), random.random_range(1..80));
        let levels = [&[0, 255][..], &[0, 127, 128, 255], &[0, 60, 120, 180, 240]][random.random_range(0..3)];
        let noise = (0..coarse * coarse).map(|_| levels[random.random_range(0..levels.len())]);
        let outline = trace(&Glyph::new(coarse, noise.collect()).resized(side));
        let reach = 1.0 / side as f64 + 0.05;
        let allowed = Rect::new(0.0, 0.0, 1.0, 1.0).inflate(reach, reach);
        assert!(outline.contours().iter().flatten().all(|node| node.point.is_finite()));
        assert!(outline.contours().is_empty() || allowed.contains_rect(outline.to_path().bounding_box()));
        assert!(outline.contours().iter().all(|nodes| nodes.len() >= 3 && nodes[0].on_curve));
        font.insert(character, &outline, Placement { left: 0.0, top: 0.88, size: 1.0, advance: 1.0 });
    }
    assert!(font.character_count() > 100);
    Face::from_bytes(&font.to_ttf().unwrap(), 0).unwrap();
}

/// As a network draws it: with wavy edges and round corners.
fn melted(outline: &Outline) -> Glyph {
    let path = in_pixels(outline);
    let wavy = drawn(|Point { x, y }| {
        path.contains(Point::new(x + 0.35 * (y / 3.0).sin(), y + 0.35 * (x / 3.0).cos()))
    });
    wavy.resized(SIDE / 2).resized(SIDE)
}

#[test]
fn a_melted_glyph_gets_the_lines_and_corners_of_its_font() {
    let polygon = |points: &[(f64, f64)]| {
        Outline::new([Vec::from_iter(
            points.iter().map(|&point| fontgen_data::Node { point: point.into(), on_curve: true }),
        )])
    };
    let wedge = polygon(&[(0.1, 0.2), (0.85, 0.1), (0.6, 0.5), (0.9, 0.85), (0.2, 0.8)]);
    let traced = trace_like(&melted(&wedge), Manner::of([&wedge]));
    let [nodes] = traced.contours() else { panic!("{traced:?}") };
    assert_eq!(nodes.len(), 5);
    for corner in &wedge.contours()[0] {
        assert!(
            nodes.iter().any(|node| node.on_curve && node.point.distance(corner.point) < 0.8 / SIDE as f64)
        );
    }

    // The sans has curves, which stay, and exact horizontal and vertical strokes.
    let sans = Face::from_bytes(fontgen_assets_sources::SANS, 0).unwrap();
    let own = Vec::from_iter(
        "永和道家国林".chars().map(|character| sans.outline(character, sans.placement()).unwrap().unwrap()),
    );
    let ruled_length = |outline: &Outline| {
        let path = outline.to_path();
        let steps = path
            .segments()
            .filter(|segment| matches!(segment, PathSeg::Line(_)))
            .map(|line| line.end() - line.start());
        steps.filter(|step| step.x.abs().min(step.y.abs()) < 1e-4).map(|step| step.length()).sum::<f64>()
    };
    let (picture, real) = (melted(&own[1]), ruled_length(&own[1]));
    let traced = trace_like(&picture, Manner::of(&own));
    assert!(
        ruled_length(&trace(&picture)) < 0.3 * real && ruled_length(&traced) > 0.7 * real,
        "{} of {real}",
        ruled_length(&traced)
    );
    assert!(traced.contours().iter().flatten().any(|node| !node.on_curve));
    assert!(traced.render(SIDE).correlation(&own[1].render(SIDE)) > 0.97);

    // A font of curves is traced as the picture has it.
    let disc = Outline::from_path(&Circle::new((0.5, 0.5), 0.3).to_path(1e-4));
    assert_eq!(trace_like(&picture, Manner::of([&disc])), trace(&picture));
}

#[test]
fn noise_is_traced_in_any_manner() {
    let square = Rect::new(0.1, 0.1, 0.9, 0.9);
    let manners = [square.to_path(0.001), square.to_rounded_rect(0.1).to_path(0.001)]
        .map(|own| Manner::of([&Outline::from_path(&own)]));
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..200 {
        let coarse = random.random_range(1..40);
        let picture = Glyph::new(coarse, (0..coarse * coarse).map(|_| random.random()).collect())
            .resized(random.random_range(1..140));
        for manner in manners {
            let bounds = trace_like(&picture, manner).to_path().control_box();
            assert!(
                bounds.is_finite() && bounds.size().max_side() < 1.0 + 12.0 / picture.side() as f64,
                "{bounds}"
            );
        }
    }
}
