"""Every command that the manuals show, in order, most with smaller pictures."""

import os
import re
import sys

import numpy as np
from command import RAYLATHE, ROOT, CommandTest

# Stands in for the command.
SHRINK = """#!/usr/bin/env bash
words=()
while (($#)); do
  case $1 in
    --size | --samples) shift ;;
    --scene) words+=(--size 32x18 "$1") ;;
    *) words+=("$1") ;;
  esac
  shift
done
exec "$REAL_RAYLATHE" "${words[@]}"
"""


class Manual(CommandTest):
    def follow(self, page: str, shrinks: bool = True) -> str:
        """Returns all that the page's commands print."""
        command = self.folder / self.write("build/bin/raylathe", SHRINK)
        command.chmod(0o755)
        if not shrinks:
            command.unlink()
            command.symlink_to(RAYLATHE)
        (self.folder / "build/examples").symlink_to(RAYLATHE.parents[1] / "examples")
        (self.folder / "examples").symlink_to(ROOT / "examples")
        settings = dict(os.environ, REAL_RAYLATHE=str(RAYLATHE), RAYLATHE=str(command),
                        RAYLATHE_CACHE_DIR=str(self.folder / "cache"),
                        PATH=f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}")

        text = (ROOT / "docs" / page).read_text()
        for name, content in re.findall(r"Save this as `(.*?)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
            self.write(name, content)
        return "".join(self.execute("bash", "-euc", "exec 2>&1\n" + script, env=settings).stdout
                       for script in re.findall(r"```sh\n(.*?)```", text, re.DOTALL))

    def test_the_command(self) -> None:
        printed = self.follow("command.md")
        totals = 2 * np.arange(256).reshape(4, 64).sum(axis=1)
        self.assertIn("".join(f"{total}\n" for total in totals), printed)
        np.testing.assert_array_equal(np.load(self.folder / "totals.npy"), totals)
        np.testing.assert_array_equal(np.load(self.folder / "scaled.npy"), [[1, 2, 3]] * 100)
        np.testing.assert_array_equal(np.load(self.folder / "from_job.npy"), [[3, 2, 1]] * 100)
        for name in ("still_life.png", "normals.png", "out.png", "pipeline.png", "clay.png", "triangles.png"):
            self.assertGreater(len({pixel for row in self.picture(name) for pixel in row}), 20, name)

    def test_looking_inside_shows_what_is_printed(self) -> None:
        def shape(text: str) -> set[str]:
            return {re.sub(r" *-?\d[-+.e\d]*", "#", line) for line in text.splitlines()}

        printed = self.follow("inspecting.md", shrinks=False)
        for shown in re.findall(r"```text\n(.*?)```", (ROOT / "docs/inspecting.md").read_text(), re.DOTALL):
            self.assertEqual(shape(shown) - shape(printed), set())

    def test_finding_bugs_shows_what_is_printed(self) -> None:
        def timeless(text: str) -> str:
            return re.sub(r" in [.\d]+ s\n", "\n", text)

        [shown] = re.findall(r"```text\n(.*?)```", (ROOT / "docs/debugging.md").read_text(), re.DOTALL)
        self.assertIn(timeless(shown) + "Wrote out.png\n", timeless(self.follow("debugging.md", shrinks=False)))

    def test_the_library(self) -> None:
        self.follow("library.md")
        header, _, data = (self.folder / "triangles.ppm").read_bytes().partition(b"\n")
        self.assertEqual(header, b"P6 256 256 255")
        # The right triangle is upside down.
        x, y = np.meshgrid((np.arange(256) + 0.5) / 128 - 1, 1 - (np.arange(256) + 0.5) / 128)
        third = np.where(x < 0, y, -y) + 0.5
        second = np.where(x < 0, x + 1, x) - third / 2
        weights = np.stack([1 - second - third, second, third], axis=-1)
        expected = np.where((weights > 0).all(axis=-1, keepdims=True), weights, [0.2, 0.2, 0.4])
        np.testing.assert_allclose(np.frombuffer(data, np.uint8).reshape(256, 256, 3), 255 * expected, atol=0.51)
