#!/usr/bin/env python3
"""Check with ufoLib2, ufo2ft, OTS and Chromium what a type designer gets from `fontgen complete`.

Usage: check_designers.py FONTGEN.
"""

import cmath
import plistlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import ufo2ft
import ufoLib2
from cases import REFERENCES, SOURCES, Case, main
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from polyline import Polyline

DRAWN = "江地纪何悟村值AV"


def build() -> ufoLib2.Font:
    """Of the serif's cubic curves. 地 is a component, and two strokes of 江 overlap."""
    source, ufo = TTFont(SOURCES / "serif.woff2"), ufoLib2.Font()
    outlines, names = source.getGlyphSet(), source.getBestCmap()
    ufo.info.familyName, ufo.info.styleName, ufo.info.unitsPerEm = "Old", "Medium", 1000
    ufo.info.copyright, ufo.info.openTypeOS2WeightClass = "Its designer", 500
    for char in DRAWN:
        glyph = ufo.newGlyph(f"uni{ord(char):04X}")
        glyph.unicode, glyph.width = ord(char), outlines[names[ord(char)]].width
        if char == "地":
            glyph.getPen().addComponent("earth", (1, 0, 0, 1, -50, 0))
            outlines[names[ord(char)]].draw(TransformPen(ufo.newGlyph("earth").getPen(), (1, 0, 0, 1, 50, 0)))
        else:
            outlines[names[ord(char)]].draw(glyph.getPen())
    water = min(ufo["uni6C5F"].contours, key=lambda contour: min(point.x for point in contour))
    ufo["uni6C5F"].getPointPen().addComponent("copy", (1, 0, 0, 1, 4, 0))
    water.drawPoints(ufo.newGlyph("copy").getPointPen())
    ufo.kerning["uni0041", "uni0056"] = -150
    ufo.features.text = "feature ss01 { sub uni5730 by earth; } ss01;\n"
    ufo.newLayer("sketches").newGlyph("uni6C5F").appendAnchor({"x": 1, "y": 2, "name": "top"})
    ufo.glyphOrder, ufo.lib["com.example.note"] = list(ufo.keys()), "mine"
    return ufo


def kinks(glyph: ufoLib2.objects.Glyph) -> Iterator[tuple[bool, float]]:
    """Each point's smooth flag and its turn in radians, where it joins a curve with handles of some length."""
    for contour in glyph.contours:
        points = [complex(point.x, point.y) for point in contour]
        for index, point in enumerate(contour):
            following = (index + 1) % len(points)
            before, after = points[index] - points[index - 1], points[following] - points[index]
            joins_curve = point.type == "curve" or (point.type and not contour[following].type)
            if joins_curve and min(abs(before), abs(after)) > 10:
                yield point.smooth, abs(cmath.phase(after / before))


def files(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Designers(Case):
    before: dict[Path, bytes]
    notes: str
    new: ufoLib2.Font

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        build().save(cls.folder / "old.ufo")
        cls.before = files(cls.folder / "old.ufo")
        options = ["--text", "池记诃语永", "--replace", "值", "--adapt-steps", "0", "--proof", "proof.html"]
        cls.notes = cls.fontgen("complete", "old.ufo", *options, "-o", "new.ufo").stderr
        cls.new = ufoLib2.Font.open(cls.folder / "new.ufo", validate=True)

    def test_all_that_the_ufo_had_is_kept(self) -> None:
        self.assertEqual(files(self.folder / "old.ufo"), self.before)
        after = files(self.folder / "new.ufo")
        changed = [path.name for path in self.before if path.suffix == ".glif" and after[path] != self.before[path]]
        self.assertEqual(changed, ["uni503C_.glif"])
        old = build()
        self.assertEqual((self.new["uni503C"].contours, self.new["uni503C"].unicodes), (old["uni503C"].contours, []))
        self.assertEqual(self.new["uni503C.fontgen"].unicodes, [ord("值")])
        self.assertEqual((self.new.kerning, self.new.features.text), (old.kerning, old.features.text))
        self.assertEqual((self.new.lib["com.example.note"], len(self.new.layers["sketches"])), ("mine", 1))
        self.assertEqual(self.new.glyphOrder[: len(old.glyphOrder)], old.glyphOrder)
        self.assertEqual(sorted(self.new.glyphOrder), sorted(self.new.keys()))
        info = self.new.info
        self.assertEqual((info.familyName, info.styleName, info.openTypeOS2WeightClass), ("new", "Medium", 500))
        self.assertIn("Its designer", str(info.copyright))
        ufo2ft.compileTTF(self.new).save(self.folder / "new.ttf")
        self.assert_sanitises("new.ttf")

    def test_new_glyphs_are_marked_cubic_and_smooth(self) -> None:
        own, mixed, generated = (self.new[f"uni{ord(char):04X}"] for char in "池记永")
        self.assertEqual(own.note, "fontgen: own parts of 江地")
        self.assertRegex(str(mixed.note), "own parts of 纪, and strokes of Fontgen Serif")
        self.assertNotEqual(own.markColor, mixed.markColor)
        for glyph in (own, mixed, generated):
            self.assertEqual({point.type for contour in glyph for point in contour} - {"line"}, {"curve", None})
            turns = list(kinks(glyph))
            self.assertEqual({smooth for smooth, _ in turns}, {True, False})
            self.assertTrue(all(turn < 0.2 if smooth else turn > 0.005 for smooth, turn in turns), glyph.name)

    def test_own_parts_have_the_designer_s_points_and_overlaps(self) -> None:
        old = build()
        drawn = [len(contour) for name in ("uni6C5F", "copy", "earth") for contour in old[name]]
        counts = [len(contour) for contour in self.new["uni6C60"]]
        self.assertEqual(counts.count(len(old["copy"][0])), drawn.count(len(old["copy"][0])))
        self.assertLessEqual(set(counts), set(drawn))

    def test_the_summary_and_the_proof_say_whose_strokes_each_glyph_holds(self) -> None:
        self.assertIn("with only own parts: 池", self.notes)
        self.assertRegex(self.notes, "own parts and strokes of Fontgen Serif: .*记诃语")
        self.assertRegex(self.notes, "draw [记诃语] next, and 2 more")
        with self.browse("proof.html") as (page, _):
            self.assertEqual(page.get_attribute("#others > .own", "title"), "U+6C60: own parts of 江地")
            self.assertEqual(page.inner_text("#suggestions small"), "2")

    def test_own_parts_only(self) -> None:
        options = ["--own-parts-only", "--only-missing"]
        self.fontgen("complete", "old.ufo", "--text", "池记永。", *options, "-o", "own.ttf")
        font = TTFont(self.folder / "own.ttf")
        self.assertEqual(list(font.getBestCmap()), [ord("池")])
        self.assertNotIn("Adobe", font["name"].getDebugName(0))
        self.assert_refused(["own parts alone"], "complete", "old.ufo", "--text", "永", *options, "-o", "none.ttf")

    def test_a_compiled_ufo_equals_our_truetype_file(self) -> None:
        for output in ("hand.ttf", "hand.ufo"):
            self.fontgen("generate", REFERENCES, "--text", "池永xHg「あ", "--adapt-steps", "0", "-o", output)
        ufo2ft.compileTTF(ufoLib2.Font.open(self.folder / "hand.ufo")).save(self.folder / "compiled.ttf")
        ours, compiled = TTFont(self.folder / "hand.ttf"), TTFont(self.folder / "compiled.ttf")
        # A compiler averages other glyphs, and has its own .notdef.
        keys = {
            "OS/2": vars(ours["OS/2"]).keys() - {"xAvgCharWidth", "panose"},
            "hhea": {"ascent", "descent", "lineGap"},
            "post": {"underlinePosition", "underlineThickness"},
            "gasp": {"gaspRange"},
        }
        for tag, names in keys.items():
            self.assertEqual(*({name: getattr(font[tag], name) for name in names} for font in (compiled, ours)))
        self.assertEqual(ours.getBestCmap().keys(), compiled.getBestCmap().keys())
        for char in "池永xあ":
            a, b = (Polyline(font.getGlyphSet(), font.getBestCmap()[ord(char)]) for font in (ours, compiled))
            self.assertLessEqual(max(a.farthest_from(b), b.farthest_from(a)), 2.5, char)

    def test_what_cannot_be_read_or_kept_is_refused(self) -> None:
        self.assert_refused([".ufo", "--only-missing"], "complete", "old.ufo", "--text", "池", "-o", "whole.ttf")
        looped = build()
        looped["earth"].getPen().addComponent("uni5730", (1, 0, 0, 1, 0, 0))
        looped.save(self.folder / "looped.ufo")
        self.assert_refused(["looped.ufo", "component"], "complete", "looped.ufo", "-o", "refused.ufo")

        for name in ("cut.ufo", "outside.ufo"):
            shutil.copytree(self.folder / "old.ufo", self.folder / name)
        (self.folder / "cut.ufo/glyphs/earth.glif").write_text("<glyph")
        self.assert_refused(["cut.ufo", "earth"], "complete", "cut.ufo", "-o", "refused.ufo")
        contents = self.folder / "outside.ufo/glyphs/contents.plist"
        shutil.copy(contents.with_name("earth.glif"), self.folder)
        contents.write_bytes(plistlib.dumps(plistlib.loads(contents.read_bytes()) | {"earth": "../../earth.glif"}))
        self.assert_refused(["outside.ufo", "earth.glif"], "complete", "outside.ufo", "-o", "refused.ufo")


if __name__ == "__main__":
    main()
