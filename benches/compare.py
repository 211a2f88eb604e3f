#!/usr/bin/env python3
"""Time fontgen and the baseline in turn, and print the ratios.

Both use every core and 32-bit floats. Each baseline network is first checked: the papers' against the
parity vectors, and Warp-Font against fontgen's own losses and gradient.
Needs torch, torchvision, safetensors, pillow, fonttools, brotli and a Rust toolchain.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from baseline import cf_font, dataset, dg_font, lf_font, warp_font
from baseline.common import ROOT, median_seconds

METHODS: dict[str, Any] = {"warp-font": warp_font, "lf-font": lf_font, "dg-font": dg_font, "cf-font": cf_font}
WORKS = [*METHODS, "deformable", "dataset"]
FONTGEN = ROOT / "target" / "release" / "fontgen"


def output_of(*command: object) -> list[str]:
    return subprocess.run(
        list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout.splitlines()


def report(label: str, ours: float, theirs: float) -> None:
    print(f"| {label} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}× |", flush=True)


def compare_method(name: str, options: argparse.Namespace) -> None:
    baseline, characters = METHODS[name], options.characters
    # Warp-Font's steps are short enough to take many.
    steps = options.steps * (10 if name == "warp-font" else 1)
    baseline.check()
    arguments = ["--characters", characters, "--rounds", options.rounds, "--steps", steps]
    timings = map(json.loads, output_of(FONTGEN, "bench", name, "--device", "cpu", "--json", *arguments))
    ours = {timing["work"]: timing["seconds"] for timing in timings}
    if characters:
        theirs = baseline.generation(characters, options.batches)
        report(f"{name}: {characters} characters", ours["generation"], theirs)
        if "sparse-generation" in ours:
            report(f"{name}: without negligible basis fonts", ours["sparse-generation"], theirs)
    if steps:
        report(f"{name}: a training step", ours["step"], baseline.step(steps))


def compare_deformable() -> None:
    [line] = output_of("cargo", "bench", "--quiet", "--bench", "operations", "--", "--json", "deformable 64")
    ours, theirs = json.loads(line), dg_font.deformable_conv()
    report("deformable convolution", ours["forward"], theirs["forward"])
    report("deformable convolution, with backward", ours["backward"], theirs["backward"])


def compare_dataset(rounds: int) -> None:
    characters = "".join(text for code in range(0x4E00, 0xA000) if (text := chr(code)).encode("gb2312", "ignore"))
    with tempfile.TemporaryDirectory() as scratch:
        fonts = dataset.unpacked_sources(Path(scratch))
        command = [FONTGEN, "dataset", *fonts, "--chars", "gb2312", "--output", Path(scratch) / "fonts.pack"]
        ours = median_seconds(lambda: output_of(*command), rounds)
        theirs = median_seconds(lambda: dataset.build(fonts, characters, Path(scratch)), rounds)
    report(f"dataset: {len(fonts) * len(characters)} glyphs", ours, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"any of {', '.join(WORKS)} (default: all)")
    parser.add_argument("--characters", type=int, default=500, help="to generate; 0 skips generation")
    parser.add_argument("--rounds", type=int, default=3, help="how often fontgen generates them")
    parser.add_argument("--batches", type=int, default=63, help="the most batches that the baseline's median is of")
    parser.add_argument("--steps", type=int, default=3, help="training steps; 0 skips training")
    options = parser.parse_args()
    if unknown := set(options.works) - set(WORKS):
        parser.error(f"no work is called {unknown.pop()}")

    output_of("cargo", "build", "--quiet", "--release")
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads\n")
    print("| Work | fontgen | Baseline | Ratio |\n|---|---|---|---|")
    for work in options.works or WORKS:
        if work in METHODS:
            compare_method(work, options)
        elif work == "deformable":
            compare_deformable()
        else:
            compare_dataset(options.rounds)


if __name__ == "__main__":
    main()
