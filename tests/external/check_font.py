#!/usr/bin/env python3
"""Check the README's font, and awkward ones, with outside tools: OTS, fontTools, FreeType and Chromium.

Usage: check_font.py FONTGEN. A missing tool is a failure.
"""

import html
import random
import re
import shutil
import statistics
from pathlib import Path

import freetype
from cases import REFERENCES, SOURCES, Case, gb2312, main
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import BoundsPen
from fontTools.ttLib import TTFont

PARAGRAPH = (
    "《三体》第1章（共36章）：“你好，世界！”他说——2027年1月2日，气温-3℃……"
    "北京、上海；价格是￥1,234.50？Yes: 100% of A-Z (and a-z) work. 麒麟与饕餮，齑粉和鼹鼠。"
)


def median_box(font: TTFont, chars: str) -> list[float]:
    """The median size and centre of `chars`, in ems."""
    glyphs, names, boxes = font.getGlyphSet(), font.getBestCmap(), []
    for char in chars:
        pen = BoundsPen(glyphs)
        glyphs[names[ord(char)]].draw(pen)
        left, bottom, right, top = (edge / font["head"].unitsPerEm for edge in pen.bounds)
        boxes.append((max(right - left, top - bottom), (left + right) / 2, (bottom + top) / 2))
    return [statistics.median(values) for values in zip(*boxes, strict=True)]


class FontCase(Case):
    path: Path

    @classmethod
    def generate(cls, *options: str | Path) -> str:
        cls.path = cls.folder / "hand.ttf"
        return cls.fontgen("generate", REFERENCES, "-o", cls.path, *options).stdout


class ReadmeFont(FontCase):
    summary: str
    font: TTFont

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.summary = cls.generate("--chars", "gb2312")
        cls.font = TTFont(cls.path, checkChecksums=2)
        cls.font.ensureDecompiled()

    def test_passes_ots_and_is_small(self) -> None:
        self.assert_sanitises(self.path)
        self.assertLessEqual(self.path.stat().st_size, 6_000_000)

    def test_freetype_draws_every_character(self) -> None:
        face = freetype.Face(str(self.path))
        face.set_pixel_sizes(0, 32)
        self.assertEqual(len(gb2312()), 6763)
        for char in gb2312() + PARAGRAPH.replace(" ", ""):
            self.assertNotEqual(face.get_char_index(char), 0, char)
            face.load_char(char)
            self.assertGreater(max(face.glyph.bitmap.buffer), 0, char)

    def test_han_is_one_em_wide_and_wound_clockwise(self) -> None:
        glyphs, names = self.font.getGlyphSet(), self.font.getBestCmap()
        for char in gb2312():
            glyph, pen = glyphs[names[ord(char)]], AreaPen()
            glyph.draw(pen)
            self.assertEqual(glyph.width, self.font["head"].unitsPerEm, char)
            self.assertLess(pen.value, 0, char)

    def test_size_and_centre_are_the_sources(self) -> None:
        name = re.findall("and Fontgen ([A-Za-z]+)", self.summary)[0]
        source = TTFont(SOURCES / f"{name.lower()}.woff2")
        chars = gb2312()[::10]
        for made, real in zip(median_box(self.font, chars), median_box(source, chars), strict=True):
            self.assertAlmostEqual(made, real, delta=0.05)

    def test_tables_that_systems_need(self) -> None:
        font, os2 = self.font, self.font["OS/2"]
        self.assertEqual(font.getGlyphOrder()[0], ".notdef")
        self.assertGreater(font["glyf"][".notdef"].numberOfContours, 0)
        self.assertGreater(font["hmtx"][font.getBestCmap()[0x20]][0], 0)
        basic, full = font["cmap"].getcmap(3, 1), font["cmap"].getcmap(3, 10)
        self.assertEqual((basic.format, full.format, basic.cmap), (4, 12, full.cmap))
        self.assertEqual(os2.getCodePageRanges(), {0, 18})
        claimed = os2.getUnicodeRanges()
        self.assertEqual(claimed, os2.recalcUnicodeRanges(font))
        self.assertGreaterEqual(os2.usWinAscent, font["head"].yMax)
        self.assertGreaterEqual(os2.usWinDescent, -font["head"].yMin)
        self.assertEqual([font["name"].getDebugName(key) for key in (1, 6)], ["hand", "hand-Regular"])
        self.assertRegex(font["name"].getDebugName(0), "Adobe|LXGW")
        self.assertIn("SIL Open Font License", font["name"].getDebugName(13))

    def test_chromium_sets_a_paragraph_without_fallback(self) -> None:
        page_path = self.folder / "page.html"
        page_path.write_text(
            "<!doctype html><meta charset=utf-8><style>@font-face{font-family:made;src:url(hand.ttf)}"
            f"p{{font:40px made,serif}}</style><p id=text>{html.escape(PARAGRAPH)}<p id=control>Ж",
            "utf-8",
        )
        with self.browse("page.html") as (_, are_ours):
            self.assertEqual(are_ours("#text"), [True])
            self.assertEqual(are_ours("#control"), [False])


class AwkwardFont(FontCase):
    def test_scattered_characters_and_an_awkward_name(self) -> None:
        covered = sorted(TTFont(SOURCES / "sans.woff2").getBestCmap())
        codes = set(random.Random(1).sample(covered, 20_000)) | {0x20000}
        (self.folder / "list.txt").write_text("".join(map(chr, codes)), "utf-8")
        # The rare character is in no source, so it comes as a picture.
        rare = shutil.copy(REFERENCES / "和.png", self.folder / "U+20000.png")
        name = '我的 "字" </svg> 𠮷'
        self.generate(rare, "--chars-file", self.folder / "list.txt", "--name", name, "--adapt-steps", "0")

        self.assert_sanitises(self.path)
        font = TTFont(self.path)
        basic, full = font["cmap"].getcmap(3, 1).cmap, font["cmap"].getcmap(3, 10).cmap
        self.assertEqual(codes - full.keys(), set())
        self.assertEqual(basic, {code: glyph for code, glyph in full.items() if code < 0xFFFF})
        self.assertEqual(font["name"].getDebugName(1), name)
        self.assertRegex(font["name"].getDebugName(6), "^[A-Za-z0-9]{1,50}-Regular$")
        self.assertNotEqual(freetype.Face(str(self.path)).get_char_index("𠀀"), 0)

    def test_any_set_of_characters_passes_ots(self) -> None:
        covered, chance = sorted(TTFont(SOURCES / "sans.woff2").getBestCmap()), random.Random(2)
        for count in [1, 2, 3, 5, 8, 20, 50, 120] * 2:
            # A run of neighbours, or scattered ones. Low code points have the most kinds of character.
            start = int(chance.random() ** 6 * (len(covered) - count - 1)) + 1
            codes = chance.choice([covered[start : start + count], chance.sample(covered[1:], count)])
            unknown = [chance.randrange(0x10000, 0x110000) for _ in range(chance.randrange(3))]
            (self.folder / "list.txt").write_text("".join(map(chr, codes + unknown)), "utf-8")
            with self.subTest(codes=codes):
                self.generate("--chars-file", self.folder / "list.txt", "--adapt-steps", "0")
                self.assert_sanitises(self.path)
                mapped = TTFont(self.path).getBestCmap().keys()
                self.assertEqual({code for code in codes if not chr(code).isspace()} - mapped, set())
                self.assertEqual(mapped & set(unknown), set())


if __name__ == "__main__":
    main()
