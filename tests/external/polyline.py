"""Measures how far one outline strays from another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen

Point = tuple[float, float]


class Polyline(BasePen):
    """Short straight pieces along an outline, as pairs of complex numbers."""

    def __init__(self, glyphs: Mapping[str, Any], name: str) -> None:
        super().__init__(glyphs)
        self.pieces: list[list[complex]] = []
        glyphs[name].draw(self)

    def _moveTo(self, point: Point) -> None:
        self.start = point

    def _lineTo(self, point: Point) -> None:
        self.pieces.append([complex(*self._getCurrentPoint()), complex(*point)])

    def _closePath(self) -> None:
        self._lineTo(self.start)

    def _curveToOne(self, *points: Point) -> None:
        (a, b, c, d), t = (complex(*point) for point in [self._getCurrentPoint(), *points]), np.linspace(0, 1, 65)
        along = a * (1 - t) ** 3 + 3 * b * t * (1 - t) ** 2 + 3 * c * t * t * (1 - t) + d * t**3
        self.pieces += np.stack([along[:-1], along[1:]], 1).tolist()

    def farthest_from(self, other: "Polyline") -> float:
        points, (start, end) = np.array(self.pieces)[::4].mean(1, keepdims=True), np.array(other.pieces).T
        share = (((points - start) * (end - start).conj()).real / np.maximum(abs(end - start) ** 2, 1e-9)).clip(0, 1)
        return abs(start + share * (end - start) - points).min(1).max()
