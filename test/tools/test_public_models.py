"""Models from Assimp's own tests load as its command reads them."""

import re
from pathlib import Path

from command import HEADER, RAYLATHE, CommandTest

MODELS = Path("/usr/share/assimp/models")
COUNT = HEADER + """layout(binding = 0) buffer Count { uint triangles; };
void main() { triangles = rlIndices.length() / 3; }
"""


class PublicModels(CommandTest):
    def test_have_all_their_triangles(self) -> None:
        shader = self.write("count.comp", COUNT)
        for name in ("glTF2/BoxTextured-glTF/BoxTextured.gltf", "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
                     "OBJ/spider.obj", "PLY/cube_binary.ply", "STL/Spider_binary.stl", "STL/sphereWithHole.stl",
                     "STL/triangle_with_empty_solid.stl", "FBX/spider.fbx"):
            with self.subTest(name):
                self.execute(RAYLATHE, "run", shader, "--scene", MODELS / name, "--global", 1, "--out", "Count=n.npy")
                report = self.execute("assimp", "info", MODELS / name, "--raw").stdout
                self.assertEqual(self.load("n.npy").item(), int(re.findall(r"Faces: +(\d+)", report)[0]))

    def test_broken_ones_are_refused_by_name(self) -> None:
        for name in ("invalid/empty.obj", "glTF2/IndexOutOfRange/AllIndicesOutOfRange.gltf",
                     "glTF2/MissingBin/BoxTextured.gltf"):
            self.assertIn(name, self.refused("run", "--scene", MODELS / name, "--size", "1x1"))
