//! Draws the form.

use crate::layout::{self, BOXES, FORM, LINE_DARKNESS, LINE_WIDTH, MARKERS, RADII};
use crate::{Language, Paper, code};
use fontgen_data::{Rasteriser, Rendered, read_limited};
use kurbo::{Circle, PathEl, Point, Rect, Shape, Size};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, Str};
use std::path::Path;

/// About 600 dots to the inch.
pub(crate) const LABEL_PIXELS: usize = 128;
const POINTS_PER_MM: f64 = 72.0 / 25.4;
const FONT: Name = Name(b"Text");
const ADVICE: [&str; 3] = [
    "Write large, in the box after each sign.",
    "Leave empty any that you do not want.",
    "Photograph it flat, with all four markers.",
];

pub(crate) fn write(
    characters: &[char],
    language: Option<Language>,
    paper: Paper,
    labels: &Rasteriser,
) -> Vec<u8> {
    let sheet = match paper {
        Paper::A4 => Size::new(210.0, 297.0),
        Paper::Letter => Size::new(215.9, 279.4),
    };
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, font] = [(); 3].map(|()| next.bump());
    let pages = Vec::from_iter(characters.chunks(BOXES).map(|_| next.bump()));
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids(pages.iter().copied()).count(pages.len() as i32);
    pdf.type1_font(font).base_font(Name(b"Helvetica"));

    for (number, (&page, characters)) in pages.iter().zip(characters.chunks(BOXES)).enumerate() {
        let mut images = Vec::new();
        let labels = Vec::from_iter(characters.iter().filter_map(|&character| labels.render(character)));
        for (index, label) in labels.iter().enumerate() {
            images.push((label_name(index), next.bump()));
            let pixels = label.glyph.compressed();
            let mut image = pdf.image_xobject(images[index].1, &pixels);
            image.filter(Filter::FlateDecode);
            image
                .width(LABEL_PIXELS as i32)
                .height(LABEL_PIXELS as i32)
                .bits_per_component(8)
                .decode([1.0, 0.0]);
            image.color_space().device_gray();
        }
        let (contents, title) = (next.bump(), format!("fontgen, page {} of {}", number + 1, pages.len()));
        pdf.stream(contents, &draw(characters, language, &labels, sheet, &title).finish());
        let mut page = pdf.page(page);
        let [width, height] = [sheet.width, sheet.height].map(|mm| (mm * POINTS_PER_MM) as f32);
        page.parent(tree).media_box(pdf_writer::Rect::new(0.0, 0.0, width, height)).contents(contents);
        let mut resources = page.resources();
        resources.fonts().pair(FONT, font);
        resources.x_objects().pairs(images.iter().map(|(name, image)| (Name(name.as_bytes()), *image)));
        resources.finish();
    }
    pdf.finish()
}

fn label_name(index: usize) -> String {
    format!("Label{index}")
}

fn draw(
    characters: &[char],
    language: Option<Language>,
    labels: &[Rendered],
    sheet: Size,
    title: &str,
) -> Content {
    let (mut content, margin) = (Content::new(), (sheet - FORM) / 2.0);
    content.transform(
        [1.0, 0.0, 0.0, -1.0, margin.width, sheet.height - margin.height]
            .map(|mm| (mm * POINTS_PER_MM) as f32),
    );
    for (index, &character) in characters.iter().enumerate() {
        draw_box(&mut content, layout::writing_box(index), character);
        let label = layout::label(index, labels[index].placement);
        let placement = [label.width(), 0.0, 0.0, -label.height(), label.x0, label.y1].map(|mm| mm as f32);
        content
            .save_state()
            .transform(placement)
            .x_object(Name(label_name(index).as_bytes()))
            .restore_state();
    }
    for (marker, centre) in MARKERS.into_iter().enumerate() {
        RADII.iter().for_each(|&radius| add_path(&mut content, Circle::new(centre, radius)));
        content.fill_even_odd();
        let cells =
            code::encode(marker, language, characters.get(marker * code::CHARACTERS..).unwrap_or_default());
        (0..cells.len())
            .filter(|&bit| cells[bit])
            .for_each(|bit| add_path(&mut content, layout::cell(marker, bit)));
        content.fill_nonzero();
    }
    let advice = ADVICE.iter().zip([250.0, 254.0, 258.0]).map(|(line, baseline)| (*line, 3.0, baseline));
    for (line, size, baseline) in advice.chain([(title, 4.5, 8.0)]) {
        content.begin_text().set_font(FONT, size).set_text_matrix([1.0, 0.0, 0.0, -1.0, 68.0, baseline]);
        content.show(Str(line.as_bytes())).end_text();
    }
    content
}

fn draw_box(content: &mut Content, frame: Rect, character: char) {
    let [vertical, horizontal] = layout::guides(character);
    let at = |x: f64, y: f64| Point::new(frame.x0 + x * frame.width(), frame.y0 + y * frame.height());
    let lines = vertical
        .iter()
        .map(|&x| (at(x, 0.0), at(x, 1.0)))
        .chain(horizontal.iter().map(|&y| (at(0.0, y), at(1.0, y))));
    lines.for_each(|(from, to)| add_path(content, kurbo::Line::new(from, to)));
    content.set_line_width(LINE_WIDTH as f32).set_stroke_gray(1.0 - LINE_DARKNESS / 2.0).stroke();
    add_path(content, frame);
    content.set_stroke_gray(1.0 - LINE_DARKNESS).stroke();
}

fn add_path(content: &mut Content, shape: impl Shape) {
    for element in shape.path_elements(0.01) {
        match element {
            PathEl::MoveTo(to) => content.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) | PathEl::QuadTo(_, to) => content.line_to(to.x as f32, to.y as f32),
            PathEl::CurveTo(a, b, to) => {
                content.cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, to.x as f32, to.y as f32)
            }
            PathEl::ClosePath => content.close_path(),
        };
    }
}

/// A tablet's note app adds its ink to the end of the file, or writes it anew under its own name.
pub(crate) fn is_untouched_template(path: &Path) -> bool {
    let Ok(bytes) = read_limited(path, 64) else { return false };
    let text = String::from_utf8_lossy(&bytes);
    let is_edited =
        text.matches("%%EOF").count() != 1 || text.contains("/Annots") || text.contains("/Producer");
    text.starts_with("%PDF-")
        && text.contains("(fontgen, page 1 of ")
        && text.ends_with("%%EOF")
        && !is_edited
}
