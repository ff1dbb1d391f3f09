#!/usr/bin/env python3
"""Runs the cases of cases.txt on two Vulkan drivers, checks that their results agree, and prints a table."""

import argparse
import array
import json
import math
import os
import re
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(SOURCE.parents[1]))
from bench.rtcheck import compare as rtcheck  # noqa: E402

SHADER_FOLDERS = [SOURCE / "shaders", rtcheck.SOURCE / "shaders"]
PROGRAMS = {"draw": "wide-draw", "chore": "wide-chores"}
# The share of pixels that may differ. A ray that grazes an edge may go either way, and takes its path with it.
MAX_CHANGED_WITH_RAYS, MAX_CHANGED_WITHOUT = 0.02, 0.0002


class Case(NamedTuple):
    name: str
    job: str
    repeats: str
    workload: str
    scene: str
    size: str
    timed: str


class Outcome(NamedTuple):
    milliseconds: dict[str, float]
    image: Sequence[float]


def build_programs(args: argparse.Namespace) -> Path:
    folder: Path = args.cache / "wide"
    rtcheck.execute(["cmake", "-S", SOURCE, "-B", folder, f"-DRAYLATHE_BUILD={args.build or ''}"])
    rtcheck.execute(["cmake", "--build", folder, "--parallel", os.cpu_count()])
    return folder


def build_shaders(cache: Path) -> Path:
    def fill(folder: Path) -> None:
        manifest = Path(shutil.copy(SOURCE / "shaders/workloads.txt", folder))
        launched = {word for word in manifest.read_text().split() if Path(word).suffix in rtcheck.STAGES}
        for name in launched | {path.name for path in SHADER_FOLDERS[0].glob("draw-*")}:
            source = next(place / name for place in SHADER_FOLDERS if (place / name).exists())
            rtcheck.execute(["glslangValidator", "--target-env", "vulkan1.2", f"-I{SHADER_FOLDERS[1]}", source,
                             "-o", folder / f"{name}.spv"])

    return rtcheck.cached(cache / f"wide-shaders-{rtcheck.digest(SHADER_FOLDERS)}", fill)


def run(args: argparse.Namespace, icd: Path, case: Case) -> Outcome:
    """Runs a fresh process with a cold cache, and a second one if the case asks what the cache saves."""
    program, shaders = args.programs / PROGRAMS.get(case.job, "wide"), args.shaders
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, "image.raw")
        environment = rtcheck.driver_environment(rtcheck.Side("", program, icd), scratch, Path(scratch))

        def once() -> dict[str, float]:
            output = rtcheck.execute([program, case.job, case.repeats, case.workload, case.scene, *case.size.split("x"),
                                      shaders, raw, args.min_ms], env=environment, timeout=args.timeout)
            return {name: times[args.clock] for name, times in json.loads(output.splitlines()[-1]).items()}

        figures = once()
        figures["start-up"] = figures["compile"] + figures["first"]
        if "cached" in case.timed:
            figures["cached"] = once()["compile"]
        return Outcome(figures, array.array("f", raw.read_bytes()))


def process_milliseconds(command: Sequence[object], clock: str) -> float:
    def now() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (time.perf_counter() if clock == "wall" else usage.ru_utime + usage.ru_stime)

    start = now()
    rtcheck.execute(command)
    return now() - start


def run_without_vulkan(args: argparse.Namespace, case: Case) -> Iterator[tuple[str, Outcome]]:
    """The command's time for a frame is what more samples add to its run."""
    with tempfile.TemporaryDirectory() as scratch:
        raw, mesh = Path(scratch, "outputs.raw"), Path(scratch, "scene.obj")
        os.environ["RAYLATHE_CACHE_DIR"] = scratch

        def outcome(milliseconds: float) -> Outcome:
            values = array.array("f", raw.read_bytes())
            raw.unlink()
            pixels = [channel for value in values for channel in [value + 0.2] * 3 + [0]]  # as collect.comp makes them
            return Outcome({"frame": milliseconds}, pixels)

        for language, shader in (("GLSL", args.shaders / f"{case.workload}.comp.spv"),
                                 ("OpenCL C", SOURCE / f"shaders/{case.workload}.cl")):
            frame = json.loads(rtcheck.execute([args.programs / "wide-library", shader, case.scene,
                                                *case.size.split("x"), raw, mesh, args.min_ms]))
            yield f", library, {language}", outcome(frame[args.clock])
            more = math.ceil(5 * args.min_ms / frame["wall"])
            command = [args.build / "bin/raylathe", "run", shader, "--scene", mesh, "--global", case.size,
                       "--out", f"outputs={raw}", "--samples"]
            one = min(process_milliseconds([*command, 1], args.clock) for _ in range(3))
            many = process_milliseconds([*command, 1 + more], args.clock)
            yield f", command, {language}", outcome((many - one) / more)


def changed_share(image: Sequence[float], reference: Sequence[float]) -> float:
    """NaN counts as a change, and so does a blank image."""
    if min(reference[::4]) == max(reference[::4]):
        return 1
    changed = {index // 4 for index, (a, b) in enumerate(zip(image, reference))
               if a != b and not math.isclose(a, b, rel_tol=0.02, abs_tol=0.005)}
    return len(changed) / (len(image) // 4)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--icd", type=Path, required=True, help="the manifest of the driver to measure")
    add("--peer-icd", type=Path, required=True, help="the manifest of the driver to compare it with")
    add("--build", type=lambda text: Path(text).resolve(), metavar="DIR",
        help="Raylathe's build, for its library and its command")
    add("--only", default="", metavar="REGEX", help="the names of the cases to run")
    add("--clock", choices=["wall", "cpu"], default="wall")
    add("--min-ms", type=int, default=300, help="how long to go on drawing frames, whose median counts")
    add("--timeout", type=float, default=1200, help="seconds for each process")
    add("--cache", type=Path, default=SOURCE.parents[1] / "build/bench", metavar="DIR", help="where to build")
    return parser.parse_args()


def main() -> bool:
    args = parse_arguments()
    args.programs, args.shaders = build_programs(args), build_shaders(args.cache)
    cases = [Case(*line.split()) for line in rtcheck.data_lines(SOURCE / "cases.txt")]
    print("| Case | Timed | Driver, ms | Peer, ms | Ratio | Pixels that differ |\n" + "| --- " * 6 + "|")
    ratios, agree = [], True
    for case in (case for case in cases if re.search(args.only, case.name)):
        own, peer = (run(args, icd.resolve(), case) for icd in (args.icd, args.peer_icd))
        others = list(run_without_vulkan(args, case)) if case.job == "every-way" and args.build else []
        for way, outcome in [("", own), *others]:
            changed = changed_share(outcome.image, peer.image)
            agrees = changed <= (MAX_CHANGED_WITHOUT if case.scene == "-" else MAX_CHANGED_WITH_RAYS)
            agree &= agrees
            for timed in case.timed.split(","):
                ours, theirs = outcome.milliseconds[timed], peer.milliseconds[timed]
                ratios.append(theirs / ours)
                print(f"| `{case.name}`{way} | {timed} | {ours:,.3f} | {theirs:,.3f} | {ratios[-1]:.1f} | "
                      f"{changed:.2%}{'' if agrees else ' TOO MANY'} |", flush=True)
    if not ratios:
        raise rtcheck.Failure("no case has such a name")
    print(f"| **Geometric mean** | | | | **{statistics.geometric_mean(ratios):.1f}** | |")
    return agree


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else "FAIL: the drivers disagree")
    except (rtcheck.Failure, OSError) as failure:
        sys.exit(f"FAIL: {failure}")
