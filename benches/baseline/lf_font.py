"""LF-Font."""

import random
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from .common import BATCH, REFERENCES, ROOT, Average, Network, Vectors, descend, drawing_seconds, hinge, median_seconds

ITEMS, CLASSES = 8, 8
Features = list[Tensor]


def activate(x: Tensor) -> Tensor:
    return functional.instance_norm(x).relu()


def residual(net: Network, name: str, x: Tensor, halves: bool = False, before: Callable = activate) -> Tensor:
    inner = net.conv(f"{name}.conv2.conv", before(net.conv(f"{name}.conv1.conv", before(x))))
    x = x if net.bias(f"{name}.skip") is None else net.conv(f"{name}.skip", x)
    return functional.avg_pool2d(inner, 2) + functional.avg_pool2d(x, 2) if halves else inner + x


class Generator(Network):
    def __init__(self) -> None:
        super().__init__("lf-font", "G")

    def context(self, name: str, x: Tensor) -> Tensor:
        summary = (x.flatten(2) @ self.conv(f"{name}.k_proj", x).flatten(1).softmax(1)[..., None])[..., 0]
        norm = f"{name}.transform.1"
        hidden = functional.layer_norm(
            self.linear(f"{name}.transform.0", summary), [16], self.weight(norm), self.bias(norm)
        )
        return x + self.linear(f"{name}.transform.3", hidden.relu())[..., None, None]

    def cbam(self, name: str, x: Tensor) -> Tensor:
        mlp, spatial = f"{name}.ChannelGate.mlp", f"{name}.SpatialGate.spatial"
        mean, most = (
            self.linear(f"{mlp}.3", self.linear(f"{mlp}.1", v).relu()) for v in (x.mean((2, 3)), x.amax((2, 3)))
        )
        x = x * (mean + most).sigmoid()[..., None, None]
        pooled = torch.stack([x.amax(1), x.mean(1)], 1)
        return x * self.batch_norm(f"{spatial}.bn", self.conv(f"{spatial}.conv", pooled)).sigmoid()

    def encode(self, x: Tensor, components: Tensor) -> Features:
        """`skip` and `last`, with one picture for each component."""
        body, head = "component_encoder.body", "component_encoder.head"
        x = functional.avg_pool2d(self.conv(f"{body}.1.conv", activate(self.conv(f"{body}.0.conv", x))), 2)
        x = functional.avg_pool2d(self.conv(f"{body}.3.conv", activate(self.context(f"{body}.2.gc", x))), 2)
        x = self.cbam(f"{body}.4", x) + self.tensors[f"{body}.5.bias"][components]
        skip = residual(self, f"{head}.2", self.cbam(f"{head}.1", residual(self, f"{head}.0", x)))
        last = residual(self, f"{head}.5", self.cbam(f"{head}.4", residual(self, f"{head}.3", skip, halves=True)))
        return [skip.sigmoid(), last.sigmoid()]

    def factors(self, side: str, features: Features) -> Features:
        names = (f"skip_emb_{side}", f"emb_{side}")
        return [
            self.tensors[f"{name}.w"] * level[:, None] + self.tensors[f"{name}.b"].view(-1, 1, 1, 1)
            for name, level in zip(names, features, strict=True)
        ]

    def decode(self, style: Features, sources: Tensor) -> Tensor:
        x = self.conv("content_encoder.net.0.conv", sources)
        for layer, stride in ((1, 2), (2, 2), (3, 2), (4, 1)):
            x = self.conv(f"content_encoder.net.{layer}.conv", activate(x), stride)
        x = self.conv("decoder.layers.0.integrate_layer.conv", torch.cat([style[1], x], 1))
        for layer in (1, 2, 3):
            x = residual(self, f"decoder.layers.{layer}", x)
        for layer in (4, 5, 6):
            x = self.conv(f"decoder.layers.{layer}.conv", functional.interpolate(activate(x), scale_factor=2))
            if layer == 4:
                x = torch.cat([x, self.conv("decoder.skip_layer.integrate_layer.conv", style[0])], 1)
        return self.conv("decoder.layers.7.conv", activate(x)).tanh()

    def rows(self, x: Tensor, components: list[list[int]]) -> Features:
        counts = torch.tensor([len(own) for own in components])
        return self.encode(x.repeat_interleave(counts, 0), torch.tensor([part for own in components for part in own]))

    def style_factors(self, references: Tensor, components: list[list[int]]) -> Features:
        return [level.mean(0) for level in self.factors("style", self.rows(references, components))]

    def draw(self, style: Features, sources: Tensor, components: list[list[int]]) -> Tensor:
        own = self.factors("comp", self.rows(sources, components))
        joined = ((a * b).sum(1).split([len(parts) for parts in components]) for a, b in zip(style, own, strict=True))
        return self.decode([torch.stack([rows.mean(0) for rows in level]) for level in joined], sources)


class Classifier(Network):
    def __init__(self) -> None:
        super().__init__("lf-font", "A")

    def __call__(self, x: Tensor) -> Tensor:
        def dropping(x: Tensor) -> Tensor:
            return functional.dropout2d(activate(x), 0.3, self.training)

        x = residual(self, "layers.1", residual(self, "layers.0", x, True, dropping), False, dropping)
        return self.linear("layers.5", functional.dropout(x.mean((2, 3)), 0.2, self.training))


class Discriminator(Network):
    def __init__(self) -> None:
        super().__init__("lf-font", "D")

    def weight(self, name: str) -> Tensor:
        weight = self.tensors[f"{name}.weight_orig"]
        with torch.no_grad():
            v = functional.normalize(self.tensors[f"{name}.weight_u"] @ weight.flatten(1), dim=0)
            u = self.tensors[f"{name}.weight_u"] = functional.normalize(weight.flatten(1) @ v, dim=0)
        return weight / (u @ weight.flatten(1) @ v)

    def __call__(self, x: Tensor, fonts: Tensor, characters: Tensor) -> tuple[list[Tensor], Features]:
        features = [self.conv("feats.0.conv", x, 2)]
        for layer in range(1, 6):
            features.append(residual(self, f"feats.{layer}", features[-1], layer < 4, torch.relu))
        summary = features[-1].relu().mean((2, 3))
        heads = (("font", fonts), ("char", characters))
        return [(summary * self.weight(f"projD.{head}_emb")[ids]).sum(1) for head, ids in heads], features


def check() -> None:
    vectors, generator = Vectors("lf-font"), Generator()
    references, ids = (
        vectors.pictures("references")[vectors.tensors["in.row_reference"]],
        vectors.tensors["in.row_component"],
    )
    last = generator.encode(references, ids)[1]
    style = generator.style_factors(references, ids[:, None].tolist())
    output = generator.draw(style, vectors.pictures("source"), [vectors.tensors["in.source_components"].tolist()])
    (font, character), _ = Discriminator()(vectors.pictures("target"), torch.tensor([1]), torch.tensor([6]))
    results = {"last_channel_mean": last.mean((2, 3)), "component_logits": Classifier()(last), "output": output}
    for name, found in (results | {"d_font_logit": font, "d_char_logit": character}).items():
        vectors.check(name, found)


def gb2312_components() -> list[list[int]]:
    """From fontgen's table, so that both sides encode as many rows."""
    ids: dict[str, int] = {}
    lines = (ROOT / "crates/fontgen-data/tables/han-components.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line[0].encode("gb2312", "ignore"))
    return [[ids.setdefault(part, len(ids)) for part in parts] for _, *parts in rows]


def generation(characters: int, batches: int) -> float:
    vectors, generator, table = Vectors("lf-font"), Generator(), gb2312_components()
    references, sources = vectors.pictures("references", REFERENCES), vectors.pictures("source", BATCH)
    # A batch with as many rows as an average one.
    rows = round(BATCH * sum(map(len, table)) / len(table))
    typical = [list(range(first, rows, BATCH)) for first in range(BATCH)]
    with torch.inference_mode():
        style = generator.style_factors(sources, typical)
        reading = median_seconds(lambda: generator.style_factors(references, typical * (REFERENCES // BATCH)), 3)
    return reading + drawing_seconds(lambda: generator.draw(style, sources, typical), characters, batches)


def first_phase_item(table: list[list[int]], chance: random.Random) -> tuple[list[list[int]], list[list[int]]]:
    """The components of three references, and of three to five targets that are made of them."""
    while True:
        references = chance.sample(table, 3)
        known = {part for parts in references for part in parts}
        targets = [parts for parts in table if known.issuperset(parts) and parts not in references]
        if len(targets) >= 3:
            return references, chance.sample(targets, min(5, len(targets)))


def step(count: int) -> float:
    generator, classifier, discriminator = Generator(), Classifier(), Discriminator()
    classifier.training = True
    drawing, naming, judging = (
        torch.optim.Adam(net.parameters(), rate, (0.0, 0.9))
        for net, rate in ((generator, 2e-4), (classifier, 2e-4), (discriminator, 8e-4))
    )
    average, vectors, table, chance = (
        Average(generator.parameters()),
        Vectors("lf-font"),
        gb2312_components(),
        random.Random(0),
    )

    def once() -> None:
        items = [first_phase_item(table, chance) for _ in range(ITEMS)]
        references, targets = (
            [(font, parts) for font, item in enumerate(items) for parts in item[side]] for side in (0, 1)
        )
        rows = [(font, part) for font, parts in references for part in parts]
        ids, fonts = torch.tensor([part for _, part in rows]), torch.tensor([font for font, _ in targets])
        real, labels = vectors.pictures("target", len(targets)), (fonts, torch.arange(len(targets)) % CLASSES)
        mixing = torch.tensor(
            [
                [(row[0] == font) * parts.count(row[1]) / rows.count(row) / len(parts) for row in rows]
                for font, parts in targets
            ]
        )

        generator.training = True
        features = generator.encode(vectors.pictures("references", len(rows)), ids)
        made = generator.decode(
            [torch.tensordot(mixing, level, 1) for level in features], vectors.pictures("source", len(real))
        )
        (on_real, real_features), (on_fake, _) = discriminator(real, *labels), discriminator(made.detach(), *labels)
        descend(hinge(on_real[0], on_fake[0]) + hinge(on_real[1], on_fake[1]), judging)

        on_made, made_features = discriminator(made, *labels)
        matching = sum(functional.l1_loss(a, b.detach()) for a, b in zip(made_features, real_features, strict=True)) / 6
        loss = -on_made[0].mean() - on_made[1].mean() + 0.1 * functional.l1_loss(made, real) + matching
        loss = loss + 0.1 * functional.cross_entropy(classifier(features[1]), ids)
        trained = generator.parameters() + classifier.parameters()
        generator.training = False
        for tensor in trained:
            tensor.requires_grad_(False)
        named = classifier(generator.rows(made, [parts for _, parts in targets])[1])
        for tensor in trained:
            tensor.requires_grad_(True)
        wanted = torch.tensor([part for _, parts in targets for part in parts])
        descend(loss + 0.1 * functional.cross_entropy(named, wanted), drawing, naming)
        average.update()

    return median_seconds(once, count)
