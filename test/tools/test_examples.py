"""The examples, at a small size, and the path tracer against physics."""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import png
from command import RAYLATHE, ROOT, CommandTest, srgb
from scenes import CAMERA, material, squares

EXAMPLES = ROOT / "examples"
PATH_TRACER = EXAMPLES / "pathtracer/trace.comp"


def mean(picture: png.Picture, left: float, top: float, right: float, bottom: float) -> tuple[float, ...]:
    """Of a rectangle, given in fractions of the picture."""
    height, width = len(picture), len(picture[0])
    pixels = [pixel for row in picture[int(top * height):int(bottom * height)]
              for pixel in row[int(left * width):int(right * width)]]
    return tuple(map(statistics.fmean, zip(*pixels)))


class StillLife(CommandTest):
    scene: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scene = Path(folder.name, "still_life.glb")
        subprocess.run([EXAMPLES / "scene/still_life.py", cls.scene], check=True)

    def check_subjects(self, picture: png.Picture) -> None:
        red, green, blue = mean(picture, 0.51, 0.66, 0.57, 0.74)
        self.assertTrue(red > green + 30 > blue + 60, f"oranges: {red, green, blue}")
        red, green, blue = mean(picture, 0.68, 0.62, 0.76, 0.74)
        self.assertTrue(red > green + 20 > blue + 30, f"copper jug: {red, green, blue}")
        red, green, blue = mean(picture, 0.595, 0.52, 0.625, 0.62)
        self.assertTrue(green > max(red, blue) + 10, f"bottle: {red, green, blue}")
        self.assertGreater(mean(picture, 0.24, 0.4, 0.29, 0.6)[1], mean(picture, 0.02, 0.2, 0.1, 0.6)[1] + 50,
                           "sunlight on the wall")

    def test_the_path_tracer(self) -> None:
        self.check_subjects(self.render(PATH_TRACER, "--scene", self.scene, "--samples", 8, "--tonemap", "filmic",
                                        size="96x54"))

    def test_the_pipeline(self) -> None:
        self.execute(EXAMPLES / "pipeline/render", self.scene, "--size", "96x54", "--samples", 2,
                     env=dict(os.environ, RAYLATHE=str(RAYLATHE)))
        self.check_subjects(self.picture())

    def test_the_opencl_kernel_shows_the_oranges_and_the_sunlit_wall(self) -> None:
        picture = self.render(EXAMPLES / "opencl/clay.cl", "--scene", self.scene, "--samples", 4, size="96x54")
        red, green, blue = mean(picture, 0.51, 0.66, 0.57, 0.74)
        self.assertTrue(red > green + 30 > blue + 60, f"oranges: {red, green, blue}")
        self.assertGreater(mean(picture, 0.24, 0.4, 0.29, 0.6)[1], mean(picture, 0.02, 0.2, 0.1, 0.6)[1] + 50)


class Physics(CommandTest):
    def test_two_glowing_mirrors_sum_a_geometric_series(self) -> None:
        # Mirrors of reflectance r that emit e show e / (1 - r) head-on, where the Fresnel term adds nothing.
        mirror = material("mirror", (0.5, 0.25, 0, 1), emissiveFactor=[0.2, 0.2, 0.2])
        mirror["pbrMetallicRoughness"] |= {"metallicFactor": 1, "roughnessFactor": 0}
        walls = [{"mesh": 0, "translation": [0, 0, z], "scale": [100, 100, 1]} for z in (0, 3)]
        scene = self.write("a.gltf", squares([mirror], [CAMERA, *walls], angle=0.01))
        [[pixel]] = self.render(PATH_TRACER, "--scene", scene, "--samples", 1024)
        self.assert_close(pixel, srgb(0.2 / 0.5, 0.2 / 0.75, 0.2), tolerance=2)
