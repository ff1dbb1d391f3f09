"""`run`: arguments by name, and the files that NumPy writes and reads."""

import os
import resource
from typing import Any

import numpy as np
from command import GREEN, HEADER, RAYLATHE, RED, CommandTest, compute


def shader(declarations: str, body: str) -> str:
    return f"#version 460\n{declarations}\nvoid main() {{ uint i = gl_GlobalInvocationID.x; {body} }}\n"


POINTS = shader("layout(binding = 0) buffer A { vec3 source[]; }; layout(binding = 1) buffer B { vec3 target[]; };",
                "target[i] = source[i];")
RECORDS = shader("""struct Light { uint kind; vec3 color; int counts[2]; };
layout(binding = 0) buffer A { Light source[]; }; layout(binding = 1) buffer B { Light target[]; };""",
                 "target[i] = source[i]; source[i].kind += 1;")
LIGHT: list[Any] = [("kind", "<u4"), ("color", "<f4", (3,)), ("counts", "<i4", (2,))]
COPY = ("a.comp", "--global", 4, "--in", "source=in.npy", "--out", "target=out.npy")


class Arrays(CommandTest):
    def copied(self, array: Any, *more: object, version: tuple[int, int] | None = None) -> Any:
        with open(self.folder / "in.npy", "wb") as file:
            np.lib.format.write_array(file, array, version)  # type: ignore[no-untyped-call]
        self.execute(RAYLATHE, "run", *COPY, *more)
        return self.load("out.npy")

    def test_every_form_of_an_array_gives_the_same_elements(self) -> None:
        self.write("a.comp", POINTS)
        points = np.arange(12, dtype="f4").reshape(4, 3)
        for name, array, version in (
                ("version 1", points, (1, 0)), ("version 2", points, (2, 0)), ("version 3", points, (3, 0)),
                ("big-endian", points.astype(">f4"), None),
                ("Fortran", np.asfortranarray(points.reshape(2, 2, 3)), None),
                ("padded", np.pad(points, ((0, 0), (0, 1)), constant_values=9), None),
                ("fields", points.view([("é", "f4"), ("it's", "f4"), ("高", "f4")]), (3, 0))):
            with self.subTest(name):
                found = self.copied(array, version=version)
                self.assertEqual((found.dtype, found.tolist()), (points.dtype, points.tolist()))

    def test_structures_are_structured_dtypes_at_any_offsets(self) -> None:
        self.write("a.comp", RECORDS)
        lights = np.array([(i, (i, 0.5, -i), (-1, 7 * i)) for i in range(4)], LIGHT)
        spaced = np.dtype({"names": ["kind", "color", "counts"], "formats": ["u4", "3f4", "2i4"],
                           "offsets": [0, 8, 24], "itemsize": 40})
        for dtype in (lights.dtype, lights.dtype.newbyteorder(), spaced):
            found = self.copied(lights.astype(dtype), "--out", "source=in.npy")
            self.assertEqual((found.dtype, found.tobytes()), (lights.dtype, lights.tobytes()))
            self.assertEqual(self.load("in.npy")["kind"].tolist(), [1, 2, 3, 4])
        self.assertEqual(self.load("in.npy").dtype, spaced)
        self.save("in.npy", np.zeros(4, [("sort", "<u4"), *LIGHT[1:]]))
        self.assertIn("does not make elements of {uint32 kind, float32[3] color", self.refused("run", *COPY))

    def test_a_matrix_is_an_array_of_columns_whatever_its_layout(self) -> None:
        self.write("a.comp", shader("""layout(binding = 0, row_major) buffer A { mat2x3 source; };
layout(binding = 1) buffer B { mat2x3 target; };""", "target = source;"))
        self.assertEqual(self.copied(np.arange(6, dtype="f4").reshape(2, 3)).tolist(), [[0, 1, 2], [3, 4, 5]])

    def test_raw_files_hold_the_buffers_bytes(self) -> None:
        self.write("a.comp", POINTS)
        self.write("in.bin", np.arange(8, dtype="f4").tobytes())
        self.execute(RAYLATHE, "run", "a.comp", "--global", 2, "--in", "0:0=in.bin", "--out", "B=out=1.bin",
                     "--shape", "B=3")
        self.assertEqual(np.fromfile(self.folder / "out=1.bin", "f4").tolist(), [0, 1, 2, 0, 4, 5, 6, 0, 0, 0, 0, 0])
        self.write("in.npy", b"\0" * 16)
        self.assertIn("in.npy: it is not a .npy file", self.refused("run", *COPY))
        self.assertIn("20 bytes do not divide into elements of 16",
                      self.refused("run", *COPY[:3], *COPY[5:], "--in", "source=" + self.write("odd", b"\0" * 20)))

    def test_other_formats_are_not_taken_for_raw_numbers(self) -> None:
        self.write("a.comp", POINTS)
        for name in ("in.npz", "in.CSV"):
            self.write(name, "1,2,3\n4,5,6\n7,8\n")
            for source, target in ((name, "out.npy"), (self.write("in.bin", b"\0" * 16), name)):
                self.assertIn(f"{name}: a buffer's file is .npy",
                              self.refused("run", *COPY[:3], "--in", f"source={source}", "--out", f"target={target}"))
        self.write("a.cl", "kernel void k(global char* text) { text[0] += 8; }")
        self.execute(RAYLATHE, "run", "a.cl", "--global", 1, "--in", "text=in.CSV", "--out", "text=out.txt")
        self.assertEqual((self.folder / "out.txt").read_text()[:5], "9,2,3")

    def test_arrays_that_do_not_fit_are_refused_with_the_parameters(self) -> None:
        self.write("a.comp", POINTS)
        for array, expected in (
                (np.zeros((4, 3)), "it holds float64 in the shape (4, 3), which does not make elements of float32[3]"),
                (np.zeros((4, 3), "i4"), "it holds int32"),
                (np.zeros((3, 2), "f4"), "shape (3, 2)"),
                (np.zeros(12, "f4"), "shape (12,)"),
                (np.zeros(3, "c8"), "dtype '<c8'"),
                (np.array([None]), "dtype '|O'"),
                (np.zeros(1, [("a", "<f4"), ("b", ">f4")]), "mix big-endian and little-endian")):
            with self.subTest(expected):
                self.save("in.npy", array)
                message = self.refused("run", *COPY)
                self.assertIn(expected, message)
                self.assertIn("\n  'B' at set 0, binding 1 (storage buffer", message)

    def test_damaged_files_are_refused(self) -> None:
        self.write("a.comp", POINTS)
        good = (self.folder / self.save("in.npy", np.zeros((4, 3), "f4"))).read_bytes()
        for content, expected in (
                (good[:-1], "promises 48 bytes of data, but it has 47"),
                (good[:40], "header is cut short"),
                (good.replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
                (good.replace(b"(4, 3)", b"(-4,3)"), "'-4' in its header is not a size"),
                (good.replace(b"(4, 3), }" + b" " * 20, b"(4294967296, 4294967296), }  "), "too large"),
                (good.replace(b"shape", b"shade"), "no 'shape'"),
                (good[:10] + b"[" * 118, "nests more than")):
            with self.subTest(expected):
                self.write("in.npy", content)
                self.assertIn(expected, self.refused("run", *COPY))


class Values(CommandTest):
    def test_push_constants_and_uniform_buffers_take_numbers(self) -> None:
        self.write("a.comp", shader("""layout(push_constant) uniform P { uint mask; mat2 turn; bool on; int low; };
layout(binding = 0) uniform Light { float power; vec3 tint; } light;
layout(binding = 1) buffer Out { float results[5]; };""",
                                    "results = float[](mask, turn[1][0], float(on), low, light.tint.y);"))
        self.save("turn.npy", np.array([[1, 2], [3, 4]], "f4"))
        self.execute(RAYLATHE, "run", "a.comp", "--global", 1, "--arg", "mask=0xff", "--in", "turn=turn.npy", "--arg",
                     "on=true", "--arg=low=-7", "--arg", "light=1, 2,2.5e-1f,inf", "--out", "results=r.npy")
        self.assertEqual(self.load("r.npy").tolist(), [255, 3, 1, -7, 0.25])

    def test_what_is_missing_or_ill_typed_lists_the_parameters(self) -> None:
        self.write("a.comp", compute("color.g = count;", "layout(push_constant) uniform P { uint count; };"))
        self.assertEqual(self.render("a.comp", "--arg", "count=1"), [[GREEN]])
        for arguments, expected in (
                ("", "nothing to bind to 'count'"), ("--arg count=0.5", "takes an integer"),
                ("--arg count=-1", "out of the range"), ("--arg count=one", "'one' is not a number"),
                ("--arg count=1,2", "takes 1 number"), ("--arg count=rlFrame", "wrong type"),
                ("--out count=a.npy", "not a buffer"), ("--arg cuont=1", "no parameter 'cuont'")):
            with self.subTest(arguments):
                message = self.refused("run", "a.comp", "--size", "1x1", *arguments.split())
                self.assertIn(expected, message)
                self.assertIn("\n  'count' (push constant uint32)", message)

    def test_malformed_options_are_bad_usage(self) -> None:
        for arguments in ("--arg a", "--arg =1", "--in a=", "--shape a=0", "--global 1x2x3x4", "--local -1",
                          "--arg a=1 --arg a=2", "--arg a=1 --out a=b", "--in a=b --shape a=2", "--cl-std 2.5"):
            with self.subTest(arguments):
                self.refused("run", "a.comp", *arguments.split(), status=2)

    def test_a_push_constant_takes_the_address_of_a_buffer(self) -> None:
        shader = self.write("a.comp", """#version 460
            #extension GL_EXT_buffer_reference : require
            #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
            layout(buffer_reference) buffer Points { vec3 at[]; };
            layout(push_constant) uniform P { Points points; uint64_t address; uint64_t index; };
            void main() { points.at[gl_GlobalInvocationID.x] = Points(address).at[uint(index)]; }""")
        words = ("run", shader, "--global", 2, "--in", "index=" + self.save("index.npy", np.uint64(1)))
        source = ("--in", "address.buffer=" + self.save("a.npy", np.arange(8, dtype="f4")))
        self.execute(RAYLATHE, *words, *source, "--out", "points=b.npy")
        np.testing.assert_array_equal(self.load("b.npy"), [[4, 5, 6]] * 2)
        self.execute(RAYLATHE, *words, *source, "--arg", "points=rlImage", "--size", "2x1", "-o", "c.npy")
        np.testing.assert_array_equal(self.load("c.npy"), [[[4, 5, 6]] * 2])
        self.assertIn("give it with --in NAME=FILE", self.refused(*words, *source))
        self.assertIn("a memory fault", self.refused(*words, "--arg", "address=0", "--out", "points=b.npy"))
        for file in ("a.npy", self.save("signed.npy", np.array([5]))):
            self.assertIn("call it address.buffer", self.refused(*words, "--in", f"address={file}", "--out", "points=b.npy"))

    def test_a_buffer_may_be_as_small_as_its_address(self) -> None:
        shader = self.write("a.comp", """#version 460
            #extension GL_EXT_buffer_reference : require
            #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
            layout(buffer_reference) buffer Bytes { uint at[]; };
            layout(push_constant) uniform P { uint64_t a; };
            void main() { Bytes(a).at[1] += 1; }""")
        self.execute(RAYLATHE, "run", shader, "--global", 1, "--in", "a.buffer=" + self.write("a.bin", "abcdefgh"),
                     "--out", "a.buffer=b.bin")
        self.assertEqual((self.folder / "b.bin").read_text(), "abcdffgh")

    def test_a_buffer_may_be_the_picture(self) -> None:
        self.write("a.comp", shader("layout(binding = 0) buffer P { vec4 pixels[]; };", "pixels[i][i] = 1;"))
        self.assertEqual(self.render("a.comp", "--arg", "pixels=rlImage", size="2x1"), [[RED, GREEN]])


class Outputs(CommandTest):
    def test_no_file_is_replaced_unless_all_can_be(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("a.comp", POINTS)
        arguments = ("run", "a.comp", "--global", 1, "--out", "A=" + self.write("a.npy", "old"), "--shape", "B=500")
        self.assertIn("cannot write b.npy", self.refused(*arguments, "--out", "B=b.npy", preexec_fn=limit_files))
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertIn("Broken pipe", self.refused(*arguments, "--out", f"B=/dev/fd/{writer}", pass_fds=[writer]))
        self.assertIn("two outputs go to", self.refused(*arguments, "--out", "B=./a.npy"))
        self.assertIn("no shader writes the picture", self.refused(*arguments, "-o", "a.png"))
        self.assertEqual((self.folder / "a.npy").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.comp", "a.npy"])


class Boxes(CommandTest):
    def test_a_pipeline_meets_spheres_and_boxes_without_a_scene_file(self) -> None:
        stages = {
            "a.rgen": """layout(location = 0) rayPayloadEXT int id; layout(binding = 0) buffer Out { int ids[]; };
void main() { traceRayEXT(rlScene, 0, 0xff, 0, 1, 0, vec3(gl_LaunchIDEXT.x, 0, 9), 0, vec3(0, 0, -1), 99, 0);
  ids[gl_LaunchIDEXT.x] = id; }""",
            "a.rmiss": "layout(location = 0) rayPayloadInEXT int id; void main() { id = -1; }",
            "a.rint": "void main() { reportIntersectionEXT(1, 0); }",
            "a.rchit": """layout(location = 0) rayPayloadInEXT int id;
void main() { id = 10 * (gl_InstanceCustomIndexEXT + gl_GeometryIndexEXT) + gl_PrimitiveID; }"""}
        for name, text in stages.items():
            self.write(name, f"{HEADER}#extension GL_EXT_ray_tracing : require\n{text}")
        self.execute(RAYLATHE, "run", *stages, "--global", 5, "--out", "ids=ids.npy",
                     "--spheres", self.save("s.npy", np.array([[3, 0, 0, 0.5], [0.5, 0, 0, 0.75]], "f4")),
                     "--aabbs", self.save("b.npy", np.array([[[3.9, -1, 0], [5, 1, 1]]], "f4")))
        self.assertEqual(self.load("ids.npy").tolist(), [1, 1, -1, 0, 10])
