#!/usr/bin/env python3
"""Check pages as scanners and cameras really give them. PDFium prints them, and Pillow writes the files.

Usage: check_pages.py FONTGEN.
"""

import shutil
from collections.abc import Callable

import numpy as np
import photos
from cases import FONTGEN, ROOT, SOURCES, Case, gb2312, main
from fontTools.ttLib import TTFont
from photos import PRINTED, Truth
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

LETTERS = sorted(gb2312()[3:3755:39][:96])
QUICK = ["--text", "你", "--adapt-steps", "0"]
# Of the form on A4, in millimetres.
CORNER = (np.array([210, 297]) - photos.FORM) / 2


def lit(page: Image.Image, light: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Image.Image:
    """`light` takes x and y in millimetres."""
    y, x = np.indices(page.size[::-1]) * 210 / page.width
    return Image.fromarray(np.uint8(np.asarray(page) * light(x, y)))


def box(index: int, left: float = 0) -> tuple[int, int, int, int]:
    """On a page at 10 px to the millimetre."""
    x, y = np.round(10 * (CORNER + photos.box_corner(index) - (left, 0))).astype(int).tolist()
    return x, y, x + 10 * photos.BOX, y + 10 * photos.BOX


class Pages(Case):
    blank: list[Image.Image]
    pages: list[Image.Image]
    truths: list[Truth]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        hand, random = cls.unpacked(SOURCES / "kai.woff2"), np.random.default_rng(0)
        blank = photos.print_pages(FONTGEN, cls.folder / "sheet.pdf", "".join(LETTERS), "a4")
        filled = [photos.write(page, LETTERS[48 * at :][:48], hand, "black", random) for at, page in enumerate(blank)]
        cls.blank = [page.reduce(PRINTED // 10) for page in blank]
        cls.pages = [ImageOps.autocontrast(page.convert("L")).reduce(PRINTED // 10) for page, _ in filled]
        cls.truths = [truth for _, truth in filled]

    def assert_reads(self, name: str, truth: Truth) -> str:
        notes = self.fontgen("scan", name, "-o", f"{name}.cut").stderr
        self.assertEqual(photos.faults(self.folder / f"{name}.cut", truth)[0], [])
        return notes

    def test_every_page_of_a_file_a_photo_and_a_folder_is_read(self) -> None:
        first, second = self.pages
        for name in ["scan.tif", "scan.pdf"]:
            first.save(self.folder / name, save_all=True, append_images=[Image.new("L", first.size, 255), second])
        desk = Image.new("L", (2 * first.width, first.height), 90)
        desk.paste(first)
        desk.paste(second, (first.width, 0))
        desk.save(self.folder / "both.jpg", quality=90)
        (self.folder / "mixed").mkdir()
        first.save(self.folder / "mixed/first.jpg", quality=90)
        second.save(self.folder / "mixed/second.pdf")
        for name in ["scan.tif", "scan.pdf", "both.jpg", "mixed"]:
            with self.subTest(name):
                notes = self.assert_reads(name, self.truths[0] | self.truths[1])
                self.assertEqual(f"page 2 of {name}" in notes, name.startswith("scan"))

    def test_a_second_box_of_a_character_is_named_as_a_copy(self) -> None:
        self.pages[0].save(self.folder / "twice.tif", save_all=True, append_images=self.pages[:1])
        self.fontgen("scan", "twice.tif", "-o", "twice")
        names = {f"U+{ord(char):04X}{copy}.png" for char in self.truths[0] for copy in ["", " (2)"]}
        self.assertEqual({path.name for path in (self.folder / "twice").iterdir()}, names)

    def test_black_lines_folds_shadows_and_the_back_are_not_ink(self) -> None:
        page = self.pages[0]
        back = ImageOps.mirror(self.pages[1]).filter(ImageFilter.MinFilter(7)).filter(ImageFilter.GaussianBlur(3))
        for name, changed in {
            "boxes": ImageChops.darker(page, self.blank[0].point(lambda grey: 255 * (grey > 215))),
            "guides": ImageChops.darker(page, self.blank[0].point(lambda grey: 255 * (grey > 235))),
            "fold": lit(page, lambda _, y: 1 - 0.4 * np.exp(-(((y - 157) / 0.4) ** 2))),
            "shadow": lit(page, lambda x, y: np.where(x + 0.3 * y > 170, 0.35, 1)),
            "back": ImageChops.multiply(page, back.point(lambda grey: int(255 - 0.28 * (255 - grey)))),
        }.items():
            with self.subTest(name):
                changed.save(self.folder / f"{name}.png")
                self.assert_reads(f"{name}.png", self.truths[0])

    def test_crossed_out_and_spilled_boxes_are_named_and_not_taken(self) -> None:
        page, written = self.pages[0].copy(), [at for at in range(48) if LETTERS[at] in self.truths[0]]
        crossed, scribbled, spilled = written[13], written[26], written[33]
        draw, (left, top, right, bottom) = ImageDraw.Draw(page), box(crossed)
        draw.line((left + 15, top + 10, right - 10, bottom - 15), 25, 8)
        draw.line((right - 15, top + 15, left + 10, bottom - 10), 25, 8)
        left, top, _, _ = box(scribbled)
        draw.line([(left + 20 + 9 * turn, top + 20 + 180 * (turn % 2)) for turn in range(21)], 25, 9)
        ink = page.crop(box(spilled)).point(lambda grey: 255 * (grey < 128))
        page.paste(self.blank[0].crop(box(spilled)), box(spilled))
        page.paste(25, box(spilled, left=8), ink)
        page.save(self.folder / "spoiled.png")

        bad = {LETTERS[at] for at in (crossed, scribbled, spilled)}
        notes = self.fontgen("generate", "spoiled.png", *QUICK, "-o", "spoiled.ttf").stderr
        self.assertEqual(set(notes) & set(LETTERS), bad)
        self.assertEqual(self.letters("spoiled.ttf"), self.truths[0].keys() - bad)
        self.fontgen("generate", "spoiled.png", *QUICK, "--trust", LETTERS[crossed], "-o", "spoiled.ttf")
        self.assertIn(LETTERS[crossed], self.letters("spoiled.ttf"))

    def letters(self, name: str) -> set[str]:
        return set(map(chr, TTFont(self.folder / name).getBestCmap())) & set(LETTERS)

    def test_a_picture_of_a_template_carries_its_script(self) -> None:
        self.fontgen("template", "--script", "japanese", "--count", "3", "-o", "tablet.png")
        self.assertTrue((self.folder / "tablet-2.png").exists())
        page = Image.open(self.folder / "tablet.png").resize((2100, 2970))
        left, top, _, _ = box(0)
        label = ImageOps.invert(page.crop((left - 80, top, left - 15, top + 220)))
        page.paste(0, (left + 20, top + 20), ImageOps.scale(label.crop(label.getbbox()), 4))
        page.save(self.folder / "tablet.png")
        self.assertIn("region: japan", self.fontgen("generate", "tablet.png", *QUICK, "-o", "tablet.ttf").stderr)
        self.assertIn("--force", self.fontgen("template", "-o", "tablet.png", status=1).stderr)

    def test_ordinary_paper_needs_its_own_text(self) -> None:
        shutil.copy(ROOT / "examples/references/desk.jpg", self.folder / "letter.jpg")
        self.assert_refused(["letter.jpg", ".txt"], "generate", "letter.jpg", "-o", "letter.ttf")
        self.assert_refused(["letter.txt"], "generate", "letter.jpg", "--unlabelled", "-o", "letter.ttf")
        self.fontgen("template", "--script", "korean", "-o", "letter.txt")
        self.assertRegex((self.folder / "letter.txt").read_text("utf-8"), "^([가-힣]{1,8}\n)+$")
        self.assert_refused(["letter.jpg", "not found"], "scan", "letter.jpg", "-o", "letter")

        text = (ROOT / "examples/references/desk.txt").read_text("utf-8")
        (self.folder / "letter.txt").write_text(text.replace("\n", "\r\n") + "龙。", "utf-16")
        result = self.fontgen("generate", "letter.jpg", *QUICK, "-o", "letter.ttf")
        taken = set(map(chr, TTFont(self.folder / "letter.ttf").getBestCmap()))
        self.assertGreaterEqual(len(taken & set(text)), 68)
        self.assertEqual(set(text + "龙。") - taken - set(result.stderr), set())
        self.assertNotIn("龙", taken)


if __name__ == "__main__":
    main()
