#!/usr/bin/env python3
"""Rebuild crates/fontgen-data/tests/pictures: 王 in formats that the tests cannot write. Needs pillow-heif."""

from designs import ROOT
from PIL import Image, ImageDraw
from pillow_heif import register_heif_opener

OUTPUT = ROOT / "crates/fontgen-data/tests/pictures"
BARS = [(24, 20, 103, 27), (32, 60, 95, 67), (16, 100, 111, 107), (60, 20, 67, 107)]


def main() -> None:
    register_heif_opener()
    OUTPUT.mkdir(exist_ok=True)
    picture, blank = (Image.new("RGB", (128, 128), (250, 245, 225)) for _ in range(2))
    for bar in BARS:
        ImageDraw.Draw(picture).rectangle(bar, (30, 40, 120))
    picture.save(OUTPUT / "plain.png")
    picture.save(OUTPUT / "photo.heic", quality=80)
    picture.save(OUTPUT / "scan.pdf", save_all=True, append_images=[blank])
    picture.quantize(16).save(OUTPUT / "palette.tif", compression="tiff_lzw")
    picture.quantize(16).save(OUTPUT / "big-palette.tif", big_tiff=True)
    pages = [page.convert("L").point(lambda grey: 255 * (grey > 128), "1") for page in (picture, blank)]
    pages[0].save(OUTPUT / "fax.tif", compression="group4", save_all=True, append_images=pages[1:])


if __name__ == "__main__":
    main()
