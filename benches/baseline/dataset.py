"""A dataset of PNG files, drawn with Pillow in one process for each core."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fontTools.ttLib import woff2
from PIL import Image, ImageDraw, ImageFont

from .common import ROOT

SIZE, EM = 128, 112


def unpacked_sources(folder: Path) -> list[Path]:
    """The bundled fonts without their WOFF2 packing, which not every Pillow reads."""
    for packed in (ROOT / "assets" / "fontgen-assets-sources" / "fonts").iterdir():
        woff2.decompress(packed, folder / f"{packed.stem}.ttf")
    return sorted(folder.glob("*.ttf"))


def draw(font_path: Path, characters: str, folder: Path) -> None:
    font = ImageFont.truetype(font_path, EM)
    for character in characters:
        picture = Image.new("L", (SIZE, SIZE), 255)
        ImageDraw.Draw(picture).text((SIZE / 2, SIZE / 2), character, 0, font, anchor="mm")
        picture.save(folder / f"{font_path.stem}-{ord(character):04X}.png")


def build(fonts: list[Path], characters: str, folder: Path) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with ProcessPoolExecutor(cores) as pool:
        for job in [
            pool.submit(draw, font, characters[core::cores], folder) for font in fonts for core in range(cores)
        ]:
            job.result()
