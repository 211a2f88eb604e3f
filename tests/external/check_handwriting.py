#!/usr/bin/env python3
"""Check the whole path from a printed template to a font, on synthetic photos.

Usage: check_handwriting.py FONTGEN. tools/measure_photos.py tries a hundred, with the corpus's fonts.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import photos
import pypdfium2
from cases import FONTGEN, SOURCES, Case, gb2312, main
from fontTools.ttLib import TTFont
from photos import Shot, Truth
from PIL import Image, ImageDraw

LETTERS = sorted(gb2312()[7::140][:44] + "一十中口")
OTHERS = sorted("Aag.,-1한글。，、")


class Photos(Case):
    hand: Path
    blank: dict[str, Image.Image]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.hand = cls.unpacked(SOURCES / "kai.woff2")
        cls.blank = {
            chars[0]: photos.print_pages(FONTGEN, cls.folder / "page.pdf", "".join(chars), paper)[0]
            for chars, paper in [(LETTERS, "a4"), (OTHERS, "letter")]
        }

    def shoot(
        self,
        name: str,
        shot: Shot,
        chars: list[str] = LETTERS,
        pen: str = "black",
        seed: int = 0,
        change: Callable[[Image.Image], Image.Image] = lambda page: page,
    ) -> Truth:
        random = np.random.default_rng(seed)
        page, truth = photos.write(self.blank[chars[0]], chars, self.hand, pen, random)
        (self.folder / name).parent.mkdir(exist_ok=True)
        photos.photograph(change(page), shot, random, self.folder / name)
        return truth

    def assert_reads(self, name: str, truth: Truth) -> None:
        self.fontgen("scan", name, "-o", f"{name}.cut")
        self.assertEqual(photos.faults(self.folder / f"{name}.cut", truth)[0], [])

    def test_each_rotation_orientation_pen_and_size(self) -> None:
        for seed, (orientation, megapixels) in enumerate(zip(photos.STORED, [2, 3, 12, 48], strict=True)):
            shot = Shot(megapixels, turn=90 * seed + 5, lean=25, shadow=0.45, orientation=orientation)
            with self.subTest(shot):
                self.assert_reads(
                    f"{seed}.jpg", self.shoot(f"{seed}.jpg", shot, pen=list(photos.PENS)[seed % 3 - 1], seed=seed)
                )

    def test_a_mirrored_photo_and_a_bent_page(self) -> None:
        truth = self.shoot("mirrored.jpg", Shot(), change=lambda page: page.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
        self.assert_reads("mirrored.jpg", truth)
        self.assert_reads(
            "bent.jpg", self.shoot("bent.jpg", Shot(), pen="pencil", change=lambda page: photos.bend(page, 1))
        )

    def test_pages_in_any_order_and_under_any_name_give_one_font(self) -> None:
        truth = self.shoot("pages/1.jpg", Shot(turn=180), OTHERS) | self.shoot("pages/IMG_2.JPG", Shot(lean=20))
        self.blank[LETTERS[0]].reduce(3).save(self.folder / "pages/empty.png")
        options = ["--text", "字", "--adapt-steps", "0", "--name", "Me"]
        self.assertIn(
            "empty.png: its boxes are all empty", self.fontgen("generate", "pages", *options, "-o", "a.ttf").stderr
        )
        self.fontgen("generate", "pages/IMG_2.JPG", "pages/1.jpg", *options, "-o", "b.ttf")
        self.assertEqual((self.folder / "a.ttf").read_bytes(), (self.folder / "b.ttf").read_bytes())
        self.assert_sanitises("a.ttf")
        font = TTFont(self.folder / "a.ttf")
        self.assertEqual(set(map(chr, font.getBestCmap())), {*truth, "字", " ", "\xa0", "\u3000"})
        # Wherever in its box a small mark was written, it is small and at the lower left of its em.
        em = font["head"].unitsPerEm
        for mark in "。，、":
            glyph = font["glyf"][font.getBestCmap()[ord(mark)]]
            self.assertTrue(0.1 < (glyph.yMax - glyph.yMin) / em < 0.4, mark)
            self.assertTrue(0 < glyph.xMin < glyph.xMax < 0.5 * em and -0.2 * em < glyph.yMin < 0.1 * em, mark)

    def test_bad_photos_are_refused_with_the_cause(self) -> None:
        def without_code(page: Image.Image) -> Image.Image:
            ImageDraw.Draw(page).rectangle([700, 380, 1000, 620], "white")
            return page

        def plain(page: Image.Image) -> Image.Image:
            return page.crop((0, 700, page.width, page.height - 700))

        self.shoot("good.jpg", Shot())
        (self.folder / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic")
        for name, cause, shot, change in [
            ("cut.jpg", "marker is cut off", Shot(turn=6, fill=1, shift=(0.13, 0)), None),
            ("half.jpg", "marker is cut off", Shot(shift=(0, 0.3)), None),
            ("soft.jpg", "too blurred", Shot(blur=0.5), None),
            ("softer.jpg", "too blurred", Shot(blur=1), None),
            ("softest.jpg", "too blurred", Shot(blur=2.5), None),
            ("tiny.jpg", "too small", Shot(megapixels=0.4), None),
            ("covered.jpg", "code beside a corner marker", Shot(), without_code),
            ("plain.jpg", "four round markers", Shot(), plain),
            ("2.jpg", "four round markers", Shot(), plain),
            ("photo.heic", "Export it as JPEG", None, None),
        ]:
            with self.subTest(name):
                if shot:
                    self.shoot(name, shot, change=change or (lambda page: page))
                self.assert_refused([name, cause], "generate", "good.jpg", name, "-o", "refused.ttf")

    def test_the_default_templates(self) -> None:
        for options, pages, size in [
            ([], 1, (595, 842)),
            (["--script", "hangul", "--latin", "--paper", "letter"], 3, (612, 792)),
        ]:
            self.fontgen("template", *options, "-o", "default.pdf")
            pdf = pypdfium2.PdfDocument(self.folder / "default.pdf")
            self.assertEqual([tuple(map(round, page.get_size())) for page in pdf], [size] * pages)
        self.assert_refused(["😀"], "template", "--text", "永😀", "-o", "refused.pdf")
        self.assert_refused(["not 0"], "template", "--count", "0", "-o", "refused.pdf")
        self.assert_refused([".pdf"], "template", "-o", "refused.jpg")


if __name__ == "__main__":
    main()
