"""An installed copy, moved to a path with spaces, serves the loader, the command and CMake."""

import os
import re

from command import RAYLATHE, ROOT, CommandTest


class Installed(CommandTest):
    def test_takes_no_library_from_the_working_folder(self) -> None:
        self.write("libstdc++.so.6", "not a library")
        self.execute(RAYLATHE, "--version")

    def test_serves_every_user(self) -> None:
        self.execute("cmake", "--install", RAYLATHE.parents[1], "--prefix", "first")
        prefix = (self.folder / "first").rename(self.folder / "moved här")
        command = prefix / "bin/raylathe"
        self.assertIn(str(prefix), re.findall("libraylathe.*", self.execute("ldd", command).stdout)[0])

        settings = {"PATH": os.environ["PATH"], "XDG_DATA_DIRS": str(prefix / "share"), "RAYLATHE_CACHE_DIR": "off"}
        summary = self.execute("vulkaninfo", "--summary", env=settings).stdout
        self.assertRegex(summary, r"deviceType += PHYSICAL_DEVICE_TYPE_CPU\s+deviceName += Raylathe")

        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.execute(command, "run", "--scene", "a.obj", "--size", "8x8", "--samples", 1)
        self.assertGreater(len({pixel for row in self.picture() for pixel in row}), 8)

        for header in (prefix / "include/raylathe").iterdir():
            self.assertNotRegex(header.read_text(), "#include <llvm|llvm::", header)
        lists = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)[0]
        self.write("app/CMakeLists.txt", lists)
        self.write("app/main.cpp", (ROOT / "examples/library/triangles.cpp").read_text())
        self.execute("cmake", "-S", "app", "-B", "out", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++",
                     f"-DCMAKE_PREFIX_PATH={prefix}")
        self.execute("cmake", "--build", "out")
        self.execute("glslangValidator", "--target-env", "vulkan1.2", ROOT / "examples/library/triangles.comp")
        self.execute("out/app", "comp.spv", "a.ppm")
        self.assertEqual((self.folder / "a.ppm").read_bytes()[:18], b"P6 256 256 255\n" + bytes([51, 51, 102]))
