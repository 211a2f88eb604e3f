"""Synthetic photos of filled templates: PDFium prints the page, FreeType writes on it, and a seed does the rest."""

import math
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import pypdfium2
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter, ImageFont

# As docs/formats.md gives the form, in millimetres.
FORM = np.array([190, 259])
BOX, OVERSHOOT = 22, 2
# Pixels to the millimetre: of the printed page, and of what `fontgen scan` writes.
PRINTED, CUT = 20, 10
PENS = {"black": (25, 25, 30), "blue": (35, 60, 170), "pencil": (125, 125, 130)}
# The EXIF orientations that a phone writes, with how the stored pixels are then turned.
STORED = {1: None, 3: Image.Transpose.ROTATE_180, 6: Image.Transpose.ROTATE_90, 8: Image.Transpose.ROTATE_270}

# For each filled box's character, a mask of its ink.
Truth = dict[str, np.ndarray]


def box_corner(index: int) -> np.ndarray:
    return np.array([8 + 31.6 * (index % 6), 19 + 28.4 * (index // 6)])


def print_pages(fontgen: str | Path, path: Path, text: str, paper: str) -> list[Image.Image]:
    """The characters go into the boxes in code point order."""
    subprocess.run([fontgen, "template", "--text", text, "--paper", paper, "-o", path], check=True, capture_output=True)
    pages = pypdfium2.PdfDocument(path)
    return [page.render(scale=PRINTED * 25.4 / 72).to_pil().convert("L") for page in pages]


def noise(random: Generator, size: tuple[int, int], grain: int) -> Image.Image:
    """Smooth, from 0 to 1, with features of `grain` pixels."""
    coarse = random.integers(0, 256, (size[1] // grain + 2, size[0] // grain + 2), dtype=np.uint8)
    return Image.fromarray(coarse).resize(size, Image.Resampling.BILINEAR)


def write(
    page: Image.Image, characters: Sequence[str], font_path: Path, pen: str, random: Generator
) -> tuple[Image.Image, Truth]:
    """The filled page, and the ink that each filled box should give back."""
    side, margin = (BOX + 2 * OVERSHOOT) * PRINTED, (np.array(page.size) / PRINTED - FORM) / 2
    ink, truth = Image.new("L", page.size), {}
    for index, char in enumerate(characters):
        if index and random.random() < 0.1:
            continue
        font = ImageFont.truetype(font_path, round(random.uniform(17, 21) * PRINTED))
        drawn = Image.new("L", (2 * side, 2 * side))
        ImageDraw.Draw(drawn).text((side, side), char, 255, font, anchor="mm")
        drawn = drawn.crop(drawn.getbbox())
        room = np.maximum(BOX * PRINTED - np.array(drawn.size), 0)
        corner = room * random.uniform(0.3, 0.7, 2)
        if random.random() < 0.25:
            # It touches one side of the box, or crosses it by up to a millimetre.
            axis, over = random.integers(2), random.uniform(0, PRINTED)
            corner[axis] = random.choice([-over, BOX * PRINTED - drawn.size[axis] + over])
        cut = Image.new("L", (side, side))
        cut.paste(drawn, tuple(np.round(corner + OVERSHOOT * PRINTED).astype(int)))
        ink.paste(cut, tuple(np.round((margin + box_corner(index) - OVERSHOOT) * PRINTED).astype(int)))
        truth[char] = np.asarray(cut.reduce(PRINTED // CUT)) >= 128
    if pen == "pencil":
        ink = Image.composite(ink, ink.point(lambda value: value * 0.75), noise(random, page.size, 3))
    paper = tuple(random.integers([235, 230, 205], [255, 250, 250]))
    printed = Image.composite(Image.new("RGB", page.size, paper), Image.new("RGB", page.size, (20, 20, 20)), page)
    return Image.composite(Image.new("RGB", page.size, PENS[pen]), printed, ink), truth


def bend(page: Image.Image, millimetres: float) -> Image.Image:
    """With its middle so far lower than its sides."""
    width, height = page.size
    edges = [(x, millimetres * PRINTED * math.sin(math.pi * x / width)) for x in range(0, width + 40, 40)]
    strips = [
        ((x, 0, to, height), (x, -y, x, height - y, to, height - end, to, -end))
        for (x, y), (to, end) in pairwise(edges)
    ]
    return page.transform(page.size, Image.Transform.MESH, strips, Image.Resampling.BILINEAR)


@dataclass
class Shot:
    megapixels: float = 3
    # In degrees. The page is turned, and then leans away from the camera in some direction.
    turn: float = 0
    lean: float = 0
    # The share of the frame that the page spans. Over 1, it is cut off.
    fill: float = 0.9
    # In millimetres on the page, beside the lens's own 0.6 px.
    blur: float = 0
    # The share of the light that is left in the shadow.
    shadow: float = 1
    orientation: int = 1
    shift: tuple[float, float] = (0, 0)

    @classmethod
    def draw(cls, random: Generator, megapixels: float) -> Self:
        return cls(
            megapixels=megapixels,
            turn=90 * random.integers(4) + random.uniform(-8, 8),
            lean=random.choice([25, random.uniform(0, 25)]),
            fill=random.uniform(0.8, 0.97),
            blur=random.uniform(0, 0.1),
            shadow=random.choice([1, random.uniform(0.4, 0.7), random.uniform(0.4, 0.7)]),
            orientation=random.choice(list(STORED)),
        )


def project(page_size: tuple[int, int], shot: Shot, random: Generator) -> tuple[tuple[int, int], np.ndarray]:
    """The frame's size, and the page's corners in it, seen from 35 cm."""
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 0.5) * page_size / PRINTED
    flat = (corners[:, 0] + 1j * corners[:, 1]) * np.exp(1j * math.radians(shot.turn))
    away, lean = np.exp(1j * random.uniform(0, 2 * math.pi)), math.radians(shot.lean)
    along = flat / away
    seen = (along.real * math.cos(lean) + 1j * along.imag) / (350 + along.real * math.sin(lean)) * away
    points = np.stack([seen.real, seen.imag], 1)
    points -= (points.max(0) + points.min(0)) / 2
    extent = 2 * points.max(0)
    frame = np.array([4, 3] if extent[0] > extent[1] else [3, 4]) * math.sqrt(shot.megapixels * 1e6 / 12)
    return tuple(frame.astype(int).tolist()), points * shot.fill * min(frame / extent) + frame * (
        0.5 + np.array(shot.shift)
    )


def photograph(page: Image.Image, shot: Shot, random: Generator, path: Path) -> None:
    size, corners = project(page.size, shot, random)
    scale = np.linalg.norm(corners[2] - corners[0]) / np.hypot(*page.size)
    page = page.reduce(max(1, round(0.7 / scale)))
    own = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.size
    rows = [
        row
        for (x, y), (u, v) in zip(corners, own, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    mapping = np.linalg.solve(np.array(rows), own.flatten()).tolist()
    seen = page.convert("RGBA").transform(size, Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BILINEAR)
    wood = [Image.new("RGB", size, tuple(random.integers(20, 230, 3))) for _ in range(2)]
    photo = Image.composite(wood[0], wood[1], noise(random, size, max(size) // 150))
    photo.paste(seen, mask=seen)
    photo = photo.filter(ImageFilter.GaussianBlur(math.hypot(0.6, shot.blur * scale * PRINTED)))

    y, x = np.mgrid[-0.5:0.5:600j, -0.5:0.5:600j]
    angle, slope = random.uniform(0, 2 * math.pi), random.uniform(-0.25, 0.25, 2)
    across, along = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    beyond = (across - random.uniform(-0.2, 0.2)) / random.uniform(0.005, 0.04)
    beyond += random.uniform(0, 2) * np.sin(8 * along)
    light = (0.85 + slope[0] * x + slope[1] * y) * (1 - (1 - shot.shadow) * np.clip(beyond + 0.5, 0, 1))
    light = Image.fromarray(np.uint8(255 * light.clip(0, 1))).resize(size, Image.Resampling.BILINEAR)
    lit = np.asarray(Image.composite(photo, Image.new("RGB", size), light), np.int16)
    grain = np.resize(random.normal(0, 3, 1_000_003).round().astype(np.int16), lit.shape)
    photo, exif = Image.fromarray((lit + grain).clip(0, 255).astype(np.uint8)), Image.Exif()
    exif[0x0112] = int(shot.orientation)
    if (turn := STORED[shot.orientation]) is not None:
        photo = photo.transpose(turn)
    photo.save(path, quality=int(random.integers(80, 96)), exif=exif)


def faults(folder: Path, truth: Truth) -> tuple[list[str], float]:
    """What is wrong with the pictures that `fontgen scan` wrote, and their least IoU."""
    found = {chr(int(path.stem[2:], 16)): np.asarray(Image.open(path)) < 128 for path in folder.iterdir()}
    wrong = [f"{char} is {'missing' if char in truth else 'not empty'}" for char in found.keys() ^ truth.keys()]
    least = 1.0
    for char in found.keys() & truth.keys():
        down, across = np.round(np.argwhere(found[char]).mean(0) - np.argwhere(truth[char]).mean(0)).astype(int)
        shifted = (np.roll(truth[char], (down + y, across + x), (0, 1)) for y in range(-2, 3) for x in range(-2, 3))
        iou, real = max(
            ((np.sum(found[char] & real) / np.sum(found[char] | real), real) for real in shifted),
            key=lambda pair: pair[0],
        )
        # A trace of the form is ink that is over 0.4 mm from any that was written.
        near = np.any([np.roll(real, (y, x), (0, 1)) for y in range(-4, 5) for x in range(-4, 5)], 0)
        traces, least = np.sum(found[char] & ~near), min(least, iou)
        if iou < 0.85 or traces:
            wrong.append(f"{char} has IoU {iou:.2f} and {traces} stray pixels")
    return wrong, least
