#!/usr/bin/env python3
"""Prints how compile time and code size grow with a shader's trace sites and a pipeline's hit groups.

Time is the least CPU time of a one-pixel `raylathe run`, which creates the whole pipeline. The last columns give
the cost of each site or group added since the row above; they stay level where growth is linear.

With --shapes, prints the CPU time and peak memory of `raylathe compile` for shaders that repeat one piece of code.
"""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from large_shaders import SHAPES, Shape

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
HEADER = '#version 460\n#extension GL_EXT_ray_tracing : require\n#extension GL_GOOGLE_include_directive : require\n' \
         '#include "raylathe.glsl"\n'

# Copies of one compiled closest-hit shader differ in this constant, which spares a thousand runs of glslang.
MARKER = 1234.5
CLOSEST_HIT = f"""{HEADER}
layout(location = 0) rayPayloadInEXT vec3 color;
hitAttributeEXT vec2 weights;
void main() {{
  vec3 point = gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT;
  color = mix(normalize(point), vec3(weights, 1), fract({MARKER} * point.x));
}}
"""
MISS = HEADER + "layout(location = 0) rayPayloadInEXT vec3 color; void main() { color = vec3(1); }"


def ray_generation(sites: int) -> str:
    traces = "".join(f"""
    if (fract(sum.x * {site + 2}) < 0.5) {{
      traceRayEXT(rlScene, 0, 0xff, 0, 0, 0, ray.origin + sum, 0, ray.direction, {site + 100}, 0);
      sum += color / {site + 3};
    }}""" for site in range(sites))
    return f"""{HEADER}
layout(location = 0) rayPayloadEXT vec3 color;
void main() {{
  RlRay ray = rlCameraRay(gl_LaunchIDEXT.xy + 0.5);
  vec3 sum = vec3(0);
  for (uint round = 0; round <= gl_LaunchIDEXT.x; ++round) {{{traces}
  }}
  imageStore(rlImage, ivec2(gl_LaunchIDEXT.xy), vec4(sum, 1));
}}
"""


def to_spirv(source: Path, text: str) -> Path:
    source.write_text(text)
    spirv = source.with_name(source.name + ".spv")
    subprocess.run(["glslangValidator", "--quiet", "--target-env", "vulkan1.2", f"-I{BUILD}/share/raylathe", source,
                    "-o", spirv], check=True)
    return spirv


def write_scene(folder: Path, materials: int) -> Path:
    """One triangle of each material."""
    (folder / "scene.mtl").write_text("".join(f"newmtl m{i}\nKd {i / materials} 0 0\n" for i in range(materials)))
    scene = folder / "scene.obj"
    scene.write_text("mtllib scene.mtl\n" + "".join(
        f"o t{i}\nusemtl m{i}\nv {i} 0 0\nv {i + 1} 0 0\nv {i} 1 0\nf -3 -2 -1\n" for i in range(materials)))
    return scene


@dataclass
class Usage:
    seconds: float
    mebibytes: int


def usage_of(command: Sequence[str | Path]) -> Usage:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                             env=dict(os.environ, RAYLATHE_CACHE_DIR="off"))
    assert child.stderr
    errors = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(errors)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


@dataclass
class Cost:
    milliseconds: float
    instructions: int


def measure(raylathe: Path, repeats: int, sites: int, groups: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        general = [to_spirv(folder / "main.rgen", ray_generation(sites)), to_spirv(folder / "main.rmiss", MISS)]
        template = to_spirv(folder / "main.rchit", CLOSEST_HIT).read_bytes()
        hits = [folder / f"hit{i}.spv" for i in range(groups)]
        run: list[str | Path] = [raylathe, "run", *general, "--size", "1x1", "-o", folder / "out.png",
                                 "--scene", write_scene(folder, groups)]
        for i, hit in enumerate(hits):
            hit.write_bytes(template.replace(struct.pack("<f", MARKER), struct.pack("<f", MARKER + i)))
            run += ["--hit-group", f"m{i}", hit]
        assembly = subprocess.check_output([raylathe, "compile", *general, *hits], text=True)
        seconds = min(usage_of(run).seconds for _ in range(repeats))
        return Cost(1000 * seconds, len(re.findall(r"^\t[a-z]", assembly, re.M)))


def print_table(unit: str, counts: Sequence[int], cost_of: Callable[[int], Cost]) -> None:
    print(f"{unit:>10} {'CPU ms':>10} {'instructions':>13} {'ms each':>10} {'instr. each':>12}")
    costs: list[Cost] = []
    for row, count in enumerate(counts):
        costs.append(cost_of(count))
        line = f"{count:10} {costs[row].milliseconds:10.0f} {costs[row].instructions:13}"
        if row:
            added = count - counts[row - 1]
            line += f" {(costs[row].milliseconds - costs[row - 1].milliseconds) / added:10.1f}"
            line += f" {(costs[row].instructions - costs[row - 1].instructions) / added:12.0f}"
        print(line, flush=True)


def write_shader(folder: Path, shape: Shape, pieces: int) -> Path:
    source = folder / f"large.{shape.suffix}"
    if shape.suffix not in ("cl", "ll"):
        return to_spirv(source, shape.source(pieces))
    source.write_text(shape.source(pieces))
    if shape.suffix == "cl":
        return source
    subprocess.run([sys.executable, ROOT / "examples/dxil/pack.py", source, folder / "large.dxil"], check=True)
    return folder / "large.dxil"


def print_shapes(raylathe: Path, target: str, names: Sequence[str], counts: Sequence[int]) -> None:
    print(f"{'pieces':16}" + "".join(f"{count:20}" for count in counts))
    for name in names:
        print(f"{name:16}", end="")
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                shader = write_shader(Path(folder), SHAPES[name], count)
                usage = usage_of([raylathe, "compile", "--target", target, shader])
            print(f"{usage.seconds:9.2f} s{usage.mebibytes:5} MiB", end="", flush=True)
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raylathe", type=Path, default=BUILD / "bin/raylathe")
    parser.add_argument("--sites", type=int, nargs="*", default=[5, 10, 20, 50])
    parser.add_argument("--groups", type=int, nargs="*", default=[10, 100, 1000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, metavar="SHAPE",
                        help=f"by default all: {', '.join(SHAPES)}")
    parser.add_argument("--pieces", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--target", default="host", help="for --shapes")
    options = parser.parse_args()
    if options.shapes is not None:
        return print_shapes(options.raylathe, options.target, options.shapes or list(SHAPES), options.pieces)
    print_table("sites", sorted(set(options.sites)), lambda sites: measure(options.raylathe, options.repeats, sites, 1))
    print_table("hit groups", sorted(set(options.groups)),
                lambda groups: measure(options.raylathe, options.repeats, 1, groups))


if __name__ == "__main__":
    main()
