#!/usr/bin/env python3
"""Rebuild the bundled source fonts from the fetched corpus. Needs fonttools, brotli and `npm`."""

import argparse
import io
import unicodedata
from collections import ChainMap
from pathlib import Path

from fetch_corpus import download
from fontTools import subset
from fontTools.ttLib import TTFont

ASSETS = Path(__file__).resolve().parent.parent / "assets"
SANS = "fonts-noto-cjk/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
SERIF = "fonts-noto-cjk-extra/usr/share/fonts/opentype/noto/NotoSerifCJK-Medium.ttc"
# Runs of two-byte codes: GB2312's rows of symbols and kana, and the national sets' letters.
Codes = list[tuple[str, int, int]]
SYMBOLS = [("gb2312", 0xA1A1, 0xA5FE), ("gb2312", 0xA8A1, 0xA8BA)]
BIG5, JIS = [("big5", 0xA440, 0xC67E)], [("euc_jp", 0xB0A1, 0xF4A6)]
ALL = [("gb2312", 0xB0A1, 0xF7FE), *BIG5, *JIS, ("euc_kr", 0xB0A1, 0xC8FE)]
SOURCES = {
    "sans": (SANS, 2, ALL),
    "serif": (SERIF, 2, ALL),
    "kai": ("fonts-lxgw-wenkai/usr/share/fonts/truetype/lxgw-wenkai/LXGWWenKai-Regular.ttf", 0, ALL),
    "sans-jp": (SANS, 0, JIS),
    "serif-jp": (SERIF, 0, JIS),
    "kai-jp": ("fonts-klee/usr/share/fonts/truetype/klee/KleeOne-Regular.ttf", 0, JIS),
    "sans-tw": (SANS, 3, BIG5),
    "serif-tw": (SERIF, 3, BIG5),
    "serif-hk": (SERIF, 4, BIG5),
    "serif-kr": (SERIF, 1, [("euc_kr", 0xCAA1, 0xFDFE)]),
}
# These builds of Noto Sans keep each stroke as a contour of its own.
STROKE_FONTS = {
    "cn": ("SC", "0.4.4"),
    "tw": ("TC", "0.4.3"),
    "hk": ("HK", "0.4.3"),
    "jp": ("JP", "0.4.4"),
    "kr": ("KR", "0.4.3"),
}
# As `Region::with_fallbacks` has them.
FALLBACKS = {"cn": [], "tw": ["cn"], "hk": ["tw", "cn"], "jp": ["cn"], "kr": ["jp", "cn"]}
ALL_HANGUL = range(0xAC00, 0xD7A4)
JAMO = range(0x3131, 0x3164)
RANGES = [(0x21, 0x7E), (0xA1, 0xFF), (0x2013, 0x2026), (0x3001, 0x301C), (0x30FB, 0x30FC), (0xFF01, 0xFF5E)]


def characters(letters: Codes) -> set[int]:
    text = "".join(chr(code) for first, last in RANGES for code in range(first, last + 1))
    for encoding, first, last in SYMBOLS + letters:
        text += "".join(code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return {ord(char) for char in text if unicodedata.category(char)[0] not in "CZ"}


def is_han(code: int) -> bool:
    return 0x3400 <= code <= 0x4DBF or 0x4E00 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF or code >= 0x20000


def rename(font: TTFont, family: str) -> None:
    """A subset is a modified version, which may not keep a reserved font name."""
    names, postscript = font["name"], family.replace(" ", "")
    for name_id in (1, 2, 3, 4, 6, 16, 17):
        names.removeNames(nameID=name_id)
    for name_id, text in {1: family, 2: "Regular", 3: postscript, 4: family, 6: postscript}.items():
        names.setName(text, name_id, 3, 1, 0x409)
    if "CFF " in font:
        cff = font["CFF "].cff
        cff.fontNames = [postscript]
        cff.topDictIndex[0].FullName = cff.topDictIndex[0].FamilyName = family


def save(font: TTFont, codes: set[int], family: str, output: Path) -> None:
    options = subset.Options(layout_features=[], hinting=False, desubroutinize=True, name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "VORG", "vhea", "vmtx", "STAT"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    rename(font, family)
    font.flavor = "woff2"
    font.save(output)
    # The catalogue reads this, so that it need not unpack the font.
    output.with_suffix(".txt").write_text("".join(map(chr, sorted(font.getBestCmap()))), encoding="utf-8")


def stroke_font(region: str) -> TTFont:
    name, version = STROKE_FONTS[region]
    with download("npm", f"@expo-google-fonts/noto-sans-{name.lower()}", version) as archive:
        member = archive.extractfile(f"package/400Regular/NotoSans{name}_400Regular.ttf")
        return TTFont(io.BytesIO(member.read() if member else b""), recalcTimestamp=False, recalcBBoxes=False)


def save_stroke_fonts() -> dict[str, set[int]]:
    """Gives each region's Han characters whose forms differ from those that it falls back on."""
    folder = ASSETS / "fontgen-assets-strokes/fonts"
    glyphs: dict[str, dict[int, bytes]] = {}
    own: dict[str, set[int]] = {}
    for region, fallbacks in FALLBACKS.items():
        font = stroke_font(region)
        han = {code: name for code, name in font.getBestCmap().items() if is_han(code)}
        glyphs[region] = {code: font["glyf"].glyphs[name].data for code, name in han.items()}
        inherited = ChainMap(*(glyphs[fallback] for fallback in fallbacks))
        own[region] = {code for code, glyph in glyphs[region].items() if inherited.get(code) != glyph}
        save(font, own[region], f"Fontgen Strokes {region.upper()}", folder / f"{region}.woff2")
    save(stroke_font("kr"), {*ALL_HANGUL, *JAMO}, "Fontgen Strokes Hangul", folder / "hangul.woff2")
    return own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("data/corpus"))
    corpus: Path = parser.parse_args().corpus

    own_forms = save_stroke_fonts()
    for name, (path, face, letters) in SOURCES.items():
        style, _, region = name.partition("-")
        codes = characters(letters)
        if region in ("hk", "kr"):
            codes &= own_forms[region]
        # The kai's original lacks the rare syllables.
        if name in ("sans", "serif"):
            codes.update(ALL_HANGUL)
        font = TTFont(corpus / path, fontNumber=face, recalcTimestamp=False, recalcBBoxes=False)
        output = ASSETS / f"fontgen-assets-{'regions' if region else 'sources'}/fonts/{name}.woff2"
        save(font, codes, f"Fontgen {style.title()} {region.upper()}".strip(), output)


if __name__ == "__main__":
    main()
