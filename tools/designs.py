"""The held-out designs of the fetched corpus, and pictures of a font's glyphs."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import freetype
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Design:
    name: str
    script: str
    path: Path
    # Those of GB2312 or KS X 1001 that have an outline.
    letters: list[str]


def letters(path: Path, script: str) -> list[str]:
    encoding, last = ("gb2312", 0xF7FE) if script == "han" else ("euc_kr", 0xC8FE)
    codes = (code.to_bytes(2) for code in range(0xB0A1, last + 1) if code & 0xFF >= 0xA1)
    face, found = freetype.Face(str(path)), []
    for char in "".join(code.decode(encoding, "ignore") for code in codes):
        if face.get_char_index(char):
            face.load_char(char, freetype.FT_LOAD_NO_SCALE)
            found += [char] * (face.glyph.outline.n_contours > 0)
    return found


def held_out_designs() -> list[Design]:
    """Each by its middle face, as in `fontgen eval`."""
    with (ROOT / "corpus/fonts.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["split"] == "test"]
    designs = []
    for name, group in groupby(rows, lambda row: row["design"]):
        faces = list(group)
        face = faces[(len(faces) - 1) // 2]
        path = ROOT / "data/corpus" / face["package"] / face["path"]
        designs.append(Design(name, face["use"], path, letters(path, face["use"])))
    return designs


def draw(path: Path, chars: Iterable[str], em: int) -> list[Image.Image]:
    """White on black, `em` pixels to the em, with the size and baseline that the font gives each glyph."""
    font, pictures = ImageFont.truetype(path, em), []
    for char in chars:
        picture = Image.new("L", (em * 4 // 3, em * 4 // 3))
        ImageDraw.Draw(picture).text((em // 6, em), char, 255, font, anchor="ls")
        pictures.append(picture)
    return pictures
