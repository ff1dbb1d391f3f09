"""The commands of docs/install.md, and what they make."""

import os
import re
import shutil
import unittest
from pathlib import Path

from command import RAYLATHE, ROOT, SANITIZER, CommandTest
from manual import ManualTest
from pages import examples_in

PAGE = "docs/install.md"
FIND_PACKAGE, FETCH_CONTENT = examples_in(PAGE, "cmake")
TRIANGLES = ROOT / "examples/library/triangles"


@unittest.skipIf(SANITIZER, "an instrumented build is not for packaging")
class Installed(ManualTest):
    def test_the_page(self) -> None:
        self.shell("raylathe exec --frames 3 --capture golden -- my-ray-tracer && cp golden/frame-0003.png golden.png")
        self.assertIn("0 of 1920 pixels", self.follow(PAGE))
        [unpacked] = self.folder.glob("raylathe-*")
        installed = (self.folder / "DIR").rename(self.folder / "moved här")
        tarball = unpacked.rename(self.folder / "unpacked här")
        for prefix in (installed, tarball, self.folder / "system/usr"):
            with self.subTest(prefix.name):
                self.check_command(prefix)
                self.check_driver(prefix)
        self.check_library(installed)
        self.check_examples(tarball)
        self.check_bundled(tarball)
        self.check_stated_size()

    def check_command(self, prefix: Path) -> None:
        command = prefix / "bin/raylathe"
        self.assertIn(str(prefix), re.findall("libraylathe.*", self.execute("ldd", command).stdout)[0])
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.execute(command, "run", "--scene", "a.obj", "--size", "8x8", "--samples", 1, env={"PATH": ""})
        self.assertGreater(len({pixel for row in self.picture() for pixel in row}), 8)
        for library in ("libraylathe.so", "libvulkan_raylathe.so"):
            self.assertTrue(b"__jit_debug_register_code\0" in (prefix / "lib" / library).read_bytes(), "gdb needs it")

    def check_driver(self, prefix: Path) -> None:
        settings = {"PATH": os.environ["PATH"], "XDG_DATA_DIRS": str(prefix / "share"), "RAYLATHE_CACHE_DIR": "off"}
        summary = self.execute("vulkaninfo", "--summary", env=settings).stdout
        self.assertRegex(summary, r"deviceType += PHYSICAL_DEVICE_TYPE_CPU\s+deviceName += Raylathe")

    def check_library(self, prefix: Path) -> None:
        for header in (prefix / "include/raylathe").iterdir():
            self.assertNotRegex(header.read_text(), "#include <llvm|llvm::", header)
        self.write("app/CMakeLists.txt", FIND_PACKAGE)
        self.write("app/main.cpp", TRIANGLES.with_suffix(".cpp").read_text())
        self.execute("cmake", "-S", "app", "-B", "out", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++",
                     f"-DCMAKE_PREFIX_PATH={prefix}")
        self.execute("cmake", "--build", "out")
        self.execute("glslangValidator", "--target-env", "vulkan1.2", TRIANGLES.with_suffix(".comp"))
        self.execute("out/app", "comp.spv", "a.ppm")
        self.assertEqual((self.folder / "a.ppm").read_bytes()[:18], b"P6 256 256 255\n" + bytes([51, 51, 102]))

    def check_examples(self, prefix: Path) -> None:
        examples = prefix / "share/doc/raylathe/examples"
        self.execute("cmake", "-S", examples / "library", "-B", "example", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++",
                     f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertIn("libraylathe.so", self.execute("ninja", "-C", "example", "-t", "commands").stdout)
        self.assertIn("raylathe: cannot read gone.glb",
                      self.execute(examples / "pipeline/render", "gone.glb", status=1, env={"PATH": "/bin"}).stderr)

    def check_bundled(self, prefix: Path) -> None:
        self.assertIn("TERMS AND CONDITIONS", (prefix / "share/doc/raylathe/notices/Apache-2.0").read_text())
        found = re.findall(r"(\S+)\.so\S* => (.*)", self.execute("ldd", prefix / "bin/raylathe").stdout)
        from_system = {name for name, path in found if not path.startswith(str(prefix))}
        self.assertLessEqual(from_system, {"libc", "libm", "libgcc_s", "libstdc++", "libz", "libzstd"})

    def check_stated_size(self) -> None:
        stated = 1024 * int(self.shell("dpkg-deb --field build/packages/*.deb Installed-Size"))
        size = sum(path.lstat().st_size for path in (self.folder / "system").rglob("*"))
        self.assertAlmostEqual(stated / size, 1, delta=0.01)


class FromSource(CommandTest):
    def test_takes_no_library_from_the_working_folder(self) -> None:
        self.write("libstdc++.so.6", "not a library")
        self.execute(RAYLATHE, "--version")

    def test_fetch_content_gives_the_target(self) -> None:
        """Building it would take as long as building the project."""
        for name in ("cmake", "include"):
            shutil.copytree(ROOT / name, self.folder / "origin" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "origin")
        for words in ("init -b main", "add .", "-c user.name=A -c user.email=a@example.org commit -m A"):
            self.execute("git", "-C", "origin", *words.split(), env={"PATH": os.environ["PATH"]})
        fetch = re.sub("<.*>", (self.folder / "origin").as_uri(), FETCH_CONTENT)
        self.write("app/CMakeLists.txt", re.sub("find_package.*", fetch, FIND_PACKAGE))
        self.write("app/main.cpp", "")
        self.execute("cmake", "-S", "app", "-B", "out", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++")
        self.assertRegex(self.execute("ninja", "-C", "out", "-t", "commands", "app").stdout, r"-o app .*libraylathe\.so")
