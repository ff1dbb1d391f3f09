"""`compile`."""

import os

from command import RAYLATHE, ROOT, CommandTest

# `run` could not bind all of this.
SHADER = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Constants { float scale; };
layout(set = 2, binding = 1) buffer Data { float values[]; };
layout(binding = 0) uniform texture2D maps[];
layout(binding = 1) uniform sampler filtering;
void main() {
  uint i = gl_GlobalInvocationID.x;
  values[i] = sqrt(values[i]) * scale + textureLod(sampler2D(maps[nonuniformEXT(i)], filtering), vec2(0), 0).r;
}
"""


class Compile(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.comp", SHADER)

    def test_assembly_is_for_the_target_whatever_this_machine_is(self) -> None:
        square_roots = {"avx2": r"vsqrtps.*ymm", "avx512": r"vsqrtps.*[yz]mm", "neon": r"fsqrt\s+v\d+\.4s"}
        for target, square_root in square_roots.items():
            with self.subTest(target):
                self.assertRegex(self.execute(RAYLATHE, "compile", "a.comp", "--target", target).stdout, square_root)

    def test_ir_goes_to_a_file_that_llvm_reads_and_statistics_stay_out_of_it(self) -> None:
        done = self.execute(RAYLATHE, "compile", "a.comp", "--emit", "ir", "--stats", "-o", "a.ll")
        self.assertIn("continuation", done.stdout)
        self.assertIn("@llvm.sqrt", (self.folder / "a.ll").read_text())
        self.execute("llvm-as-22", "a.ll")

    def test_statistics_cover_each_shader_of_a_pipeline(self) -> None:
        shaders = [ROOT / "examples/pipeline" / name for name in ("camera.rgen", "sphere.rint", "cutout.rahit")]
        sections = self.execute(RAYLATHE, "compile", "--stats", *shaders).stdout.split(str(ROOT))[1:]
        self.assertEqual([section.split()[0] for section in sections],
                         [f"/examples/pipeline/{shader.name}" for shader in shaders])
        for section in sections:
            self.assertIn("continuation", section)

    def test_vertex_and_fragment_shaders_compile_for_a_cpu_and_do_not_run(self) -> None:
        self.write("a.vert", "#version 460\nlayout(location = 0) in vec4 v; void main() { gl_Position = v; }")
        self.write("a.frag", """#version 460
layout(location = 0) in float u; layout(location = 1) flat in float v; layout(location = 0) out float colour;
void main() { if (u < 0) discard; colour = sqrt(dFdx(u) + v); }""")
        self.assertRegex(self.execute(RAYLATHE, "compile", "--stats", "a.vert", "a.frag").stdout,
                         r"(?s)vertex shader.*inputs: 4, of which 4 pushed.*"
                         r"fragment shader.*inputs: 2, of which 1 pushed.*discards")
        for target in ("avx2", "avx512", "neon", "scalar"):
            self.assertIn("sqrt", self.execute(RAYLATHE, "compile", "a.vert", "a.frag", "--target", target).stdout)
        self.assertIn("a fragment shader is not supported on a GPU", self.refused("compile", "a.frag", "--target", "ptx"))
        self.assertIn("only through the Vulkan driver", self.refused("run", "a.vert", "--global", 1))

    def test_a_table_in_old_spirv_is_not_copied(self) -> None:
        self.write("table.comp", f"""#version 450
layout(binding = 0) buffer Data {{ int value; }};
const int table[] = {{{", ".join(map(str, range(4096)))}}};
void main() {{ while (value > 0) value -= table[value]; }}""")
        self.execute("glslangValidator", "--target-env", "vulkan1.0", "table.comp", "-o", "table.spv")
        self.assertIn("frame: 0 bytes", self.execute(RAYLATHE, "compile", "--stats", "table.spv").stdout)

    def test_constants_are_pushed_as_the_setting_says(self) -> None:
        self.write("b.comp", """#version 460
layout(binding = 0) uniform Given { vec3 given; }; layout(binding = 1) buffer Data { vec3 value; };
void main() { value = given; }""")
        pulled, pushed = (self.execute(RAYLATHE, "compile", "--stats", "b.comp", env=dict(os.environ, RAYLATHE_PUSH=mode))
                          for mode in ("none", "gather"))
        self.assertIn("pushed words: 3", pushed.stdout)
        self.assertNotIn("pushed words: 3", pulled.stdout)

    def test_repeated_compiles_give_the_same_text(self) -> None:
        for shader in ("pathtracer/trace.comp", "pipeline/camera.rgen"):
            first, second = (self.execute(RAYLATHE, "compile", ROOT / "examples" / shader).stdout for _ in range(2))
            self.assertEqual(first, second)

    def test_an_error_leaves_the_old_output(self) -> None:
        self.write("a.s", "old")
        self.assertIn("b.comp:1: ", self.refused("compile", "a.comp", self.write("b.comp", "oops oops"), "-o", "a.s"))
        self.assertEqual((self.folder / "a.s").read_text(), "old")
        self.assertIn("an output would replace a.comp", self.refused("compile", "a.comp", "-o", "./a.comp"))
        self.write("inc/sub/c.glsl", "")
        self.write("c.comp", '#include "sub\\c.glsl"')
        self.assertIn("would replace inc/sub/c.glsl", self.refused("compile", "c.comp", "-I", "inc", "-o", "inc/sub/c.glsl"))
        self.assertIn("z80", self.refused("compile", "a.comp", "--target", "z80"))
        self.assertIn("--emit", self.refused("compile", "a.comp", "--emit", "elf", status=2))
