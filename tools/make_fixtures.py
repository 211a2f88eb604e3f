#!/usr/bin/env python3
"""Rebuild the small fonts in crates/fontgen-data/tests/fonts. Needs fonttools and brotli.

Their glyphs are plain bars, so the fonts are ours and their shapes are known exactly.
"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

OUTPUT = Path(__file__).resolve().parent.parent / "crates" / "fontgen-data" / "tests" / "fonts"

Box = tuple[int, int, int, int]


def bars(count: int, width: int = 800) -> list[Box]:
    """`count` level bars on an upright one, 800 units high."""
    heights = [-20 + 760 * index // (count - 1) for index in range(count)]
    return [(100, -20, 140, 780)] + [(140, y, 100 + width, y + 40) for y in heights]


PLAIN = {char: bars(count) for count, char in enumerate("二三四五六七八九", 2)}
FLAWED = PLAIN | {"丂": [], "回": [(100, -20, 900, 780)], "겥": bars(2, 6000)}
FLAWED |= {char: bars(12) for char in "甲乙丙丁戊己庚辛"}


def build(family: str, shapes: dict[str, list[Box]], outlines: str = "glyf") -> TTFont:
    glyphs = {".notdef": bars(2)} | {f"uni{ord(char):04X}": boxes for char, boxes in shapes.items()}
    builder = FontBuilder(1000, isTTF=outlines == "glyf")
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(char): f"uni{ord(char):04X}" for char in shapes})
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    drawn = {}
    for name, boxes in glyphs.items():
        is_cff2 = outlines == "CFF2"
        pen = TTGlyphPen() if builder.isTTF else T2CharStringPen(None if is_cff2 else 1000, None, CFF2=is_cff2)
        for left, bottom, right, top in boxes:
            pen.moveTo((left, bottom))
            for corner in [(left, top), (right, top), (right, bottom)]:
                pen.lineTo(corner)
            pen.closePath()
        drawn[name] = pen.glyph() if builder.isTTF else pen.getCharString()
    if outlines == "glyf":
        builder.setupGlyf(drawn)
    elif outlines == "CFF":
        builder.setupCFF(family, {}, drawn, {})
    else:
        builder.setupFvar([("wght", 100, 350, 900, "Weight")], [])
        builder.setupCFF2(drawn, regions=[{"wght": (0, 1, 1)}])
    builder.setupHorizontalMetrics({name: (1000, 100) for name in glyphs})
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupOS2()
    builder.setupPost()
    builder.updateHead(created=3_881_606_400, modified=3_881_606_400)
    builder.font.recalcTimestamp = False
    return builder.font


def with_legacy_cmap(font: TTFont) -> TTFont:
    """Adds a Shift-JIS subtable in which the code of 二 means another glyph."""
    subtable = CmapSubtable.newSubtable(4)
    subtable.platformID, subtable.platEncID, subtable.language = 3, 2, 0
    subtable.cmap = {ord("二"): "uni4E5D"}
    font["cmap"].tables.append(subtable)
    return font


def main() -> None:
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for flavor in (None, "woff", "woff2"):
        font = build("Bars", PLAIN)
        font.flavor = flavor
        font.save(OUTPUT / f"bars.{flavor or 'ttf'}")
    build("Bars", PLAIN, "CFF").save(OUTPUT / "bars.otf")
    build("Bars", PLAIN, "CFF2").save(OUTPUT / "variable.otf")
    with_legacy_cmap(build("Bars", PLAIN)).save(OUTPUT / "legacy-cmap.ttf")
    collection = TTCollection()
    collection.fonts = [build("Flawed", FLAWED), build("Bars", PLAIN)]
    collection.save(OUTPUT / "flawed-and-bars.ttc")


if __name__ == "__main__":
    main()
