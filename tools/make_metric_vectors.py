#!/usr/bin/env python3
"""Rebuild the values that fontgen-eval's tests expect, and the bundled LPIPS heads.

Needs torch, torchvision, lpips, pytorch-fid, adamp, scikit-image, scipy and safetensors.
The networks get weights from a formula, which the tests repeat.
"""

import json
import shutil
from importlib.metadata import distribution, version
from pathlib import Path
from unittest import mock

import lpips
import numpy as np
import scipy.linalg
import torch
import torchvision
from adamp import AdamP
from PIL import Image
from pytorch_fid import inception
from safetensors.torch import save_file
from skimage.metrics import structural_similarity

ROOT = Path(__file__).resolve().parent.parent
VISION = ROOT / "crates/fontgen-eval/src/vision"
OUTPUT = ROOT / "crates/fontgen-eval/tests/vectors"
PAIRS = ["永海", "花雪", "我我"]
SIDE = 64


def noise(stream: int, count: int) -> np.ndarray:
    """SplitMix64 of the stream and each position, from -1 to 1."""
    z = np.arange(count, dtype=np.uint64) + np.uint64(((stream << 32) + 0x9E3779B97F4A7C15) % 2**64)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(40)) / 2.0**23 - 1.0


def fill(network: torch.nn.Module, name: str, skipped: str) -> None:
    """Sets the weights, and lists each tensor with its shape, offset and scale."""
    rows: list[str] = []
    for key, tensor in network.state_dict().items():
        if key.startswith(skipped) or key.endswith("num_batches_tracked"):
            continue
        if tensor.ndim > 1:
            offset, scale = 0.0, round((5 / tensor[0].numel()) ** 0.5, 4)
        else:
            offset, scale = (1.0, 0.3) if key.endswith(("weight", "running_var")) else (0.0, 0.1)
        tensor.copy_(torch.from_numpy(offset + scale * noise(len(rows), tensor.numel())).reshape(tensor.shape))
        rows.append(f"{key}\t{'x'.join(map(str, tensor.shape))}\t{offset}\t{scale}\n")
    (OUTPUT / f"{name}.tsv").write_text("".join(rows))


def write_pictures() -> np.ndarray:
    """[made or real, pair, y, x], from 0 to 1."""
    greys = np.zeros((2, len(PAIRS), SIDE, SIDE))
    for side, folder in enumerate(["made", "real"]):
        (OUTPUT / folder).mkdir(parents=True, exist_ok=True)
        for index, pair in enumerate(PAIRS):
            picture = Image.open(ROOT / f"examples/references/hand/{pair[side]}.png").convert("L")
            picture = picture.rotate(3 * side, fillcolor=255).resize((SIDE, SIDE), Image.Resampling.BOX)
            picture.save(OUTPUT / folder / f"{index:04}.png", optimize=True)
            greys[side, index] = np.asarray(picture) / 255
    return greys


def perceptual(made: torch.Tensor, real: torch.Tensor) -> dict[str, list[float]]:
    found = {}
    heads: dict[str, torch.Tensor] = {}
    for short, name, ours in [("vgg", "vgg16", "Vgg16"), ("alex", "alexnet", "AlexNet")]:
        backbone = getattr(torchvision.models, name)()
        fill(backbone, name, "classifier")
        with mock.patch(f"torchvision.models.{name}", return_value=backbone):
            metric = lpips.LPIPS(net=short, verbose=False)
        found[name] = metric(made, real, normalize=True).flatten().tolist()
        heads |= {f"{ours}.{at}": lin.model[-1].weight.flatten().clone() for at, lin in enumerate(metric.lins)}
    save_file(heads, VISION / "lpips-heads.safetensors")
    licence = next(file for file in distribution("lpips").files or [] if file.name == "LICENSE")
    shutil.copy(licence.locate(), VISION / "LPIPS-LICENSE")
    return found


def inception_features(pictures: torch.Tensor) -> list[float]:
    with mock.patch.object(inception, "load_state_dict_from_url"), mock.patch("torch.nn.Module.load_state_dict"):
        network = inception.fid_inception_v3()
    fill(network, "inception", "fc.")
    with mock.patch.object(inception, "fid_inception_v3", return_value=network):
        return inception.InceptionV3().eval()(pictures)[0].flatten()[::16].tolist()


def resnet_features(pictures: torch.Tensor) -> list[float]:
    network = torchvision.models.resnet50().eval()
    fill(network, "resnet50", "fc.")
    network.fc = torch.nn.Identity()
    return network(2 * pictures - 1).flatten()[::16].tolist()


def frechet(rows: int, columns: int, dead: int) -> float:
    """Between two sets of correlated features, the first `dead` of which are always 0."""
    a, b = (np.cumsum(noise(stream, rows * columns).reshape(rows, columns), axis=1) * stream for stream in (1, 2))
    a, b = a[:, dead:], b[:, dead:] + 0.5
    first, second = np.cov(a, rowvar=False), np.cov(b, rowvar=False)
    spread = np.trace(first + second - 2 * scipy.linalg.sqrtm(first @ second).real)
    return float(np.sum((a.mean(0) - b.mean(0)) ** 2) + spread)


def adamp() -> list[list[float]]:
    """A [3, 8] weight after three steps on a loss that ignores each row's scale, the whole scale, or neither."""
    results = []
    for axes in [(1,), (0, 1), None]:
        weight = torch.tensor(noise(1, 24).reshape(8, 3).T.copy(), dtype=torch.float32, requires_grad=True)
        optimiser = AdamP([weight], lr=0.1, betas=(0.9, 0.99), weight_decay=0.2)
        for step in range(3):
            optimiser.zero_grad()
            scaled = weight / weight.square().sum(axes, keepdim=True).sqrt() if axes else weight
            (scaled * torch.tensor(noise(2 + step, 24).reshape(8, 3).T)).sum().backward()
            optimiser.step()
        results.append(weight.detach().T.flatten().tolist())
    return results


def main() -> None:
    greys = write_pictures()
    made, real = torch.from_numpy(greys).float().unsqueeze(2).repeat(1, 1, 3, 1, 1)
    packages = ["torch", "torchvision", "lpips", "pytorch-fid", "adamp", "scikit-image", "scipy"]
    expected = {
        "versions": {package: version(package) for package in packages},
        "l1": np.abs(greys[0] - greys[1]).mean((1, 2)).tolist(),
        "rmse": np.sqrt(np.square(greys[0] - greys[1]).mean((1, 2))).tolist(),
        "ssim": [
            structural_similarity(255 * a, 255 * b, gaussian_weights=True, data_range=255)
            for a, b in zip(*greys, strict=True)
        ],
        "frechet": [frechet(300, 24, 0), frechet(130, 128, 0), frechet(300, 24, 5)],
        "adamp": adamp(),
    }
    with torch.no_grad():
        expected |= perceptual(made, real)
        expected |= {"inception": inception_features(made[:2]), "resnet50": resnet_features(made[:2])}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in expected.items())
    (OUTPUT / "expected.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
