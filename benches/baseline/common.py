"""The parity vectors, networks that hold their weights, and timing."""

import csv
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

ROOT = Path(__file__).resolve().parents[2]
PARITY = ROOT / "crates" / "fontgen-models" / "tests" / "parity"
REFERENCES, BATCH = 16, 8


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], count: int) -> float:
    return statistics.median(seconds(work) for _ in range(count))


def drawing_seconds(draw: Callable[[], object], characters: int, batches: int) -> float:
    """The time for `characters`, from the median of at most `batches` calls that each draw a batch."""
    with torch.inference_mode():
        return median_seconds(draw, min(batches, -(-characters // BATCH))) * characters / BATCH


def noise(tensor: int, count: int) -> Tensor:
    """The parity vectors' formula, from -1 to 1."""
    z = numpy.arange(count, dtype=numpy.uint64) + numpy.uint64(((tensor << 32) + 0x9E3779B97F4A7C15) % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        z = (z ^ (z >> numpy.uint64(shift))) * numpy.uint64(factor)
    return torch.from_numpy(((z ^ (z >> numpy.uint64(31))) >> numpy.uint64(40)) / 2**23 - 1)


class Network:
    """One official state dict, with the weights of the parity vectors. Layers are called by its names."""

    def __init__(self, method: str, letter: str) -> None:
        self.tensors: dict[str, Tensor] = {}
        self.training = False
        with (PARITY / f"{method}.tensors.tsv").open(encoding="utf-8", newline="") as table:
            for row in (row for row in csv.DictReader(table, delimiter="\t") if row["net"] == letter):
                shape = torch.Size(map(int, row["shape"].split("x")))
                values = float(row["offset"]) + float(row["scale"]) * noise(int(row["id"]), shape.numel())
                is_state = row["name"].endswith(("running_mean", "running_var", "weight_u", "weight_v"))
                self.tensors[row["name"]] = values.float().reshape(shape).requires_grad_(not is_state)

    def parameters(self) -> list[Tensor]:
        return [tensor for tensor in self.tensors.values() if tensor.requires_grad]

    def weight(self, name: str) -> Tensor:
        return self.tensors[f"{name}.weight"]

    def bias(self, name: str) -> Tensor | None:
        return self.tensors.get(f"{name}.bias")

    def conv(self, name: str, x: Tensor, stride: int = 1, padding: int | None = None) -> Tensor:
        weight = self.weight(name)
        padding = (weight.shape[-1] - 1) // 2 if padding is None else padding
        return functional.conv2d(x, weight, self.bias(name), stride, padding)

    def linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight(name), self.bias(name))

    def batch_norm(self, name: str, x: Tensor) -> Tensor:
        mean, variance = (self.tensors[f"{name}.running_{part}"] for part in ("mean", "var"))
        return functional.batch_norm(x, mean, variance, self.weight(name), self.bias(name), self.training)


class Average:
    """A moving average of parameters."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self.pairs = [(live.detach().clone(), live.detach()) for live in parameters]

    def update(self) -> None:
        for averaged, live in self.pairs:
            averaged.lerp_(live, 0.001)


def descend(loss: Tensor, *optimisers: torch.optim.Optimizer) -> None:
    """One step. No gradient is computed for another network's weights."""
    for optimiser in optimisers:
        optimiser.zero_grad()
    loss.backward(inputs=[tensor for optimiser in optimisers for tensor in optimiser.param_groups[0]["params"]])
    for optimiser in optimisers:
        optimiser.step()


def hinge(real: Tensor, fake: Tensor) -> Tensor:
    return (1 - real).relu().mean() + (1 + fake).relu().mean()


class Vectors:
    """The authors' inputs and outputs."""

    def __init__(self, method: str) -> None:
        self.tensors = load_file(PARITY / f"{method}.safetensors")

    def pictures(self, name: str, count: int | None = None) -> Tensor:
        """With `count`, repeated to that many."""
        pictures = self.tensors[f"in.{name}"] / 127.5 - 1
        return pictures[torch.arange(count or len(pictures)) % len(pictures)]

    def check(self, name: str, found: Tensor, tolerance: float = 1e-4) -> None:
        expected = self.tensors[name].flatten()
        if not (error := (found.detach().flatten() - expected).norm() / expected.norm()) < tolerance:
            raise ValueError(f"the baseline's {name} is {error:.1e} from the authors'")
