"""Follows a page as its reader would, in a folder that looks like a built checkout."""

import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from command import FOR_OTHER_PROGRAMS, RAYLATHE, ROOT, WITHOUT_LEAK_CHECK, CommandTest, compute
from pages import Script, pieces_in

BUILD = RAYLATHE.parents[1]


class Substitute(NamedTuple):
    reason: str
    pattern: str
    replacement: str


# The only commands that do not run as they are shown, each with as much of it as can.
CANNOT_RUN = [
    Substitute("builds or tests the project", r"^(scripts/(build|test|test-arm|sanitize|fuzz))( .*)?$", r"is_script \1"),
    Substitute("takes minutes", r"^scripts/lint", "offers scripts/lint"),
    Substitute("is the suite", r"^ctest ", "ctest --test-dir suite --show-only --no-tests=error "),
    Substitute("needs a sanitizer's build", r"^build/address/", "build/"),
    Substitute("rewrites a page", r"^RAYLATHE_UPDATE_DOCS=1 ", ""),
    Substitute("changes the system", r"^apt-get install .*\.deb.*", "dpkg-deb --extract build/packages/*.deb system"),
    Substitute("needs a GPU", r"(run --target |RAYLATHE_TARGET=)ptx", r"\1host"),
    Substitute("is an outside program", r"-- (deqp-vk|raytracingshadows) .*", "-- my-ray-tracer"),
    Substitute("needs the right to profile", r"^perf record (.*) && perf report$", r"\1 & wait $!; rm /tmp/perf-$!.map"),
    Substitute("needs the right to profile", r"^perf record -e \S+$", "true"),
    Substitute("needs the peers", r"^(bench/compare wide|compare\.py)", "offers bench/wide/compare.py"),
    Substitute("needs the peers", r"^(bench/compare|\./compare\.py)", "offers bench/rtcheck/compare.py"),
    Substitute("builds a benchmark", r"^cmake -S \. -B BUILD .*", "ln -s build/test/rtcheck/program BUILD"),
    Substitute("builds a benchmark", r"^cmake --build build --target (\S+) &&.*", r"ls -d build/bench/*/CMakeFiles/\1.dir"),
    Substitute("takes minutes", r"^bench/scaling\.py.*", r"offers \g<0>"),
]

# What a reader fills in or leaves out.
PLACEHOLDERS = {
    r" \[\S.*?\](?= |$)": "",
    r"\bPROGRAM\b(\.\.\.)?": "my-ray-tracer",
    r"--scene (FILE|MODEL\.glb)": "--scene /usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
    r"(?<= )(SHADER|FILE)\b(\.\.\.)?": "shader.comp",
    r"--target T\b": "--target host",
    r"diff A B": "diff docs/images/demo.png docs/images/demo.png",
    r"fuzz-TARGET": "fuzz-job",
    r"DRIVER\.json": "build/share/vulkan/icd.d/raylathe_icd.json",
    r"--shaders DIR --workload W": "--shaders build/test/rtcheck/program/shaders --workload rq-primary",
    r"--scene S\b": "--scene room",
    r"\bLEVEL\b": "2",
}

# Pictures are made small, but for the pages that show what their commands print.
SMALLER = {r"(rtcheck .*)--size \S+": r"\1--size 16x9"}
SHRINK = """[[ $1 == run ]] || exec "$REAL" "$@"
words=()
while (($#)); do
  case $1 in
    --size | --samples) shift ;;
    --scene) words+=(--size 32x18 "$1") ;;
    *) words+=("$1") ;;
  esac
  shift
done
exec "$REAL" "${words[@]}"
"""

# A sentence may name a command and its options without their arguments.
MENTION = re.compile(r"(raylathe \w+|glslangValidator)(( -[-\w]+)*)")

FUNCTIONS = """exec 2>&1
is_script() { [[ -x $ROOT/$1 ]] && bash -n "$ROOT/$1"; }
# Usage: offers COMMAND WORD...  The command's help must list each option among the words.
offers() {
  local help word
  help=$($1 --help || true)
  for word in "${1##*/}" $(printf '%s\\n' "${@:2}" | grep '^-'); do
    grep -qwF -- "$word" <<<"$help" || { echo "$1 does not offer $word"; return 1; }
  done
}
"""


def runnable(command: str, is_inline: bool) -> str:
    if is_inline and (mention := MENTION.fullmatch(command)):
        return f"offers '{mention[1]}' {mention[2]}"
    # A substitute finds its program after any settings, too.
    parts = re.split(r"^((?:\w+=\S+ )+)", command)
    for _, pattern, replacement in CANNOT_RUN:
        parts = [re.sub(pattern, replacement, part) for part in parts]
    command = "".join(parts)
    for pattern, replacement in (PLACEHOLDERS | SMALLER).items():
        command = re.sub(pattern, replacement, command)
    return command


def outside(program: str) -> str:
    """A command line for a program that may load our code."""
    settings = [f"{name}={value}" for name, value in FOR_OTHER_PROGRAMS.items()]
    return shlex.join(["env", *settings, shutil.which(program) or program])


class ManualTest(CommandTest):
    kept: Path  # serves all the pages

    @classmethod
    def setUpClass(cls) -> None:
        cls.kept = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self) -> None:
        super().setUp()
        self.lay_out_checkout()
        self.write("shader.comp", compute("color = vec3(1);"))
        self.write("CTestTestfile.cmake", "add_test(mine my-ray-tracer)")
        self.write("suite/CTestTestfile.cmake", f'subdirs("{BUILD}")')
        self.script("bin/my-ray-tracer", '[[ ${DISPLAY:-} ]] || exec xvfb-run "$0"\nvkcube --c 5 --width 48 --height 40')
        (self.folder / "my-ray-tracer").symlink_to("bin/my-ray-tracer")
        self.script("bin/xvfb-run", f'exec {shutil.which("xvfb-run")} --auto-servernum "$@"')
        self.script("bin/rtcheck", 'exec raylathe exec -- build/test/rtcheck/program/rtcheck "$@"')
        for program in ("vkcube", "vulkaninfo"):
            self.script(f"bin/{program}", f'exec {outside(program)} "$@"')

    def lay_out_checkout(self) -> None:
        for name in ("examples", "scripts"):
            shutil.copytree(ROOT / name, self.folder / name)
        for name in ("bench", "docs", "test"):
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build/bin").mkdir(parents=True)
        for name in ("bin/raylathe", "bin/raylathe-opt", "bench", "examples", "lib", "share", "test",
                     "cmake_install.cmake", "CPackConfig.cmake"):
            (self.folder / "build" / name).symlink_to(BUILD / name)
        self.script("scripts/build", "true")
        scene = shlex.quote(str(self.kept / "still_life.glb"))  # which takes seconds to make
        self.script("examples/scene/still_life.py",
                    f'[[ -f {scene} ]] || "$ROOT/examples/scene/still_life.py" {scene}\ncp {scene} "$1"')

    def script(self, name: str, body: str) -> None:
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / self.write(name, f"#!/usr/bin/env bash\nset -eu\n{body}\n")).chmod(0o755)

    def shell(self, commands: str) -> str:
        folders = [self.folder / name for name in ("system/usr/bin", "bin", "build/bin")] + [Path(sys.executable).parent]
        settings = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "RAYLATHE")}
        settings |= {"PATH": ":".join(map(str, [*folders, os.environ["PATH"]])), "ROOT": str(ROOT), "REAL": str(RAYLATHE),
                     "RAYLATHE_CACHE_DIR": str(self.kept / "cache"), "XDG_CACHE_HOME": str(self.kept),
                     "PYTHONDONTWRITEBYTECODE": "1", **WITHOUT_LEAK_CHECK}
        return self.execute("bash", "-euc", f"{FUNCTIONS}trap 'echo \"failed: $BASH_COMMAND\"' ERR\n{commands}",
                            env=settings, input="", timeout=1200).stdout

    def follow(self, page: str, shrinks: bool = True) -> str:
        """Returns all that the page's commands print."""
        if shrinks:
            self.script("build/bin/raylathe", SHRINK)
        printed = ""
        for piece in pieces_in(page):
            if isinstance(piece, Script):
                printed += self.shell("\n".join(runnable(command, piece.is_inline) for command in piece.commands))
            elif piece.name:
                self.write(piece.name, piece.text)
        return printed
