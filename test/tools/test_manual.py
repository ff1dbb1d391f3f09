"""Every command and example that the pages show."""

import re

import numpy as np
from command import RAYLATHE, ROOT, CommandTest
from manual import CANNOT_RUN, ManualTest, runnable
from pages import PAGES, Example, Script, examples_in, pieces_in, pieces_of

# These have tests of their own, the first in test_install.py.
CHECKED_CLOSELY = ("docs/install.md", "README.md", "docs/command.md", "docs/inspecting.md", "docs/debugging.md",
                   "docs/library.md")


class Commands(ManualTest):
    def test_the_other_pages(self) -> None:
        for page in PAGES:
            if page not in CHECKED_CLOSELY:
                with self.subTest(page):
                    self.setUp()
                    self.follow(page)

    def assert_varied(self, *pictures: str) -> None:
        for name in pictures:
            self.assertGreater(len({pixel for row in self.picture(name) for pixel in row}), 20, name)

    def test_the_readme(self) -> None:
        self.follow("README.md")
        self.assert_varied("build/demo.png", "shots/frame-0003.png")

    def test_the_command(self) -> None:
        printed = self.follow("docs/command.md")
        totals = 2 * np.arange(256).reshape(4, 64).sum(axis=1)
        self.assertIn("".join(f"{total}\n" for total in totals), printed)
        np.testing.assert_array_equal(np.load(self.folder / "totals.npy"), totals)
        np.testing.assert_array_equal(np.load(self.folder / "scaled.npy"), [[1, 2, 3]] * 100)
        np.testing.assert_array_equal(np.load(self.folder / "from_job.npy"), [[3, 2, 1]] * 100)
        self.assert_varied("still_life.png", "normals.png", "pipeline.png", "clay.png", "triangles.png", "out.png")

    def test_looking_inside_shows_what_is_printed(self) -> None:
        def shape(text: str) -> set[str]:
            return {re.sub(r" *-?\d[-+.e\d]*", "#", line) for line in text.splitlines()}

        printed = self.follow("docs/inspecting.md", shrinks=False)
        for shown in examples_in("docs/inspecting.md", "text"):
            self.assertEqual(shape(shown) - shape(printed), set())

    def test_finding_bugs_shows_what_is_printed(self) -> None:
        def timeless(text: str) -> str:
            return re.sub(r" in [.\d]+ s\n", "\n", text)

        [shown] = examples_in("docs/debugging.md", "text")
        self.assertIn(timeless(shown) + "Wrote out.png\n", timeless(self.follow("docs/debugging.md", shrinks=False)))

    def test_the_library(self) -> None:
        self.follow("docs/library.md")
        header, _, data = (self.folder / "triangles.ppm").read_bytes().partition(b"\n")
        self.assertEqual(header, b"P6 256 256 255")
        # The right triangle is upside down.
        x, y = np.meshgrid((np.arange(256) + 0.5) / 128 - 1, 1 - (np.arange(256) + 0.5) / 128)
        third = np.where(x < 0, y, -y) + 0.5
        second = np.where(x < 0, x + 1, x) - third / 2
        weights = np.stack([1 - second - third, second, third], axis=-1)
        expected = np.where((weights > 0).all(axis=-1, keepdims=True), weights, [0.2, 0.2, 0.4])
        np.testing.assert_allclose(np.frombuffer(data, np.uint8).reshape(256, 256, 3), 255 * expected, atol=0.51)


class Pages(CommandTest):
    def test_commands_are_found_in_every_form(self) -> None:
        text = ("`raylathe\ninfo`, `long double`, `scripts/test`, `scripts/packages.txt`\n\n    a \\\n    b\n    c\n\n"
                "```sh\nd\n```\nSave this as `e`:\n\n```c\nf\n```\n")
        self.assertEqual(list(pieces_of(text)), [Script(["raylathe info"], True), Script(["scripts/test"], True),
                                                 Script(["a     b", "c"]), Script(["d"]), Example("c", "f\n", "e")])

    def test_each_substitute_is_needed(self) -> None:
        commands = [command for page in PAGES for piece in pieces_in(page) if isinstance(piece, Script)
                    for command in piece.commands]
        for _, pattern, _ in CANNOT_RUN:
            self.assertTrue(any(re.search(pattern, command) for command in commands), pattern)

    def test_a_setting_does_not_hide_a_program_from_its_substitute(self) -> None:
        self.assertEqual(runnable("A=1 B=2 bench/compare --seed 3", False), "A=1 B=2 offers bench/rtcheck/compare.py --seed 3")

    def test_each_example_is_saved_for_a_command_or_stands_in_a_test(self) -> None:
        tested = "".join("".join(path.read_text().split()) for path in ROOT.glob("test/*/manual_test.cpp"))
        for page in PAGES:
            for piece in pieces_in(page):
                if isinstance(piece, Script) or piece.name or piece.language == "text":
                    continue
                if (page, piece.language) != ("docs/install.md", "cmake"):
                    self.assertTrue("".join(piece.text.split()) in tested, f"no manual_test.cpp has:\n{piece.text}")

    def test_options_are_described_and_none_is_made_up(self) -> None:
        def options_in(text: str) -> set[str]:
            return set(re.findall(r"(?<![-\w])--[a-z][-a-z]*", text))

        offered = options_in("".join(self.execute(RAYLATHE, name, "--help").stdout
                                     for name in ("run", "compile", "diff", "exec")))
        text = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("command", "debugging", "inspecting"))
        self.assertEqual(options_in(re.sub(r"(?s)```.*?```", "", text)), offered - {"--help"})

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self) -> None:
        for page in PAGES:
            for link in re.findall(r"\]\((?!https://)([^)]+)\)", (ROOT / page).read_text()):
                name, _, anchor = link.partition("#")
                target = (ROOT / page).parent / name if name else ROOT / page
                self.assertTrue(target.exists(), f"{page}: {link}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    self.assertIn(anchor, [re.sub(r"[^-\w ]", "", words).replace(" ", "-") for words in headings], page)
        for manual_page in ROOT.glob("docs/*.md"):
            self.assertIn(f"(docs/{manual_page.name})", (ROOT / "README.md").read_text())
