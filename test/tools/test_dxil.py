"""`run` and `compile` with DXIL containers, and with HLSL through a stand-in for dxc."""

import json
import os
import runpy
import sys

import numpy as np
import png
from command import HEADER, RAYLATHE, ROOT, CommandTest, sketch, srgb
from scenes import CAMERA, THREE_IN_A_ROW, material, squares, textured

PACK = runpy.run_path(str(ROOT / "examples/dxil/pack.py"))
container, program, with_offsets, words = (PACK[name] for name in ("container", "program", "with_offsets", "words"))
EXAMPLE = (ROOT / "examples/dxil/triangles.ll").read_text()

CLOSEST_HIT, MISS = "i32 8, i32 10, i32 6, i32 12, i32 7, i32 8", "i32 8, i32 11, i32 6, i32 12"

# out[x] = values[x] * factor + ResourceDescriptorHeap[1][0], and the counter of `out` counts the invocations.
COMPUTE = """
%H = type { ptr }
%R = type { i32, i32, i32, i32, i32 }
%C = type { i32, i32, i32, i32 }
%P = type { i32, i32 }
%"class.Buffer<unsigned int>" = type { i32 }
%"class.RWStructuredBuffer<int>" = type { i32 }
%Factor = type { i32 }
@values = external constant %"class.Buffer<unsigned int>"
@out = external constant %"class.RWStructuredBuffer<int>"
@factor = external constant %Factor
declare i32 @dx.op.threadId.i32(i32, i32)
declare %H @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %H @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %H @dx.op.annotateHandle(i32, %H, %P)
declare %R @dx.op.bufferLoad.i32(i32, %H, i32, i32)
declare %C @dx.op.cbufferLoadLegacy.i32(i32, %H, i32)
declare void @dx.op.bufferStore.i32(i32, %H, i32, i32, i32, i32, i32, i32, i8)
declare i32 @dx.op.bufferUpdateCounter(i32, %H, i8)
define void @main() {
  %x = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %values = call %H @dx.op.createHandle(i32 57, i8 0, i32 0, i32 3, i1 0)
  %out = call %H @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 0)
  %factor = call %H @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 0)
  %element = call %H @dx.op.createHandleFromHeap(i32 218, i32 1, i1 0, i1 0)
  %raw = call %H @dx.op.annotateHandle(i32 216, %H %element, %P { i32 11, i32 0 })
  %texel = call %R @dx.op.bufferLoad.i32(i32 68, %H %values, i32 %x, i32 undef)
  %row = call %C @dx.op.cbufferLoadLegacy.i32(i32 59, %H %factor, i32 0)
  %more = call %R @dx.op.bufferLoad.i32(i32 68, %H %raw, i32 0, i32 undef)
  %a = extractvalue %R %texel, 0
  %b = extractvalue %C %row, 0
  %c = extractvalue %R %more, 0
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  call void @dx.op.bufferStore.i32(i32 69, %H %out, i32 %x, i32 0, i32 %sum, i32 undef, i32 undef, i32 undef, i8 1)
  call i32 @dx.op.bufferUpdateCounter(i32 70, %H %out, i8 1)
  ret void
}
!dx.shaderModel = !{!0}
!dx.resources = !{!1}
!dx.entryPoints = !{!2}
!0 = !{!"cs", i32 6, i32 6}
!1 = !{!{!{i32 0, ptr @values, !"", i32 2, i32 3, i32 1, i32 10, i32 0, !{i32 0, i32 5}}},
       !{!{i32 0, ptr @out, !"out", i32 0, i32 0, i32 1, i32 12, i1 0, i1 1, i1 0, !{i32 1, i32 4}}},
       !{!{i32 0, ptr @factor, !"factor", i32 0, i32 0, i32 1, i32 4, null}}, null}
!2 = !{ptr @main, !"main", null, !1, !{i32 4, !{i32 1, i32 1, i32 1}}}
""".replace("%H", "%dx.types.Handle")

# Notes its arguments, and gives the container that lies beside it.
DXC = f"""#!{sys.executable}
import json, shutil, sys
json.dump(sys.argv[1:], open("words.json", "w"))
if "BROKEN" in sys.argv:
    sys.exit("a.hlsl:1:1: error: no")
shutil.copy("made", sys.argv[sys.argv.index("-Fo") + 1])
"""


def painting(**shaders: tuple[str, tuple[int, int, int]]) -> str:
    """The example, with further shaders that each paint one colour."""
    text = EXAMPLE
    for index, (name, (tags, color)) in enumerate(shaders.items(), 100):
        channels = ", ".join(f"float {channel}.0" for channel in color)
        text = text.replace("!dx.entryPoints = !{", f"!dx.entryPoints = !{{!{index}, ") + f"""
define void @{name}(ptr %payload{", ptr %hit" if tags == CLOSEST_HIT else ""}) {{
  call void @paint(ptr %payload, {channels})
  ret void
}}
!{index} = !{{ptr @{name}, !"{name}", null, null, !{{{tags}}}}}
"""
    return text


def hit_groups(**closest_hits: str) -> dict[bytes, bytes]:
    strings, records = b"\0\0\0\0", b""
    for group, shader in closest_hits.items():
        records += words(11, len(strings), 0, 0, len(strings) + 16, 0)
        strings += group.encode().ljust(16, b"\0") + shader.encode().ljust(16, b"\0")
    sections = {words(1): strings, words(6): words(len(closest_hits), 24) + records}
    return {b"RDAT": words(0x10, len(sections)) + with_offsets(8, sections)}


COLORS = program(painting(red=(CLOSEST_HIT, (1, 0, 0)), green=(CLOSEST_HIT, (0, 1, 0)), white=(MISS, (1, 1, 1))))


class Containers(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("row.gltf", squares([material("a"), material("b"), material("c")], THREE_IN_A_ROW))
        self.write("colors", container(COLORS))

    def row(self, *arguments: str) -> str:
        return sketch(self.render(*arguments, "--scene", "row.gltf", "--arg", "sky=0,0,1", size="8x4"))[1]

    def test_the_example(self) -> None:
        self.execute(sys.executable, ROOT / "examples/dxil/pack.py", ROOT / "examples/dxil/triangles.ll", "a.dxil")
        self.write("one.gltf", squares([material("a")], [CAMERA, {"mesh": 0}]))
        picture = self.render("a.dxil", "--scene", "one.gltf", "--arg", "b0=0,0.5,1", size="4x4")
        self.assert_close(picture[0][0], srgb(0, 0.5, 1))
        self.assert_close(picture[2][2], srgb(0.25, 0.5, 0.25))  # at (0.5, -0.5), in the first triangle
        self.assert_close(picture[1][1], srgb(0.25, 0.25, 0.5))

    def test_entries_and_hit_groups_choose_shaders(self) -> None:
        self.assertEqual(self.row("colors", "--entry", "red"), "RRBRRBRR")
        self.assertEqual(self.row("colors", "--entry", "white", "--entry", "red", "--hit-group", "b", "green"),
                         "RRWGGWRR")
        self.assertIn("colors:corners and colors:red do not go together", self.refused("run", "colors"))
        self.assertIn("there is no shader 'blue'; the shaders are: camera, corners, background, red, green, white",
                      self.refused("run", "colors", "--entry", "blue"))

    def test_hit_groups_of_the_library(self) -> None:
        self.write("jobs/groups", container(COLORS | hit_groups(warm="red", cool="green")))
        self.write("jobs/a.toml", 'shaders = ["groups"]\nhit-group = [["c", "cool"]]')
        self.assertEqual(self.row("--job", "jobs/a.toml"), "RRBRRBGG")
        self.assertEqual(self.row("jobs/groups", "--entry", "cool"), "GGBGGBGG")
        self.assertIn("several hit groups for triangles", self.refused("run", "jobs/groups"))

    def test_buffers_go_by_name_or_register(self) -> None:
        self.write("a.cso", container(program(COMPUTE)))
        self.save("values.npy", np.array([1, 2, 3], "uint32"))
        self.write("ten.bin", words(10))
        command = ["run", "a.cso", "--global", "3", "--in", "t3:space2=values.npy", "--arg", "factor=4",
                   "--in", "ResourceDescriptorHeap=values.npy,ten.bin", "--out", "u0=out.npy",
                   "--out", "out.counter=count.npy"]
        self.execute(RAYLATHE, *command)
        np.testing.assert_array_equal(self.load("out.npy"), np.array([14, 18, 22], "int32"), strict=True)
        self.assertEqual(self.load("count.npy"), 3)

        self.write("empty.root", container({b"RTS0": words(2, 0, 24, 0, 24, 0)}))
        self.assertIn("a.cso: the root signature does not cover the resource at t3:space2",
                      self.refused(*command, "--root-signature", "empty.root"))
        self.assertIn("outside the buffer of 'out' at u0", self.refused(*command, "--shape", "u0=2", "--check"))

    def test_compile(self) -> None:
        listing = self.execute(RAYLATHE, "compile", "colors", "--stats").stdout.splitlines()
        self.assertEqual([line for line in listing if line.startswith("colors:")],
                         [f"colors:{name}" for name in ("camera", "corners", "background", "red", "green", "white")])
        ptx = self.execute(RAYLATHE, "compile", "colors", "--entry", "camera", "--target", "ptx").stdout
        self.assertRegex(ptx, r"(?s)^// colors:camera\n.*\.target sm_")
        self.assertNotIn("colors:red", ptx)

    def test_refusals(self) -> None:
        self.write("cut", container(COLORS)[:-8])
        self.write("old.cso", container({b"SHEX": words(0x50050, 2)}))
        self.write("a.comp", "")
        self.assertIn("cut: the container is truncated", self.refused("compile", "cut"))
        self.assertIn("old.cso: the container holds DXBC of shader model 5", self.refused("run", "old.cso"))
        self.assertIn("a.comp: it is not a DXIL container", self.refused("run", "colors", "a.comp"))
        self.assertIn("are for DXIL and HLSL", self.refused("compile", "a.comp", "--entry", "main"))
        self.assertIn("does not end in .hlsl", self.refused("compile", "colors", "-D", "A"))

    def test_hlsl_goes_through_dxc(self) -> None:
        def words_for(*arguments: str) -> list[str]:
            self.execute(RAYLATHE, *arguments, env=settings)
            found: list[str] = json.loads((self.folder / "words.json").read_text())
            self.assertEqual(found[-2], "-Fo")
            self.assertFalse(os.path.exists(os.path.dirname(found[-1])))
            return found[:-2]

        settings = dict(os.environ, PATH=str(self.folder / "bin"))
        self.write("a.hlsl", '[shader("raygeneration")] void camera() {}')
        self.assertIn("dxc, which is not on the path", self.refused("run", "a.hlsl", env=settings))
        (self.folder / self.write("bin/dxc", DXC)).chmod(0o755)
        shared = str(RAYLATHE.resolve().parents[1] / "share/raylathe")
        self.assertTrue(os.path.exists(f"{shared}/raylathe.hlsl"))

        self.write("made", container(COLORS))
        found = words_for("run", "a.hlsl", "--entry", "green", "--entry", "white", "--scene", "row.gltf", "--size", "8x4",
                          "-D", "A=1", "-I", "here", "--dxc=-Zpr")
        self.assertEqual(found, ["-T", "lib_6_6", "-auto-binding-space", "0", "-D", "A=1", "-I", "here", "-I", shared,
                                 "-Zpr", "./a.hlsl"])
        self.assertEqual(sketch(self.picture())[1], "GGWGGWGG")
        self.assertIn("-Qembed_debug", words_for("run", "a.hlsl", "--entry", "green", "--entry", "white", "--scene",
                                                 "row.gltf", "--size", "8x4", "--check"))

        self.write("made", container(program(COMPUTE)))
        self.write("b.hlsl", "[numthreads(1, 1, 1)] void main() {}")
        self.assertEqual(words_for("compile", str(self.folder / "b.hlsl")),
                         ["-T", "cs_6_6", "-E", "main", "-I", shared, "./b.hlsl"])
        for text in ('// No [shader("")]\n/* [shader("")] */ [NumThreads(1, 1, 1)]', '#include "b.hlsl"'):
            self.assertEqual(words_for("compile", self.write("c.hlsl", text))[1], "cs_6_6")
        self.assertEqual(words_for("compile", self.write("c.hlsl", "[numthreads(1,1,1)]".encode("utf-16")))[1], "cs_6_6")
        self.assertEqual(words_for("compile", self.write("c.hlsl", '[Shader("compute")] [numthreads('))[1], "lib_6_6")
        self.assertEqual(words_for("compile", "b.hlsl", "--dxc=-Tcs_6_0"), ["-I", shared, "-Tcs_6_0", "./b.hlsl"])
        self.assertIn("error: no\nraylathe: a.hlsl: dxc failed", self.refused("run", "a.hlsl", "-D", "BROKEN", env=settings))


# glslang compiles HLSL too, but for these.
HLSL_HEADER = """#define RaytracingAccelerationStructure ByteAddressBuffer
#define NonUniformResourceIndex(index) (index)
struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; };
#include "raylathe.hlsl"
"""

PROBE = """
  RlSurface surface = rlSurface(1, 1, float2(0.25, 0.5), TRANSFORM);
  out_[0] = float4(rlCameraRay(float2(1, 2)).ORIGIN, surface.uv.x);
  out_[1] = float4(rlCameraRay(float2(1, 2)).DIRECTION, surface.uv.y);
  out_[2] = float4(surface.position, surface.material);
  out_[3] = float4(surface.normal + 2 * surface.faceNormal, rlIsSolid(1, 1, float2(0.25, 0.5)));
  out_[4] = rlBaseColor(surface.material, surface.uv);
}"""


class Include(CommandTest):
    def test_it_agrees_with_the_one_for_glsl(self) -> None:
        numbers = "1, 2, 0, 3, 4, 1, -1, 5, 0.5, 0, 2, 7"
        self.write("a.hlsl", f"""{HLSL_HEADER}#define TRANSFORM float3x4({numbers})
#define ORIGIN Origin
#define DIRECTION Direction
RWStructuredBuffer<float4> out_ : register(u0);
[numthreads(1, 1, 1)] void main() {{{PROBE}""")
        self.write("a.comp", f"""{HEADER}#define TRANSFORM transpose(mat3x4({numbers}))
#define ORIGIN origin
#define DIRECTION direction
#define float2 vec2
#define float4 vec4
layout(binding = 0) buffer Out {{ vec4 out_[]; }};
void main() {{{PROBE}""")
        self.execute("glslangValidator", "-D", "-V", "-e", "main", "-S", "comp", f"-I{ROOT}/tools/raylathe", "a.hlsl",
                     "--stb", "10", "--sbb", "10", "--ssb", "20", "--sub", "30", "-o", "a.spv")
        image = self.write("a.png", png.encode_rgba([[(255, 0, 0, 255), (0, 90, 200, 255)]] * 2))
        camera = CAMERA | {"rotation": [0.1, 0.7, 0.1, 0.7]}
        self.write("a.gltf", squares([material("a"), textured("b")], [camera, {"mesh": 0}, {"mesh": 1}], image))
        for shader in ("a.comp", "a.spv"):
            self.execute(RAYLATHE, "run", shader, "--scene", "a.gltf", "--global", "1", "--shape", "out_=5",
                         "--out", f"out_={shader}.npy")
        np.testing.assert_allclose(self.load("a.spv.npy"), self.load("a.comp.npy"), atol=1e-5)
        self.assertGreater(np.count_nonzero(self.load("a.spv.npy")), 14)
