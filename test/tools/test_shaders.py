"""`run`: shader files as people write and save them, and the resources that they ask for."""

from command import BLUE, GREEN, RAYLATHE, RED, CommandTest, compute

BOM = "\ufeff"


class Sources(CommandTest):
    def test_windows_text_and_odd_names(self) -> None:
        folder = "é \"$(x)\" 'a,b' \\"
        self.write(f"{folder}/lib/outer.glsl", BOM + '#include "inner.glsl"\r\n')
        self.write(f"{folder}/lib/inner.glsl", BOM + "// é\r\n#define COLOR \\\r\n vec3(0, 1, 0)")
        text = BOM + compute("color = COLOR;", '#include "lib\\outer.glsl"').replace("\n", "\r\n")
        self.execute(RAYLATHE, "run", self.write(f"{folder}/A B.COMP", text), "--size", "1X1", "-o", "é [1].PNG")
        self.assertEqual(self.picture("é [1].PNG"), [[GREEN]])

    def test_a_stage_may_come_before_the_glsl_extension(self) -> None:
        text = compute("color.b = 1;").replace('"raylathe.glsl"', "<raylathe.glsl>")
        self.assertEqual(self.render(self.write("a.comp.glsl", text)), [[BLUE]])

    def test_spirv_from_another_compiler_with_the_shipped_include(self) -> None:
        extension = "#version 460\n#extension GL_GOOGLE_include_directive : require"
        source = self.write("a.comp", compute("color.r = rlFrame.sampleCount;").replace("#version 460", extension))
        self.execute("glslangValidator", "--target-env", "vulkan1.2", f"-I{RAYLATHE.parents[1]}/share/raylathe",
                     source, "-o", "shader.bin")
        self.assertEqual(self.render("shader.bin"), [[RED]])

    def test_an_error_gives_its_file_and_line(self) -> None:
        self.write("lib/bad.glsl", "\n\nfloat f() { return oops; }\n")
        message = self.refused("run", self.write("a.comp", compute("", '#include "lib/bad.glsl"')))
        self.assertEqual(message.splitlines()[0], "raylathe: a.comp does not compile:")
        self.assertRegex(message, r"\nlib/bad.glsl:3: 'oops' : undeclared identifier")
        self.assertIn("\nb.comp:8: 'oops'", self.refused("run", self.write("b.comp", compute("oops = 1;"))))

    def test_macros_folders_and_specialisation_constants(self) -> None:
        self.write("some/a.glsl", "layout(constant_id = 3) const float kBlue = 0;")
        self.write("some/b.glsl", "layout(constant_id = 4) const bool kIsOn = false;")
        shader = self.write("a.comp", compute("if (kIsOn) color = vec3(RED, GREEN, kBlue);",
                                              '#include <a.glsl>\n#include "b.glsl"'))
        words = (shader, "-I", "some", "-D", "RED", "-DGREEN=(1 - 1)", "--constant", "kIsOn=true")
        self.assertEqual(self.render(*words, "--constant", "3=1"), [[(255, 0, 255)]])
        self.assertIn("no shader has the specialisation constant '5'", self.refused("run", *words, "--constant=5=1"))
        self.assertIn("no shader has the specialisation constant '3x'", self.refused("run", *words, "--constant=3x=1"))
        self.assertIn("by name and by ID", self.refused("run", *words, "--constant=4=false"))
        self.assertEqual(self.render(*words, "-D", "RED=0", "-D", "GREEN=1"), [[GREEN]])

    def test_what_defeats_the_glsl_compiler_is_explained(self) -> None:
        for body, declarations, message in (
                ("color.r = lost();", "float lost();", "found: lost("),
                ("if (pixel.x > 0) {" * 5000 + "}" * 5000, "", "a.comp:8: statements or brackets nest too deeply"),
                ("color.r = 1" + "+color.g" * 200_000 + ";", "", "a.comp does not compile: an expression is too long")):
            self.assertIn(message, self.refused("run", self.write("a.comp", compute(body, declarations))))

    def test_bad_files_are_named(self) -> None:
        self.write("loop.glsl", '#include "loop.glsl"\n#include "loop.glsl"\n')
        self.write("wide.glsl", "// é".encode("utf-16"))
        self.assertIn("a.comp is UTF-16; save it as UTF-8",
                      self.refused("run", self.write("a.comp", compute("").encode("utf-16"))))
        for command in ("run", "compile"):
            self.assertIn("a.cl is UTF-16", self.refused(command, self.write("a.cl", "kernel".encode("utf-16"))))
        for name, content, expected in (
                ("a.comp", compute("", '#include "wide.glsl"'), "a.comp:3: .*wide.glsl is UTF-16"),
                ("a.comp", compute("", '#include "gone.glsl"'), "a.comp:3: .*cannot read gone.glsl: No such file"),
                ("a.comp", compute("", '#include "loop.glsl"'), "loop.glsl:1: .*include itself"),
                ("a.comp", "#version 460\n", "Missing entry point"),
                ("a.geom", "", r"a.geom .* \.comp \.rgen"),
                ("a.spv", "abcde", "a.spv is not SPIR-V"),
                ("a.spv", "\x03\x02\x23\x07", "^raylathe: a.spv: ")):
            with self.subTest(expected):
                self.assertRegex(self.refused("run", self.write(name, content)), expected)
        self.assertIn("cannot read gone.comp: No such file", self.refused("run", "gone.comp"))
        self.assertIn("Is a directory", self.refused("run", "."))


class Resources(CommandTest):
    def refusal(self, body: str, declarations: str = "") -> str:
        return self.refused("run", self.write("a.comp", compute(body, declarations)))

    def test_an_unknown_resource_lists_the_known_ones(self) -> None:
        message = self.refusal("color = glow;", "layout(set = 1, binding = 2) uniform Lights { vec3 glow; };")
        self.assertIn("a.comp: nothing to bind to 'Lights' at set 1, binding 2", message)
        for name in "rlImage rlFrame rlScene rlVertices rlIndices rlGeometries rlMaterials rlTextures".split():
            self.assertIn(name, message)

    def test_a_second_storage_image_is_not_taken_for_the_output(self) -> None:
        self.assertIn("nothing to bind to 'other'", self.refusal(
            "color = imageLoad(other, ivec2(0)).rgb;", "layout(binding = 0, rgba8) uniform image2D other;"))

    def test_known_names_bind_at_any_place_but_only_with_their_type(self) -> None:
        shader = """#version 460
layout(set = 9, binding = 40, rgba32f) uniform image2D rlImage;
layout(binding = 0) %s RlFrame { mat4 camera; uvec2 size; };
void main() { imageStore(rlImage, ivec2(0), vec4(0, size.y, 0, 0)); }
"""
        self.assertEqual(self.render(self.write("a.comp", shader % "uniform")), [[GREEN]])
        self.assertIn("expected: uniform buffer", self.refused("run", self.write("a.comp", shader % "buffer")))

    def test_what_cannot_be_given_is_refused(self) -> None:
        self.assertIn("--scene FILE", self.refusal("color = rlMaterials[0].emission;"))
        self.assertIn("no shader writes the picture", self.refused("run", self.write("a.comp", "void main() {}")))
