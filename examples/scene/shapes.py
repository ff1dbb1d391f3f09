"""Meshes made from curves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Vector = tuple[float, ...]


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return tuple(p + q * times for p, q in zip(a, b))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vector) -> Vector:
    length = math.hypot(*a) or 1
    return tuple(p / length for p in a)


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)  # empty for flat faces
    uvs: list[Vector] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)


def spline(points: Sequence[Vector]) -> Callable[[float], Vector]:
    """A smooth curve from the first point, at 0, to the last, at 1. A repeated point sharpens a corner."""
    ends = [add(points[0], add(points[0], points[1], -1)), add(points[-1], add(points[-1], points[-2], -1))]
    controls = [ends[0], *points, ends[1]]

    def at(t: float) -> Vector:
        span = max(0, min(int(t * (len(points) - 1)), len(points) - 2))
        s = t * (len(points) - 1) - span
        weights = ((1 - s)**3, 3 * s**3 - 6 * s * s + 4, 3 * (s + s * s - s**3) + 1, s**3)
        return tuple(sum(w * p for w, p in zip(weights, axis)) / 6 for axis in zip(*controls[span:span + 4]))

    return at


def surface(at: Callable[[float, float], Vector], columns: int, rows: int) -> Mesh:
    """A grid over the unit square. Seen from the front, u runs right and v runs up."""
    mesh = Mesh()
    for row in range(rows + 1):
        for column in range(columns + 1):
            u, v = column / columns, row / rows
            point = at(u, v)
            mesh.positions.append(point)
            mesh.normals.append(unit(cross(add(at(u + 1e-5, v), point, -1), add(at(u, v + 1e-5), point, -1))))
            mesh.uvs.append((u, 1 - v))
            if row and column:
                last = len(mesh.positions) - 1
                below = last - columns - 1
                mesh.indices += [below - 1, below, last, below - 1, last, last - 1]
    return mesh


def turned(profile: Sequence[Vector], flutes: int = 0) -> Mesh:
    """Turns an outline of (radius, height) about y. It starts at the bottom, and goes up the outside."""
    outline = spline(profile)
    cache: dict[float, Vector] = {}

    def at(u: float, v: float) -> Vector:
        radius, height = cache.get(v) or cache.setdefault(v, outline(v))
        radius = max(radius, 1e-5) * (1 + 0.014 * math.cos(flutes * math.tau * u))
        return (-radius * math.sin(math.tau * u), height, -radius * math.cos(math.tau * u))

    return surface(at, max(56, 8 * flutes), 5 * len(profile))


def ball(radius: float) -> Mesh:
    angles = [math.pi * step / 10 for step in range(11)]
    return turned([(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles])


def tube(points: Sequence[Vector], first_radius: float, last_radius: float) -> Mesh:
    """Follows a curve that never heads along z."""
    curve = spline(points)

    def at(u: float, v: float) -> Vector:
        centre = curve(v)
        along = unit(add(curve(v + 1e-3), centre, -1))
        side = unit(cross(along, (0, 0, 1)))
        radius = first_radius + (last_radius - first_radius) * v
        return add(add(centre, side, radius * math.cos(math.tau * u)), cross(along, side),
                   radius * math.sin(math.tau * u))

    return surface(at, 10, 6 * len(points))


def block(lower: Vector, upper: Vector) -> Mesh:
    """A box, whose texture repeats every metre."""
    mesh = Mesh()
    for axis, across, up in ((0, 2, 1), (1, 0, 2), (2, 0, 1)):
        for side in (0, 1):
            first = len(mesh.positions)
            for s, t in ((0, 0), (1, 0), (1, 1), (0, 1)):
                picks = {axis: side, across: s, up: t}
                corner = tuple((lower, upper)[picks[i]][i] for i in range(3))
                mesh.positions.append(corner)
                mesh.uvs.append((corner[across], corner[up]))
            order = (0, 1, 2, 0, 2, 3) if bool(side) == (axis == 2) else (0, 2, 1, 0, 3, 2)
            mesh.indices += [first + i for i in order]
    return mesh
