#!/usr/bin/env python3
"""Rebuild the small checkpoints in crates/fontgen-models/tests/official. Needs PyTorch.

They have the official names and nesting, tiny widths, and the formula's weights
of the parity vectors. So the tests can hold what PyTorch really wrote against what they compute.
"""

import csv
from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch

TESTS = Path(__file__).resolve().parent.parent / "crates" / "fontgen-models" / "tests"
MASK = 2**64 - 1
LF_WIDTHS = {16: 1, 8: 1, 32: 1, 64: 2, 128: 4, 256: 8, 512: 16}
DG_WIDTHS = {64: 1, 128: 2, 256: 4, 512: 8, 2432: 38}


def noise(tensor: int, index: int) -> float:
    z = ((tensor << 32) + index + 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return ((z ^ (z >> 31)) >> 40) / 2**23 - 1


def state_dict(method: str, network: str, widths: dict[int, int], prefix: str = "") -> dict[str, Any]:
    tensors = OrderedDict()
    with (TESTS / "parity" / f"{method}.tensors.tsv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["net"] != network:
                continue
            shape = torch.Size(widths.get(int(size), int(size)) for size in row["shape"].split("x"))
            values = [
                float(row["offset"]) + float(row["scale"]) * noise(int(row["id"]), i) for i in range(shape.numel())
            ]
            tensors[prefix + row["name"]] = torch.tensor(values, dtype=torch.float32).reshape(shape)
            if row["name"].endswith("running_var") and ".norm." not in row["name"]:
                tensors[prefix + row["name"].replace("running_var", "num_batches_tracked")] = torch.tensor(7)
    return tensors


def optimiser_state() -> dict[str, Any]:
    weight = torch.ones(2, requires_grad=True)
    optimiser = torch.optim.Adam([weight])
    weight.grad = torch.ones(2)
    optimiser.step()
    return dict(optimiser.state_dict())


def main() -> None:
    averaged = state_dict("lf-font", "G", LF_WIDTHS)
    live = {"emb_style.b": torch.zeros(1)}
    lf_font = {"generator": live, "generator_ema": averaged, "optimizer": optimiser_state(), "epoch": 9, "loss": 0.5}
    torch.save(lf_font, TESTS / "official" / "lf-font.pth")

    # As several GPUs and a PyTorch before 1.6 leave it.
    dg_font: dict[str, Any] = {"epoch": 250, "g_optimizer": optimiser_state()}
    for network in "GC":
        dg_font[f"{network}_EMA_state_dict"] = state_dict("dg-font", network, DG_WIDTHS, "module.")
    torch.save(dg_font, TESTS / "official" / "dg-font.ckpt", _use_new_zipfile_serialization=False)


if __name__ == "__main__":
    main()
