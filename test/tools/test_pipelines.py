"""`run` with the shaders of a ray-tracing pipeline."""

from command import HEADER, RAYLATHE, CommandTest, compute, sketch
from scenes import THREE_IN_A_ROW, material, squares

PAYLOAD = "layout(location = 0) rayPayloadInEXT vec3 color;"
CALLABLE_DATA = "layout(location = 0) callableDataInEXT vec3 color;"


def ray_generation(stride: int = 0, miss: int = 0, last: str = "") -> tuple[str, str]:
    return ("layout(location = 0) rayPayloadEXT vec3 color; layout(location = 0) callableDataEXT vec3 called;", f"""
  RlRay ray = rlCameraRay(gl_LaunchIDEXT.xy + 0.5);
  color = vec3(0);
  traceRayEXT(rlScene, 0, 0xff, 0, {stride}, {miss}, ray.origin, 0, ray.direction, 100, 0);
  {last}
  imageStore(rlImage, ivec2(gl_LaunchIDEXT.xy), vec4(color, 1));""")


SHADERS = {
    "a.rgen": ray_generation(),
    "stride.rgen": ray_generation(stride=1),
    "second.rgen": ray_generation(miss=1, last="if (color.r == 1) { executeCallableEXT(1, 0); color = called; }"),
    "black.rmiss": (PAYLOAD, ""),
    "white.rmiss": (PAYLOAD, "color = vec3(1);"),
    "red.rchit": (PAYLOAD, "color = vec3(1, 0, 0);"),
    "green.rchit": (PAYLOAD, "color = vec3(0, 1, 0);"),
    "blue,1.rchit": (PAYLOAD, "color = vec3(0, 0, 1);"),
    "lower.rahit": ("", "if (gl_WorldRayDirectionEXT.y > 0) ignoreIntersectionEXT;"),
    "left.rint": ("", """RlGeometry box = rlGeometries[gl_InstanceCustomIndexEXT + gl_GeometryIndexEXT];
  float t = -gl_ObjectRayOriginEXT.z / gl_ObjectRayDirectionEXT.z;
  vec2 point = gl_ObjectRayOriginEXT.xy + t * gl_ObjectRayDirectionEXT.xy;
  if (point.x > box.lower.x && point.x < 0 && abs(point.y) < box.upper.y) reportIntersectionEXT(t, 0);"""),
    "green.rcall": (CALLABLE_DATA, "color = vec3(0, 1, 0);"),
    "deep.rgen": ("layout(location = 0) callableDataEXT vec3 color;",
                  "color = vec3(0, 0, 99); executeCallableEXT(0, 0); imageStore(rlImage, ivec2(0), vec4(color, 1));"),
    "deep.rcall": (CALLABLE_DATA, "if (--color.b > 0) executeCallableEXT(0, 0); color.g += 1;"),
    "blue.rcall": (CALLABLE_DATA, "color = vec3(0, 0, 1);"),
}


class Pipelines(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        for name, (declarations, body) in SHADERS.items():
            self.write(name, f"{HEADER}#extension GL_EXT_ray_tracing : require\n{declarations}\nvoid main() {{{body}}}")
        materials = [material(name) for name in ("oak", "old iron", "pine [2]", "unused")]
        self.write("a.gltf", squares(materials, THREE_IN_A_ROW))

    def middle_rows(self, *arguments: str) -> list[str]:
        return sketch(self.render("--scene", "a.gltf", *arguments, size="8x4"))[1:3]

    def test_hit_shaders_on_their_own_serve_every_material(self) -> None:
        self.assertEqual(self.middle_rows("red.rchit", "white.rmiss", "a.rgen", "lower.rahit"),
                         ["WWWWWWWW", "RRWRRWRR"])

    def test_the_first_matching_group_wins_at_either_stride(self) -> None:
        for entry in ("a.rgen", "stride.rgen"):
            self.assertEqual(
                self.middle_rows(entry, "black.rmiss", "red.rchit", "--hit-group", "oak", "blue,1.rchit",
                                 "--hit-group", "o*", "lower.rahit", "green.rchit"), ["BB....RR", "BB.GG.RR"])

    def test_a_group_with_an_intersection_shader_gets_boxes(self) -> None:
        self.assertEqual(self.middle_rows("a.rgen", "black.rmiss", "red.rchit", "--hit-group", "pine [2]", "left.rint",
                                          "green.rchit", "lower.rahit"), ["RR.RR...", "RR.RR.G."])

    def test_an_intersection_shader_on_its_own_serves_the_boxes(self) -> None:
        self.assertEqual(self.middle_rows("--boxes", "o*", "a.rgen", "black.rmiss", "red.rchit", "left.rint"),
                         ["R..R..RR"] * 2)

    def test_miss_and_callable_shaders_are_numbered_in_order(self) -> None:
        self.assertEqual(self.middle_rows("second.rgen", "white.rmiss", "green.rcall", "black.rmiss", "blue.rcall",
                                          "red.rchit"), ["BB.BB.BB"] * 2)

    def test_callable_shaders_nest_as_deep_as_the_stack_size_allows(self) -> None:
        self.assertIn("set a larger ray-tracing pipeline stack size", self.refused("run", "deep.rgen", "deep.rcall"))
        self.execute(RAYLATHE, "run", "deep.rgen", "deep.rcall", "--size", "1x1", "--stack-size", 16384, "-o", "a.npy")
        self.assertEqual(self.load("a.npy").tolist(), [[[0, 99, 0]]])

    def test_a_miss_shader_that_is_not_there_fails_the_run(self) -> None:
        self.assertIn("miss", self.refused("run", "a.rgen", "--scene", "a.gltf", "--size", "8x4"))
        self.assertFalse((self.folder / "out.png").exists())

    def test_an_error_of_the_back_end_names_its_shader(self) -> None:
        self.write("huge.rmiss", f"""{HEADER}#extension GL_EXT_ray_tracing : require
{PAYLOAD}
void main() {{
  rayQueryEXT queries[4000];
  rayQueryInitializeEXT(queries[int(color.r)], rlScene, 0, 0xff, color, 0, color, 1);
  color.r = float(rayQueryProceedEXT(queries[int(color.g)]));
}}""")
        self.assertRegex(self.refused("run", "a.rgen", "huge.rmiss", "--scene", "a.gltf"),
                         "huge.rmiss: the shader needs .* private memory")

    def test_shaders_that_make_no_pipeline_are_refused(self) -> None:
        self.write("a.comp", compute(""))
        for arguments, expected in (
                ("red.rchit", "needs a compute shader or a ray generation shader"),
                ("a.rgen stride.rgen", "a.rgen and stride.rgen do not go together"),
                ("a.comp white.rmiss", "a.comp is a compute shader, and so runs alone"),
                ("a.comp --stack-size 64", "--stack-size is for a ray-tracing pipeline"),
                ("a.rgen red.rchit green.rchit", "--hit-group PATTERN SHADER"),
                ("a.rgen --hit-group oak", "takes a pattern of material names, and then shaders"),
                ("a.rgen --hit-group oak white.rmiss", "white.rmiss cannot be in a hit group"),
                ("a.rgen --hit-group ash red.rchit", "matches 'ash'; the scene has 'oak', 'old iron', 'pine [2]'"),
                ("a.rgen left.rint", "--boxes PATTERN"),
                ("a.rgen --boxes oak", "'oak', which has no intersection shader")):
            with self.subTest(arguments):
                self.assertIn(expected, self.refused("run", "--scene", "a.gltf", *arguments.split()))
