//! Reference pictures as people really bring them.

mod formats;
mod labels;
mod paper;

use fontgen_data::{CutOut, DataError, Face, Glyph, Observer, References, Sources, Trust};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, Luma, LumaA, Rgb, RgbImage, imageops};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

const CHARACTERS: [char; 6] = ['永', '一', '口', '國', '道', '한'];

static GUIDES: LazyLock<Sources> = LazyLock::new(|| Sources(vec![face(fontgen_assets_sources::SANS)]));
static HAND: LazyLock<Face> = LazyLock::new(|| face(fontgen_assets_sources::KAI));
static CLEAN: LazyLock<References> =
    LazyLock::new(|| load(|character, path| picture(character).save(path.with_extension("png")).unwrap()));

fn face(bytes: &[u8]) -> Face {
    Face::from_bytes(bytes, 0).unwrap()
}

fn drawn(face: &Face, character: char, side: usize) -> GrayImage {
    let glyph = face.render(&[character], side).unwrap().remove(0).unwrap().glyph;
    GrayImage::from_raw(side as u32, side as u32, glyph.ink().iter().map(|ink| 255 - ink).collect()).unwrap()
}

/// Black on white, 256 pixels wide.
fn picture(character: char) -> GrayImage {
    drawn(&HAND, character, 256)
}

fn tight(picture: &GrayImage) -> GrayImage {
    let inked = || picture.enumerate_pixels().filter(|(_, _, grey)| grey[0] < 128);
    let (left, top) = (inked().map(|p| p.0).min().unwrap(), inked().map(|p| p.1).min().unwrap());
    let (right, bottom) = (inked().map(|p| p.0).max().unwrap(), inked().map(|p| p.1).max().unwrap());
    imageops::crop_imm(picture, left, top, right + 1 - left, bottom + 1 - top).to_image()
}

fn on_paper(picture: &GrayImage, width: u32, height: u32, x: u32, y: u32) -> GrayImage {
    let mut paper = GrayImage::from_pixel(width, height, Luma([255]));
    imageops::replace(&mut paper, picture, x.into(), y.into());
    paper
}

fn try_load(fill: impl FnOnce(&Path)) -> Result<References, DataError> {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path());
    References::load(&[folder.path().to_owned()], &GUIDES)
}

/// `save` gets each character and a path without an ending.
fn load(save: impl Fn(char, &Path)) -> References {
    try_load(|folder| {
        CHARACTERS.iter().for_each(|&character| save(character, &folder.join(character.to_string())))
    })
    .unwrap()
}

fn ink(glyph: &Glyph) -> f32 {
    glyph.coverage().sum()
}

#[track_caller]
fn assert_like_clean(found: &References, case: &str) {
    assert_eq!(found.characters(), CLEAN.characters(), "{case}");
    for (character, clean) in &CLEAN.glyphs {
        let (similarity, weight) =
            (found.glyphs[character].correlation(clean), ink(&found.glyphs[character]) / ink(clean));
        assert!(
            similarity > 0.93 && (weight - 1.0).abs() < 0.04,
            "{case}, {character}: {similarity}, {weight}"
        );
    }
}

#[track_caller]
fn assert_fitted_to_guides(found: &References, case: &str) {
    for character in CHARACTERS {
        let guide = GUIDES.0[0].render(&[character], 128).unwrap().remove(0).unwrap().glyph.bounds().unwrap();
        let bounds = found.glyphs[&character].bounds().unwrap();
        let shift =
            (0..2).map(|axis| (bounds.centre()[axis] - guide.centre()[axis]).abs()).fold(0.0, f32::max);
        assert!(
            (bounds.span() - guide.span()).abs() < 0.03 && shift < 0.02,
            "{case}, {character}: {bounds:?}"
        );
        let weight = ink(&found.glyphs[&character]) / ink(&CLEAN.glyphs[&character]);
        assert!((0.7..1.7).contains(&weight), "{case}, {character}: ink and paper are swapped ({weight})");
    }
}

#[test]
fn a_common_frame_keeps_sizes_relative_to_each_other() {
    let span = |character| CLEAN.glyphs[&character].bounds().unwrap().span();
    let drawn_span = |character| tight(&picture(character)).dimensions();
    let drawn_ratio = drawn_span('口').0.max(drawn_span('口').1) as f32 / drawn_span('國').1 as f32;
    assert!((span('口') / span('國') - drawn_ratio).abs() < 0.01 && drawn_ratio < 0.85);
    assert_like_clean(
        &load(|c, path| on_paper(&picture(c), 900, 500, 70, 200).save(path.with_extension("png")).unwrap()),
        "margins",
    );
}

#[test]
fn names_and_clutter_change_nothing() {
    let found = try_load(|folder| {
        let names = [
            "永 (1).png",
            "\u{2F00}.png",
            "u+53e3.PNG",
            "uni570B.bmp",
            "005_道.png",
            "\u{1112}\u{1161}\u{11AB}.png",
        ];
        CHARACTERS
            .iter()
            .zip(names)
            .for_each(|(&character, name)| picture(character).save(folder.join(name)).unwrap());
        for clutter in [".DS_Store", "Thumbs.db", "._永.png", "notes.txt", "desktop.ini"] {
            fs::write(folder.join(clutter), "not a picture").unwrap();
        }
    });
    let found = found.unwrap();
    assert_eq!((&found.glyphs, found.left_out.len()), (&CLEAN.glyphs, 0));
}

#[test]
fn formats_and_depths_give_the_same_glyphs() {
    for ending in ["webp", "bmp", "tiff", "jpg", "gif"] {
        let save = |c, path: &Path| {
            DynamicImage::from(picture(c)).into_rgb8().save(path.with_extension(ending)).unwrap()
        };
        assert_like_clean(&load(save), ending);
    }
    let deep = |c, path: &Path| {
        DynamicImage::from(picture(c)).into_rgb16().save(path.with_extension("png")).unwrap()
    };
    assert_like_clean(&load(deep), "16-bit");
    let misnamed = |c, path: &Path| {
        picture(c).save_with_format(path.with_extension("png"), image::ImageFormat::Jpeg).unwrap()
    };
    assert_like_clean(&load(misnamed), "JPEG named .png");
    let palette = |character, path: &Path| {
        let mut encoder = png::Encoder::new(fs::File::create(path.with_extension("png")).unwrap(), 256, 256);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(Vec::from_iter((0..=255).rev().flat_map(|grey| [grey; 3])));
        let indices = Vec::from_iter(picture(character).iter().map(|grey| 255 - grey));
        encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    };
    assert_like_clean(&load(palette), "palette");
}

#[test]
fn colours_of_ink_and_paper_give_the_same_glyphs() {
    type ToGreyAndAlpha = fn(u8) -> [u8; 2];
    let recolourings: [(&str, ToGreyAndAlpha); 4] = [
        ("white on black", |grey| [255 - grey, 255]),
        ("black on transparent", |grey| [0, 255 - grey]),
        ("white on transparent", |grey| [255, 255 - grey]),
        ("pencil", |grey| [150 + grey / 3, 255]),
    ];
    for (case, recolour) in recolourings {
        let save = |character, path: &Path| {
            let grey = picture(character);
            let recoloured = image::ImageBuffer::from_fn(256, 256, |x, y| LumaA(recolour(grey[(x, y)][0])));
            recoloured.save(path.with_extension("png")).unwrap();
        };
        assert_like_clean(&load(save), case);
    }
}

#[test]
fn a_photo_of_blue_pen_on_yellowish_paper_gives_the_same_glyphs() {
    let save = |character, path: &Path| {
        let mut grey = on_paper(&picture(character), 600, 450, 150, 100);
        imageops::replace(&mut grey, &GrayImage::new(2, 2), 20, 430);
        let mut random = ChaCha8Rng::seed_from_u64(character.into());
        let photo = RgbImage::from_fn(600, 450, |x, y| {
            let (paper, light) = (f32::from(grey[(x, y)][0]) / 255.0, 1.0 - 0.4 * x as f32 / 600.0);
            let grain = random.random_range(-8.0..8.0);
            Rgb([(40.0, 235.0), (60.0, 220.0), (160.0, 170.0)]
                .map(|(pen, sheet)| ((pen + (sheet - pen) * paper) * light + grain) as u8))
        });
        photo.save(path.with_extension("jpg")).unwrap();
    };
    assert_like_clean(&load(save), "photo");
}

#[test]
fn exif_orientation_is_followed() {
    let save = |character, path: &Path| {
        let mut encoder =
            JpegEncoder::new_with_quality(fs::File::create(path.with_extension("jpg")).unwrap(), 90);
        // One entry: orientation 6, "turn clockwise to view".
        encoder
            .set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into())
            .unwrap();
        encoder
            .write_image(&imageops::rotate270(&picture(character)), 256, 256, image::ExtendedColorType::L8)
            .unwrap();
    };
    assert_like_clean(&load(save), "rotated");
}

#[test]
fn pictures_without_a_common_frame_are_fitted_to_their_guides() {
    let index = |character| CHARACTERS.iter().position(|&known| known == character).unwrap();
    let scaled_to_fill = |character| {
        let crop =
            DynamicImage::from(tight(&picture(character))).resize(200, 200, imageops::Triangle).into_luma8();
        on_paper(&crop, 210, 210, (210 - crop.width()) / 2, (210 - crop.height()) / 2)
    };
    let negative = |character| {
        let mut crop = tight(&picture(character));
        imageops::invert(&mut crop);
        crop
    };
    let cases: [(&str, &dyn Fn(char) -> GrayImage); 5] = [
        ("tight crops", &|c| tight(&picture(c))),
        ("tight crops, white on black", &negative),
        ("crops scaled to one size", &scaled_to_fill),
        ("all sizes", &|c| drawn(&HAND, c, [48, 4000, 100, 333, 1000, 64][index(c)])),
        ("anywhere on the page", &|c| {
            on_paper(&picture(c), 1200, 700, 180 * index(c) as u32, 80 * index(c) as u32)
        }),
    ];
    for (case, make) in cases {
        assert_fitted_to_guides(&load(|c, path| make(c).save(path.with_extension("png")).unwrap()), case);
    }
}

#[test]
fn a_tight_crop_whose_border_is_ink_is_not_inverted() {
    let found =
        try_load(|folder| tight(&drawn(&GUIDES.0[0], '國', 256)).save(folder.join("國.png")).unwrap())
            .unwrap();
    let guide = GUIDES.0[0].render(&['國'], References::SIDE).unwrap().remove(0).unwrap().glyph;
    assert!(found.glyphs[&'國'].resized(32).correlation(&guide.resized(32)) > 0.9);
}

#[test]
fn blank_solid_and_repeated_pictures_are_left_out_and_named() {
    let add_bad = |folder: &Path| {
        GrayImage::from_pixel(99, 99, Luma([250])).save(folder.join("白.png")).unwrap();
        GrayImage::new(1, 1).save(folder.join("黑.png")).unwrap();
        on_paper(&GrayImage::new(150, 150), 256, 256, 50, 50).save(folder.join("回.png")).unwrap();
        on_paper(&GrayImage::new(2, 2), 256, 256, 50, 50).save(folder.join("点.png")).unwrap();
    };
    let found = try_load(|folder| {
        add_bad(folder);
        picture('永').save(folder.join("永.png")).unwrap();
        drawn(&GUIDES.0[0], '永', 256).save(folder.join("永 (1).png")).unwrap();
    });
    let found = found.unwrap();
    let mut names = Vec::from_iter(
        found.left_out.iter().map(|picture| picture.path.file_stem().unwrap().to_str().unwrap()),
    );
    names.sort();
    assert_eq!((names, found.glyphs.len()), (vec!["回", "永 (1)", "点", "白", "黑"], 1));
    assert!(matches!(try_load(add_bad), Err(DataError::NothingLeft { .. })));
}

#[test]
fn unusable_files_are_refused_with_their_name_and_what_to_do() {
    let mut huge = Vec::new();
    png::Encoder::new(&mut huge, 100_000, 100_000)
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[0; 16])
        .unwrap();
    let mut whole = std::io::Cursor::new(Vec::new());
    picture('永').write_to(&mut whole, image::ImageFormat::Png).unwrap();
    let whole = whole.get_ref();

    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(b"a thumbnail's end: \xFF\xD9".into()).unwrap();
    encoder.encode_image(&picture('永')).unwrap();

    let cases: [(&str, &[u8], &str); 9] = [
        (
            "无.gif",
            b"GIF89a\0\0\0\0\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\0\0\0\0\0\x02\x01\x2C\0;",
            "Save it again",
        ),
        ("半.jpg", &jpeg[..jpeg.len() * 2 / 3], "cut off"),
        ("IMG_0001.jpg", whole, "Name it like 永.png"),
        ("0001.png", whole, "Name it like 永.png"),
        ("大.png", &huge, "100000 × 100000 pixels is over the limit"),
        ("断.png", &whole[..whole.len() / 2], "Save it again"),
        ("空.png", b"", "Save it again"),
        ("果.HEIC", &include_bytes!("../pictures/photo.heic")[..300], "Export it as JPEG"),
        ("U+D800.png", whole, "Name it like"),
    ];
    for (name, bytes, advice) in cases {
        let error = try_load(|folder| {
            fs::write(folder.join("永.png"), whole).unwrap();
            fs::write(folder.join(name), bytes).unwrap();
        });
        let message = error.unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(advice), "{message}");
    }
    assert!(matches!(try_load(|_| {}), Err(DataError::NoPictures { .. })));
    assert!(matches!(
        try_load(|folder| fs::write(folder.join("1.png"), whole).unwrap()),
        Err(DataError::NoCjkReference { .. })
    ));
}

#[test]
fn a_cut_file_of_any_format_never_gives_half_a_glyph() {
    for ending in ["png", "jpg", "webp", "bmp", "tiff", "gif"] {
        let found = try_load(|folder| {
            let path = folder.join("永").with_extension(ending);
            DynamicImage::from(picture('永')).into_rgb8().save(&path).unwrap();
            let bytes = fs::read(&path).unwrap();
            fs::write(&path, &bytes[..bytes.len() * 3 / 4]).unwrap();
        });
        assert!(matches!(found, Err(DataError::Picture { .. })), "{ending}");
    }
}

#[test]
fn a_font_gives_its_own_glyphs_but_no_empty_ones() {
    let found = References::load(&["tests/fonts/flawed-and-bars.ttc".into()], &GUIDES).unwrap();
    assert!(found.glyphs.contains_key(&'二') && !found.glyphs.contains_key(&'丂'));
    assert_eq!(found.fonts[0].family(), "Flawed");
}

#[test]
fn a_small_mark_in_a_box_is_neither_dropped_nor_blown_up() {
    let letters = "永和天道"
        .chars()
        .map(|letter| (letter, HAND.render(&[letter], 260).unwrap().remove(0).unwrap().glyph));
    let square = |side: usize| {
        let within = |at: usize| (120..120 + side).contains(&at);
        Glyph::new(
            260,
            (0..260 * 260).map(|at| 255 * u8::from(within(at % 260) && within(at / 260))).collect(),
        )
    };
    let boxes = letters.chain([('.', square(4)), ('，', square(20))]);
    let cut_outs = boxes
        .map(|(character, glyph)| CutOut { path: "page.jpg".into(), character, glyph, is_checked: false })
        .collect();
    let (references, _) =
        References::gather(&[], cut_outs, false, &Trust::default(), &GUIDES, &Observer::default()).unwrap();
    for (mark, side) in [('.', 4.0), ('，', 20.0)] {
        let enlargement = references.glyphs[&mark].bounds().unwrap().span() * 260.0 / side;
        assert!((1.0..1.8).contains(&enlargement), "{mark}: {enlargement}");
    }
}
