#!/usr/bin/env python3
"""Rebuild the bundled source fonts from the fetched corpus. Needs fonttools and brotli."""

import argparse
import unicodedata
from pathlib import Path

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
}
ALL_HANGUL = range(0xAC00, 0xD7A4)
RANGES = [(0x21, 0x7E), (0xA1, 0xFF), (0x2013, 0x2026), (0x3001, 0x301C), (0x30FB, 0x30FC), (0xFF01, 0xFF5E)]


def characters(letters: Codes) -> set[int]:
    text = "".join(chr(code) for first, last in RANGES for code in range(first, last + 1))
    for encoding, first, last in SYMBOLS + letters:
        text += "".join(code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return {ord(char) for char in text if unicodedata.category(char)[0] not in "CZ"}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("data/corpus"))
    corpus: Path = parser.parse_args().corpus

    options = subset.Options(layout_features=[], hinting=False, desubroutinize=True, name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "VORG", "vhea", "vmtx"]
    for name, (path, face, letters) in SOURCES.items():
        font = TTFont(corpus / path, fontNumber=face, recalcTimestamp=False, recalcBBoxes=False)
        subsetter = subset.Subsetter(options)
        # The kai's original lacks the rare syllables.
        subsetter.populate(unicodes=characters(letters).union(ALL_HANGUL if name in ("sans", "serif") else []))
        subsetter.subset(font)
        style, _, region = name.partition("-")
        rename(font, f"Fontgen {style.title()} {region.upper()}".strip())
        font.flavor = "woff2"
        output = ASSETS / f"fontgen-assets-{'regions' if region else 'sources'}/fonts/{name}.woff2"
        font.save(output)
        # The catalogue reads this, so that it need not unpack the font.
        output.with_suffix(".txt").write_text("".join(map(chr, sorted(font.getBestCmap()))), encoding="utf-8")


if __name__ == "__main__":
    main()
