"""`exec`."""

import os
import re
import shutil
import signal

from command import FOR_OTHER_PROGRAMS, RAYLATHE, CommandTest


class Exec(CommandTest):
    def test_a_vulkan_program_sees_this_driver_alone(self) -> None:
        (self.folder / "link").symlink_to(RAYLATHE)
        other = self.write("other.json", "{}")
        settings = dict(os.environ | FOR_OTHER_PROGRAMS, VK_DRIVER_FILES=other, VK_LOADER_DRIVERS_DISABLE="*")
        listing = self.execute("./link", "exec", "--", "vulkaninfo", "--summary", env=settings).stdout
        [device] = re.findall(r"deviceName\s*= (.*)", listing)
        self.assertIn("Raylathe", device)

    def test_arguments_arrive_untouched(self) -> None:
        words = ["--help", "--", "[a,b]", "a b", "$HOME", "", "run"]
        for start in (["--", "printf"], ["printf"]):
            self.assertEqual(self.execute(RAYLATHE, "exec", *start, r"%s\n", *words).stdout.splitlines(), words)

    def test_the_status_is_passed_on(self) -> None:
        self.execute(RAYLATHE, "exec", "--", "sh", "-c", "exit 42", status=42)
        self.execute(RAYLATHE, "exec", "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_the_program_ignores_no_more_signals_than_it_would_alone(self) -> None:
        program = ("grep", "SigIgn", "/proc/self/status")
        self.assertEqual(self.execute(RAYLATHE, "exec", "--check", "--", *program).stdout, self.execute(*program).stdout)

    def test_what_cannot_run_is_named(self) -> None:
        self.assertIn("cannot run ./gone: No such file", self.refused("exec", "--", "./gone", status=127))
        self.assertIn("Permission denied", self.refused("exec", "--", "./" + self.write("text", ""), status=126))
        for words in (["exec"], ["exec", "--check", "true"]):
            self.assertIn("exec [OPTION...] -- PROGRAM", self.refused(*words, status=2))
        self.assertIn("run, compile, diff, info or exec", self.refused("rnu", status=2))

    def test_a_missing_driver_is_named(self) -> None:
        (self.folder / "bin").mkdir()
        shutil.copy(RAYLATHE, self.folder / "bin")
        (self.folder / "lib").symlink_to(RAYLATHE.parents[1] / "lib")
        message = self.execute("bin/raylathe", "exec", "--", "true", status=125).stderr
        self.assertIn(f"{self.folder.resolve()}/share/vulkan/icd.d/raylathe_icd.json", message)
