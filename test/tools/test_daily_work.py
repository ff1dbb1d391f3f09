"""Regions, job files, Ctrl-C, --watch and info."""

import os
import signal
import subprocess
import unittest
from typing import Any

import numpy as np
from command import GREEN, RAYLATHE, RED, ROOT, SANITIZER, CommandTest, compute

NOISE = "color = sin(vec3(pixel * gl_NumWorkGroups.xy, rlFrame.sampleIndex) * 12.345) * 3;"
RAY_GENERATION = """#version 460
#extension GL_EXT_ray_tracing : require
#include "raylathe.glsl"
void main() { imageStore(rlImage, ivec2(gl_LaunchIDEXT), vec4(gl_LaunchIDEXT.xy, gl_LaunchSizeEXT.x, 0)); }
"""
KERNEL = """kernel void paint(global float4* rlImage) {
  rlImage[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
      (float4)(get_global_id(0), get_group_id(1), get_num_groups(0), 0);
}"""


class Regions(CommandTest):
    def test_are_parts_of_the_whole_bit_for_bit(self) -> None:
        for shader in (self.write("a.comp", compute(NOISE)), self.write("a.rgen", RAY_GENERATION),
                       self.write("a.cl", KERNEL)):
            run = (RAYLATHE, "run", shader, "--size", "45x30", "--samples", 3)
            self.execute(*run, "-o", "whole.npy")
            for width, height, left, top in ((13, 7, 11, 5), (3, 1, 42, 29)):
                self.execute(*run, "--region", f"{width}x{height}+{left}+{top}", "-o", "part.npy")
                part = self.load("whole.npy")[top:top + height, left:left + width]
                self.assertEqual(self.load("part.npy").tobytes(), part.tobytes(), shader)

    def test_run_only_their_workgroups(self) -> None:
        shader = self.write("a.comp", compute("atomicAdd(count, 1);", "layout(binding = 0) buffer C { uint count; };"))
        self.execute(RAYLATHE, "run", shader, "--region", "9x4+8+4", "--out", "count=count.npy")
        self.assertEqual(self.load("count.npy").item(), 16 * 4)

    @unittest.skipIf(SANITIZER, "a sanitizer takes memory for what is only read")
    def test_take_memory_for_their_own_pixels(self) -> None:
        def peak_kib(shader: str, size: str) -> int:
            words = [str(RAYLATHE), "run", shader, "--size", size, "--region", "8x1024+0+0"]
            with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return int(usage.ru_maxrss)

        for shader in (self.write("a.comp", compute(NOISE)), self.write("a.cl", KERNEL)):
            whole_kib = 8192 * 1024 * 16 // 1024
            self.assertLess(peak_kib(shader, "8192x1024") - peak_kib(shader, "16x1024"), whole_kib / 4, shader)

    def test_refuse_a_shader_that_writes_other_pixels(self) -> None:
        shader = self.write("a.comp", compute("color = vec3(1); pixel.y = 31 - pixel.y;"))
        self.assertIn("pixel 0,28", self.refused("run", shader, "--size", "8x32", "--region", "8x4+0+0"))

    def test_must_lie_in_the_picture(self) -> None:
        shader = self.write("a.comp", compute(""))
        self.assertIn("8x8 pixels", self.refused("run", shader, "--size", "8x8", "--region", "4x4+5+0"))
        for text in ("4x4", "0x4+0+0", "4x4+-1+0", "4x4+0+0+", "4x4+4294967296+0"):
            self.assertIn("WIDTHxHEIGHT+LEFT+TOP", self.refused("run", shader, "--region", text, status=2))


class JobFiles(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("työ/a b.COMP", compute("color = tint;", "layout(push_constant) uniform P { vec3 tint; };"))

    def test_as_people_save_them(self) -> None:
        text = '\ufeffshaders = ["a b.COMP"]\nsize = [2, 1]\noutput = "-é.PNG"\n[arg]\ntint = [1, 0.0, 0]\n'
        self.execute(RAYLATHE, "run", "--job", self.write("työ/JOB.TOML", text.replace("\n", "\r\n")))
        self.assertEqual(self.picture("työ/-é.PNG"), [[RED, RED]])

    def test_the_command_line_overrides_them(self) -> None:
        job = self.write("työ/job.toml", 'shaders = "a b.COMP"\nsize = "9x9"\narg.tint = "1,0,0"')
        self.assertEqual(self.render("--job", job, "--arg", "tint=0,1,0"), [[GREEN]])

    def test_the_command_line_may_give_an_argument_in_another_way(self) -> None:
        self.write("a.comp", compute("color = tint;", "layout(push_constant) uniform P { vec3 tint; };"))
        job = self.write("job.toml", 'shaders = ["a.comp"]\n[in]\ntint = "gone.npy"')
        self.assertEqual(self.render("--job", job, "--arg", "tint=0,1,0"), [[GREEN]])

    def test_no_output_replaces_a_job_or_its_shaders(self) -> None:
        self.write("b.glsl", "")
        self.write("a.comp", compute("", '#include "b.glsl"'))
        job = self.write("job.toml", 'shaders = ["a.comp"]')
        for name in (job, "a.comp", "b.glsl"):
            self.assertIn(f"would replace {name}", self.refused("run", "--job", job, "--check-json", name))

    def test_an_option_may_need_one_that_the_job_gives(self) -> None:
        self.write("job.toml", "shaders = 'työ/a b.COMP'\narg.tint = [1, 0, 0]\ncheck-json = 'faults.json'\nprofile = true")
        self.assertEqual(self.render("--job", "job.toml", "--heat-map", "h.png"), [[RED]])
        self.assertTrue((self.folder / "faults.json").exists())
        self.assertIn("requires --pixel", self.refused("run", "--job", "job.toml", "--pixel-json", "p.json", status=2))

    def test_reports_do_not_replace_the_picture(self) -> None:
        for line in ("check-json = 'heat.png'", "pixel = [0, 0]\npixel-obj = 'heat.png'", "profile = true"):
            self.write("job.toml", f"shaders = 'työ/a b.COMP'\narg.tint = [1, 0, 0]\noutput = 'heat.png'\n{line}")
            self.assertIn("two outputs go to heat.png", self.refused("run", "--job", "job.toml"))

    def test_hit_groups_are_lists(self) -> None:
        self.execute(ROOT / "examples/scene/still_life.py", "scene.glb")
        names = ("camera.rgen", "sky.rmiss", "shadow.rmiss", "surface.rchit", "glass.rchit")
        *shaders, glass = (str(ROOT / "examples/pipeline" / name) for name in names)
        job = self.write("job.toml", f"shaders = {shaders}\nscene = 'scene.glb'\nhit-group = [['*glass', '{glass}']]")
        self.assertEqual(self.render("--job", job, size="24x12"),
                         self.render(*shaders, "--scene", "scene.glb", "--hit-group", "*glass", glass, size="24x12"))

    def test_faults_are_named(self) -> None:
        for text, message, status in (("\nsize = ", "job.toml: line 2", 1),
                                      ("\n\nsise = 3", "line 3: `run` has no option 'sise'", 1),
                                      ("job = 'job.toml'", "no option 'job'", 1),
                                      ("arg = 1", "'arg' is a table", 1),
                                      ("scene = ''", "empty value", 1),
                                      ("size = 1979-05-27", "expected text", 1),
                                      ("samples = 0", "job.toml: --samples", 2),
                                      ("size = " + "[" * 9999, "line 1", 1)):
            self.assertIn(message, self.refused("run", "--job", self.write("job.toml", text), status=status))
        self.assertIn("is UTF-16", self.refused("run", "--job", self.write("job.toml", "samples = 1".encode("utf-16"))))


def next_run(process: Any) -> str:
    return "".join(iter(process.stderr.readline, "raylathe: waiting for a shader to change\n"))


class LongRuns(CommandTest):
    def start(self, *arguments: str, **options: Any) -> Any:
        process = subprocess.Popen([RAYLATHE, "run", *arguments], cwd=self.folder, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_ctrl_c_saves_the_samples_so_far(self) -> None:
        kernel = self.write("a.cl", """#include "raylathe.cl"
            kernel void count(global float4* rlImage, constant RlFrame* rlFrame) {
              *rlImage = rlFrame->sampleIndex;
              if (rlFrame->sampleIndex == 1) printf("started\\n");
            }""")
        process = self.start(kernel, "--size", "1x1", "--samples", str(2**24), "-o", "mean.npy",
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        samples = int(process.stderr.readline().split("stopped after ")[1].split()[0])
        self.assertEqual(process.wait(), -signal.SIGINT)
        np.testing.assert_array_equal(self.load("mean.npy"), np.full((1, 1, 3), (samples - 1) / 2))

    def test_watch_follows_includes_and_outlasts_errors(self) -> None:
        self.write("inner/color.glsl", "const vec3 kColor = vec3(1, 0, 0);")
        shader = self.write("a.comp", compute("color = kColor;", '#include "inner/color.glsl"'))
        process = self.start(shader, "--size", "1x1", "--watch", stderr=subprocess.PIPE)

        next_run(process)
        self.assertEqual(self.picture(), [[RED]])
        self.write("inner/color.glsl", "const vec3 kColor = oops;")
        self.assertRegex(next_run(process), r"color.glsl:1: .*oops.*\n    const vec3 kColor = oops;\n")
        self.write("inner/color.glsl", "const vec3 kColor = vec3(0, 1, 0);")
        next_run(process)
        self.assertEqual(self.picture(), [[GREEN]])
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)

    def test_watch_outlasts_a_fault_and_an_endless_loop(self) -> None:
        def save(body: str) -> str:
            return self.write("a.cl", "kernel void k(volatile global int* o) { %s }" % body)

        process = self.start(save("o[1L << 44] = 1;"), "--global", "1", "--out", "o=o.npy", "--watch",
                             stderr=subprocess.PIPE)
        self.assertIn("a memory fault", next_run(process))
        save("\n#warning looping\nwhile (*o == 0) {}")
        self.assertIn("looping", process.stderr.readline())
        save("*o = 5;")
        next_run(process)
        self.assertEqual(self.load("o.npy").item(), 5)

    def test_watch_leaves_no_files_of_a_compilation_that_it_ends(self) -> None:
        dxc = self.folder / self.write("bin/dxc", "#!/bin/sh\necho started >&2\nexec sleep 2 2>&-\n")
        dxc.chmod(0o755)
        (self.folder / "tmp").mkdir()
        settings = dict(os.environ, PATH=f"{dxc.parent}:{os.environ['PATH']}", TMPDIR=str(self.folder / "tmp"))
        process = self.start(self.write("a.hlsl", ""), "--watch", stderr=subprocess.PIPE, env=settings)
        self.assertEqual(process.stderr.readline(), "started\n")
        self.write("a.hlsl", "// edited")
        while process.stderr.readline() not in ("started\n", ""):
            pass
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_watch_sees_an_include_arrive_in_a_folder(self) -> None:
        kernel = self.write("a.cl", "#include <value.h>\nkernel void k(global int* o) { *o = VALUE; }")
        process = self.start(kernel, "-I", "inner", "--global", "1", "--out", "o=o.npy", "--watch",
                             stderr=subprocess.PIPE)
        self.assertIn("'value.h' file not found", next_run(process))
        self.write("new/value.h", "#define VALUE 5")
        (self.folder / "new").rename(self.folder / "inner")
        next_run(process)
        self.assertEqual(self.load("o.npy").item(), 5)


class Info(CommandTest):
    def test_output_that_is_lost_is_a_failure(self) -> None:
        picture, shader = self.save("a.npy", np.zeros((1, 1))), self.write("a.comp", compute(""))
        for words, status in ((["info"], 1), (["diff", picture, picture], 2), (["compile", shader], 1)):
            done = self.execute("sh", "-c", '"$@" >/dev/full', "sh", RAYLATHE, *words, status=status)
            self.assertIn("cannot write to standard output", done.stderr)

    def test_lists_the_targets_though_the_chosen_one_cannot_run(self) -> None:
        other = "avx2" if os.uname().machine == "aarch64" else "neon"
        done = self.execute(RAYLATHE, "info", env=dict(os.environ, RAYLATHE_TARGET=other), status=1)
        self.assertRegex(done.stdout, r"(?s)Device:  none.*scalar Raylathe")
        self.assertIn(other, done.stderr)

    def test_shows_the_settings_and_what_the_cache_holds(self) -> None:
        settings = dict(os.environ, RAYLATHE_CACHE_DIR=str(self.folder / "cache"), RAYLATHE_THREADS="3")
        self.assertIn("cache (0 entries", self.execute(RAYLATHE, "info", env=settings).stdout)
        self.execute(RAYLATHE, "run", self.write("a.comp", compute("")), "--size", "1x1", env=settings)
        text = self.execute(RAYLATHE, "info", env=settings).stdout
        self.assertIn("cache (1 entries", text)
        self.assertIn("Threads: 3\n", text)
        self.assertRegex(text, r"scalar Raylathe \(.*1-wide\)")
        self.assertRegex(text, "(neon|avx2) +compiles only")
