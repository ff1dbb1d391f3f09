#!/usr/bin/env python3
"""Measures a Vulkan driver against a peer driver and against native Embree, and checks its images."""

import argparse
import array
import collections
import fcntl
import hashlib
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Optional

SOURCE = Path(__file__).resolve().parent
STAGES = {".comp", ".rgen", ".rmiss", ".rchit", ".rahit", ".rint", ".rcall"}
NATIVE = re.compile(r"r[qt]-(primary|ao|path)")

# Image tolerances; README.md gives the reasons.
MAX_Z = 5.5
MAX_BRIGHTNESS = 0.004
MAX_RAYS = 0.001
REGIONS = 8

# Column heading and the cost that it compares; {} is empty for wall time and _cpu for CPU time.
COLUMNS = {
    "speed": "frame_ms",
    "speed-cpu": "frame_cpu_ms",
    "build": "build{}_ms",
    "1st-build": "first_build{}_ms",
    "start-up": "startup{}_ms",
    "memory": "peak_rss_mb",
}

Arguments = argparse.Namespace
Image = Sequence[float]  # four values for each pixel
Report = dict[str, Any]  # a program's line of JSON
Row = dict[str, Report]  # by the name of the side


class Case(NamedTuple):
    workload: str
    scene: str
    width: int
    height: int
    spp: int
    max_changed: float


class Side(NamedTuple):
    name: str
    program: Path
    icd: Optional[Path]


class Failure(Exception):
    pass


def execute(command: Sequence[object], env: Optional[dict[str, str]] = None,
            timeout: Optional[float] = None) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", env=env, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{Path(words[0]).name} ran past {error.timeout:g} s") from None
    except OSError as error:
        raise Failure(str(error)) from None
    if done.returncode:
        output = (done.stdout + done.stderr).strip()[-3000:]
        raise Failure(f"{Path(words[0]).name} ended with status {done.returncode}: {output}")
    return done.stdout


def digest(folders: list[Path], extra: str = "") -> str:
    state = hashlib.sha256(extra.encode())
    for folder in folders:
        for path in sorted(folder.iterdir()):
            if path.is_file():
                state.update(path.name.encode() + b"\0" + path.read_bytes())
    return state.hexdigest()[:16]


def cached(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Returns `folder`, calling `fill` on it unless an earlier call finished doing so."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / "complete").touch()
    return folder


def build_programs(cache: Path, embree: Optional[Path]) -> Path:
    def fill(folder: Path) -> None:
        print("building in", folder, file=sys.stderr)
        execute(["cmake", "-S", SOURCE, "-B", folder,
                 f"-DCMAKE_PREFIX_PATH={embree}" if embree else "-DCMAKE_DISABLE_FIND_PACKAGE_embree=ON"])
        if embree and not (folder / "CMakeFiles/rtcheck-embree.dir").exists():
            raise Failure(f"no Embree 4 under {embree}")
        execute(["cmake", "--build", folder, "--parallel", os.cpu_count(), "--target", "rtcheck",
                 *(["rtcheck-embree"] if embree else [])])

    # The native renderer is built for this very processor.
    features = re.search(r"^(flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    settings = f"{embree} {features and features[0]} {(SOURCE / 'CMakeLists.txt').read_text()}"
    return cached(cache / f"programs-{digest([SOURCE / 'src'], settings)}", fill)


def build_shaders(cache: Path, source: Path, workloads: set[str]) -> Path:
    manifest = (source / "workloads.txt").read_text()
    needed: set[str] = set()
    current = None
    for words in map(str.split, data_lines(source / "workloads.txt")):
        if words[0] == "workload":
            current = words[1]
        elif current in workloads:
            needed.update(word for word in words if Path(word).suffix in STAGES)

    def fill(folder: Path) -> None:
        (folder / "workloads.txt").write_text(manifest)
        for name in needed:
            execute(["glslangValidator", "--target-env", "vulkan1.2", "-o", folder / f"{name}.spv", source / name])

    return cached(cache / f"shaders-{digest([source], ' '.join(sorted(needed)))}", fill)


def data_lines(path: Path) -> list[str]:
    return [line for line in map(str.strip, path.read_text().splitlines()) if line and line[0] != "#"]


def read_cases(shaders: Path, quick: bool) -> list[Case]:
    cases = []
    for workload, scene, size, spp, changed, *marks in map(str.split, data_lines(shaders / "cases.txt")):
        if "quick" in marks or not quick:
            width, height = (int(n) // (2 if quick else 1) for n in size.split("x"))
            cases.append(Case(workload, scene, width, height, int(spp), float(changed.rstrip("%")) / 100))
    return cases


def label(case: Case) -> str:
    return f"{case.workload}/{case.scene}"


def driver_environment(side: Side, scratch: str, mesa_cache: Optional[Path]) -> dict[str, str]:
    """Selects the side's driver alone, and gives it an empty place for any cache of its own."""
    env = dict(os.environ, XDG_CACHE_HOME=str(scratch), MESA_SHADER_CACHE_DIR=str(mesa_cache or scratch),
               MESA_SHADER_CACHE_DISABLE="false" if mesa_cache else "true", __GL_SHADER_DISK_CACHE="0",
               RAYLATHE_CACHE_DIR=str(scratch), VK_LOADER_LAYERS_DISABLE="~implicit~")
    if side.icd:
        env.update(VK_DRIVER_FILES=str(side.icd), VK_ICD_FILENAMES=str(side.icd))
    return env


def builder_cache(args: Arguments, side: Side, workload: str, shaders: Path) -> Path:
    """A Mesa disk cache that holds the driver's acceleration-structure kernels and no workload shader."""
    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            execute([side.program, "--shaders", shaders, "--workload", workload, "--scene", "forest", "--frames", 0],
                    env=driver_environment(side, scratch, folder), timeout=args.timeout)

    assert side.icd
    library = side.icd.parent / json.loads(side.icd.read_text())["ICD"]["library_path"]
    version = f"{side.icd} {library.exists() and library.stat().st_mtime_ns}"
    return cached(args.cache / f"builder-{digest([], version)}", fill)


def render(args: Arguments, side: Side, case: Case, shaders: Path, frames: int,
           min_ms: int) -> tuple[Report, Image]:
    """Runs one fresh process; returns its report and its image."""
    with tempfile.TemporaryDirectory() as scratch:
        raw, mesa_cache = Path(scratch, "image.raw"), None
        if side.icd and args.warm_builder:
            mesa_cache = shutil.copytree(builder_cache(args, side, case.workload, shaders), Path(scratch, "mesa"))
        command = [side.program, "--shaders", shaders, "--workload", case.workload, "--scene", case.scene,
                   "--seed", args.seed, "--size", f"{case.width}x{case.height}", "--spp", case.spp,
                   "--frames", frames, "--min-ms", min_ms, "--raw", raw]
        if args.validate:
            command.append("--validate")
        if args.images:
            command += ["--out", args.images / f"{case.workload}-{Path(case.scene).stem}-{side.name}.png"]
        output = execute(command, env=driver_environment(side, scratch, mesa_cache), timeout=args.timeout)
        return json.loads(output.splitlines()[-1]), array.array("f", raw.read_bytes())


def compare_images(case: Case, image: Image, reference: Image) -> tuple[dict[str, float], list[str]]:
    """Returns the measurements, and the names of the tests that the image fails."""
    if not all(math.isfinite(sum(pixels)) and min(pixels) >= 0 for pixels in (image, reference)):
        return {"changed": 1.0}, ["values"]
    changed, drift = 0, 0.0
    ray_sum = ray_squares = 0.0
    sums: dict[object, float] = collections.defaultdict(float)
    squares: dict[object, float] = collections.defaultdict(float)
    for index, (a, b) in enumerate(zip(zip(*[iter(image)] * 4), zip(*[iter(reference)] * 4))):
        if a == b:
            continue
        ray_sum += a[3] - b[3]
        ray_squares += (a[3] - b[3]) ** 2
        errors = [p / (1 + p) - q / (1 + q) for p, q in zip(a[:3], b[:3])]
        if all(abs(p - q) <= 0.002 + 0.02 * max(p, q) for p, q in zip(a[:3], b[:3])):
            drift += sum(errors)
            continue
        changed += 1
        y, x = divmod(index, case.width)
        for region in ("all", (x * REGIONS // case.width, y * REGIONS // case.height)):
            for channel, error in enumerate(errors):
                sums[region, channel] += error
                squares[region, channel] += error * error
    total = sum(q / (1 + q) for channel in range(3) for q in reference[channel::4])
    found = {
        "changed": changed / (case.width * case.height),
        "bias": max((abs(sums[key]) / math.sqrt(value) for key, value in squares.items() if value), default=0),
        "brightness": abs(drift) / max(total, 1e-9),
        "rays": max(0, abs(ray_sum) - MAX_Z * math.sqrt(ray_squares)) / max(sum(reference[3::4]), 1),
    }
    limits = {"changed": case.max_changed, "bias": MAX_Z, "brightness": MAX_BRIGHTNESS, "rays": MAX_RAYS}
    return found, [test for test, limit in limits.items() if found[test] > limit]


def describe(found: dict[str, float], failed: list[str]) -> str:
    verdict = f"DIFFERS ({', '.join(failed)})" if failed else "same"
    return f"{found['changed']:6.2%} {verdict}"


def measure(args: Arguments, sides: list[Side], case: Case, shaders: Path) -> Row:
    """Runs the sides alternately. Noise only ever adds, so each figure is the least of its rounds."""
    sides = [side for side in sides if side.icd or NATIVE.fullmatch(case.workload)]
    runs: dict[str, list[tuple[Report, Image]]] = {side.name: [] for side in sides}
    for turn in range(args.rounds):
        for side in sides[::-1] if turn % 2 else sides:
            try:
                runs[side.name].append(render(args, side, case, shaders, 3, 150 if args.quick else 500))
            except Failure as error:
                raise Failure(f"{side.name}: {error}") from None
    row: Row = {}
    for name, results in runs.items():
        reports = [report for report, _ in results]
        row[name] = {key: (max if key == "mrays_per_s" else min)(report[key] for report in reports)
                     for key in reports[0]}
        if name != "driver":
            verdicts = [compare_images(case, mine, theirs) for (_, mine), (_, theirs) in zip(runs["driver"], results)]
            row[name]["image"], row[name]["failed"] = max(verdicts, key=lambda v: (len(v[1]), v[0]["changed"]))
    return row


def print_ratios(rows: dict[str, Row], other: str, clock: str) -> Optional[dict[str, float]]:
    """Prints the other side's costs divided by the driver's; returns their geometric means."""
    rows = {name: row for name, row in rows.items() if other in row}
    if not rows:
        return None
    first = next(iter(rows.values()))
    print(f"\n{first['driver']['device']} against {other} {first[other]['device']}; above 1 is better")
    print(f"{'case':22}{'Mrays/s':>9}{other:>9}" + "".join(f"{title:>10}" for title in COLUMNS) + "  pixels changed")
    keys = [key.format("_cpu" if clock == "cpu" else "") for key in COLUMNS.values()]
    table = []
    for name, row in rows.items():
        mine, theirs = row["driver"], row[other]
        table.append([theirs[key] / max(mine[key], 1e-3) for key in keys])
        print(f"{name:22}{mine['mrays_per_s']:9.2f}{theirs['mrays_per_s']:9.2f}"
              + "".join(f"{ratio:10.3f}" for ratio in table[-1]), "", describe(theirs["image"], theirs["failed"]))
    means = [statistics.geometric_mean(column) for column in zip(*table)]
    print(f"{'geometric mean':40}" + "".join(f"{mean:10.3f}" for mean in means))
    speed = list(COLUMNS).index("speed-cpu" if clock == "cpu" else "speed")
    return dict(zip(COLUMNS, means), worst=min(ratios[speed] for ratios in table))


def benchmark(args: Arguments, sides: list[Side], cases: list[Case]) -> bool:
    shaders = build_shaders(args.cache, args.shaders, {case.workload for case in cases})
    rows, problems = {}, []
    for case in cases:
        print("running", label(case), file=sys.stderr)
        try:
            row = rows[label(case)] = measure(args, sides, case, shaders)
        except Failure as error:
            problems.append(f"{label(case)}: {error}")
            continue
        if len(row) == 1:
            print(f"{label(case)}: {row['driver']['mrays_per_s']:.2f} Mrays/s, with nothing to compare it with")
        problems += [f"{label(case)}: the image differs from {name}'s: {report['image']}"
                     for name, report in row.items() if report.get("failed")]
    headline = []
    for other, least in (("peer", args.min_vs_peer), ("embree", args.min_vs_embree)):
        means = print_ratios(rows, other, args.clock)
        speed = means["speed-cpu" if args.clock == "cpu" else "speed"] if means else 0
        if means:
            headline.append(f"{speed:.3f}x {other}")
        if least is not None and (not means or speed < least):
            problems.append(f"throughput is {speed:.3f}x {other}, short of {least:g}x")
        for side, figure, floor in args.min:
            if side == other and (value := means[figure] if means else 0) < floor:
                problems.append(f"{figure} is {value:.3f}x {other}, short of {floor:g}x")
    if args.json:
        args.json.write_text(json.dumps(rows, indent=1) + "\n")
    if not headline:
        problems.append("nothing was compared")
    print("", *problems, sep="\n")
    print(f"{'FAIL' if problems else 'PASS'}: throughput {', '.join(headline) or 'unknown'}"
          f" ({args.clock} time, geometric mean, {len(rows)} of {len(cases)} cases ran)")
    return bool(problems)


def self_test(args: Arguments, driver: Side, cases: list[Case]) -> bool:
    """Plants each bug of faults.txt in a copy of the shaders; the image check must reject every one."""
    labelled = {label(case): case for case in cases}
    references, caught = {}, []

    def picture(case: Case, source: Path) -> Image:
        return render(args, driver, case, build_shaders(args.cache, source, {case.workload}), 1, 0)[1]

    for line in data_lines(args.shaders / "faults.txt"):
        what, workload, scene, file, old, new = line.split("; ")
        if not (case := labelled.get(f"{workload}/{scene}")):
            continue
        if case not in references:
            references[case] = picture(case, args.shaders)
        with tempfile.TemporaryDirectory() as copy:
            for path in filter(Path.is_file, args.shaders.iterdir()):
                text = path.read_text()
                if path.name == file and old not in text:
                    raise Failure(f"{file} does not contain '{old}'")
                Path(copy, path.name).write_text(text.replace(old, new) if path.name == file else text)
            found, failed = compare_images(case, picture(case, Path(copy)), references[case])
        print(f"{what:44}{label(case):22}{describe(found, failed)}", flush=True)
        caught.append(bool(failed))
    passed = caught and all(caught)
    print(f"{'PASS' if passed else 'FAIL'}: {sum(caught)} of {len(caught)} planted bugs caught")
    return not passed


def parse_arguments() -> Arguments:
    def existing(text: str) -> Path:
        if not Path(text).exists():
            raise argparse.ArgumentTypeError(f"{text} does not exist")
        return Path(text).resolve()

    def pattern(text: str) -> re.Pattern[str]:
        return re.compile(text)

    def gate(text: str) -> tuple[str, str, float]:
        if not (match := re.fullmatch(rf"(peer|embree)\.({'|'.join(COLUMNS)}|worst)=([0-9.]+)", text)):
            raise argparse.ArgumentTypeError(f"{text} is not of the form embree.build=1.5")
        return match[1], match[2], float(match[3])

    cache = os.environ.get("RTCHECK_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rtcheck")
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--icd", type=existing, required=True, help="ICD manifest of the driver under test")
    add("--peer-icd", type=existing, help="ICD manifest of the peer driver")
    add("--embree", type=existing, metavar="PREFIX", help="install prefix of Embree 4")
    add("--only", type=pattern, default="", metavar="REGEX", help="run the WORKLOAD/SCENE cases that match")
    add("--seed", type=int, default=1)
    add("--shaders", type=existing, default=SOURCE / "shaders", metavar="DIR", help="GLSL, workloads.txt, cases.txt")
    add("--quick", action="store_true", help="a few small cases, one round, --warm-builder")
    add("--rounds", type=int, help="processes per side and case (default 2)")
    add("--clock", choices=["wall", "cpu"], default="wall", help="for the headline, build and start-up")
    add("--min-vs-peer", type=float, metavar="X", help="least throughput relative to the peer")
    add("--min-vs-embree", type=float, metavar="X", help="least throughput relative to Embree")
    add("--min", type=gate, action="append", default=[], metavar="SIDE.FIGURE=X",
        help="least ratio to peer or embree: a column's mean, or 'worst' for the slowest case")
    add("--warm-builder", action="store_true", help="let Mesa keep its own build kernels, never the workloads")
    add("--validate", action="store_true", help="run under the Khronos validation layer")
    add("--self-test", action="store_true", help="show that the image check catches the bugs in faults.txt")
    add("--json", type=Path, metavar="FILE", help="write every figure here")
    add("--images", type=existing, metavar="DIR", help="write the PNGs here")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="per process")
    add("--cache", type=lambda text: Path(text).resolve(), default=str(cache), metavar="DIR", help="where to build")
    args = parser.parse_args()
    if not (args.peer_icd or args.embree or args.self_test):
        parser.error("give --peer-icd, --embree or both")
    if args.min_vs_peer is not None and not args.peer_icd or args.min_vs_embree is not None and not args.embree:
        parser.error("--min-vs-peer needs --peer-icd, and --min-vs-embree needs --embree")
    args.rounds = max(1, args.rounds or (1 if args.quick else 2))
    args.warm_builder |= args.quick or args.self_test
    return args


def main() -> bool:
    args = parse_arguments()
    cases = [case for case in read_cases(args.shaders, args.quick) if args.only.search(label(case))]
    if not cases:
        raise Failure("no case matches")
    programs = build_programs(args.cache, args.embree)
    sides = [Side("driver", programs / "rtcheck", args.icd)]
    if args.peer_icd:
        sides.append(Side("peer", programs / "rtcheck", args.peer_icd))
    if args.embree:
        sides.append(Side("embree", programs / "rtcheck-embree", None))
    return self_test(args, sides[0], cases) if args.self_test else benchmark(args, sides, cases)


if __name__ == "__main__":
    try:
        sys.exit(int(main()))
    except (Failure, OSError) as failure:
        print("FAIL:", failure)
        sys.exit(1)
