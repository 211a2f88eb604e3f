#!/usr/bin/env python3
"""Rebuild the sample photo, and the pictures of handwriting and of completion.

Usage: make_illustrations.py FONTGEN. It needs the fetched corpus.
"""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from designs import ROOT, Design, held_out_designs
from fontTools import subset
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

# The synthetic photos are shared with the checks.
sys.path.append(str(ROOT / "tests/external"))
import photos

WRITTEN = sorted(
    "永和家好海花道地的是我想新雪春感" + "山水天人心手日月林雨村森明走金食高路名秋夜星河朝歌送草茶院信意光"
)
POEM = ["春江潮水连海平，", "海上明月共潮生。", "滟滟随波千万里，", "何处春江无月明！"]
NEW = "#0055b0"


def handwriting(fontgen: str, folder: Path, hand: Path) -> None:
    random, photo = np.random.default_rng(3), ROOT / "examples/references/photo.jpg"
    [page] = photos.print_pages(fontgen, folder / "page.pdf", "".join(WRITTEN), "a4")
    page, _ = photos.write(page, WRITTEN, hand, "blue", random)
    photos.photograph(page, photos.Shot(2, turn=-4, lean=18, shadow=0.6), random, folder / "photo.jpg")
    Image.open(folder / "photo.jpg").save(photo, quality=70, optimize=True)
    subprocess.run([fontgen, "generate", photo, "--text", "".join(POEM), "-o", folder / "me.ttf"], check=True)
    picture, font = Image.new("RGB", (1060, 560), "white"), ImageFont.truetype(folder / "me.ttf", 72)
    picture.paste(Image.open(photo).resize((420, 560), Image.Resampling.LANCZOS))
    for row, line in enumerate(POEM):
        ImageDraw.Draw(picture).text((470, 140 + 110 * row), line, "black", font, anchor="ls")
    picture.save(ROOT / "docs/images/handwriting.jpg", quality=85, optimize=True)


def completion(fontgen: str, folder: Path, designs: list[Design]) -> None:
    """For each design, three random characters that were taken out and completed, each before the real glyph."""
    picture = Image.new("RGB", (6 * 265 + 60, 275 * len(designs)), "white")
    for row, design in enumerate(designs):
        font, subsetter = TTFont(design.path), subset.Subsetter(subset.Options(layout_features=[]))
        taken = "".join(np.random.default_rng(row).choice(design.letters, 3, replace=False))
        subsetter.populate(unicodes=font.getBestCmap().keys() - set(map(ord, taken)))
        subsetter.subset(font)
        font.flavor = None
        font.save(folder / "lacking.ttf")
        completed = folder / f"{design.name}.ttf"
        subprocess.run([fontgen, "complete", folder / "lacking.ttf", "--text", taken, "-o", completed], check=True)
        for column, (char, (path, colour)) in enumerate(product(taken, [(completed, NEW), (design.path, "black")])):
            place = (10 + 265 * column + 20 * (column // 2), 225 + 275 * row)
            ImageDraw.Draw(picture).text(place, char, colour, ImageFont.truetype(path, 250), anchor="ls")
    picture.quantize(32).save(ROOT / "docs/images/own-parts.png", optimize=True)


if __name__ == "__main__":
    designs = {design.name: design for design in held_out_designs()}
    with tempfile.TemporaryDirectory() as folder:
        handwriting(sys.argv[1], Path(folder), designs["yomogi"].path)
        completion(sys.argv[1], Path(folder), [designs[name] for name in ["reggae", "kaisei", "gugi", "bm-jua"]])
