"""Textures, each a function from a point of the unit square to red, green, blue (in sRGB) and alpha."""

import math
import random
from collections.abc import Callable

from shapes import Vector, add

Texture = Callable[[float, float], Vector]

LATTICE = random.Random(1).choices(range(256), k=1 << 16)


def mix(a: Vector, b: Vector, t: float) -> Vector:
    return add(a, add(b, a, -1), min(max(t, 0), 1))


def noise(u: float, v: float, columns: int, rows: int) -> float:
    """From 0 to 1, smooth, and seamless when tiled."""
    (column, s), (row, t) = divmod(u * columns, 1), divmod(v * rows, 1)
    s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    a, b, c, d = (LATTICE[int((row + j) % rows * 256 + (column + i) % columns)] for j in (0, 1) for i in (0, 1))
    return ((a + (b - a) * s) * (1 - t) + (c + (d - c) * s) * t) / 255


def walnut(u: float, v: float) -> Vector:
    rings = math.sin(math.pi * (24 * v + 2.5 * noise(u, v, 2, 7)))
    grain = 0.36 * rings**4 + 0.4 * noise(u, v, 9, 190) + 0.3 * noise(u, v, 3, 5)
    return mix((0.58, 0.38, 0.22, 1), (0.24, 0.13, 0.08, 1), grain)


def plaster(u: float, v: float) -> Vector:
    patches = 0.5 * noise(u, v, 4, 4) + 0.3 * noise(u, v, 13, 11) + 0.2 * noise(u, v, 60, 60)
    return mix((0.50, 0.62, 0.62, 1), (0.39, 0.52, 0.54, 1), patches)


def linen(u: float, v: float) -> Vector:
    edge = abs(u - 0.5)
    striped = 0.33 < edge < 0.375 or 0.395 < edge < 0.405 or 0.30 < edge < 0.31
    weave = 0.1 * (noise(u, v, 120, 9) + noise(u, v, 7, 128))
    return mix((0.68, 0.2, 0.15, 1) if striped else (0.93, 0.9, 0.83, 1), (0.3, 0.25, 0.2, 1), weave)


def porcelain(u: float, v: float) -> Vector:
    """Cobalt on white: overlapping waves round the belly, and rings above and below."""
    inked = any(abs(v - centre) < 0.004 for centre in (0.455, 0.47, 0.80, 0.815)) or 0.27 < v < 0.33
    if 0.49 < v < 0.78:
        height = (0.78 - v) * 48
        for row in range(math.floor(height) - 1, math.floor(height) + 2):
            distance = math.hypot((u * 12 + row / 2) % 1 * 2 - 1, (height - row) / 1.9)
            if distance < 1:
                inked = distance * 3 % 1 > 0.45
                break
    return (0.08, 0.17, 0.52, 1) if inked else (0.93, 0.94, 0.93, 1)


def leaf(u: float, v: float) -> Vector:
    """The stalk is at the bottom."""
    across, along = abs(2 * u - 1), 1 - v
    width = max(0.05 * v, math.sin(math.pi * along**0.85)**1.3)
    vein = across < 0.04 or (along * 8 - across * 1.6) % 1 < 0.07
    color = (0.5, 0.6, 0.25) if vein else mix((0.2, 0.4, 0.12), (0.36, 0.52, 0.14), across)
    return (*color, float(across < width))
