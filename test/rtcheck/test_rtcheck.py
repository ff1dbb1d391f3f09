"""rtcheck on the driver. With RAYLATHE_TEST_ALL=1, every workload meets every scene."""

import itertools
import json
import os
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
PROGRAM = BUILD / "test/rtcheck/program"
WIDTH, HEIGHT = 45, 27

QUICK = [("rq-path", "spheres"), ("rt-path", "forest"), ("rt-whitted", "room")]
ALL = itertools.product(re.findall(r"^workload (.*)", (PROGRAM / "shaders/workloads.txt").read_text(), re.MULTILINE),
                        ["room", "hall", "terrain", "forest", "spheres"])

# What x86-64-v3 and x86-64-v4 add that processors are known to lack.
FEATURES = {"avx2": {"avx2", "fma", "bmi2"}, "avx512": {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}}
PRESENT = set(Path("/proc/cpuinfo").read_text().split())
TARGETS = [name for name, needed in FEATURES.items() if needed <= PRESENT] or ["host"]


class Rtcheck(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def execute(self, workload: str, scene: str, *before: str, shaders: Path,
                **settings: str) -> subprocess.CompletedProcess[str]:
        """`before` goes between `exec` and the program."""
        done = subprocess.run(
            [str(BUILD / "bin/raylathe"), "exec", *before, str(PROGRAM / "rtcheck"), "--shaders", str(shaders),
             "--workload", workload, "--scene", scene, "--size", f"{WIDTH}x{HEIGHT}", "--spp", "2", "--frames", "1",
             "--raw", "picture.raw"],
            cwd=self.folder, env=dict(os.environ, RAYLATHE_CACHE_DIR=str(self.folder), **settings),
            capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def render(self, workload: str, scene: str, *options: str, **settings: str) -> tuple[bytes, str]:
        """Returns the raw picture, and what went to standard error."""
        said = self.execute(workload, scene, *options, "--", shaders=PROGRAM / "shaders", **settings).stderr
        return (self.folder / "picture.raw").read_bytes(), said

    def test_pictures_have_the_same_bits_on_every_target_and_with_any_threads(self) -> None:
        for workload, scene in ALL if os.environ.get("RAYLATHE_TEST_ALL") else QUICK:
            golden, _ = self.render(workload, scene, RAYLATHE_TARGET="scalar", RAYLATHE_THREADS="1")
            self.assertGreater(len(set(struct.iter_unpack("3f4x", golden))), 2, "the picture is flat")
            for target, threads in itertools.product(TARGETS, ("1", "5")):
                picture, _ = self.render(workload, scene, RAYLATHE_TARGET=target, RAYLATHE_THREADS=threads)
                self.assertTrue(picture == golden, f"{workload} in {scene} differs on {target} with {threads} threads")

    def test_the_log_and_the_profile_count_the_rays_that_the_shaders_count(self) -> None:
        picture, said = self.render("rt-whitted", "room", "--profile", "--pixel", "20,14", "--pixel-json", "log.json")
        rays = [count for count, in struct.iter_unpack("12xf", picture)]
        self.assertEqual(json.dumps(json.loads((self.folder / "log.json").read_text())).count('"kind": "trace"'),
                         rays[14 * WIDTH + 20])
        self.assertIn(f"profile: {int(sum(rays))} rays", said)
        self.assertEqual(struct.unpack(">2I", (self.folder / "heat.png").read_bytes()[16:24]), (WIDTH, HEIGHT))

    def test_gdb_steps_across_a_trace_in_the_driver(self) -> None:
        sources, shaders = ROOT / "bench/rtcheck/shaders", self.folder / "shaders"
        shutil.copytree(PROGRAM / "shaders", shaders)
        subprocess.run(["glslangValidator", "-g", "--target-env", "vulkan1.2", sources / "primary.rgen", "-o",
                        shaders / "primary.rgen.spv"], check=True, capture_output=True)
        line = 1 + (sources / "primary.glsl").read_text().splitlines().index("  ++rays;")
        script = ["set breakpoint pending on", f"break primary.glsl:{line}", "run", "print gl_LaunchIDEXT", "print rays",
                  "next", "print rays", "finish", "backtrace 1", "delete", "continue"]
        shown = self.execute("rt-primary", "room", "--debug", "--pixel", "20,14", "--", "gdb", "-batch", "-nx",
                             *(f"-ex={command}" for command in script), "--args", shaders=shaders,
                             LSAN_OPTIONS="detect_leaks=0").stdout  # that search cannot run under gdb
        self.assertRegex(shown, r"(?s)\$1 = {x = 20, y = 14, z = 0}\n\$2 = 0\n.*\$3 = 1\n.*#0  renderPixel .*exited normally")
