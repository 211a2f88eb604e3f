#!/usr/bin/env python3
"""Rebuild the bundled source fonts from the fetched corpus. Needs fonttools and brotli."""

import argparse
import unicodedata
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

OUTPUT = Path(__file__).resolve().parent.parent / "crates" / "fontgen-assets-sources" / "fonts"
NOTO = "usr/share/fonts/opentype/noto"
SOURCES = {
    "sans": (f"fonts-noto-cjk/{NOTO}/NotoSansCJK-Regular.ttc", 2),
    "serif": (f"fonts-noto-cjk-extra/{NOTO}/NotoSerifCJK-Medium.ttc", 2),
    "kai": ("fonts-lxgw-wenkai/usr/share/fonts/truetype/lxgw-wenkai/LXGWWenKai-Regular.ttf", 0),
}
# First and last two-byte code: GB2312 with its symbol rows, common Big5, JIS X 0208's kanji, KS X 1001's Hangul.
NATIONAL = [
    ("gb2312", 0xA1A1, 0xA5FE),
    ("gb2312", 0xA8A1, 0xA8BA),
    ("gb2312", 0xB0A1, 0xF7FE),
    ("big5", 0xA440, 0xC67E),
    ("euc_jp", 0xB0A1, 0xF4A6),
    ("euc_kr", 0xB0A1, 0xC8FE),
]
ALL_HANGUL = range(0xAC00, 0xD7A4)
RANGES = [(0x21, 0x7E), (0xA1, 0xFF), (0x2013, 0x2026), (0x3001, 0x301C), (0x30FB, 0x30FC), (0xFF01, 0xFF5E)]


def characters() -> set[int]:
    text = "".join(chr(code) for first, last in RANGES for code in range(first, last + 1))
    for encoding, first, last in NATIONAL:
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
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for name, (path, face) in SOURCES.items():
        font = TTFont(corpus / path, fontNumber=face, recalcTimestamp=False, recalcBBoxes=False)
        subsetter = subset.Subsetter(options)
        # Only the smallest font has room for the rare syllables: a crate holds at most 10 MB.
        subsetter.populate(unicodes=characters().union(ALL_HANGUL if name == "sans" else []))
        subsetter.subset(font)
        rename(font, f"Fontgen {name.title()}")
        font.flavor = "woff2"
        font.save(OUTPUT / f"{name}.woff2")


if __name__ == "__main__":
    main()
