"""Finds the commands and examples that the project's pages show."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from command import ROOT

PAGES = sorted(str(path.relative_to(ROOT)) for pattern in ("*.md", "docs/**/*.md", "bench/**/*.md", "examples/**/*.md")
               for path in ROOT.glob(pattern))

PIECE = re.compile(r"""(?:Save[ ]this[ ]as[ ]`(?P<name>[^`]*)`:\n\n)?^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```
                       | (?<=\n\n)(?P<indented>(?:[ ]{4}.*\n)+)
                       | `(?P<inline>[^`]+)`""", re.MULTILINE | re.VERBOSE)

# Code within a sentence is a command if it starts with one of these, and has arguments.
PROGRAM = re.compile(r"(\w+=\S+ )*(raylathe|raylathe-opt|rtcheck|apt-get|cmake|cpack|ctest|gdb|git|glslangValidator|ninja|"
                     r"perf|python3|source|tar|vulkaninfo|xvfb-run|\S+\.py|(\.|bench|build|examples|scripts)/\S+) ")


@dataclass
class Script:
    commands: list[str]  # they share a shell
    is_inline: bool = False


@dataclass
class Example:
    language: str  # "text" for what a command prints
    text: str
    name: str | None  # under which the page tells its reader to save it


def is_command(code: str) -> bool:
    path = ROOT / code
    is_script = not code.startswith("build/") and os.path.isfile(path) and os.access(path, os.X_OK)
    return is_script or PROGRAM.match(code) is not None


def script_of(block: str) -> Script:
    return Script([line.strip() for line in block.replace("\\\n", "").splitlines()])


def pieces_of(text: str) -> Iterator[Script | Example]:
    for piece in PIECE.finditer(text):
        if piece["language"] == "sh" or piece["indented"]:
            yield script_of(piece["fenced"] or piece["indented"])
        elif piece["fenced"]:
            yield Example(piece["language"], piece["fenced"], piece["name"])
        elif is_command(code := " ".join(piece["inline"].split())):
            yield Script([code], is_inline=True)


def pieces_in(page: str) -> list[Script | Example]:
    return list(pieces_of((ROOT / page).read_text()))


def examples_in(page: str, language: str) -> list[str]:
    return [piece.text for piece in pieces_in(page) if isinstance(piece, Example) and piece.language == language]
