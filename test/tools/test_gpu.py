"""The target `ptx`. Only the last class needs a GPU."""

import os
import shutil
import subprocess

from command import RAYLATHE, ROOT, CommandTest, compute

SHADERS = sorted(path for pattern in ("*.comp", "*.r*", "*.cl") for path in ROOT.glob(f"examples/*/{pattern}"))


class WithoutGpu(CommandTest):
    def check_ptx(self, file: object) -> None:
        """Each of the file's shaders gives a module, which ptxas accepts if it is installed."""
        listing = self.execute(RAYLATHE, "compile", "--target", "ptx", file).stdout
        modules = listing.split("\n.version")[1:]
        self.assertTrue(modules)
        for module in modules:
            self.assertIn(".entry", module)
            if shutil.which("ptxas"):
                self.execute("ptxas", "-O0", "-arch=sm_90", self.write("a.ptx", ".version" + module))

    def test_every_example_compiles(self) -> None:
        self.assertGreater(len(SHADERS), 5)
        self.execute(ROOT / "examples/dxil/pack.py", ROOT / "examples/dxil/triangles.ll", "triangles.dxil")
        for shader in (*SHADERS, self.folder / "triangles.dxil"):
            with self.subTest(shader.name):
                self.check_ptx(shader)

    def test_printing_compiles(self) -> None:
        self.check_ptx(ROOT / "test/vulkan/shaders/print.comp")

    def test_a_missing_gpu_is_named_in_one_line(self) -> None:
        message = self.refused("run", "--target", "ptx", self.write("a.comp", compute("")),
                               env=dict(os.environ, CUDA_VISIBLE_DEVICES=""))
        self.assertRegex(message, r"\Araylathe: there is no NVIDIA [^\n]*\n\Z")


class OnGpu(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        probe = subprocess.run([RAYLATHE, "run", "--target", "ptx", "--size", "1x1", self.write("a.comp", compute(""))],
                               cwd=self.folder, capture_output=True, text=True)
        if "there is no NVIDIA" in probe.stderr:
            self.skipTest(probe.stderr)
        self.execute(ROOT / "examples/scene/still_life.py", "scene.glb")

    def check_against_cpu(self, *command: object) -> None:
        pictures = []
        for target in ("host", "ptx"):
            self.execute(*command, "--size", "160x90", "--samples", 2, "--target", target,
                         env=dict(os.environ, RAYLATHE=str(RAYLATHE)))
            pictures.append([pixel for row in self.picture() for pixel in row])
        # Rounding sends a few rays to another surface.
        changed = sum(max(abs(a - b) for a, b in zip(*pair)) > 2 for pair in zip(*pictures))
        self.assertLess(changed, 0.03 * len(pictures[0]))

    def test_the_path_tracer_paints_what_the_cpu_does(self) -> None:
        self.check_against_cpu(RAYLATHE, "run", ROOT / "examples/pathtracer/trace.comp", "--scene", "scene.glb")

    def test_the_pipeline_paints_what_the_cpu_does(self) -> None:
        self.check_against_cpu(ROOT / "examples/pipeline/render", "scene.glb")
