"""DG-Font, with torchvision's deformable convolution."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import deform_conv2d

from .common import BATCH, REFERENCES, Average, Network, Vectors, descend, drawing_seconds, hinge, median_seconds

TRAINING_BATCH, FONTS = 32, 8
Content = list[Tensor]


def pictures(name: str, count: int | None = None) -> Tensor:
    return Vectors("dg-font").pictures(name, count).repeat(1, 3, 1, 1)


class Generator(Network):
    def __init__(self) -> None:
        super().__init__("dg-font", "G")

    def deformable(self, name: str, guide: Tensor, x: Tensor, stride: int = 1) -> tuple[Tensor, Tensor]:
        field, weight = self.conv(f"{name}.conv_offset_mask", guide, stride), self.weight(name)
        offsets, mask = field.split(field.shape[1] // 3 * 2, 1)
        padding = (weight.shape[-1] - 1) // 2
        return deform_conv2d(x, offsets, weight, self.bias(name), stride, padding, mask=mask.sigmoid()), offsets

    def mirrored(self, name: str, x: Tensor) -> Tensor:
        return self.conv(name, functional.pad(x, [self.weight(name).shape[-1] // 2] * 4, "reflect"), padding=0)

    def residuals(self, name: str, x: Tensor, norm: Callable[[Tensor], Tensor]) -> Tensor:
        for block in (f"{name}.model.0.model.{index}.model" for index in range(2)):
            x = x + 0.1 * norm(self.mirrored(f"{block}.1.conv", norm(self.mirrored(f"{block}.0.conv", x)).relu()))
        return x

    def encode(self, x: Tensor) -> Content:
        maps = []
        for layer, stride in ((1, 1), (2, 2), (3, 2)):
            x = functional.instance_norm(self.deformable(f"cnt_encoder.dcn{layer}", x, x, stride)[0]).relu()
            maps.append(x)
        return [*maps[:2], self.residuals("cnt_encoder", x, functional.instance_norm)]

    def decode(self, content: Content, style: Tensor) -> tuple[Tensor, Tensor]:
        """The pictures, and the mean size of the offsets."""
        hidden = self.linear("mlp.model.1.fc", self.linear("mlp.model.0.fc", style).relu()).relu()
        values = iter(
            self.linear("mlp.model.2.fc", hidden).expand(len(content[0]), -1).split([256] * 8 + [128, 128, 64, 64], 1)
        )

        def adain(x: Tensor) -> Tensor:
            shift, gain = next(values).flatten(), next(values).flatten()
            return functional.batch_norm(x.reshape(1, -1, *x.shape[2:]), None, None, gain, shift, True).view_as(x)

        x, offset = self.residuals("decoder", content[2], adain), torch.zeros(())
        for up, skip, features in (("2", "dcn_2", content[1]), ("4", "dcn", content[0])):
            mixed = adain(self.mirrored(f"decoder.model.{up}.conv", functional.interpolate(x, scale_factor=2))).relu()
            bent, offsets = self.deformable(f"decoder.{skip}", torch.cat([mixed, features], 1), features)
            x, offset = torch.cat([bent, mixed], 1), offset + offsets.abs().mean() / 2
        return self.mirrored("decoder.model.5.conv", x).tanh(), offset


class StyleEncoder(Network):
    def __init__(self) -> None:
        super().__init__("dg-font", "C")

    def __call__(self, x: Tensor) -> Tensor:
        for layer in (0, 4, 8, 11, 15, 18, 22, 25):
            x = self.batch_norm(f"features.{layer + 1}", self.conv(f"features.{layer}", x)).relu()
            x = x if layer in (8, 15, 22) else functional.max_pool2d(x, 2)
        return self.linear("cont", x.mean((2, 3)))


class Discriminator(Network):
    def __init__(self) -> None:
        super().__init__("dg-font", "D")

    def norm(self, name: str, x: Tensor) -> Tensor:
        gamma, beta, tau = (self.tensors[f"{name}.{part}"] for part in ("gamma", "beta", "tau"))
        return torch.max(gamma * (x * (x.square().mean((2, 3), keepdim=True) + 1e-6).rsqrt()) + beta, tau)

    def __call__(self, x: Tensor, fonts: Tensor) -> Tensor:
        x = self.conv("main.0", x)
        for index in range(1, 9):
            block = f"main.{index}"
            inner = self.conv(f"{block}.conv1", self.norm(f"{block}.norm1", x))
            if index % 2 == 0:
                inner, x = functional.avg_pool2d(inner, 2), functional.avg_pool2d(self.conv(f"{block}.conv1x1", x), 2)
            x = (x + self.conv(f"{block}.conv2", self.norm(f"{block}.norm2", inner))) / 2**0.5
        x = functional.leaky_relu(self.conv("main.10", functional.leaky_relu(x, 0.2), padding=0), 0.2)
        return self.conv("main.12", x).flatten(1)[torch.arange(len(x)), fonts]

    def logits_and_r1(self, x: Tensor, fonts: Tensor) -> tuple[Tensor, Tensor]:
        x = x.detach().requires_grad_()
        logits = self(x, fonts)
        return logits, torch.autograd.grad(logits.sum(), x, create_graph=True)[0].square().sum() / len(x)


def check() -> None:
    vectors, generator, discriminator = Vectors("dg-font"), Generator(), Discriminator()
    style, content = StyleEncoder()(pictures("references")).mean(0, keepdim=True), generator.encode(pictures("source"))
    output, offset = generator.decode(content, style)
    logits, r1 = discriminator.logits_and_r1(pictures("target"), torch.tensor([1, 6]))
    results = {"style": style, "content_channel_mean": content[2].mean((2, 3)), "output": output}
    for name, found in (results | {"offset_loss": offset, "d_logit": logits, "r1": r1}).items():
        vectors.check(name, found)
    vectors.check("r1_grad_first_conv", torch.autograd.grad(r1, discriminator.weight("main.0"))[0], 2e-3)


def generation(characters: int, batches: int) -> float:
    generator, encoder, sources = Generator(), StyleEncoder(), pictures("source", BATCH)
    references, style = pictures("references", REFERENCES), torch.ones(1, 128)
    with torch.inference_mode():
        reading = median_seconds(lambda: encoder(references).mean(0), 3)
    return reading + drawing_seconds(lambda: generator.decode(generator.encode(sources), style), characters, batches)


def step(count: int, image_loss: Callable[[Tensor, Tensor], Tensor] = functional.l1_loss) -> float:
    generator, encoder, discriminator = Generator(), StyleEncoder(), Discriminator()
    encoder.training = True
    drawing, judging = (
        torch.optim.RMSprop(net.parameters(), 1e-4, weight_decay=1e-4) for net in (generator, discriminator)
    )
    reading = torch.optim.Adam(encoder.parameters(), 1e-4, weight_decay=1e-3)
    average = Average(generator.parameters() + encoder.parameters())
    x, fonts = pictures("references", TRAINING_BATCH), torch.arange(TRAINING_BATCH) % FONTS

    def once() -> None:
        order = torch.randperm(len(x))
        with torch.no_grad():
            fake, _ = generator.decode(generator.encode(x), encoder(x[order]))
        real, r1 = discriminator.logits_and_r1(x[order], fonts[order])
        descend(hinge(real, discriminator(fake, fonts[order])) + 10 * r1, judging)

        content = generator.encode(x)
        fake, offset = generator.decode(content, encoder(x[order]))
        rebuilt, _ = generator.decode(content, encoder(x))
        adversarial = -discriminator(fake, fonts[order]).mean() - discriminator(rebuilt, fonts).mean()
        kept = functional.l1_loss(generator.encode(fake)[2], content[2])
        descend(adversarial + 0.1 * image_loss(rebuilt, x) + 0.1 * kept + 0.5 * offset, drawing, reading)
        average.update()

    return median_seconds(once, count)


def deformable_conv() -> dict[str, float]:
    """The case of benches/operations.rs."""
    x, weight, bias = torch.randn(BATCH, 64, 80, 80), torch.randn(64, 64, 3, 3), torch.randn(64)
    inputs = [tensor.requires_grad_() for tensor in (x, 4 * torch.rand(BATCH, 27, 80, 80) - 2, weight, bias)]

    def forward() -> Tensor:
        return deform_conv2d(x, inputs[1][:, :18], weight, bias, padding=1, mask=inputs[1][:, 18:].sigmoid())

    with torch.inference_mode():
        alone = median_seconds(forward, 5)
    return {"forward": alone, "backward": median_seconds(lambda: torch.autograd.grad(forward().sum(), inputs), 3)}
