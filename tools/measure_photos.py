#!/usr/bin/env python3
"""Read synthetic photos that are filled from the corpus's test designs, and count those without a fault.

Usage: measure_photos.py FONTGEN [FIRST_SEED [COUNT]]. It needs the fetched corpus.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from designs import ROOT, held_out_designs

# The synthetic photos are shared with the checks.
sys.path.append(str(ROOT / "tests/external"))
import photos


def main(fontgen: str, first: str = "0", count: str = "100") -> None:
    designs, whole, least, seconds = held_out_designs(), 0, [], []
    for seed in range(int(first), int(first) + int(count)):
        random, design = np.random.default_rng(seed), designs[seed % len(designs)]
        characters = sorted(random.choice(design.letters, 48, replace=False))
        pen, shot = list(photos.PENS)[seed % 3], photos.Shot.draw(random, [2, 12, 3, 5, 2, 8, 12, 3, 24, 48][seed % 10])
        with tempfile.TemporaryDirectory() as folder:
            pdf, photo, cut = (Path(folder) / name for name in ["page.pdf", "photo.jpg", "cut"])
            [page] = photos.print_pages(fontgen, pdf, "".join(characters), random.choice(["a4", "letter"]))
            page, truth = photos.write(page, characters, design.path, pen, random)
            photos.photograph(page, shot, random, photo)
            start = time.perf_counter()
            result = subprocess.run([fontgen, "scan", photo, "-o", cut], capture_output=True, text=True)
            if shot.megapixels == 12:
                seconds.append(time.perf_counter() - start)
            wrong, iou = ([result.stderr.strip()], 0) if result.returncode else photos.faults(cut, truth)
        whole += not wrong
        least.append(iou)
        print(
            f"{seed}: {design.name}, {pen}, {shot.megapixels} MP, least IoU {iou:.3f}", *wrong[:3], sep="; ", flush=True
        )
    print(f"{whole} of {count} without a fault; the median photo's least IoU is {np.median(least):.3f}")
    print(f"12 MP: {np.median(seconds):.2f} s in the median, {max(seconds):.2f} s at most" if seconds else "")


if __name__ == "__main__":
    main(*sys.argv[1:])
