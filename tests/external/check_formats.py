#!/usr/bin/env python3
"""Check WOFF2, UFO, pictures, vertical text and the proof with fontTools, HarfBuzz, OTS and Chromium.

Usage: check_formats.py FONTGEN.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

import uharfbuzz
from cases import REFERENCES, Case, main
from fontTools.feaLib.parser import Parser
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.basePen import AbstractPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.pointPen import PointToSegmentPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib import SVGPath
from fontTools.ttLib import TTFont
from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.glifLib import GlyphSet
from PIL import Image

NAME = '我的 "字" </style><script>&'
TEXT = "天地玄黄，宇宙洪荒。日月盈昃，辰宿列张。「」、Aa/<"


def area_and_bounds(draw: Callable[[AbstractPen], object]) -> tuple[int, list[int]]:
    area, bounds = AreaPen(), BoundsPen(None)
    draw(area)
    draw(bounds)
    return round(area.value), [round(edge) for edge in bounds.bounds]


def draw_glif(glyphs: GlyphSet, name: str, attributes: SimpleNamespace, pen: AbstractPen) -> None:
    glyphs.readGlyph(name, attributes, PointToSegmentPen(pen))


def draw_svg(path: Path, pen: AbstractPen) -> None:
    SVGPath(path).draw(TransformPen(pen, (1, 0, 0, -1, 0, 880)))


class Formats(Case):
    # fontTools has no public type for a glyph.
    glyphs: dict[str, Any]
    inked: list[str]

    @classmethod
    def make(cls, *options: str) -> None:
        cls.fontgen("generate", REFERENCES, "--text", TEXT, "--name", NAME, "--adapt-steps", "0", *options)

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.make("-o", "hand.ttf", "--proof", "proof.html")
        font = TTFont(cls.folder / "hand.ttf")
        cls.glyphs = {chr(code): font.getGlyphSet()[name] for code, name in font.getBestCmap().items()}
        cls.inked = [char for char in cls.glyphs if not char.isspace()]

    def test_woff2_has_the_same_glyphs(self) -> None:
        self.make("-o", "hand.WOFF2")
        self.assert_sanitises("hand.WOFF2")
        font = TTFont(self.folder / "hand.WOFF2")
        self.assertEqual(font.flavor, "woff2")
        for char in self.inked:
            glyph = font.getGlyphSet()[font.getBestCmap()[ord(char)]]
            self.assertEqual(area_and_bounds(glyph.draw), area_and_bounds(self.glyphs[char].draw))

    def test_ufo_has_the_same_glyphs_wound_the_other_way(self) -> None:
        self.make("-o", "hand.ufo")
        reader, info = UFOReader(self.folder / "hand.ufo", validate=True), SimpleNamespace()
        reader.readInfo(info)
        self.assertEqual((reader.formatVersionTuple, info.familyName, info.unitsPerEm), ((3, 0), NAME, 1000))
        glyphs, names = reader.getGlyphSet(), reader.getCharacterMapping()
        self.assertEqual(set(map(chr, names)), set(self.glyphs))
        for char in self.inked:
            glyph, [name] = SimpleNamespace(), names[ord(char)]
            area, bounds = area_and_bounds(partial(draw_glif, glyphs, name, glyph))
            real_area, real_bounds = area_and_bounds(self.glyphs[char].draw)
            self.assertAlmostEqual(area, -real_area, delta=1)
            self.assertEqual((bounds, glyph.width), (real_bounds, self.glyphs[char].width))
        [feature] = Parser(str(self.folder / "hand.ufo/features.fea"), glyphs.keys()).parse().statements
        self.assertEqual((feature.name, len(feature.statements)), ("vert", 5))

        edits = self.folder / "hand.ufo/features.fea"
        edits.write_text("mine")
        self.assertIn("not an empty folder", self.fontgen("generate", REFERENCES, "-o", "hand.ufo", status=1).stderr)
        self.assertEqual(edits.read_text(), "mine")

    def test_svg_pictures_have_the_same_glyphs(self) -> None:
        self.make("-o", "v1.0/", "--svg")
        self.assertEqual(len(list((self.folder / "v1.0").iterdir())), len(self.inked))
        for char in self.inked:
            path = self.folder / f"v1.0/U+{ord(char):04X}.svg"
            self.assertEqual(ElementTree.parse(path).getroot()[0].text, f"{NAME}: {char}")
            area, bounds = area_and_bounds(partial(draw_svg, path))
            real_area, real_bounds = area_and_bounds(self.glyphs[char].draw)
            self.assertAlmostEqual(area, real_area, delta=1)
            self.assertEqual(bounds, real_bounds)

    def test_png_pictures_serve_as_references_again(self) -> None:
        self.make("-o", "pictures")
        self.assertEqual(Image.open(self.folder / "pictures/U+5929.png").getextrema(), (0, 255))
        printed = self.fontgen("generate", "pictures", "--text", "天", "--adapt-steps", "0", "-o", "again.ttf").stdout
        self.assertIn(f"{len(self.inked)} characters from {len(self.inked)} references", printed)

    def test_harfbuzz_sets_a_column(self) -> None:
        self.assert_sanitises("hand.ttf")
        font = uharfbuzz.Font(uharfbuzz.Face((self.folder / "hand.ttf").read_bytes()))
        self.assertTrue({"vhea", "vmtx"} <= set(font.face.table_tags))
        column, boxes = uharfbuzz.Buffer(), []
        column.add_str("天「。")
        column.guess_segment_properties()
        column.direction = "ttb"
        uharfbuzz.shape(font, column)
        for glyph, position in zip(column.glyph_infos, column.glyph_positions, strict=True):
            self.assertEqual(position.y_advance, -1000)
            left, top, width, height = font.get_glyph_extents(glyph.codepoint)
            # From the top left corner of the character's square.
            boxes.append((500 + position.x_offset + left, -position.y_offset - top, width, -height))
        letter, bracket, stop = boxes
        self.assertAlmostEqual(letter[0] + letter[2] / 2, 500, delta=60)
        self.assertAlmostEqual(letter[1] + letter[3] / 2, 500, delta=60)
        self.assertTrue(bracket[2] > bracket[3] and bracket[1] > 500, bracket)
        self.assertTrue(stop[0] > 500 and stop[1] + stop[3] < 500, stop)

    def test_the_proof_needs_no_other_file_and_shows_every_glyph(self) -> None:
        (self.folder / "alone").mkdir()
        (self.folder / "proof.html").rename(self.folder / "alone/proof.html")
        with self.browse("alone/proof.html") as (page, are_ours):
            self.assertEqual((page.title(), page.inner_text("h1"), page.locator("script").count()), (NAME, NAME, 0))
            self.assertEqual(page.evaluate("[...document.images].map(image => image.naturalWidth)"), [128] * 16)
            shown = page.evaluate("[...document.querySelectorAll('.glyphs > div')].map(cell => cell.firstChild.data)")
            self.assertEqual(sorted(shown), sorted(set(TEXT) - {path.stem for path in REFERENCES.iterdir()}))
            self.assertEqual((are_ours("p.made"), are_ours("#others > div")), ([True], [True]))
            page.fill("textarea", "洪荒")
            self.assertIn("proofed", page.evaluate("getComputedStyle(document.querySelector('textarea')).fontFamily"))

    def test_wrong_outputs_are_refused(self) -> None:
        self.assert_refused([".woff2"], "generate", REFERENCES, "-o", "hand.otf")
        self.assert_refused(["folder"], "generate", REFERENCES, "--svg", "-o", "new.ttf")
        self.assert_refused([".html"], "generate", REFERENCES, "--proof", "hand.ttf", "-o", "new.ttf")
        self.assert_refused(["outside"], "generate", REFERENCES, "--proof", "new/proof.html", "-o", "new")


if __name__ == "__main__":
    main()
