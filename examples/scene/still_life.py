#!/usr/bin/env python3
"""Writes the examples' scene: vessels turned on a lathe, on a table by a window. Lengths are in metres."""

import argparse
import math
import random
from pathlib import Path

import textures
from gltf import Gltf, pose
from shapes import Mesh, Vector, add, ball, block, spline, surface, tube, turned, unit

Outline = list[Vector]  # of (radius, height), in millimetres

VASE: Outline = [(0, 0), (48, 0), (48, 0), (46, 12), (62, 50), (88, 110), (102, 170), (94, 220), (58, 252), (28, 266),
                 (25, 295), (34, 320), (42, 328), (36, 330), (22, 305), (20, 270), (0, 250)]
JUG: Outline = [(0, 0), (52, 0), (54, 4), (46, 12), (66, 30), (82, 70), (72, 115), (42, 148), (34, 180), (42, 210),
                (54, 226), (52, 230), (38, 208), (30, 180), (36, 150), (0, 120)]
BOTTLE: Outline = [(0, 6), (30, 0), (42, 0), (43, 10), (43, 90), (43, 165), (38, 195), (15, 220), (13, 270), (13, 284),
                   (18, 286), (18, 298), (10, 299), (9, 285), (9, 220), (34, 192), (39, 163), (39, 90), (39, 18),
                   (30, 12), (0, 16)]
GOBLET: Outline = [(0, 0), (34, 0), (37, 2), (30, 5), (6, 9), (4, 28), (11, 40), (4, 52), (4, 68), (28, 80), (45, 108),
                   (42, 145), (36, 168), (35, 170), (34, 168), (40, 145), (42, 109), (26, 86), (0, 80)]
BOWL: Outline = [(0, 0), (52, 0), (52, 0), (50, 12), (50, 12), (92, 26), (122, 56), (134, 78), (128, 80), (114, 56),
                 (84, 32), (40, 22), (0, 22)]
CANDLESTICK: Outline = [(0, 0), (46, 0), (48, 4), (44, 10), (24, 14), (8, 26), (8, 36), (22, 42), (8, 48), (7, 58),
                        (20, 80), (14, 108), (6, 140), (7, 150), (18, 155), (7, 160), (8, 168), (16, 176), (15, 196),
                        (27, 200), (27, 204), (0, 204)]
CANDLE: Outline = [(0, 200), (11, 200), (11, 204), (10, 300), (10, 318), (8, 322), (1, 324), (1, 326), (0, 336)]
TOP: Outline = [(0, 0), (5, 6), (14, 16), (33, 24), (35, 30), (28, 35), (8, 37), (4, 42), (4, 60), (7, 66), (0, 70)]


def vessel(outline: Outline, flutes: int = 0) -> Mesh:
    return turned([(radius / 1000, height / 1000) for radius, height in outline], flutes)


def add_room(scene: Gltf) -> None:
    """A corner with no ceiling, so that the sky fills the shadows. The sun comes through the window."""
    plaster = scene.material("plaster", texture=scene.texture(textures.plaster, 128))
    walnut = scene.material("walnut", roughness=0.35, texture=scene.texture(textures.walnut, 384))
    paint = scene.material("paint", (0.7, 0.62, 0.5))
    scene.place(block((-1.3, -0.8, -0.4), (2.5, 1.6, -0.33)), plaster)
    scene.place(block((-1.1, -0.05, -0.33), (1.1, 0, 0.3)), walnut)
    scene.place(block((-1.05, -0.2, -0.3), (1.05, -0.05, 0.26)), walnut)
    scene.place(block((-3, -0.9, -0.4), (3, -0.8, 4)), paint)

    sill, head, near, far = 0.42, 1.36, 0.2, 1.26
    for bottom, top, start, end in ((-0.8, sill, -0.33, 2), (head, 1.9, -0.33, 2), (sill, head, -0.33, near),
                                    (sill, head, far, 2), (0.98, 1.0, near, far), (sill, head, 0.5, 0.515),
                                    (sill, head, 0.79, 0.805)):
        scene.place(block((-1.3, bottom, start), (-1.28, top, end)), paint)


def add_cloth(scene: Gltf) -> None:
    path = spline([(0.001, -0.2), (0.001, 0), (0.001, 0.15), (0.001, 0.26), (0.002, 0.296), (0.003, 0.308),
                   (-0.01, 0.308), (-0.12, 0.31), (-0.3, 0.31)])

    def at(u: float, v: float) -> Vector:
        y, z = path(1 - v)
        fold = (1 + math.sin(19 * u + 3 * math.sin(7 * u) + 5 * v)) / 2
        return (0.36 * u - 0.16 * v - 0.04, y + 0.004 * fold**3, z + 0.16 * max(-y, 0) * fold)

    scene.place(surface(at, 72, 48), scene.material("linen", texture=scene.texture(textures.linen, 256)))


def add_vessels(scene: Gltf) -> None:
    porcelain = scene.material("porcelain", roughness=0.15, texture=scene.texture(textures.porcelain, 512))
    copper = scene.material("copper", (0.95, 0.5, 0.32), roughness=0.24, metallic=1)
    brass = scene.material("brass", (0.95, 0.72, 0.32), roughness=0.18, metallic=1)
    scene.place(vessel(VASE), porcelain, pose((-0.2, 0, -0.1)))
    jug = pose((0.3, 0, -0.09))
    scene.place(vessel(JUG, flutes=18), copper, jug)
    handle: list[Vector] = [(0.04, 0.2, 0), (0.08, 0.235, 0), (0.135, 0.2, 0), (0.125, 0.12, 0), (0.072, 0.075, 0)]
    scene.place(tube(handle, 0.008, 0.006), brass, jug)
    scene.place(vessel(BOTTLE), scene.material("green glass", (0.8, 0.95, 0.72), 0, glass=True), pose((0.13, 0, -0.2)))
    scene.place(vessel(GOBLET), scene.material("clear glass", roughness=0, glass=True), pose((0.41, 0, 0.12)))
    candlestick = pose((-0.45, 0, -0.02))
    scene.place(vessel(CANDLESTICK), brass, candlestick)
    scene.place(vessel(CANDLE), scene.material("wax", (0.9, 0.82, 0.62), roughness=0.5), candlestick)
    scene.place(vessel(TOP), scene.material("lacquer", (0.55, 0.02, 0.015), roughness=0.2),
                pose((-0.36, 0, 0.19), up=(0.62, 0.74, 0.25)))


def add_fruit(scene: Gltf) -> None:
    bowl = (0.05, 0.003, 0.09)
    scene.place(vessel(BOWL), scene.material("glaze", (0.82, 0.78, 0.66), roughness=0.2), pose(bowl))
    heap = [(0.066 * math.cos(angle), 0.074, 0.066 * math.sin(angle)) for angle in (0.5, 1.76, 3.01, 4.27, 5.53)]
    centres = [add(bowl, offset) for offset in (*heap, (0.004, 0.114, 0))]
    centres += [(-0.17, 0.038, 0.17), (0.255, 0.038, 0.2)]
    scene.place(ball(0.039), scene.material("orange", (0.8, 0.17, 0.008), roughness=0.42), *map(pose, centres))


def add_branches(scene: Gltf) -> None:
    chance = random.Random(4)

    def anywhere() -> Vector:
        return unit(tuple(chance.gauss(0, 1) for _ in range(3)))

    bark = scene.material("bark", (0.12, 0.07, 0.035))
    mouth = (-0.2, 0.31, -0.1)
    leaves = []
    for reach in ((0.36, 0.13, 0.04), (0.17, 0.21, -0.05), (-0.05, 0.2, 0.05), (-0.23, 0.15, -0.04)):
        points = [add(mouth, (0, -0.05, 0)), add(mouth, (reach[0] / 16, 0.05, 0)),
                  add(mouth, (reach[0] / 2, reach[1] * 0.9, reach[2] / 2)), add(mouth, reach)]
        scene.place(tube(points, 0.0035, 0.0012), bark)
        branch, count = spline(points), round(36 * math.hypot(*reach))
        for step in range(count + 1):
            t = 0.45 + 0.55 * step / count
            along = unit(add(branch(t + 0.01), branch(t), -1))
            outward = add(add(along, (-along[1], along[0], 0), (-1)**step), anywhere(), 0.45)
            leaves.append(pose(branch(t), outward, add((-0.3, 0.4, 1), anywhere(), 0.6), chance.uniform(0.06, 0.09)))
    # A tree outside the window, known only by its shadow.
    leaves += [pose(add((-1.7, 1.62, 0.72), anywhere(), chance.uniform(0.05, 0.3)), anywhere(), anywhere(), 0.11)
               for _ in range(60)]

    blade = surface(lambda u, v: (0.46 * (u - 0.5), v, 0.3 * (u - 0.5)**2 - 0.25 * v * v), 2, 3)
    green = scene.material("leaf", roughness=0.4, texture=scene.texture(textures.leaf, 128), holes=True)
    scene.place(blade, green, *leaves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, metavar="FILE.glb")
    output = parser.parse_args().output
    scene = Gltf()
    for part in (add_room, add_cloth, add_vessels, add_fruit, add_branches):
        part(scene)
    scene.camera((0.085, 0.46, 1.85), back=(0.055, 0.122, 1), vertical_angle=0.395)
    output.write_bytes(scene.glb())


if __name__ == "__main__":
    main()
