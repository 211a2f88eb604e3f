"""What the checks with outside tools share. Each takes the fontgen binary as its first argument."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import ots
from fontTools.ttLib import TTFont
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
FONTGEN = Path(sys.argv.pop(1)).resolve()
SOURCES = ROOT / "assets/fontgen-assets-sources/fonts"
REFERENCES = ROOT / "examples/references/hand"


def gb2312() -> str:
    codes = (code.to_bytes(2) for code in range(0xB0A1, 0xF7FF) if code & 0xFF >= 0xA1)
    return "".join(code.decode("gb2312", "ignore") for code in codes)


def main() -> None:
    unittest.main(verbosity=2)


class Case(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def fontgen(cls, *arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([FONTGEN, *arguments], capture_output=True, text=True, cwd=cls.folder)
        assert result.returncode == status, (arguments, result.stderr)
        return result

    @classmethod
    def unpacked(cls, path: Path) -> Path:
        font, unpacked = TTFont(path, fontNumber=0, recalcBBoxes=False), cls.folder / f"{path.stem}.sfnt"
        font.flavor = None
        font.save(unpacked)
        return unpacked

    def assert_refused(self, words: list[str], *arguments: str | Path) -> None:
        """The last argument is the output, which must not appear."""
        message = self.fontgen(*arguments, status=1).stderr
        for word in words:
            self.assertIn(word, message)
        self.assertFalse((self.folder / arguments[-1]).exists())

    def assert_sanitises(self, name: str | Path) -> None:
        result = ots.sanitize(str(self.folder / name), capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    @contextmanager
    def browse(self, name: str) -> Iterator[tuple[Page, Callable[[str], list[bool]]]]:
        """The page in Chromium, and a function that says of each font in an element whether it is the page's own."""
        chromium = shutil.which("chromium")
        self.assertIsNotNone(chromium, "chromium is not on the PATH")
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto((self.folder / name).as_uri())
            page.evaluate("document.fonts.ready")
            page.screenshot()
            devtools = page.context.new_cdp_session(page)
            devtools.send("DOM.enable")
            devtools.send("CSS.enable")
            root = devtools.send("DOM.getDocument")["root"]["nodeId"]

            def are_ours(selector: str) -> list[bool]:
                node = devtools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
                return [font["isCustomFont"] for font in devtools.send("CSS.getPlatformFontsForNode", node)["fonts"]]

            yield page, are_ours
