"""`run --scene`: what a ray query finds in a scene file."""

import json
import math
import struct

import png
from command import BLUE, GREEN, RAYLATHE, RED, WHITE, CommandTest, compute, sketch, srgb
from scenes import CAMERA, SQUARE, THREE_IN_A_ROW, Json, data_uri, material, squares, textured

PURE_RED, PURE_GREEN = material("red", (1, 0, 0, 1)), material("green", (0, 1, 0, 1))
QUARTERS = png.encode_rgba([[(*RED, 255), (*GREEN, 255)], [(*BLUE, 255), (*WHITE, 100)]])
QUARTER_TURN = math.sqrt(0.5)

OBJ = """mtllib a.mtl
usemtl paint
v 99 -1 0
v 101 -1 0
v 101 1 0
v 99 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
f 1/1 2/2 3/3 4/4
l 1 3
"""
TRIANGLE = "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
PLY = """ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
""" + TRIANGLE


def changed(scene: str, **members: object) -> str:
    return json.dumps(json.loads(scene) | members)


def as_glb(scene: str) -> bytes:
    text = changed(scene, buffers=[{"byteLength": len(SQUARE)}]).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(SQUARE), b"BIN") + SQUARE
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def in_both_forms(scene: str) -> dict[str, str | bytes]:
    return {"a.gltf": scene, "a.glb": as_glb(scene)}


def viewer(color: str) -> str:
    return compute("""
  RlRay ray = rlCameraRay(pixel + 0.5);
  rayQueryEXT q;
  rayQueryInitializeEXT(q, rlScene, 0, 0xff, ray.origin, 0, ray.direction, 1e6);
  while (rayQueryProceedEXT(q)) {
    if (rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionAABBEXT) color.b = 1;
    else if (rlIsSolid(HIT(false))) rayQueryConfirmIntersectionEXT(q);
  }
  if (rayQueryGetIntersectionTypeEXT(q, true) != 0) {
    RlSurface surface = rlSurface(HIT(true), rayQueryGetIntersectionObjectToWorldEXT(q, true));
    RlMaterial material = rlMaterialAt(surface.material, surface.uv);
    color = %s;
  }""" % color, """#define HIT(c) rayQueryGetIntersectionInstanceCustomIndexEXT(q, c) + \\
  rayQueryGetIntersectionGeometryIndexEXT(q, c), rayQueryGetIntersectionPrimitiveIndexEXT(q, c), \\
  rayQueryGetIntersectionBarycentricsEXT(q, c)""")


class SceneTest(CommandTest):
    def view(self, scene: str | bytes, *more: str, size: str = "8x4", name: str = "a.gltf",
             color: str = "rlBaseColor(surface.material, surface.uv).rgb") -> png.Picture:
        return self.render(self.write("a.comp", viewer(color)), "--scene", self.write(name, scene), *more, size=size)


class Geometry(SceneTest):
    def test_nodes_nest_and_meshes_repeat(self) -> None:
        nodes: list[Json] = [
            CAMERA,
            {"translation": [-3, 1, 0], "mesh": 0},
            {"translation": [2, 0, 0], "scale": [0.5, 0.5, 1], "children": [3, 4]},
            {"translation": [-1, 3, 0], "mesh": 1},
            {"translation": [3, -1, 0], "scale": [3, 1, 1], "rotation": [0, 0, QUARTER_TURN, QUARTER_TURN], "mesh": 1}]
        self.assertEqual(sketch(self.view(squares([PURE_RED, PURE_GREEN], nodes))),
                         ["RR...G..", "RR.....G", ".......G", ".......G"])

    def test_normals_follow_a_stretch_and_a_mirror_with_and_without_instances(self) -> None:
        # A square turned 45 degrees about y has the normal (1, 0, 1); scaling x by -2 makes it (-1/2, 0, 1).
        turned: Json = {"mesh": 0, "rotation": [0, math.sin(math.pi / 8), 0, math.cos(math.pi / 8)]}
        nodes: list[Json] = [CAMERA, {"scale": [-2, 1, 1], "children": [2]}, turned]
        expected = srgb(0.5 - 0.25 / math.hypot(0.5, 1), 0.5, 0.5 + 0.5 / math.hypot(0.5, 1))
        far_copy: Json = {"mesh": 0, "translation": [50, 0, 0]}
        for copies in (0, 1):
            scene = squares([PURE_RED], nodes + [far_copy] * copies)
            color = "0.5 + 0.25 * (surface.normal + surface.faceNormal)"
            self.assert_close(self.view(scene, size="1x1", color=color)[0][0], expected)

    def test_boxes_stand_in_for_the_meshes_of_a_material(self) -> None:
        scene = squares([PURE_RED, PURE_GREEN], [CAMERA, {"mesh": 0, "translation": [-2, 0, 0]}, {"mesh": 1}])
        self.assertEqual(sketch(self.view(scene, "--boxes", "gr*")), ["........", ".RRBB...", ".RRBB...", "........"])


class Cameras(SceneTest):
    def test_a_camera_moves_with_its_nodes_and_keeps_its_vertical_angle(self) -> None:
        turn = [0, QUARTER_TURN, 0, QUARTER_TURN]
        nodes: list[Json] = [{"rotation": turn, "translation": [5, 6, 7], "children": [1, 2]}, CAMERA,
                             {"mesh": 0, "translation": [1, 1, 0]}]
        self.assertEqual(sketch(self.view(squares([PURE_RED], nodes, aspect=1.5))),
                         ["....RR..", "....RR..", "........", "........"])

    def test_nodes_may_share_a_name(self) -> None:
        nodes: list[Json] = [{"name": "Node", "mesh": 0}, CAMERA | {"name": "Node"},
                             {"name": "Node", "extensions": {"KHR_lights_punctual": {"light": 0}}}]
        scene = changed(squares([PURE_RED], nodes), extensionsUsed=["KHR_lights_punctual"],
                        extensions={"KHR_lights_punctual": {"lights": [{"type": "point"}]}})
        for name, content in in_both_forms(scene).items():
            self.assertEqual(sketch(self.view(content, name=name, size="4x4")), ["....", ".RR.", ".RR.", "...."])

    def test_a_scene_with_no_camera_is_framed(self) -> None:
        self.write("a.mtl", "newmtl paint\nKd 0 0 1\n")
        for size in ("80x40", "40x80"):
            rows = sketch(self.view(OBJ, size=size, name="a.obj"))
            border = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
            self.assertEqual(set(border), {"."})
            self.assertGreater("".join(rows).count("B"), 40 * 40 / 2)


class Materials(SceneTest):
    def test_factors(self) -> None:
        paint = material("paint", emissiveFactor=[0.1, 0.2, 0.3], alphaMode="MASK", alphaCutoff=0.7, extensions={
            "KHR_materials_transmission": {"transmissionFactor": 0.9}, "KHR_materials_ior": {"ior": 1.25}})
        paint["pbrMetallicRoughness"] |= {"baseColorFactor": [0.4, 0.5, 0.6, 0.8], "metallicFactor": 0.15,
                                          "roughnessFactor": 0.35}
        color = """vec3[](material.baseColor.rgb, material.emission,
            vec3(material.metallic, material.roughness, material.transmission),
            vec3(material.ior - 1, material.alphaCutoff, material.baseColor.a))[pixel.x & 3]"""
        scene = squares([PURE_RED, paint], [CAMERA, {"mesh": 1, "scale": [9, 9, 9]}])
        self.assertEqual(self.view(scene, size="4x1", color=color),
                         [[srgb(0.4, 0.5, 0.6), srgb(0.1, 0.2, 0.3), srgb(0.15, 0.35, 0.9), srgb(0.25, 0.7, 0.8)]])

    def test_emission_and_finish_have_textures_and_a_strength(self) -> None:
        paint = material("paint", emissiveFactor=[0.25, 0.125, 0], emissiveTexture={"index": 0},
                         extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}})
        paint["pbrMetallicRoughness"] |= {"metallicRoughnessTexture": {"index": 0}, "roughnessFactor": 0.5}
        color = "pixel.x == 0 ? material.emission : vec3(material.metallic, material.roughness, 0)"
        nodes = [CAMERA, {"mesh": 0, "scale": [9, 9, 9]}]
        self.write("a.png", png.encode_rgba([[(188, 255, 51, 255)]]))
        for name, content in in_both_forms(squares([paint], nodes, "a.png")).items():
            self.assertEqual(self.view(content, size="2x1", color=color, name=name),
                             [[(188, *srgb(0.5, 0)), srgb(0.2, 0.5, 0)]])
        self.assertEqual(self.view(squares([paint], nodes, "gone.png"), size="2x1", color=color),
                         [[srgb(0, 0, 0), srgb(0, 0.5, 0)]])

    def test_specular_and_glossiness(self) -> None:
        color = "pixel.x == 0 ? material.baseColor.rgb : vec3(material.metallic, material.roughness, 0)"
        for diffuse, expected in (([1, 0, 0, 1], [RED, srgb(0, 0.25, 0)]), ([0, 0, 0, 1], [BLUE, srgb(1, 0.25, 0)])):
            paint = {"extensions": {"KHR_materials_pbrSpecularGlossiness": {
                "diffuseFactor": diffuse, "specularFactor": [0, 0, 1], "glossinessFactor": 0.75}}}
            scene = squares([paint], [CAMERA, {"mesh": 0, "scale": [9, 9, 9]}])
            self.assertEqual(self.view(scene, size="2x1", color=color), [expected])

    def test_glossiness_has_a_texture(self) -> None:
        paint = {"extensions": {"KHR_materials_pbrSpecularGlossiness": {
            "glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}}
        self.write("a.png", png.encode_rgba([[(9, 9, 9, 102)]]))
        for image, roughness in (("a.png", 0.8), ("gone.png", 1)):
            scene = squares([paint], [CAMERA, {"mesh": 0, "scale": [9, 9, 9]}], image)
            self.assertEqual(self.view(scene, size="1x1", color="vec3(material.metallic, material.roughness, 0)"),
                             [[srgb(0, roughness, 0)]])

    def test_a_transform_may_choose_other_coordinates(self) -> None:
        paint = textured("a")
        paint["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {"KHR_texture_transform": {"texCoord": 1}}
        scene = json.loads(squares([paint], [CAMERA, {"mesh": 0}], data_uri("image/png", QUARTERS)))
        scene["accessors"].append(scene["accessors"][2] | {"byteOffset": 0})  # any other numbers
        scene["meshes"][0]["primitives"][0]["attributes"] |= {"TEXCOORD_0": 4, "TEXCOORD_1": 2}
        scene["extensionsUsed"] = ["KHR_texture_transform"]
        self.assert_close(self.view(json.dumps(scene), size="4x4", color="vec3(surface.uv, 0)")[1][2], srgb(0.75, 0.25, 0))

    def test_a_texture_is_scaled_then_turned_then_moved(self) -> None:
        paint = textured("a")
        paint["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {
            "KHR_texture_transform": {"scale": [0.4, 0.2], "rotation": 0.6, "offset": [0.1, 0.5]}}
        scene = changed(squares([paint], [CAMERA, {"mesh": 0}], data_uri("image/png", QUARTERS)),
                        extensionsUsed=["KHR_texture_transform"])
        u, v, cos, sin = 0.75 * 0.4, 0.25 * 0.2, math.cos(0.6), math.sin(0.6)
        self.assert_close(self.view(scene, size="4x4", color="vec3(surface.uv, 0)")[1][2],
                          srgb(0.1 + cos * u + sin * v, 0.5 - sin * u + cos * v, 0))

    def test_the_path_tracer_sees_through_a_blended_surface_by_its_alpha(self) -> None:
        def seen(alpha: float) -> float:
            lamp = material("lamp", (0, 0, 0, alpha), emissiveFactor=[1000, 0, 0], alphaMode="BLEND", alphaCutoff=0)
            scene = self.write("a.gltf", squares([lamp], [CAMERA, {"mesh": 0, "scale": [9, 9, 9]}]))
            self.execute(RAYLATHE, "run", "--scene", scene, "--size", "32x32", "-o", "a.npy")
            return float(self.load("a.npy")[..., 0].mean()) / 1000

        for alpha in (0.3, 0.8):
            self.assertAlmostEqual(seen(alpha), alpha, delta=0.02)

    def test_a_texture_is_upright_and_has_holes_only_if_its_material_says_so(self) -> None:
        materials = [textured("a"), textured("b", alphaMode="MASK"), textured("c", alphaMode="MASK", alphaCutoff=0.3)]
        self.write("my maps/a.png", QUARTERS)
        for image in (data_uri("image/png", QUARTERS), "my%20maps/a.png"):
            self.assertEqual(sketch(self.view(squares(materials, THREE_IN_A_ROW, image)))[1:3],
                             ["RG.RG.RG", "BW.B..BW"])

    def test_a_texture_is_decoded_from_srgb_and_found_from_a_windows_path(self) -> None:
        self.write("in/a.mtl", "newmtl paint\r\nKd 1 0.5 1\r\nmap_Kd C:\\maps\\GREY.PNG\r\n")
        self.write("in/grey.png", png.encode_rgba([[(188, 188, 30, 255)]]))
        self.assert_close(self.view(OBJ, size="1x1", name="in/A.OBJ")[0][0], (188, *srgb(0.2514), 30))

    def test_a_missing_or_broken_texture_is_named_and_left_out(self) -> None:
        self.write("broken.png", "not a picture")
        shader = self.write("a.comp", viewer("rlBaseColor(surface.material, surface.uv).rgb"))
        for image in ("gone.png", "broken.png"):
            scene = self.write("a.gltf", squares([textured("a")], [CAMERA, {"mesh": 0}], image))
            done = self.execute(RAYLATHE, "run", shader, "--scene", scene, "--size", "1x1")
            self.assertRegex(done.stderr, f"warning: .*{image}")
            self.assertEqual(self.picture(), [[WHITE]])

    def test_a_missing_file_of_materials_is_named(self) -> None:
        shader, scene = self.write("a.comp", viewer("vec3(1)")), self.write("b.obj", OBJ)
        self.assertRegex(self.execute(RAYLATHE, "run", shader, "--scene", scene, "--size", "1x1").stderr,
                         "warning: b.obj: .*a.mtl")

    def test_named_files_are_found_in_any_case_and_as_uris(self) -> None:
        self.write("A.MTL", "newmtl paint\nKd 1 1 1\nmap_Kd Maps\\Red.PNG\n")
        self.write("maps/red.png", png.encode_rgba([[(*RED, 255)]]))
        self.assertEqual(self.view(OBJ, size="1x1", name="a.obj"), [[RED]])
        self.write("my é.bin", SQUARE)
        scene = changed(squares([PURE_GREEN], [CAMERA, {"mesh": 0}]),
                        buffers=[{"byteLength": len(SQUARE), "uri": "my%20%C3%A9.bin"}])
        self.assertEqual(self.view(scene, size="1x1"), [[GREEN]])

    def test_files_as_windows_saves_them(self) -> None:
        self.write("é [1]/a.mtl", "\ufeffnewmtl paint\r\nKd 0 0 1\r\n")
        self.assertEqual(self.view("\ufeff" + OBJ.replace("\n", "\r\n"), size="1x1", name="é [1]/É.OBJ"), [[BLUE]])
        for name, text in (("A.GLTF", squares([PURE_RED], [{"mesh": 0}])), ("A.PLY", PLY),
                           ("A.OFF", "OFF\n3 1 0\n" + TRIANGLE)):
            clean = self.view(text, name=name.lower(), color="vec3(1)")
            self.assertIn("W", "".join(sketch(clean)))
            self.assertEqual(self.view("\ufeff" + text.replace("\n", "\r\n"), name=name, color="vec3(1)"), clean)


class BadScenes(SceneTest):
    def test_each_is_named(self) -> None:
        shader = self.write("a.comp", viewer("vec3(1)"))
        for name, content, expected in (
                ("a.gltf", '{"asset": {"version": "2.0"', "a.gltf: it is not a valid .gltf file"),
                ("a.gltf", squares([PURE_RED], [{"mesh": 7}]), "cannot read the scene a.gltf: "),
                ("a.gltf", changed(squares([PURE_RED], [{"mesh": 0}]), extensionsRequired=["KHR_mesh_quantization"]),
                 "a.gltf: it requires the extension KHR_mesh_quantization"),
                ("a.ply", PLY[:50], "a.ply: it has nothing after its header"),
                ("a.ply", PLY.removesuffix("3 0 1 2\n"), "a.ply: it is cut short, with 3 of its 4 elements"),
                ("a.ply", PLY.replace("0 1 2", "0 1 9"), "a.ply: a face names vertex 9"),
                ("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3\n", "a.obj has no triangles")):
            self.assertIn(expected, self.refused("run", shader, "--scene", self.write(name, content)))
        self.assertIn("is UTF-16", self.refused("run", shader, "--scene", self.write("a.obj", OBJ.encode("utf-16"))))
        self.assertIn("cannot read gone.obj: No such file", self.refused("run", shader, "--scene", "gone.obj"))

    def test_a_ply_may_have_any_line_ends_and_indentation(self) -> None:
        expected = self.view(PLY, name="a.ply")
        for text in (PLY.replace("\n", "\r"), PLY.replace("\n", "\r\n"), PLY.replace("end_header", "  end_header")):
            self.assertEqual(self.view(text, name="a.ply"), expected)

    def test_no_output_replaces_a_file_of_the_scene(self) -> None:
        self.write("a.png", QUARTERS)
        scene = self.write("a.gltf", squares([textured("a")], [{"mesh": 0}], "a.png"))
        self.assertIn("would replace a.png", self.refused("run", "--scene", scene, "-o", "a.png"))
        self.assertIn("would replace a.gltf", self.refused("run", "--scene", scene, "--check-json", scene))
