"""`exec --frames` and `--capture`, and Khronos's own programs, on an X server that the test starts."""

import os
import subprocess
import tempfile
from typing import Any

from command import FOR_OTHER_PROGRAMS, RAYLATHE, CommandTest

CUBE = ("vkcube", "--width", 48, "--height", 40)
BACKGROUND = (51, 51, 51)


class Frames(CommandTest):
    environment: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        server = cls.enterClassContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "64x64x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        cls.addClassCleanup(server.terminate)
        assert server.stdout
        cls.environment = dict(os.environ | FOR_OTHER_PROGRAMS, DISPLAY=":" + server.stdout.readline().strip(),
                               VK_LOADER_LAYERS_DISABLE="~implicit~",
                               RAYLATHE_CACHE_DIR=cls.enterClassContext(tempfile.TemporaryDirectory()))

    def exec(self, *arguments: object, status: int = 0, **settings: Any) -> str:
        """Returns all that is printed."""
        done = self.execute(RAYLATHE, "exec", *arguments, status=status, timeout=120,
                            env=dict(self.environment, XDG_CACHE_HOME=str(self.folder), **settings))
        return done.stdout + done.stderr

    def saved(self, folder: str) -> list[str]:
        return sorted(os.listdir(self.folder / folder))

    def test_frames_are_saved_and_the_program_is_ended(self) -> None:
        self.assertEqual(self.exec("--frames", 3, "--capture", "a/b", "--", *CUBE).count("raylathe"), 0)
        self.assertEqual(self.saved("a/b"), ["frame-0001.png", "frame-0002.png", "frame-0003.png"])
        first, last = self.picture("a/b/frame-0001.png"), self.picture("a/b/frame-0003.png")
        self.assertEqual((len(first[0]), len(first)), (48, 40))
        self.assertEqual(first[0][0], BACKGROUND)
        self.assertNotEqual(first, last, "the cube turns")
        red, _, blue = (sum(pixel[i] for row in first for pixel in row) for i in range(3))
        self.assertGreater(blue, red + 500, "the cube's texture is teal")

    def test_each_option_works_alone(self) -> None:
        self.exec("--frames", 2, "--", *CUBE)
        self.exec("--capture", "all", "--", "sh", "-c", '"$@" --c 2; "$@" --c 2; exit 7', "sh", *CUBE, status=7)
        self.assertEqual(len(self.saved("all")), 4)

    def test_a_wrapper_tidies_up_and_a_stubborn_program_is_ended_too(self) -> None:
        self.exec("--frames", 1, "--", "sh", "-c", 'trap "" TERM; "$@"; touch tidied', "sh", *CUBE)
        self.assertTrue((self.folder / "tidied").exists())

    def test_too_few_frames_are_an_error(self) -> None:
        self.assertIn("vkcube ended with status 0 after 2 of 5 frames",
                      self.exec("--frames", 5, "--", *CUBE, "--c", 2, status=1))
        self.assertIn("status 134 before it presented a frame",
                      self.exec("--capture", "none", "--", "sh", "-c", "kill -ABRT $$", status=134))
        self.assertIn("cannot run ./gone", self.exec("--frames", 1, "--", "./gone", status=127))
        for count in ("0", "-1", "x"):
            self.assertIn("--frames", self.exec("--frames", count, "--", "true", status=2))

    def test_a_folder_that_cannot_be_written_is_named(self) -> None:
        self.assertIn("cannot make the folder file/sub",
                      self.exec("--capture", self.write("file", "") + "/sub", "--", "touch", "ran", status=125))
        self.assertFalse((self.folder / "ran").exists())
        (self.folder / "taken/frame-0002.png").mkdir(parents=True)
        self.assertRegex(self.exec("--capture", "taken", "--", *CUBE, status=125), "cannot write .*frame-0002.png")

    def test_vkcube_and_vulkaninfo_are_clean_under_the_validation_layer(self) -> None:
        for program in ((*CUBE, "--c", 5), ("vulkaninfo",)):
            printed = self.exec("--", *program, VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
                                VK_LOADER_DEBUG="layer")
            self.assertIn('Insert instance layer "VK_LAYER_KHRONOS_validation"', printed)
            self.assertNotRegex(printed, "VUID|Validation (Error|Warning)|raylathe: ")
        for surface in ("VK_KHR_xcb_surface", "VK_KHR_xlib_surface"):
            self.assertIn(surface, printed.partition("Presentable Surfaces")[2])
