"""Runs the command as a user does, in an empty folder."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import png

ROOT = Path(__file__).resolve().parents[2]
os.environ["RAYLATHE_CACHE_DIR"] = "off"
RAYLATHE = Path(os.environ.get("RAYLATHE", ROOT / "build/bin/raylathe"))

# scripts/sanitize names its runtime, which other people's programs need before they load our code. Their leaks are
# not ours, and no program can be searched for leaks under gdb.
SANITIZER = os.environ.get("RAYLATHE_TEST_SANITIZER")
WITHOUT_LEAK_CHECK = {"LSAN_OPTIONS": "detect_leaks=0"}
FOR_OTHER_PROGRAMS = {"LD_PRELOAD": SANITIZER, **WITHOUT_LEAK_CHECK} if SANITIZER else {}

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
LETTERS: dict[png.Pixel, str] = {BLACK: ".", WHITE: "W", RED: "R", GREEN: "G", BLUE: "B"}

HEADER = '#version 460\n#include "raylathe.glsl"\n'


def compute(body: str, declarations: str = "") -> str:
    """A shader whose body sets `color` for `pixel`."""
    return f"""{HEADER}{declarations}
layout(local_size_x = 8, local_size_y = 4) in;
void main() {{
  uvec2 pixel = gl_GlobalInvocationID.xy;
  vec3 color = vec3(0);
  {body}
  imageStore(rlImage, ivec2(pixel), vec4(color, 0));
}}
"""


def srgb(*light: float) -> png.Pixel:
    return tuple(round(255 * (12.92 * x if x <= 0.0031308 else 1.055 * min(x, 1)**(1 / 2.4) - 0.055)) for x in light)


def sketch(picture: png.Picture) -> list[str]:
    """A letter for each pixel of a pure colour."""
    return ["".join(LETTERS.get(pixel, "?") for pixel in row) for row in picture]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def save(self, name: str, array: Any) -> str:
        np.save(self.folder / name, array)
        return name

    def load(self, name: str) -> Any:
        return np.load(self.folder / name)

    def execute(self, *command: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([str(word) for word in command], cwd=self.folder, capture_output=True, text=True,
                              errors="replace", **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def picture(self, name: str = "out.png") -> png.Picture:
        return png.decode_rgb((self.folder / name).read_bytes())

    def render(self, *arguments: object, size: str = "1x1") -> png.Picture:
        self.execute(RAYLATHE, "run", "--size", size, *arguments)
        return self.picture()

    def refused(self, *arguments: object, status: int = 1, **options: Any) -> str:
        """Returns the message."""
        return self.execute(RAYLATHE, *arguments, status=status, **options).stderr

    def assert_close(self, found: png.Pixel, expected: png.Pixel, tolerance: int = 1) -> None:
        self.assertLessEqual(max(abs(a - b) for a, b in zip(found, expected)), tolerance, f"{found} != {expected}")
