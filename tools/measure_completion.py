#!/usr/bin/env python3
"""Take 200 characters out of each test design, and generate them again: by `complete`, and from 16 references.

Usage: measure_completion.py FONTGEN [DESIGN...]. It needs the fetched corpus.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from designs import Design, draw, held_out_designs
from fontTools import subset
from fontTools.ttLib import TTFont


def scores(fontgen: Path, folder: Path, design: Design) -> list[float]:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.run([fontgen, "--quiet", *arguments], check=True, stdout=subprocess.PIPE, cwd=folder).stdout

    chosen = random.Random(0).sample(design.letters, 216)
    taken, references = "".join(chosen[:200]), chosen[200:]
    font, subsetter = TTFont(design.path), subset.Subsetter(subset.Options(layout_features=[], hinting=False))
    subsetter.populate(unicodes=font.getBestCmap().keys() - set(map(ord, taken)))
    subsetter.subset(font)
    font.flavor = None
    font.save(folder / "lacking.ttf")
    (folder / "few").mkdir()
    for char, picture in zip(references, draw(design.path, references, 256), strict=True):
        picture.save(folder / "few" / f"{char}.png")
    # Both from the same source fonts, although a whole font would show its region.
    wanted = ["--text", taken, "--region", "mainland"]
    run("complete", "lacking.ttf", *wanted, "-o", "completed.ttf")
    run("generate", "few", *wanted, "-o", "few.ttf")

    def against_real(name: str) -> list[float]:
        report = json.loads(run("eval", name, "--real", design.path, "--text", taken, "--json", "--size", "64"))
        return [report["tables"][0]["rows"][0]["scores"][metric]["mean"] for metric in ["l1", "lpips_vgg"]]

    # Drawn in place, so that a wrong size counts.
    generated, real = (np.array(draw(path, taken, 96), float) for path in [folder / "completed.ttf", design.path])
    (few_l1, few_lpips), (l1, lpips) = against_real("few.ttf"), against_real("completed.ttf")
    return [few_l1, l1, few_lpips, lpips, generated.sum() / real.sum()]


def main(fontgen: str, *names: str) -> None:
    print(
        "| Design | L1, 16 references | L1, completed | LPIPS, 16 references | LPIPS, completed | Ink, against real |"
    )
    print("|---|---|---|---|---|---|")
    rows = []
    for design in (design for design in held_out_designs() if design.name in names or not names):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(scores(Path(fontgen).resolve(), Path(folder), design))
        print(f"| {design.name} |", *(f"{score:.3f} |" for score in rows[-1]), flush=True)
    print("| Mean |", *(f"{statistics.mean(column):.3f} |" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
