#!/usr/bin/env python3
"""Warp-Font in ordinary eager PyTorch, timed against fontgen in the same run.

Both sides start from the same weights and get the same batch, and the script first checks that
their loss terms agree. Needs torch, safetensors and a Rust toolchain.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

ROOT = Path(__file__).resolve().parent.parent
SIZE, STYLE, STYLES = 128, 64, 8
ROUNDS, WARM_UP, STEPS = 3, 3, 15


def conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2)


def filter_matrix(source: int, target: int, kernel: Callable[[Tensor], Tensor]) -> Tensor:
    """[target, source] weights from the distance between pixel centres, as a share of the side."""
    centres = [(torch.arange(count) + 0.5) / count for count in (target, source)]
    weights = kernel((centres[0][:, None] - centres[1]).abs())
    return weights / weights.sum(1, keepdim=True)


def gaussian(side: int, sigma: float) -> Tensor:
    return filter_matrix(SIZE, side, lambda d: torch.exp(-0.5 * (d / sigma) ** 2) * (d < 5 * sigma))


def pooling(side: int) -> Tensor:
    return filter_matrix(side, 3, lambda d: (0.5 / 3 + 0.5 / side - d).clamp(0, 1 / side))


def grid(side: int) -> Tensor:
    """[side, side, 2]: the x and y of each pixel's centre, from -1 to 1."""
    centres = (2 * torch.arange(side) + 1) / side - 1
    return torch.stack(torch.meshgrid(centres, centres, indexing="xy"), -1)


CELLS = SIZE // 8
SPLINE = filter_matrix(CELLS, SIZE, lambda d: (2 - d * CELLS).relu() ** 3 - 4 * (1 - d * CELLS).relu() ** 3)
BLURS = [gaussian(48, 0.016), gaussian(24, 0.042)]
LINE_BLUR = gaussian(SIZE, 1.8 / SIZE)
PULL_BLUR = gaussian(SIZE, 3.5 / SIZE)
PULL_SLOPE = PULL_BLUR * (torch.arange(SIZE) - torch.arange(SIZE)[:, None]) / 3.5
POOLS = {side: pooling(side) for side in (CELLS, CELLS // 2)}
GRIDS = {side: grid(side) for side in (SIZE, CELLS)}


def pool(x: Tensor) -> Tensor:
    matrix = POOLS[x.shape[-1]]
    return (matrix @ x @ matrix.T).permute(0, 2, 3, 1).flatten(1)


def blocks_of(*images: Tensor) -> Tensor:
    return functional.pixel_unshuffle(torch.cat(images, 1) * 2 - 1, 4)


def sample(images: Tensor, flow: Tensor) -> Tensor:
    return functional.grid_sample(images, GRIDS[SIZE] + flow.permute(0, 2, 3, 1), align_corners=False)


def warp(images: Tensor, field: Tensor) -> Tensor:
    return sample(images, SPLINE @ field @ SPLINE.T)


def warp_bolder(images: Tensor, field: Tensor, boldness: float) -> Tensor:
    flow = SPLINE @ field @ SPLINE.T
    moved = sample(images, flow)
    pull = torch.cat([PULL_BLUR @ moved @ PULL_SLOPE.T, PULL_SLOPE @ moved @ PULL_BLUR.T], 1)
    return sample(images, flow + pull * (boldness * 7 / SIZE))


class Mlp(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.output(functional.silu(self.hidden(x)))


class Residual(nn.Module):
    def __init__(self, channels: int, styled: bool = True) -> None:
        super().__init__()
        self.first, self.second = conv(channels, channels), conv(channels, channels)
        self.modulation = nn.Linear(STYLE, 2 * channels) if styled else None

    def forward(self, x: Tensor, style: Tensor | None) -> Tensor:
        inner = self.first(functional.silu(x))
        if self.modulation:
            scale, shift = self.modulation(style)[..., None, None].chunk(2, 1)
            inner = inner * (1 + scale) + shift
        return x + self.second(functional.silu(inner))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convs = nn.ModuleList([conv(32, 32), conv(32, 48, 2), conv(48, 64, 2)])
        self.head = Mlp(9 * 64, 128, STYLE)

    def forward(self, references: Tensor, sources: Tensor) -> Tensor:
        x = blocks_of(references, sources)
        for layer in self.convs:
            x = functional.silu(layer(x))
        return functional.rms_norm(self.head(pool(x).unflatten(0, (STYLES, -1)).mean(1)), [STYLE], eps=1e-6)


class FieldNet(nn.Module):
    def __init__(self, images: int, styled: bool) -> None:
        super().__init__()
        self.stem, self.down, self.head = conv(16 * images, 32), conv(32, 64, 2), conv(64, 2)
        self.position, self.overview = nn.Linear(2, 64), Mlp(9 * 64, 64, 64)
        self.blocks = nn.ModuleList(Residual(64, styled) for _ in range(4))

    def forward(self, images: list[Tensor], style: Tensor | None) -> Tensor:
        x = self.down(functional.silu(self.stem(blocks_of(*images))))
        x = x + self.position(GRIDS[CELLS]).permute(2, 0, 1)
        for index, block in enumerate(self.blocks):
            x = block(x, style)
            if index == 0:
                x = x + self.overview(pool(x))[..., None, None]
        return self.head(functional.silu(x)) * 0.1


class Renderer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.down, self.head = conv(4, 32), conv(32, 64, 2), conv(32, 4)
        self.coarse = nn.ModuleList(Residual(64) for _ in range(2))
        self.up, self.fine = conv(64, 128, kernel=1), Residual(32)

    def forward(self, warped: Tensor, style: Tensor) -> Tensor:
        signed = warped * 2 - 1
        skip = self.stem(functional.pixel_unshuffle(signed, 2))
        x = self.down(functional.silu(skip))
        for block in self.coarse:
            x = block(x, style)
        x = self.fine(functional.pixel_shuffle(self.up(x), 2) + skip, style)
        return functional.pixel_shuffle(self.head(functional.silu(x)), 2) * 2 + signed


def misalignment(moved: Tensor, target: Tensor) -> Tensor:
    total = torch.zeros(())
    for blur in BLURS:
        a, b = ((blur @ images @ blur.T).flatten(1) for images in (moved, target))
        a, b = a - a.mean(1, keepdim=True), b - b.mean(1, keepdim=True)
        total = total + 1 - ((a * b).sum(1) / (a.square().sum(1) * b.square().sum(1) + 1e-6).sqrt()).mean()
    return total


def roughness(field: Tensor, order: int) -> Tensor:
    down, across = ((field.diff(order, axis) * CELLS**order).square().mean() for axis in (2, 3))
    return down + across


def centre_lines(images: Tensor) -> Tensor:
    """Up to 1 along strokes and down to -1 along narrow gaps."""
    blurred = (LINE_BLUR @ images.detach() @ LINE_BLUR.T).flatten(1)
    margin, lines = 3 * (SIZE + 1), torch.zeros(())

    def shifted(step: int) -> Tensor:
        return blurred[:, margin + step : SIZE * SIZE - margin + step]

    def strength(height: Tensor) -> Tensor:
        return ((height - 0.02) / 0.06).clamp(0, 1)

    for pair in [(3, 3 * SIZE), (2 * SIZE + 2, 2 * SIZE - 2)]:
        for across, along in (pair, pair[::-1]):
            here, left, right = shifted(0), shifted(-across), shifted(across)
            slope = (shifted(along) - shifted(-along)).abs() / 2
            found = strength(here - left.maximum(right) - slope) - strength(left.minimum(right) - here - slope)
            lines = torch.where(found.abs() > lines.abs(), found, lines)
    return functional.pad(lines, (margin, margin)).view_as(images)


class WarpFont(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.encoder, self.renderer = Encoder(), Renderer()
        self.teacher, self.prior = FieldNet(2, styled=False), FieldNet(1, styled=True)
        for name in ("renderer.up.weight", "renderer.up.bias"):
            # fontgen shuffles channels as (row, column, channel), and PyTorch as (channel, row, column).
            weights[name] = weights[name].unflatten(-1, (4, -1)).transpose(-1, -2).flatten(-2)
        orders = {1: (0,), 2: (1, 0), 4: (3, 2, 0, 1)}
        self.load_state_dict({name: value.permute(orders[value.dim()]) for name, value in weights.items()})

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        sources, targets = batch["sources"], batch["targets"]
        style = self.encoder(batch["references"], batch["reference_sources"])
        style = style.repeat_interleave(len(targets) // STYLES, 0)
        taught = self.teacher([sources, targets], None)
        aligned = warp(sources, taught)
        logits = self.renderer(aligned, style)
        made = logits.sigmoid()
        made_ink, ink, overlap = (images.mean((1, 2, 3)) for images in (made, targets, made * targets))
        dice = 1 - (2 * overlap / (made_ink + ink + 1e-4)).mean()
        entropy = functional.binary_cross_entropy_with_logits(logits, targets)
        field = self.prior([sources], style)
        lines = centre_lines(aligned)
        return {
            "teacher_alignment": misalignment(aligned, targets),
            "teacher_roughness": 0.08 * roughness(taught, 1),
            "pixels": entropy + dice + functional.l1_loss(made, targets),
            "ink": 2 * functional.l1_loss(made_ink, ink),
            "skeleton": 3 * (2 * lines.abs() - lines * logits).relu().mean() / 2,
            "prior_field": 2 * functional.smooth_l1_loss(field, taught.detach(), beta=0.01),
            "prior_alignment": 0.3 * misalignment(warp(sources, field), targets),
            "prior_roughness": 0.003 * roughness(field, 2),
        }


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(WARM_UP + STEPS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[WARM_UP:])


def run_pytorch(folder: Path, layout: torch.memory_format) -> dict[str, float]:
    """The same figures that benches/warp_font.rs prints."""
    model = WarpFont(load_file(folder / "model.safetensors"))
    for parameter in model.parameters():
        if parameter.dim() == 4:
            parameter.data = parameter.data.contiguous(memory_format=layout)
    batch = {
        name: torch.frombuffer(bytearray((folder / name).read_bytes()), dtype=torch.uint8).view(-1, 1, SIZE, SIZE) / 255
        for name in ("references", "reference_sources", "targets", "sources")
    }
    terms = model.losses(batch)
    torch.stack(list(terms.values())).sum().backward()
    figures = {name: term.item() for name, term in terms.items()}
    figures["gradient_norm"] = nn.utils.clip_grad_norm_(model.parameters(), 1.0).item()

    with torch.inference_mode():
        batches = torch.cat([batch["sources"], batch["reference_sources"]]).split(16)
        style = model.encoder(batch["references"], batch["reference_sources"])[:1].expand(16, -1)

        def draw(sources: Tensor) -> Tensor:
            return model.renderer(warp_bolder(sources, model.prior([sources], style), 0.0), style).sigmoid()

        figures["draw"] = median_seconds(lambda: [draw(sources) for sources in batches])

    optimiser = torch.optim.AdamW(model.parameters(), 1e-5, (0.9, 0.99), weight_decay=0.05)

    def step() -> None:
        optimiser.zero_grad()
        torch.stack(list(model.losses(batch).values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()

    return figures | {"step": median_seconds(step)}


def run_fontgen(folder: Path) -> dict[str, float]:
    command = ["cargo", "bench", "--quiet", "--bench", "warp_font", "--", str(folder)]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def main() -> int:
    runs: dict[str, list[dict[str, float]]] = {"fontgen": [], "default": [], "channels-last": []}
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(ROUNDS):
            runs["fontgen"].append(run_fontgen(Path(scratch)))
            runs["default"].append(run_pytorch(Path(scratch), torch.contiguous_format))
            runs["channels-last"].append(run_pytorch(Path(scratch), torch.channels_last))

    for name, theirs in runs["default"][0].items():
        ours = runs["fontgen"][0][name]
        if name not in ("draw", "step") and abs(ours - theirs) > 1e-3 * abs(theirs):
            print(f"the networks differ: {name} is {ours} in fontgen and {theirs} in PyTorch", file=sys.stderr)
            return 1

    def milliseconds(side: str, name: str) -> float:
        return 1000 * statistics.median(run[name] for run in runs[side])

    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads; losses and gradient norm agree to 0.1%")
    for label, name, baseline in [
        ("drawing 48 glyphs", "draw", "draw"),
        ("training step, AdamW", "step", "step"),
        ("training step, Muon against AdamW", "muon_step", "step"),
    ]:
        ours = milliseconds("fontgen", name)
        times = {layout: milliseconds(layout, baseline) for layout in ("default", "channels-last")}
        against = "; ".join(f"{layout} {time:.1f} ms, {time / ours:.2f}x" for layout, time in times.items())
        print(f"{label}: fontgen {ours:.1f} ms; PyTorch {against}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
