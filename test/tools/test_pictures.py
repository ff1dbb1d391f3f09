"""`run`: from what a compute shader stores to the file."""

import os
import pty
import resource
import subprocess

from command import BLACK, RAYLATHE, RED, WHITE, CommandTest, compute, srgb

GRADIENT = compute("color = vec3((pixel + 0.5) / rlFrame.size, 0.001);")


def plain_shader(image_format: str, image_type: str = "image2D", value: str = "vec4(0.2, 0.4, 2, 0)") -> str:
    return f"""#version 460
layout(binding = 5, {image_format}) uniform {image_type} picture;
void main() {{ imageStore(picture, ivec2(gl_GlobalInvocationID), {value}); }}
"""


class Pixels(CommandTest):
    def test_light_is_encoded_as_srgb_at_a_size_that_workgroups_do_not_divide(self) -> None:
        expected = [[srgb((x + 0.5) / 13, (y + 0.5) / 7, 0.001) for x in range(13)] for y in range(7)]
        shader = self.write("a.comp", GRADIENT)
        for target in ("host", "scalar"):
            self.assertEqual(self.render(shader, "--target", target, size="13x7"), expected)

    def test_every_code_of_srgb_starts_where_it_should(self) -> None:
        [row] = self.render(self.write("a.comp", compute("color = vec3(pixel.x / 8192.0);")), size="8193x1")
        self.assertEqual(row, [srgb(x / 8192) * 3 for x in range(8193)])

    def test_samples_are_averaged(self) -> None:
        shader = compute("uint i = rlFrame.sampleIndex; color = vec3(i / 10.0, 1.0 / rlFrame.sampleCount, i == 0);")
        self.assertEqual(self.render(self.write("a.comp", shader), "--samples", 5), [[srgb(0.2, 0.2, 0.2)]])

    def test_values_that_are_not_light_become_black_or_white(self) -> None:
        nan_negative_infinite = "uintBitsToFloat(uvec3(0x7fc00000, 0xbf800000, 0x7f800000))"
        shader = self.write("a.comp", compute(f"color = vec3({nan_negative_infinite}[pixel.x]);"))
        for tone_map in ("clamp", "filmic"):
            self.assertEqual(self.render(shader, "--tonemap", tone_map, size="3x1"), [[BLACK, BLACK, WHITE]])

    def test_the_filmic_curve_tells_apart_what_is_brighter_than_white(self) -> None:
        [[pixel]] = self.render(self.write("a.comp", compute("color = vec3(1, 2, 4);")), "--tonemap", "filmic")
        self.assertTrue(190 < pixel[0] < pixel[1] < pixel[2] < 255, pixel)

    def test_the_only_storage_image_is_the_output_in_the_format_it_declares(self) -> None:
        self.assertEqual(self.render(self.write("a.comp", plain_shader("rgba8")), size="2x2"),
                         [[(51, 102, 255)] * 2] * 2)
        self.assert_close(self.render(self.write("a.comp", plain_shader("rgba16f")))[0][0], srgb(0.2, 0.4, 1))
        integers = self.write("a.comp", plain_shader("r32ui", "uimage2D", "uvec4(1)"))
        self.assertIn("integer format", self.refused("run", integers))


class Output(CommandTest):
    def test_a_failed_write_leaves_the_old_file_and_nothing_else(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.write("old.png", "old")
        shader = self.write("a.comp", GRADIENT)
        message = self.refused("run", shader, "--size", "64x64", "-o", "old.png", preexec_fn=limit_files)
        self.assertIn("cannot write old.png: File too large", message)
        self.assertEqual((self.folder / "old.png").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.comp", "old.png"])

    def test_a_link_is_written_through_and_permissions_stay(self) -> None:
        target = self.folder / self.write("real.png", "old")
        target.chmod(0o600)
        (self.folder / "out.png").symlink_to("real.png")
        self.render(self.write("a.comp", compute("color.r = 1;")))
        self.assertEqual(self.picture("real.png"), [[RED]])
        self.assertEqual(target.stat().st_mode & 0o777, 0o600)

    def test_a_link_may_lead_to_a_new_file(self) -> None:
        (self.folder / "out.png").symlink_to("new.png")
        self.render(self.write("a.comp", compute("color.r = 1;")))
        self.assertEqual(self.picture("new.png"), [[RED]])

    def test_a_bad_output_is_refused_before_shaders_are_read(self) -> None:
        self.assertIn("cannot write nowhere/a.png", self.refused("run", "missing.comp", "-o", "nowhere/a.png"))
        self.assertIn("must end in .png", self.refused("run", "missing.comp", "-o", "a.jpg"))

    def test_bad_options_are_named(self) -> None:
        for size in ("0x4", "12", "4x4x4", "-4x4", "99999x1", "4294967297x1"):
            self.assertIn(f"'{size}' is not WIDTHxHEIGHT", self.refused("run", "a.comp", f"--size={size}", status=2))
        self.assertIn("--samples", self.refused("run", "a.comp", "--samples", 0, status=2))
        self.assertIn("z80", self.refused("run", "a.comp", "--target", "z80"))

    def test_progress_is_shown_only_on_a_terminal(self) -> None:
        command = [str(RAYLATHE), "run", self.write("a.comp", GRADIENT), "--size", "4x4", "--samples", "3"]
        self.assertRegex(self.execute(*command).stderr, r"\AWrote out.png in [0-9.]+ s\n\Z")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(command, cwd=self.folder, stderr=terminal, check=True)
        self.assertIn(b"sample 1 of 3", os.read(screen, 4096))
