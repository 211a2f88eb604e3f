"""CF-Font: DG-Font's networks with content fusion, the projected character loss and style refinement."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from . import dg_font
from .common import BATCH, REFERENCES, Vectors, drawing_seconds, seconds
from .dg_font import Content, Generator, StyleEncoder, pictures

BASIS, REFINEMENTS = 10, 10


def histograms(x: Tensor) -> Tensor:
    """The running sums of the ink along 12 directions, as shares of all of it."""
    ink, sums = (1 - x.mean(1, keepdim=True)) / 2, []
    for angle in (math.radians(15 * turn) for turn in range(6)):
        cos, sin = math.cos(angle), math.sin(angle)
        grid = functional.affine_grid(
            torch.tensor([[cos, -sin, 0], [sin, cos, 0]]).expand(len(x), 2, 3), ink.shape, True
        )
        turned = functional.grid_sample(ink, grid, align_corners=True)
        sums += [turned.sum(2), turned.sum(3)]
    both = torch.cat(sums, 1)
    return both.cumsum(2) / both.sum(2, keepdim=True)


def wasserstein(made: Tensor, target: Tensor) -> Tensor:
    return (histograms(made) - histograms(target)).abs().sum(2).mean()


def image_loss(made: Tensor, target: Tensor) -> Tensor:
    return functional.l1_loss(made, target) + 0.01 * wasserstein(made, target)


def check() -> None:
    vectors, generator, target = Vectors("dg-font"), Generator(), pictures("target")
    style = vectors.tensors["style"].clone().requires_grad_()
    output, _ = generator.decode(generator.encode(pictures("source")), style)
    vectors.check("pc_wdl", wasserstein(output, target))
    vectors.check("isr_style_grad", torch.autograd.grad(0.1 * image_loss(output, target), style)[0], 2e-3)


def generation(characters: int, batches: int) -> float:
    generator, encoder = Generator(), StyleEncoder()
    for tensor in generator.parameters():
        tensor.requires_grad_(False)
    references, style = pictures("references", REFERENCES), torch.zeros(1, 128, requires_grad=True)
    basis = [pictures("source", BATCH).roll(font, 3) for font in range(BASIS)]

    def fused(weights: Tensor) -> Content:
        fonts = [generator.encode(glyphs) for glyphs in basis]
        return [torch.einsum("m,mnchw->nchw", weights, torch.stack(maps)) for maps in zip(*fonts, strict=True)]

    def refine() -> None:
        with torch.no_grad():
            style.copy_(encoder(references).mean(0))
            own = [generator.encode(batch)[2] for batch in references.split(BATCH)]
            apart = [sum(functional.l1_loss(generator.encode(glyphs)[2], deep) for deep in own) for glyphs in basis]
            contents = [fused((torch.tensor(apart) / -1e6).softmax(0)) for _ in own]
        optimiser = torch.optim.Adam([style], 0.01, weight_decay=1e-3)
        for _ in range(REFINEMENTS):
            optimiser.zero_grad()
            for content, targets in zip(contents, references.split(BATCH), strict=True):
                (0.1 / len(contents) * image_loss(generator.decode(content, style)[0], targets)).backward()
            optimiser.step()

    weights = torch.full([BASIS], 1 / BASIS)
    return seconds(refine) + drawing_seconds(lambda: generator.decode(fused(weights), style), characters, batches)


def step(count: int) -> float:
    return dg_font.step(count, image_loss)
