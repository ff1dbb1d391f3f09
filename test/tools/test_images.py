"""Images as arguments and outputs, and `raylathe diff`."""

import struct
from typing import Any

import numpy as np
from command import BLUE, GREEN, RAYLATHE, RED, CommandTest, compute, srgb


class ImageArguments(CommandTest):
    def run_shader(self, body: str, declarations: str, *arguments: object, size: str = "1x1") -> Any:
        self.execute(RAYLATHE, "run", self.write("a.comp", compute(body, declarations)), "--size", size, *arguments,
                     "-o", "out.npy")
        return self.load("out.npy")

    def test_pictures_come_back_in_every_format(self) -> None:
        shader = self.write("ramp.comp", compute("color = vec3(pixel * vec2(0.25, 0.125), 0.5);"))
        x, y = np.meshgrid(np.arange(3) / 4, np.arange(2) / 8)
        for name, tolerance in (("ramp.exr", 0), ("ramp.npy", 0), ("ramp.png", 0.004)):
            self.execute(RAYLATHE, "run", shader, "--size", "3x2", "-o", name)
            found = self.run_shader("color = texelFetch(t, ivec2(pixel), 0).rgb;",
                                    "layout(binding = 0) uniform sampler2D t;", "--in", f"t={name}", size="3x2")
            np.testing.assert_allclose(found, np.stack([x, y, np.full_like(x, 0.5)], -1), atol=tolerance, rtol=0)

    def test_openexr_keeps_every_bit_of_noise(self) -> None:
        noise = np.random.default_rng(1).integers(0, 0x7f000000, (70, 3, 3), np.uint32).view(np.float32)
        shader = self.write("copy.comp", compute("color = texelFetch(t, ivec2(pixel), 0).rgb;",
                                                 "layout(binding = 0) uniform sampler2D t;"))
        self.save("noise.npy", noise)
        for source, copy in (("noise.npy", "noise.exr"), ("noise.exr", "back.npy")):
            self.execute(RAYLATHE, "run", shader, "--size", "3x70", "--in", f"t={source}", "-o", copy)
        np.testing.assert_array_equal(self.load("back.npy"), noise)

    def test_openexr_of_one_channel_in_a_window(self) -> None:
        """The file follows "OpenEXR File Layout": two halves in one row, not compressed."""
        def attribute(name: str, kind: str, value: bytes) -> bytes:
            return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

        window = struct.pack("<4i", 5, -3, 6, -3)
        header = b"\x76\x2f\x31\x01\x02\0\0\0" + b"".join([
            attribute("channels", "chlist", b"Y\0" + struct.pack("<4i", 1, 0, 1, 1) + b"\0"),
            attribute("compression", "compression", b"\0"), attribute("lineOrder", "lineOrder", b"\0"),
            attribute("dataWindow", "box2i", window), attribute("displayWindow", "box2i", window), b"\0"])
        self.write("grey.exr", header + struct.pack("<Q2i2e", len(header) + 8, -3, 4, 0.25, 8))
        found = self.run_shader("color = texelFetch(t, ivec2(pixel), 0).rba;", "layout(binding = 0) uniform sampler2D t;",
                                "--in", "t=grey.exr", size="2x1")
        np.testing.assert_array_equal(found, np.array([[[0.25, 0.25, 1], [8, 8, 1]]]))

    def test_the_words_of_texture(self) -> None:
        self.save("t.npy", np.array([[[0] * 3, [128] * 3]], np.uint8))
        grey = ((128 / 255 + 0.055) / 1.055)**2.4
        for words, expected in (("linear", 0.7 * grey), ("nearest", grey), ("clamp,raw", 128 / 255)):
            found = self.run_shader("color = textureLod(t, vec2(0.9, 0.5), 0).rgb;",
                                    "layout(binding = 0) uniform sampler2D t;", "--in", "t=t.npy", "--texture",
                                    f"t={words}")
            np.testing.assert_allclose(found, expected, atol=0.002)

    def test_arrays_samplers_layers_and_volumes(self) -> None:
        self.save("a.npy", np.array([[1.0]]))
        self.save("b.npy", np.array([[2]], np.float16))
        self.save("slices.npy", np.array([3, 5], np.float32).reshape(2, 1, 1, 1))
        found = self.run_shader(
            """color = vec3(textureLod(sampler2D(list[1], s), vec2(0), 0).r, textureLod(layers, vec3(0, 0, 1), 0).r,
                            textureLod(volume, vec3(0.5), 0).r);""",
            """layout(binding = 0) uniform texture2D list[2];
               layout(binding = 1) uniform sampler s;
               layout(binding = 2) uniform sampler2DArray layers;
               layout(binding = 3) uniform sampler3D volume;""", "--in", "list=a.npy,b.npy", "--texture", "s=nearest",
            "--in", "layers=slices.npy", "--in", "volume=slices.npy")
        np.testing.assert_array_equal(found, [[[2, 5, 4]]])
        self.assertIn("it is no 3D image, but the one given has a depth of 2", self.refused(
            "run", "a.comp", "--in", "list=a.npy", "--texture", "s=nearest", "--in", "layers=slices.npy", "--in",
            "volume=slices.npy", "--texture", "layers=volume"))

    def test_storage_images_keep_their_exact_texels(self) -> None:
        self.save("ids.npy", np.array([[1, 2**32 - 2]], np.uint32))
        self.run_shader(
            "imageAtomicAdd(ids, ivec2(pixel), 1); imageStore(extra, ivec2(pixel), vec4(1, 0, 0, 0.2));",
            """layout(binding = 0, r32ui) uniform uimage2D ids;
               layout(binding = 1, rgba8) uniform image2D extra;""", "--in", "ids=ids.npy", "--out", "ids=ids.npy",
            "--out", "extra=extra.png", "--shape", "extra=1x3")
        np.testing.assert_array_equal(self.load("ids.npy"), [[[2], [2**32 - 1]]])
        self.assertEqual(self.picture("extra.png"), [[RED] * 3])

    def test_an_image_without_a_format_takes_the_numbers_of_its_type(self) -> None:
        declarations = """layout(binding = 0) uniform usampler2D bytes;
                          layout(binding = 1) uniform isampler2D shorts;
                          layout(binding = 2) uniform sampler2D floats;
                          layout(binding = 3) writeonly uniform iimage2D blank;"""
        body = """color = vec3(texelFetch(bytes, ivec2(0), 0).r, texelFetch(shorts, ivec2(0), 0).r, texelFetch(floats, ivec2(0), 0).r);
                  imageStore(blank, ivec2(pixel), ivec4(-1, 2, 3, 4));"""
        files = ["--in", "shorts=" + self.save("shorts.npy", np.array([[-300]], np.int16)),
                 "--in", "floats=" + self.save("words.npy", np.array([[7]], np.uint32)), "--out", "blank=blank.npy"]
        self.save("bytes.npy", np.full((1, 1, 4), 200, np.uint8))
        self.assertEqual(self.run_shader(body, declarations, *files, "--in", "bytes=bytes.npy").tolist(), [[[200, -300, 7]]])
        self.assertEqual(self.load("blank.npy").tolist(), [[[-1, 2, 3, 4]]])
        self.save("bytes.npy", np.ones((1, 1), np.float32))
        self.assertIn("not those of the format", self.refused("run", "a.comp", *files, "--in", "bytes=bytes.npy"))

    def test_faults_are_named(self) -> None:
        shader = self.write("a.comp", compute("color.r = imageLoad(i, ivec2(0)).r;",
                                              "layout(binding = 0, r32ui) uniform uimage2D i;"))
        self.save("floats.npy", np.zeros((2, 2), np.float32))
        self.save("wide.npy", np.zeros((2, 2, 5), np.uint32))
        self.write("cut.exr", b"\x76\x2f\x31\x01\x02\0\0\0")
        for arguments, message in ((("--in", "i=floats.npy"), "not those of the format"),
                                   (("--in", "i=wide.npy"), "(2, 2, 5)"),
                                   (("--in", "i=cut.exr"), "cut.exr: not a readable image"),
                                   (("--out", "i=ids.png"), "write it as .npy"),
                                   (("--out", "i=out.npy", "-o", "./out.npy"), "two outputs"),
                                   (("--texture", "i=blurry"), "'blurry' is none of")):
            self.assertIn(message, self.refused("run", shader, *arguments))


class Diff(CommandTest):
    def diff(self, *arguments: object, status: int) -> str:
        return self.execute(RAYLATHE, "diff", *arguments, status=status).stdout

    def test_threshold_and_allowance(self) -> None:
        first = np.full((2, 5, 3), 100, np.uint8)
        second = first.copy()
        second[0, 1, 2] += 2
        second[1, 3, 0] -= 51
        files = self.save("a.npy", first), self.save("b.npy", second)
        text = self.diff(*files, "-o", "d.png", status=1)
        self.assertIn("2 of 10 pixels (20%)", text)
        self.assertIn(f"is 0.2, at 3,1; the root mean square is {np.sqrt((4 + 51**2) / 30) / 255:.4g}", text)
        self.assertEqual(self.picture("d.png")[0][:2], [(25, 25, 25), (255, 10, 0)])
        self.assertEqual(self.picture("d.png")[1][3], (255, 255, 0))
        self.assertIn("1 of 10", self.diff(*files, "--threshold", 2 / 255, status=1))
        self.diff(*files, "--threshold", 2 / 255, "--allow", 10, status=0)
        self.diff(*files, "--threshold", 0.2, status=0)

    def test_refuses_what_would_match_by_mistake(self) -> None:
        ids = np.full((1, 1), 2**30, np.uint32)
        self.assertIn("over 24 bits", self.refused("diff", self.save("a.npy", ids), self.save("b.npy", ids + 1), status=2))
        files = self.save("a.npy", np.zeros((1, 1))), self.save("b.npy", np.ones((1, 1)))
        self.assertIn("not NaN", self.refused("diff", *files, "--threshold", "nan", status=2))

    def test_light_beside_a_picture_for_a_screen(self) -> None:
        self.save("light.npy", np.array([[[0.2, 7, -1]]], np.float32))
        self.diff("light.npy", self.save("same.npy", np.array([[srgb(0.2, 1, 0)]], np.uint8)), status=0)
        self.diff("light.npy", self.save("other.npy", np.array([[GREEN]], np.uint8)), status=1)

    def test_not_a_number(self) -> None:
        self.save("nan.npy", np.array([[np.nan, np.inf]]))
        self.diff("nan.npy", "nan.npy", status=0)
        self.diff("nan.npy", self.save("zero.npy", np.array([[0, np.inf]])), "--threshold", 1e30, status=1)

    def test_what_cannot_be_compared(self) -> None:
        one = self.save("one.npy", np.array([[BLUE]], np.uint8))
        self.assertIn("1x1 and 2x1", self.diff(one, self.save("two.npy", np.zeros((1, 2))), status=1))
        self.assertIn("absent.png", self.refused("diff", one, "absent.png", status=2))
        self.assertIn("would replace", self.refused("diff", one, one, "-o", one, status=2))
