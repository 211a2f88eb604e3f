#!/usr/bin/env python3
"""Rebuild crates/fontgen-data/tests/releases: glyphs drawn by Pillow the way each paper's release does it.

Needs pillow, with WOFF2 support in its FreeType.
"""

from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "crates/fontgen-data/tests/releases"
FONT = ROOT / "assets/fontgen-assets-sources/fonts/kai.woff2"
CHARACTERS = "一口永国鬱"
CANVAS, EM = 80, 50


def drawn(character: str, em: int, side: int, pen: tuple[float, float]) -> Image.Image:
    """Black on white, with `pen` on the ascender line."""
    picture = Image.new("L", (side, side), 255)
    ImageDraw.Draw(picture).text((round(pen[0]), round(pen[1])), character, 0, ImageFont.truetype(FONT, em))
    return picture


def lf_font(character: str) -> Image.Image:
    _, _, width, height = ImageFont.truetype(FONT, 150).getbbox(character)
    side = int(max(width, height)) + 40
    picture = drawn(character, 150, side, ((side - width) // 2, (side - height) // 2))
    return picture.resize((128, 128), Image.Resampling.BILINEAR)


def dg_font(character: str, shift: tuple[float, float] = (0, 0)) -> Image.Image:
    margin = (CANVAS - EM) / 2
    return drawn(character, EM, CANVAS, (margin + shift[0], margin + shift[1]))


def cf_shift() -> tuple[float, float]:
    """Half the mean difference between opposite margins, over one row of GB2312 in every eight."""
    characters = b"".join(bytes([row, cell]) for row in range(0xB0, 0xF8, 8) for cell in range(0xA1, 0xFF))
    boxes = [box for text in characters.decode("gb2312") if (box := ImageChops.invert(dg_font(text)).getbbox())]
    across, down = ([CANVAS - box[axis + 2] - box[axis] for box in boxes] for axis in (0, 1))
    x, y = (sum(gap for gap in gaps if abs(gap) >= 2) / len(gaps) / 2 for gaps in (across, down))
    return x, y


def main() -> None:
    shift = cf_shift()
    for index, character in enumerate(CHARACTERS):
        pictures = {
            f"lf-font/{ord(character):04X}.png": lf_font(character),
            f"dg-font/id_0/{index:04}.png": dg_font(character).convert("RGB"),
            f"cf-font/id_0/{index:04}.png": dg_font(character, shift).convert("RGB"),
        }
        for name, picture in pictures.items():
            (OUTPUT / name).parent.mkdir(parents=True, exist_ok=True)
            picture.save(OUTPUT / name)


if __name__ == "__main__":
    main()
