#!/usr/bin/env python3
"""Generate each test design from 16 reference pictures, and compare 200 other characters with the real font.

It needs the fetched corpus. docs/results.md defines the figures.
"""

import argparse
import math
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from designs import ROOT, Design, draw, held_out_designs, letters
from fetch_corpus import download
from PIL import Image, ImageOps

SOURCES = [ROOT / f"assets/fontgen-assets-sources/fonts/{name}.woff2" for name in ["sans", "serif", "kai"]]
REFERENCES, REFERENCE_SIDE = 16, 256
SCORED, SIDE = 200, 96
# The share of the canvas that a font's median glyph spans, as in a pack.
SPAN = 0.8
# The sheet's designs in a row, and its characters of each.
SHEET_COLUMNS, SHEET_CHARACTERS = 3, 5
# Fontsource packages that are not in the corpus, and that no setting was chosen on.
OUTSIDE = {
    "han": "hachi-maru-pop@5.3.0 hina-mincho@5.2.8 new-tegomin@4.5.9 potta-one@5.3.0 rocknroll-one@5.3.0 "
    "yuji-syuku@5.3.0 zen-kurenaido@5.3.0",
    "hangul": "cute-font@5.2.8 dongle@5.2.7 gamja-flower@5.3.0 gowun-dodum@5.3.0 hi-melody@5.3.0 "
    "single-day@5.3.1 song-myung@5.2.8 stylish@5.3.1",
}

# From a glyph to the text that it is read as.
Reader = Callable[[np.ndarray], str]


@dataclass
class Scores:
    l1_ratio: float
    ink_error: float
    blanks: int
    # The shares of the generated and of the real glyphs that are read correctly.
    read: tuple[float, float] | None

    def row(self, name: str) -> str:
        read = " | ".join(f"{share:.1%}" for share in self.read) if self.read else "– | –"
        return f"| {name} | {self.l1_ratio:.3f} | {self.ink_error:.3f} | {self.blanks} | {read} |"


def summary(rows: list[Scores]) -> Scores:
    """The means, and the sum of the blanks."""
    reads = [row.read for row in rows if row.read]
    return Scores(
        statistics.mean(row.l1_ratio for row in rows),
        statistics.mean(row.ink_error for row in rows),
        sum(row.blanks for row in rows),
        tuple(np.mean(reads, axis=0)) if reads else None,
    )


def outside_designs(script: str) -> list[Design]:
    """Fetched with `npm`, and kept in data/outside."""
    subset, designs = "japanese" if script == "han" else "korean", []
    for package in OUTSIDE[script].split():
        name, version = package.split("@")
        path = ROOT / f"data/outside/{name}-{subset}-400-normal.woff"
        if not path.is_file():
            with download("npm", f"@fontsource/{name}", version) as archive:
                content = archive.extractfile(f"package/files/{path.name}")
                assert content, f"{path.name} is not a file"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
        designs.append(Design(name, script, path, letters(path, script)))
    return designs


def ocr_reader() -> Reader:
    from rapidocr import RapidOCR

    # A square input: the default pads each picture to a whole line, which is far slower.
    ocr = RapidOCR(params={"Global.log_level": "error", "Rec.rec_img_shape": [3, 48, 48]})

    def read(glyph: np.ndarray) -> str:
        result = ocr(np.array(picture_of(glyph).convert("RGB")), use_det=False, use_cls=False)
        # A result in which nothing was read may have no texts.
        return "".join(getattr(result, "txts", None) or []).strip()

    return read


def picture_of(glyph: np.ndarray) -> Image.Image:
    return Image.fromarray((255 * (1 - glyph)).round().astype(np.uint8))


def framed(path: Path, chars: list[str]) -> np.ndarray:
    """Ink from 0 to 1. One scale and shift for the whole font centres its median glyph and makes it span `SPAN`."""
    # At three times the size, so that hinting and rounding do not matter.
    pictures = draw(path, chars, 3 * SIDE)
    left, top, right, bottom = np.array([box for picture in pictures if (box := picture.getbbox())]).T
    side = round(np.median(np.maximum(right - left, bottom - top)) / SPAN)
    x, y = round((np.median(left + right) - side) / 2), round((np.median(top + bottom) - side) / 2)
    crops = (picture.crop((x, y, x + side, y + side)) for picture in pictures)
    return np.array([crop.resize((SIDE, SIDE), Image.Resampling.HAMMING) for crop in crops]) / 255


def generate(fontgen: Path, design: Design, references: list[str], chars: list[str]) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        pictures, font = Path(folder) / "references", Path(folder) / "generated.ttf"
        pictures.mkdir()
        for char, picture in zip(references, draw(design.path, references, REFERENCE_SIDE * 3 // 4), strict=True):
            ImageOps.invert(picture).save(pictures / f"{char}.png")
        # The mainland's forms are those of SOURCES.
        options = ["--text", "".join(chars), "--region", "mainland", "--no-own-parts", "-o", str(font)]
        subprocess.run([fontgen, "--quiet", "generate", pictures, *options], check=True, stdout=subprocess.DEVNULL)
        return framed(font, chars)


def share_read(read: Reader, glyphs: np.ndarray, chars: list[str]) -> float:
    return statistics.mean(read(glyph) == char for glyph, char in zip(glyphs, chars, strict=True))


def measure(fontgen: Path, designs: list[Design], read: Reader | None) -> list[Image.Image]:
    """Print the rows of designs of one script, and return a sample of each for the sheet."""
    shared = sorted(set.intersection(*(set(design.letters) for design in designs)))
    chosen = random.Random(0).sample(shared, REFERENCES + SCORED)
    references, chars = chosen[:REFERENCES], chosen[REFERENCES:]
    sources = [framed(path, chars) for path in SOURCES]
    rows, samples = [], []
    for design in designs:
        generated, real = generate(fontgen, design, references, chars), framed(design.path, chars)
        scores = Scores(
            l1_ratio=np.abs(generated - real).mean() / min(np.abs(source - real).mean() for source in sources),
            ink_error=abs(math.log(generated.sum() / real.sum())),
            blanks=sum(not glyph.any() for glyph in generated),
            read=(share_read(read, generated, chars), share_read(read, real, chars)) if read else None,
        )
        print(scores.row(design.name), flush=True)
        rows.append(scores)
        samples.append(picture_of(np.block([list(generated[:SHEET_CHARACTERS]), list(real[:SHEET_CHARACTERS])])))
    print(summary(rows).row(f"**All {len(rows)}, {designs[0].script}**"), flush=True)
    return samples


def save_sheet(samples: list[Image.Image], path: Path) -> None:
    across, down = SIDE // 2, SIDE // 4
    width, height = samples[0].width + across, samples[0].height + down
    sheet = Image.new("L", (SHEET_COLUMNS * width - across, math.ceil(len(samples) / SHEET_COLUMNS) * height), 255)
    for index, sample in enumerate(samples):
        row, column = divmod(index, SHEET_COLUMNS)
        sheet.paste(sample, (column * width, row * height + down // 2))
    sheet.quantize(16).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fontgen", type=Path, help="the binary")
    parser.add_argument("--script", choices=["han", "hangul"], help="only this script's designs")
    parser.add_argument("--outside", action="store_true", help="15 fonts from outside the corpus instead; needs npm")
    parser.add_argument("--ocr", action="store_true", help="also read the Han glyphs; needs rapidocr and onnxruntime")
    parser.add_argument("--sheet", type=Path, help="a PNG file to write, with generated glyphs above the real ones")
    arguments = parser.parse_args()

    read = ocr_reader() if arguments.ocr else None
    held_out = [] if arguments.outside else held_out_designs()
    print("| Design | L1 ratio | Ink error | Blank glyphs | Read, generated | Read, real |\n|---|---|---|---|---|---|")
    samples = []
    for script in [arguments.script] if arguments.script else ["han", "hangul"]:
        designs = outside_designs(script) if arguments.outside else [one for one in held_out if one.script == script]
        # The OCR model knows no Hangul.
        samples += measure(arguments.fontgen.resolve(), designs, read if script == "han" else None)
    if arguments.sheet:
        save_sheet(samples, arguments.sheet)


if __name__ == "__main__":
    main()
