"""The ray log, debugPrintfEXT, gdb, perf, profiles and shuffling."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from command import HEADER, RAYLATHE, ROOT, WITHOUT_LEAK_CHECK, CommandTest
from scenes import CAMERA, Json, material, squares

EXTENSIONS = HEADER + "#extension GL_EXT_ray_tracing : require\n#extension GL_EXT_debug_printf : require\n"
PAYLOAD = "struct Payload { vec3 color; int seen; bool isLit; };\n"
INCOMING = PAYLOAD + "layout(location = 0) rayPayloadInEXT Payload payload;\n"

# Rays go down the z axis from z = 1. Those with x = 2 miss the squares.
SHADERS = {
    "eye.rgen": PAYLOAD + """layout(location = 0) rayPayloadEXT Payload payload;
float shifted(const float x) {
  float moved = x - 0.25;  // helper
  return moved;
}
void main() {
  vec3 origin = vec3(shifted(gl_LaunchIDEXT.x), 0.5, 1);  // start
  float kept = 10 * origin.x + rlFrame.sampleIndex;
  payload = Payload(vec3(0), 0, false);
  traceRayEXT(rlScene, 0, 0xff, 0, 0, 0, origin, 0.125, vec3(0, 0, -1), 50, 0);  // trace
  kept += payload.color.x;  // after
  for (int i = 0; i < 2; ++i) kept += i;
  for (int i = 7; i < 8; ++i)
    kept += i;  // second loop
  imageStore(rlImage, ivec2(gl_LaunchIDEXT.xy), vec4(payload.color / 4, kept));
}""",
    "sky.rmiss": INCOMING + "void main() { payload.isLit = true; }",
    "front.rahit": INCOMING + "void main() { --payload.seen; ignoreIntersectionEXT; }",
    "paint.rchit": INCOMING + """layout(location = 1) callableDataEXT uint number;
void main() {
  payload.color = vec3(gl_HitTEXT);
  number = 20;
  executeCallableEXT(0, 1);  // call
  traceRayEXT(rlScene, gl_RayFlagsOpaqueEXT, 0x0f, 0, 0, 0, vec3(0, 0, 5), 0, vec3(0, 0, 2), 1e30, 0);
}""",
    "twice.rcall": "layout(location = 1) callableDataInEXT uint number;\nvoid main() {\n  number *= 2;  // callee\n}",
    "box.rint": "void main() { for (uint i = 0; i < 3; ++i) reportIntersectionEXT(vec3(60, 1.5, 1.25)[i], i); }",
    "picky.rahit": "void main() { if (gl_HitKindEXT == 1) ignoreIntersectionEXT; else terminateRayEXT; }",
    "query.comp": """layout(local_size_x = 4) in;
void main() {
  vec3 origin = vec3(gl_GlobalInvocationID.x - 0.25, 0.5, 1);
  rayQueryEXT queries[2];
  for (int i = 0; i < 2; ++i)
    rayQueryInitializeEXT(queries[i], rlScene, gl_RayFlagsNoOpaqueEXT, 0xff, origin, i + 0.5, vec3(0, 0, -1), 2.5);
  rayQueryProceedEXT(queries[1]);
  while (rayQueryProceedEXT(queries[0]))
    if (rayQueryGetIntersectionTEXT(queries[0], false) > 1.5) rayQueryConfirmIntersectionEXT(queries[0]);
  rayQueryTerminateEXT(queries[1]);
  float t = rayQueryGetIntersectionTEXT(queries[0], true);
  imageStore(rlImage, ivec2(gl_GlobalInvocationID.xy), vec4(t / 4));  // store
}""",
}
PIPELINE = ["eye.rgen", "sky.rmiss", "paint.rchit", "twice.rcall", "--hit-group", "front", "front.rahit"]


def line_of(name: str, comment: str) -> int:
    lines = (EXTENSIONS + SHADERS[name]).splitlines()
    return 1 + next(i for i, line in enumerate(lines) if line.endswith("// " + comment))


def at(name: str, comment: str) -> str:
    return f"{name}:{line_of(name, comment)}"


def values(fields: list[Json]) -> Json:
    return {field["name"]: field["value"] for field in fields}


class Layers(CommandTest):
    """Squares at z = 0, -1 and -2."""

    def setUp(self) -> None:
        super().setUp()
        for name, text in SHADERS.items():
            self.write(name, EXTENSIONS + text)
        nodes = [CAMERA, *({"mesh": i, "translation": [0, 0, -i]} for i in range(3))]
        self.write("layers.gltf", squares([material(name) for name in ("front", "middle", "back")], nodes))

    def command(self, *arguments: object, size: str = "3x2") -> list[object]:
        return [RAYLATHE, "run", "--scene", "layers.gltf", "--size", size, *arguments]

    def said(self, *arguments: object, size: str = "3x2", **options: Any) -> str:
        return self.execute(*self.command(*arguments, size=size), **options).stderr


class RayLog(Layers):
    def trees(self, *arguments: object) -> tuple[str, list[Json]]:
        text = self.said("--pixel-json", "log.json", *arguments)
        return text, [json.loads(line) for line in (self.folder / "log.json").read_text().splitlines()]

    def test_a_pipeline(self) -> None:
        text, [tree] = self.trees("--pixel", "1,1", "--pixel-obj", "rays.obj", *PIPELINE)
        self.assertEqual((tree["id"], tree["complete"], tree["shader"]["name"]), ([1, 1, 0], True, "eye.rgen"))
        [trace] = tree["shader"]["children"]
        self.assertEqual((trace["file"], trace["line"]), ("eye.rgen", line_of("eye.rgen", "trace")))
        self.assertEqual([trace["ray"][key] for key in ("origin", "direction", "tMin", "tMax")],
                         [[0.75, 0.5, 1], [0, 0, -1], 0.125, 50])
        self.assertEqual([(field["type"], field["name"], field["value"]) for field in trace["before"]],
                         [("float[3]", "payload.color", [0, 0, 0]), ("int", "payload.seen", 0),
                          ("bool", "payload.isLit", False)])
        self.assertEqual(list(values(trace["after"]).values()), [[2, 2, 2], -1, True])
        # The triangle is (-1, -1), (1, -1), (1, 1).
        self.assertEqual([trace["hit"][key] for key in ("t", "primitive", "frontFace", "barycentrics")],
                         [2, 0, True, [0.125, 0.75]])

        any_hit, closest = trace["children"]
        self.assertEqual((any_hit["name"], any_hit["verdict"], any_hit["hit"]["t"]), ("front.rahit", "ignored", 1))
        self.assertEqual(values(any_hit["after"])["payload.seen"], -1)
        self.assertNotEqual(any_hit["record"], closest["record"])
        call, shadow = closest["children"]
        self.assertEqual((values(call["before"]), values(call["after"])), ({"number": 20}, {"number": 40}))
        self.assertEqual([child["name"] for child in call["children"] + shadow["children"]],
                         ["twice.rcall", "sky.rmiss"])
        self.assertEqual((shadow["hit"], shadow["ray"]["flags"], shadow["ray"]["mask"]), (None, ["Opaque"], 15))

        self.assertIn(f"\n  trace at {at('eye.rgen', 'trace')}: from (0.75, 0.5, 1) along (0, 0, -1), t from 0.125 to 50\n"
                      "    before: float[3] payload.color = (0, 0, 0); int payload.seen = 0; bool payload.isLit = false\n",
                      text)
        self.assertIn("        no hit\n        miss sky.rmiss, record 0\n        after: payload.isLit = true\n", text)
        # The ray that misses is drawn as long as the one that hits.
        self.assertEqual([line for line in (self.folder / "rays.obj").read_text().splitlines() if line[0] != "o"],
                         ["v 0.75 0.5 0.875", "v 0.75 0.5 -1", "l 1 2", "v 0 0 5", "v 0 0 7", "l 3 4"])

    def test_reports_of_boxes_and_a_hit_without_a_shader(self) -> None:
        _, [tree] = self.trees("--pixel", "0,0", "eye.rgen", "sky.rmiss", "--hit-group", "front", "box.rint",
                               "picky.rahit", "--hit-group", "*", "front.rahit")
        [trace] = tree["shader"]["children"]
        self.assertEqual((trace["hit"]["type"], trace["hit"]["t"]), ("box", 1.25))
        reports = trace["children"][-1]["children"]
        self.assertEqual([(each["t"], each["verdict"], [child["verdict"] for child in each["children"]])
                          for each in reports],
                         [(60, "rejected", []), (1.5, "rejected", ["ignored"]),
                          (1.25, "accepted, and ends the search", ["accepted, and ends the search"])])

    def test_queries_that_are_live_together(self) -> None:
        _, [tree] = self.trees("--pixel", "1,0", "query.comp")
        first, second = tree["shader"]["children"]
        self.assertEqual(sorted((each["hit"]["t"], each["verdict"]) for each in first["children"]),
                         [(1, "ignored"), (2, "accepted")])
        self.assertEqual(first["hit"]["t"], 2)
        self.assertEqual((second["ray"]["tMin"], second["verdict"], second["hit"]), (1.5, "terminated", None))
        self.assertEqual([each["hit"]["t"] for each in second["children"]], [2])

    def test_runs_are_chosen_and_the_picture_stays(self) -> None:
        self.said("query.comp", "--samples", 5)
        plain = self.picture()
        text, trees = self.trees("--pixel", "2,1", "--pixel-runs", "2-3", "query.comp", "--samples", 5)
        self.assertEqual([tree["run"] for tree in trees], [2, 3])
        self.assertEqual(text.count("later runs"), 1)
        self.assertEqual(self.picture(), plain)

    def test_a_missing_log_is_explained_once_and_leaves_no_old_one(self) -> None:
        self.write("flat.comp", HEADER + "void main() { imageStore(rlImage, ivec2(0), vec4(0)); }")
        for shader in ("query.comp", "flat.comp"):
            self.write("log.json", "{}")
            text, trees = self.trees("--pixel", "9,9", shader, "--samples", 2)
            self.assertEqual((text.count("the invocation 9,9,0 has sent rays in 0 runs"), trees), (1, []))
            # A program that is ended from outside never closes its device.
            self.assertEqual(text.index("no log") < text.index("Wrote"), shader == "query.comp")
        self.assertIn("has sent rays in 2 runs", self.said("--pixel", "1,1", "--pixel-runs", 3, "query.comp", "--samples", 2))
        self.write("log.json", "{}")
        self.execute(RAYLATHE, "exec", "--pixel", "1,1", "--pixel-json", "log.json", "--", "true")
        self.assertEqual((self.folder / "log.json").read_text(), "")

    def test_a_log_that_cannot_be_written_fails_the_command(self) -> None:
        for option in ("--pixel-json", "--pixel-obj"):
            words = ("--pixel", "1,1", option, "/dev/full")
            self.assertIn("cannot write /dev/full", self.said("query.comp", *words, status=1))
            self.assertIn("cannot write /dev/full",
                          self.refused("exec", *words, "--", *self.command("query.comp"), status=125))

    def test_a_failed_launch_leaves_its_log_and_an_earlier_failure_the_old_one(self) -> None:
        words = ("--pixel", "0,0", "--pixel-json", self.write("log.json", "old"))
        self.said("gone.comp", *words, status=1)
        self.assertEqual((self.folder / "log.json").read_text(), "old")
        self.write("eye.rgen", EXTENSIONS + SHADERS["eye.rgen"].replace("0xff,", "0,"))
        self.assertIn("miss record 0", self.said("eye.rgen", *words, size="1x1", status=1))
        self.assertFalse(json.loads((self.folder / "log.json").read_text())["complete"])

    def test_two_outputs_in_one_file_are_refused_and_it_is_kept(self) -> None:
        self.write("out.png", "old")
        self.assertIn("two outputs", self.said("query.comp", "--pixel", "1,1", "--pixel-json", "out.png", status=1))
        self.assertIn("two outputs", self.refused("exec", "--pixel", "1,1", "--pixel-json", "out.png", "--pixel-obj",
                                                  "./out.png", "--", "true", status=125))
        self.assertEqual((self.folder / "out.png").read_text(), "old")

    def test_what_chooses_a_record_is_shown(self) -> None:
        self.write("eye.rgen", EXTENSIONS + SHADERS["eye.rgen"].replace("0xff, 0, 0, 0,", "0xff, 2, 3, 0,"))
        self.assertIn("to 50, table offset 2, table stride 3\n", self.said("--pixel", "2,0", "eye.rgen", "sky.rmiss"))

    def test_dxil_has_plain_names_and_payloads_with_types(self) -> None:
        self.execute(ROOT / "examples/dxil/pack.py", ROOT / "examples/dxil/triangles.ll", "a.dxil")
        _, [tree] = self.trees("--pixel", "0,0", "a.dxil", "--arg", "sky=0.25,0.5,1")
        [trace] = tree["shader"]["children"]
        self.assertEqual([tree["shader"]["name"], trace["children"][0]["name"]], ["a.dxil:camera", "a.dxil:background"])
        self.assertEqual(trace["after"][0]["value"][:3], [0.25, 0.5, 1])

    def test_names_and_formats_past_ascii_stay_whole(self) -> None:
        self.write("josé/光.glsl", 'void say() { debugPrintfEXT("é → %d 光线", 1); }  // é')
        self.write("josé/été.comp", EXTENSIONS + '#include "光.glsl"\n' + SHADERS["query.comp"].replace("  vec3 o", "say(); vec3 o"))
        text, [tree] = self.trees("--pixel", "0,0", "josé/été.comp")
        self.assertEqual(tree["shader"]["children"][0]["file"], "josé/été.comp")
        self.assertIn("é → 1 光线\n", text)
        self.write("josé/光.glsl", "void say() { unknown(); }  // é")
        self.assertRegex(self.said("josé/été.comp", status=1), "josé/光.glsl:1: .*\n.*// é")

    def test_mistakes_are_named(self) -> None:
        for words, cause in ((["--pixel", "3"], "'3' is not X,Y"), (["--pixel", "1,-1"], "is not X,Y"),
                             (["--pixel", "1,1", "--pixel-runs", "3-2"], "is not N or FIRST-LAST"),
                             (["--pixel", "1,1", "--pixel-json", "gone/log.json"], "gone"),
                             (["--pixel", "1,1", "--target", "ptx"], "the ray log needs a CPU target"),
                             (["--debug", "--target", "avx2"], "needs the target scalar"),
                             (["--profile", "--shuffle", "1"], "do not go together")):
            self.assertIn(cause, self.said("query.comp", *words, status=1))
        self.assertIn("--pixel", self.said("query.comp", "--pixel-obj", "rays.obj", status=2))


class Printing(Layers):
    def test_lines_of_many_threads_are_whole(self) -> None:
        self.write("print.comp", EXTENSIONS + """layout(local_size_x = 8, local_size_y = 8) in;
          void main() { debugPrintfEXT("at %v2u of many", gl_GlobalInvocationID.xy); imageStore(rlImage, ivec2(0), vec4(0)); }""")
        lines = self.said("print.comp", size="64x64", env=dict(os.environ, RAYLATHE_THREADS="8")).splitlines()
        self.assertEqual(sorted(lines[:-1]), sorted(f"at {x}, {y} of many" for x in range(64) for y in range(64)))


class Debugger(Layers):
    def gdb(self, commands: list[str], *arguments: object) -> str:
        script = ["set breakpoint pending on", "set width 0", *commands]
        return self.execute("gdb", "-batch", "-nx", "-q", *(f"-ex={line}" for line in script),
                            "--args", *self.command(*arguments), timeout=120, env=os.environ | WITHOUT_LEAK_CHECK).stdout

    def assert_in_order(self, text: str, *parts: str) -> None:
        self.assertRegex(text, "(?s)" + ".*".join(re.escape(part) for part in parts))

    def test_stepping_across_a_trace_stays_in_the_invocation(self) -> None:
        shown = self.gdb([f"break {at('eye.rgen', 'start')} if gl_LaunchIDEXT.x == 1", "run",
                          "step", "next", "print {x, moved}", "backtrace 2", f"advance {line_of('eye.rgen', 'trace')}",
                          "print payload", "next", "print kept", "print origin", "print payload", "print gl_LaunchIDEXT",
                          "set var kept = 100", f"advance {line_of('eye.rgen', 'second loop')}", "print i", "print kept"],
                         "--debug", *PIPELINE)
        self.assert_in_order(
            shown, "// start", "// helper", "$1 = {1, 0.75}", "#0  shifted () at eye.rgen", f"main () at {at('eye.rgen', 'start')}",
            "// trace", "$2 = {color = {x = 0, y = 0, z = 0}, seen = 0, isLit = false}", "// after", "$3 = 7.5",
            "$4 = {x = 0.75, y = 0.5, z = 1}", "$5 = {color = {x = 2, y = 2, z = 2}, seen = -1, isLit = true}",
            "$6 = {x = 1, y = 0, z = 0}", "$7 = 7", "$8 = 103")

    def test_a_backtrace_follows_traces_and_a_pixel_hides_the_others(self) -> None:
        # The compiler's own names and NonSemantic.Shader.DebugInfo.100, with nothing but the scalar target.
        self.write("twice.rcall", "#version 460\n\n#extension GL_EXT_ray_tracing : require\n\n" + SHADERS["twice.rcall"])
        self.execute("glslangValidator", "--target-env", "vulkan1.2", "-gV", "twice.rcall", "-o", "twice.spv")
        shaders = [word.replace("twice.rcall", "twice.spv") for word in PIPELINE]
        shown = self.gdb([f"break {at('twice.rcall', 'callee')}", "run", "print number", "backtrace",
                          "frame apply all -s -q print gl_LaunchIDEXT", "continue"],
                         "--target", "scalar", "--pixel", "1,1", *shaders)
        self.assert_in_order(shown, "$1 = 20", at("twice.rcall", "callee"), at("paint.rchit", "call"),
                             at("eye.rgen", "trace"), "$2 = {x = 1, y = 1, z = 0}", "exited normally")

    def test_variables_that_an_optimiser_has_made_values(self) -> None:
        self.write("sum.comp", """#version 460
          layout(binding = 0) buffer Sums { uint sums[]; };
          layout(push_constant) uniform Settings { uint first; } settings;
          void main() {
            uint sum = settings.first;
            for (uint i = 0; i < 4; ++i)
              sum += 10 * i;
            sums[0] = sum;
          }""")
        self.execute("glslangValidator", "-V", "-gV", "sum.comp", "-o", "sum.spv")
        self.execute("spirv-opt", "--skip-validation", "--ssa-rewrite", "--eliminate-dead-code-aggressive", "sum.spv",
                     "-o", "values.spv")
        self.assertIn("DebugValue", self.execute("spirv-dis", "values.spv").stdout)
        shown = self.gdb(["break sum.comp:8", "run", "print sum", "print settings"], "--debug", "values.spv",
                         "--arg", "first=5", "--out", "sums=sums.npy")
        self.assert_in_order(shown, "$1 = 65", "$2 = {first = 5}")

    def test_perf_finds_names(self) -> None:
        number = self.execute("sh", "-c", 'echo $$; exec "$@"', "sh", *self.command("--perf-map", *PIPELINE)).stdout
        path = Path(f"/tmp/perf-{int(number)}.map")
        self.addCleanup(path.unlink)
        entries = [line.split(" ", 2) for line in path.read_text().splitlines()]
        self.assertEqual({name for _, _, name in entries},
                         {"ray-generation eye.rgen", "miss sky.rmiss", "closest-hit paint.rchit", "callable twice.rcall",
                          "any-hit front.rahit"})
        ranges = sorted((int(start, 16), int(size, 16)) for start, size, _ in entries)
        for (start, size), (following, _) in zip(ranges, ranges[1:]):
            self.assertTrue(start < start + size <= following)


class Profile(Layers):
    def test_counts_and_the_heat_map(self) -> None:
        text = self.said("--profile", "--samples", 2, *PIPELINE, size="5x3")
        # Two columns hit the squares, and each hit sends one more ray.
        self.assertIn(f"profile: {2 * (15 + 6)} rays in", text)
        rows = {name: (int(count), int(share)) for count, share, name in re.findall(r"% +(\d+) +(\d+)%  (.*)", text)}
        self.assertEqual({name: count for name, (count, _) in rows.items()},
                         {"ray-generation eye.rgen": 30, "any-hit front.rahit": 12, "closest-hit paint.rchit": 12,
                          "callable twice.rcall": 12, "miss sky.rmiss": 30})
        self.assertIn(rows["callable twice.rcall"][1], range(6, 76))  # six lanes of 8 or 16, at best
        self.assertAlmostEqual(sum(int(share) for share in re.findall(r"\.\d +(\d+)%", text)), 100, delta=4)
        heat = np.array(self.picture("heat.png")).sum(axis=2)
        self.assertEqual((heat.shape, heat.max()), ((3, 5), 3 * 255))
        self.assertGreater(heat[:, :2].min(), heat[:, 2:].max())

    def test_the_heat_map_is_upright_and_as_large_as_the_picture(self) -> None:
        self.write("rows.comp", EXTENSIONS + """layout(local_size_x = 4, local_size_y = 4) in;
          void main() {
            rayQueryEXT query;
            for (uint i = 0; i < gl_GlobalInvocationID.y * gl_GlobalInvocationID.y; ++i) {
              rayQueryInitializeEXT(query, rlScene, 0, 0xff, vec3(0.5, 0, 1), 0, vec3(0, 0, -1), 9);
              rayQueryProceedEXT(query);
            }
            imageStore(rlImage, ivec2(0), vec4(0));
          }""")
        self.said("rows.comp", "--profile", "--heat-map", "rows.png", size="2x3")
        self.assertEqual(self.picture("rows.png"), [[(0, 0, 0)] * 2, [(200, 40, 70)] * 2, [(255, 255, 255)] * 2])

    def test_the_heat_map_has_the_shape_of_a_region(self) -> None:
        self.said("--profile", *PIPELINE, size="5x3")
        whole = self.picture("heat.png")
        self.said("--profile", "--region", "3x2+1+1", *PIPELINE, size="5x3")
        self.assertEqual(self.picture("heat.png"), [row[1:4] for row in whole[1:]])

    def test_a_signal_leaves_no_folder(self) -> None:
        (self.folder / "temporary").mkdir()
        self.write("endless.comp", EXTENSIONS + """void main() {
            if (rlFrame.sampleIndex == 1) debugPrintfEXT("begun");
            imageStore(rlImage, ivec2(0), vec4(0));
          }""")
        words = self.command("endless.comp", "--profile", "--samples", 1_000_000, size="1x1")
        with subprocess.Popen([str(word) for word in words], cwd=self.folder, stderr=subprocess.PIPE,
                              env=dict(os.environ, TMPDIR="temporary")) as process:
            assert process.stderr
            self.assertIn(b"begun\n", process.stderr)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(list((self.folder / "temporary").iterdir()), [])

    def test_what_is_not_written_is_explained(self) -> None:
        self.write("flat.comp", HEADER + "void main() { imageStore(rlImage, ivec2(0), vec4(0)); }")
        self.assertIn("there is no heat map", self.said("flat.comp", "--profile"))
        text = self.said("flat.comp", "--samples", 3, env=dict(os.environ, RAYLATHE_PROFILE="1", RAYLATHE_PROFILE_DIR="gone"))
        self.assertEqual(text.count("gone/profile.txt: No such file"), 1)

    def test_a_setting_alone_prints_at_the_end(self) -> None:
        self.write("flat.comp", HEADER + "layout(local_size_x = 16) in; void main() { imageStore(rlImage, ivec2(0), vec4(0)); }")
        text = self.said("flat.comp", size="32x2", env=dict(os.environ, RAYLATHE_PROFILE="1"))
        self.assertRegex(text, r"100% +64 +100%  compute flat.comp")


class Shuffle(Layers):
    def test_only_a_shader_that_depends_on_the_order_changes(self) -> None:
        self.write("order.comp", EXTENSIONS + """layout(local_size_x = 8) in;
          void main() {
            rayQueryEXT query;
            vec3 origin = vec3(0.01 * gl_GlobalInvocationID.x, -0.5, 1), color = vec3(0);
            rayQueryInitializeEXT(query, rlScene, gl_RayFlagsNoOpaqueEXT, 0xff, origin, 0, vec3(0, 0, -1), 9);
            while (rayQueryProceedEXT(query)) {
              color.r = rayQueryGetIntersectionTEXT(query, false) / 3;  // the last one wins
              color.g += color.r / 4;
            }
            imageStore(rlImage, ivec2(gl_GlobalInvocationID.xy), vec4(color, 1));
          }""")

        def channels(*words: object, threads: int = 1) -> tuple[list[int], list[int]]:
            self.said("order.comp", *words, size="64x1", env=dict(os.environ, RAYLATHE_THREADS=str(threads)))
            return [pixel[0] for pixel in self.picture()[0]], [pixel[1] for pixel in self.picture()[0]]

        (last, total), first, second = channels(), channels("--shuffle", 1), channels("--shuffle", 2)
        self.assertEqual((len(set(last)), len(set(first[0]))), (1, 3))
        self.assertNotEqual(first[0], second[0])
        self.assertEqual((first[1], second[1]), (total, total))
        self.assertEqual(channels("--shuffle", 1, "--target", "scalar", threads=3), first)
