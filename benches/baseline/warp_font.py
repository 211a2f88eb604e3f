"""Warp-Font, with the bundled weights."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .common import BATCH, REFERENCES, ROOT, Average, drawing_seconds, median_seconds

SIZE, STYLE, STYLES = 128, 64, 8
TRAINING_BATCH = {"references": 32, "reference_sources": 32, "targets": 16, "sources": 16}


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


class Detour(nn.Module):
    def __init__(self, outer: int, inner: int) -> None:
        super().__init__()
        self.down, self.up = conv(outer, inner, 2), conv(inner, 4 * outer, kernel=1)
        self.blocks = nn.ModuleList(Residual(inner) for _ in range(2))

    def forward(self, x: Tensor, style: Tensor) -> Tensor:
        inner = self.down(functional.silu(x))
        for block in self.blocks:
            inner = block(inner, style)
        return x + functional.pixel_shuffle(self.up(inner), 2)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convs = nn.ModuleList([conv(32, 32), conv(32, 48, 2), conv(48, 64, 2)])
        self.head = Mlp(9 * 64, 128, STYLE)

    def forward(self, references: Tensor, sources: Tensor, styles: int = 1) -> Tensor:
        x = blocks_of(references, sources)
        for layer in self.convs:
            x = functional.silu(layer(x))
        return functional.rms_norm(self.head(pool(x).unflatten(0, (styles, -1)).mean(1)), [STYLE], eps=1e-6)


class FieldNet(nn.Module):
    def __init__(self, images: int, styled: bool, detour: bool = False) -> None:
        super().__init__()
        self.stem, self.down, self.head = conv(16 * images, 32), conv(32, 64, 2), conv(64, 2)
        self.position, self.overview = nn.Linear(2, 64), Mlp(9 * 64, 64, 64)
        self.blocks = nn.ModuleList(Residual(64, styled) for _ in range(4))
        self.detour = Detour(64, 128) if detour else None

    def forward(self, images: list[Tensor], style: Tensor | None) -> Tensor:
        x = self.down(functional.silu(self.stem(blocks_of(*images))))
        x = x + self.position(GRIDS[CELLS]).permute(2, 0, 1)
        for index, block in enumerate(self.blocks):
            x = block(x, style)
            if index == 0:
                x = x + self.overview(pool(x))[..., None, None]
                x = self.detour(x, style) if self.detour else x
        return self.head(functional.silu(x)) * 0.1


class Renderer(nn.Module):
    def __init__(self, detour: bool) -> None:
        super().__init__()
        self.stem, self.down, self.head = conv(4, 32), conv(32, 64, 2), conv(32, 4)
        self.coarse = nn.ModuleList(Residual(64) for _ in range(2))
        self.up, self.fine = conv(64, 128, kernel=1), Residual(32)
        self.detour = Detour(64, 96) if detour else None

    def forward(self, warped: Tensor, style: Tensor) -> Tensor:
        signed = warped * 2 - 1
        skip = self.stem(functional.pixel_unshuffle(signed, 2))
        x = self.coarse[0](self.down(functional.silu(skip)), style)
        x = self.coarse[1](self.detour(x, style) if self.detour else x, style)
        x = self.fine(functional.pixel_shuffle(self.up(x), 2) + skip, style)
        return functional.pixel_shuffle(self.head(functional.silu(x)), 2) * 2 + signed


def crisp(logits: Tensor) -> Tensor:
    """Coverage, from each pixel's distance to where the logits change sign."""
    across, down = logits[..., 1:-1, 2:] - logits[..., 1:-1, :-2], logits[..., 2:, 1:-1] - logits[..., :-2, 1:-1]
    return functional.pad((0.5 + logits[..., 1:-1, 1:-1] / (0.5 * across.hypot(down) + 1e-6)).clamp(0, 1), (1,) * 4)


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
    def __init__(self, detours: bool) -> None:
        super().__init__()
        weights = load_file(ROOT / "assets" / "fontgen-assets" / "warp-font.safetensors")
        self.encoder, self.renderer = Encoder(), Renderer(detours)
        self.teacher, self.prior = FieldNet(2, styled=False), FieldNet(1, styled=True, detour=detours)
        for name in (name for name in weights if ".up." in name):
            # fontgen shuffles channels as (row, column, channel), and PyTorch as (channel, row, column).
            weights[name] = weights[name].unflatten(-1, (4, -1)).transpose(-1, -2).flatten(-2)
        orders = {1: (0,), 2: (1, 0), 4: (3, 2, 0, 1)}
        self.load_state_dict({name: weights[name].permute(orders[weights[name].dim()]) for name in self.state_dict()})

    def draw(self, sources: Tensor, style: Tensor) -> Tensor:
        style = style.expand(len(sources), -1)
        return crisp(self.renderer(warp_bolder(sources, self.prior([sources], style), 0.0), style))

    def losses(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        sources, targets = batch["sources"], batch["targets"]
        style = self.encoder(batch["references"], batch["reference_sources"], STYLES)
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


def glyphs(count: int) -> Tensor:
    """Smooth blobs with as much ink as glyphs have."""
    return (functional.interpolate(torch.rand(count, 1, 24, 24), SIZE, mode="bicubic") * 8 - 5).clamp(0, 1)


def check() -> None:
    """Against what benches/warp_font.rs finds for one batch."""
    with tempfile.TemporaryDirectory() as scratch:
        command = ["cargo", "bench", "--quiet", "--bench", "warp_font", "--", scratch]
        expected = json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)
        files = {name: bytearray((Path(scratch) / name).read_bytes()) for name in [*TRAINING_BATCH, "made"]}
    batch = {
        name: torch.frombuffer(ink, dtype=torch.uint8).view(-1, 1, SIZE, SIZE) / 255 for name, ink in files.items()
    }
    model = WarpFont(detours=True)
    made = model.draw(batch["sources"], model.encoder(batch["references"], batch["reference_sources"]))
    if not (error := (made - batch["made"]).abs().mean().item()) < 1e-3:
        raise ValueError(f"the baseline's glyphs are {error:.1e} from fontgen's")
    model = WarpFont(detours=False)
    terms = model.losses(batch)
    torch.stack(list(terms.values())).sum().backward()
    for name, found in (terms | {"gradient_norm": nn.utils.clip_grad_norm_(model.parameters(), 1.0)}).items():
        if not abs(found.item() - expected[name]) <= 1e-3 * abs(expected[name]):
            raise ValueError(f"the baseline's {name} is {found.item()}, and fontgen's {expected[name]}")


def generation(characters: int, batches: int) -> float:
    model, sources, references = WarpFont(detours=True), glyphs(BATCH), glyphs(REFERENCES)
    style = torch.ones(1, STYLE)
    with torch.inference_mode():
        reading = median_seconds(lambda: model.encoder(references, references), 3)
    return reading + drawing_seconds(lambda: model.draw(sources, style), characters, batches)


def orthogonalised(matrix: Tensor) -> Tensor:
    """Muon's Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def step(count: int) -> float:
    """With the `paper` preset's optimiser: Muon for wide matrices, and AdamW for the rest."""
    model, batch = WarpFont(detours=False), {name: glyphs(size) for name, size in TRAINING_BATCH.items()}
    wide = {
        weight: torch.zeros_like(weight) for weight in model.parameters() if min(len(weight), weight[0].numel()) >= 16
    }
    adam = torch.optim.AdamW(
        [rest for rest in model.parameters() if rest not in wide], 1e-5, (0.9, 0.99), weight_decay=0.05
    )
    average = Average(model.parameters())

    def once() -> None:
        model.zero_grad()
        torch.stack(list(model.losses(batch).values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        adam.step()
        with torch.no_grad():
            for weight, mean in wide.items():
                ahead = mean.lerp_(weight.grad, 0.1).lerp(weight.grad, 0.1).flatten(1)
                weight.mul_(1 - 5e-7).sub_(orthogonalised(ahead).view_as(weight), alpha=2e-6 * max(ahead.shape) ** 0.5)
        average.update()

    return median_seconds(once, count)
