#!/usr/bin/env python3
"""Compose pages of ordinary paper from real handwriting, and count the characters that `fontgen scan` cuts from them.

Usage: measure_pages.py FONTGEN FIRST_SEED COUNT WRITER...
Each writer is a folder of at least 70 scans that are named like 永.png.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from designs import ROOT
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageFilter

# The synthetic photos are shared with the checks.
sys.path.append(str(ROOT / "tests/external"))
import photos

# In pixels, at 20 to the millimetre.
PAGE, MARGIN, SIZE = (2000, 2400), 150, 140
RULES = [(200, 60, 60), (110, 150, 210), (90, 160, 110), (140, 140, 140), (30, 30, 30)]


def ink_of(path: Path) -> Image.Image:
    """White on black, and cropped."""
    grey = np.asarray(Image.open(path).convert("L"), np.float32)
    paper = np.percentile(grey, 80)
    depth = (paper - grey) / (paper - np.percentile(grey[grey < paper - 40], 25))
    ink = Image.fromarray(np.uint8(255 * (1.6 * depth - 0.35).clip(0, 1)))
    # Specks of dust are no part of a character.
    crowded = ink.filter(ImageFilter.BoxBlur(3)).point(lambda value: 255 * (value > 36))
    ink = ImageChops.darker(ink, crowded.filter(ImageFilter.MaxFilter(5)))
    return ink.crop(ink.point(lambda value: 255 * (value > 127)).getbbox())


def compose(inks: dict[str, Image.Image], random: Generator) -> tuple[Image.Image, str]:
    """A page, and what is written on it. A fifth of the pages are in columns."""
    is_column, paper = random.random() < 0.2, random.choice(["plain", "ruled", "squared"])
    scale = SIZE / np.median([max(ink.size) for ink in inks.values()])
    pitch, gap = SIZE * random.uniform(1.35, 1.7), SIZE * random.uniform(0.03, 0.3)
    length, breadth = PAGE[::-1] if is_column else PAGE
    pool = random.choice(list(inks), 70, replace=False)
    ink, text, lean = Image.new("L", PAGE), "", random.uniform(-0.03, 0.03)
    for row in np.arange(MARGIN + pitch / 2, breadth - MARGIN - pitch / 2, pitch)[:8]:
        at, slope = MARGIN + random.uniform(0, 40), lean + random.uniform(-0.008, 0.008)
        while at < length - MARGIN - SIZE:
            char = str(random.choice(pool))
            own = inks[char].resize(tuple(round(side * scale) for side in inks[char].size), Image.Resampling.BICUBIC)
            along, across = own.size[::-1] if is_column else own.size
            middle = row + slope * (at - length / 2) + random.normal(0, 4)
            corner = (breadth - middle - across / 2, at) if is_column else (at, middle - across / 2)
            ink.paste(255, (round(corner[0]), round(corner[1])), own)
            # Neighbours overlap where this is negative.
            at += along + gap + random.uniform(-0.1, 0.08) * SIZE
            text += char
        text += "\n"

    page = Image.new("RGB", PAGE, tuple(random.integers([235, 230, 205], [255, 250, 250])))
    draw, colour, width = ImageDraw.Draw(page), RULES[random.integers(len(RULES))], int(random.integers(3, 6))
    for at in np.arange(MARGIN + 0.9 * pitch / 2 + SIZE / 2, max(PAGE), pitch) if paper != "plain" else []:
        if not is_column or paper == "squared":
            draw.line((0, at, PAGE[0], at), colour, width)
        if is_column or paper == "squared":
            draw.line((PAGE[0] - at, 0, PAGE[0] - at, PAGE[1]), colour, width)
    pen = Image.new("RGB", PAGE, list(photos.PENS.values())[random.integers(3)])
    return ImageChops.darker(page, Image.composite(pen, Image.new("RGB", PAGE, "white"), ink)), text


def typed(text: str, others: list[str], random: Generator) -> str:
    """A third of the texts have no line breaks, and half are off by one character."""
    chars = list(text.replace("\n", "") if random.random() < 1 / 3 else text)
    at = int(random.integers(len(chars)))
    other = str(random.choice(others))
    chars[at] = [other, "", other + chars[at], *[chars[at]] * 3][random.integers(6)]
    return "".join(chars)


def difference(cut: Image.Image, real: Image.Image) -> float:
    """The larger of the shares of stray and of lost ink: that over a twentieth of the size from the other's."""

    def fitted(ink: Image.Image) -> np.ndarray:
        crop = ink.crop(ink.point(lambda value: 255 * (value > 127)).getbbox())
        return np.pad(np.asarray(crop.resize((80, 80), Image.Resampling.BILINEAR)), 12)

    def far(own: np.ndarray, other: np.ndarray) -> float:
        near = np.asarray(Image.fromarray(other).filter(ImageFilter.MaxFilter(9))) > 80
        return float(np.mean(~near[own > 127]))

    # A tilted camera shears and turns each character a little.
    goal, room = fitted(real), Image.new("L", (200, 200))
    room.paste(cut.resize((160, 160), Image.Resampling.BILINEAR), (20, 20))
    least = 1.0
    for x, y in sorted(((x, y) for x in (0, -0.1, 0.1) for y in (0, -0.1, 0.1)), key=lambda pair: np.hypot(*pair)):
        sheared = room.transform(room.size, Image.Transform.AFFINE, (1, x, -100 * x, y, 1, -100 * y))
        own = fitted(sheared)
        least = min(least, max(far(own, goal), far(goal, own)))
        if least < 0.01:
            break
    return least


def main(fontgen: str, first: str, count: str, *folders: str) -> None:
    writers = [{path.stem: ink_of(path) for path in sorted(Path(folder).glob("?.*"))} for folder in folders]
    totals = Counter[str]()
    for seed in range(int(first), int(first) + int(count)):
        random, inks = np.random.default_rng(seed), writers[seed % len(writers)]
        page, text = compose(inks, random)
        shot = photos.Shot(3, random.uniform(-8, 8), random.uniform(0, 20), 0.95, 0, random.choice([1, 0.6]))
        with tempfile.TemporaryDirectory() as folder:
            photo, output = Path(folder) / "page.jpg", Path(folder) / "cut"
            photos.photograph(page, shot, random, photo)
            photo.with_suffix(".txt").write_text(typed(text, list(inks), random), "utf-8")
            subprocess.run([fontgen, "scan", photo, "-o", output], capture_output=True)
            cuts = {chr(int(path.stem[2:], 16)): ImageChops.invert(Image.open(path)) for path in output.glob("*.png")}
        verdicts = dict.fromkeys(text.replace("\n", ""), "left out")
        for char, cut in cuts.items():
            off = difference(cut, inks[char])
            is_other = off > 0.1 and any(difference(cut, inks[other]) < off / 2 for other in verdicts)
            verdicts[char] = "wrong" if is_other or char not in verdicts else "whole" if off <= 0.03 else "flawed"
        totals.update(verdicts.values())
        faults = "".join(f" {char} {verdict};" for char, verdict in verdicts.items() if verdict != "whole")
        print(f"{seed}: {len(verdicts)} characters;{faults}", flush=True)
    print(", ".join(f"{100 * number / totals.total():.2f}% {verdict}" for verdict, number in totals.most_common()))


if __name__ == "__main__":
    main(*sys.argv[1:])
