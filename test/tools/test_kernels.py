"""`run` and `compile` with OpenCL C."""

import numpy as np
from command import BLUE, GREEN, RAYLATHE, RED, CommandTest, sketch, srgb
from scenes import THREE_IN_A_ROW, material, squares

TWO_KERNELS = """#include "offset.h"
kernel void first(global int* out) { *out = -1; }
kernel void second(global int* out) { out[get_global_id(0)] = __OPENCL_C_VERSION__ + OFFSET + EXTRA; }
"""

TRACER = """#include "raylathe.cl"
typedef struct { float t; uint geometry, primitive; } Hit;
kernel void trace(global void* scene, global const float3* origins, global const float4* spheres, global Hit* hits) {
  float3 origin = origins[get_global_id(0)];
  intel_ray_query_t q = intel_ray_query_init(rlRay(origin, (float3)(0, 0, -1)), scene);
  Hit hit = {INFINITY, 99, 99};
  while (intel_ray_query_start_traversal(q), intel_ray_query_sync(q), !intel_is_traversal_done(q)) {
    float4 sphere = spheres[intel_get_hit_primitive_id(q, intel_hit_type_potential_hit)];
    float2 offset = origin.xy - sphere.xy;
    float t = origin.z - sphere.z - sqrt(sphere.w * sphere.w - dot(offset, offset));
    float limit = intel_has_committed_hit(q) ? intel_get_hit_distance(q, intel_hit_type_committed_hit) : INFINITY;
    if (t < limit) intel_ray_query_commit_potential_hit_override(q, t, (intel_float2){0, 0});
  }
  if (intel_has_committed_hit(q))
    hit = (Hit){intel_get_hit_distance(q, intel_hit_type_committed_hit), rlGeometryOf(q, intel_hit_type_committed_hit),
                intel_get_hit_primitive_id(q, intel_hit_type_committed_hit)};
  intel_ray_query_abandon(q);
  hits[get_global_id(0)] = hit;
}
"""

PAINTER = """#include "raylathe.cl"
kernel void paint(global float4* rlImage, constant RlFrame* rlFrame, intel_raytracing_acceleration_structure_t world,
                  global const RlGeometry* rlGeometries, global const uint* rlIndices, global const RlVertex* corners,
                  global const RlMaterial* rlMaterials) {
  uint2 pixel = (uint2)(get_global_id(0), get_global_id(1));
  intel_ray_query_t q = intel_ray_query_init(rlCameraRay(rlFrame, convert_float2(pixel) + 0.5f), world);
  intel_ray_query_start_traversal(q);
  intel_ray_query_sync(q);
  if (intel_has_committed_hit(q)) {
    RlSurface s = rlSurface(q, intel_hit_type_committed_hit, rlGeometries, rlIndices, corners);
    bool isAsExpected = s.normal.z > 0.99f && s.faceNormal.z > 0.99f && (s.uv.y < 0.5f) == (s.position.y > 0);
    if (isAsExpected) rlImage[pixel.y * rlFrame->size.x + pixel.x] = rlMaterials[s.material].baseColor;
  }
  intel_ray_query_abandon(q);
}
"""


class Kernels(CommandTest):
    def test_options_reach_the_compiler(self) -> None:
        self.write("my includes/offset.h", "#define OFFSET 1000\n")
        options = (self.write("a.cl", TWO_KERNELS), "-I", "my includes", "-DEXTRA=3")
        self.execute(RAYLATHE, "run", *options, "--kernel", "second", "--cl-std", "CL1.2", "--global", 2,
                     "--out", "out=a.npy")
        self.assertEqual(self.load("a.npy").tolist(), [1123, 1123])
        self.assertIn("first, second", self.refused("run", *options))
        self.assertRegex(self.refused("run", *options[:3]), r"a.cl:3:\d+: error: .*EXTRA")
        self.assertRegex(self.execute(RAYLATHE, "compile", *options).stdout,
                         r"(?s)# a.cl, kernel first\n.*kernel second\n")
        self.assertNotIn("kernel first", self.execute(RAYLATHE, "compile", *options, "--kernel", "second").stdout)
        self.assertIn("are for OpenCL C", self.refused("compile", self.write("a.comp", ""), "--kernel=a"))

    def test_windows_text_and_odd_names(self) -> None:
        folder = "é \"$(x)\" 'a,b'"
        self.write(f"{folder}/inner.h", "\ufeff// é\r\n#define TEXT \\\r\n \"größe %d\\n\"")
        text = '\ufeff#include "inner.h"\r\nkernel void k(int größe) {\r\n printf(TEXT, größe); }\r\n'
        done = self.execute(RAYLATHE, "run", self.write(f"{folder}/A B.CL", text), "--global", 1, "--arg", "größe=4")
        self.assertEqual((done.stdout, done.stderr), ("größe 4\n", ""))

    def test_values_structures_and_grids(self) -> None:
        self.write("a.cl", """typedef struct { char tag; double weight; short2 pair; ulong rest[2]; } Item;
kernel void k(global Item* items, Item model, uchar3 bytes) {
  model.pair = (short2)(get_global_id(0) + bytes.z, get_group_id(1));
  items[get_global_id(1) * get_global_size(0) + get_global_id(0)] = model;
}""")
        arguments = ("run", "a.cl", "--arg", "model=-1,0.1,0,0,5,18446744073709551615", "--out", "items=a.npy")
        self.execute(RAYLATHE, *arguments, "--global", "3x4", "--local", "1x2", "--arg", "bytes=0,0,200")
        items = self.load("a.npy")
        self.assertEqual(items.dtype, np.dtype([("tag", "i1"), ("weight", "f8"), ("pair", "2i2"), ("rest", "2u8")]))
        self.assertEqual(items["pair"].tolist(), [[[200 + x, y // 2] for x in range(3)] for y in range(4)])
        self.assertEqual((items["tag"][3, 2], items["weight"][3, 2], items["rest"][3, 2, 1]), (-1, 0.1, 2**64 - 1))
        self.assertRegex(self.refused(*arguments, "--global", 1),
                         "nothing to bind to uchar3 bytes.*\n  global Item\\* items\n  Item model\n  uchar3 bytes\n")
        self.assertIn("--global", self.refused(*arguments, "--arg", "bytes=0,0,0"))

    def test_any_buffer_of_pixels_may_be_the_picture(self) -> None:
        self.write("a.cl", "kernel void k(global PIXEL* out) { out[get_global_id(0)].g = VALUE; }")
        picture = ("a.cl", "--arg", "out=rlImage")
        self.assertEqual(self.render(*picture, "-DPIXEL=uchar4", "-DVALUE=77"), [[(0, 77, 0)]])
        self.assertEqual(self.render(*picture, "-DPIXEL=float3", "-DVALUE=0.5", size="2x1"), [[srgb(0, 0.5, 0)] * 2])
        self.assertIn("three or four floats", self.refused("run", *picture, "-DPIXEL=int4", "-DVALUE=1"))

    def test_a_fault_is_reported_and_leaves_the_old_output(self) -> None:
        self.write("a.cl", "kernel void k(global int* out) { *(global int*)(size_t)(*out + 64) = 1; }")
        message = self.refused("run", "a.cl", "--global", 1000, "--out", "out=" + self.write("a.npy", "old"))
        self.assertRegex(message, r"\Araylathe: a memory fault[^\n]*\n\Z")
        self.assertEqual((self.folder / "a.npy").read_text(), "old")

    def test_running_past_a_buffer_is_a_fault(self) -> None:
        self.write("a.cl", "kernel void k(global int* in, global int* out) { out[ID] = in[ID]; }")
        for size, short in ((200, "in"), (200, "out"), (10**6, "out")):
            self.save("in.npy", np.zeros(100 if short == "in" else size, "i4"))
            message = self.refused("run", "a.cl", "-DID=get_global_id(0)", "--global", size, "--in", "in=in.npy",
                                   "--out", "out=a.npy", "--shape", f"out={100 if short == 'out' else size}")
            self.assertIn("are its buffers long enough", message)


class Rays(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        colors = [material(str(color), (*(value / 255 for value in color), 1)) for color in (RED, GREEN, BLUE)]
        self.write("a.gltf", squares(colors, THREE_IN_A_ROW))

    def test_a_kernel_gets_the_camera_and_the_scenes_data(self) -> None:
        picture = self.render(self.write("a.cl", PAINTER), "--scene", "a.gltf", "--arg", "corners=rlVertices",
                              size="8x4")
        self.assertEqual(sketch(picture), ["........", "RR.GG.BB", "RR.GG.BB", "........"])

    def test_hits_on_triangles_and_spheres_are_those_of_a_search(self) -> None:
        random = np.random.default_rng(1)
        spheres = random.uniform((-4, -2, -2, 0.1), (4, 2, 2, 0.5), (40, 4)).astype("f4")
        origins = random.uniform((-4.5, -2, 5), (4.5, 2, 6), (500, 3)).astype("f4")
        self.execute(RAYLATHE, "run", self.write("a.cl", TRACER), "--scene", "a.gltf", "--global", len(origins),
                     "--spheres", self.save("s.npy", spheres), "--in", "spheres=s.npy",
                     "--in", "origins=" + self.save("o.npy", origins), "--out", "hits=hits.npy")
        hits = self.load("hits.npy")

        rays = origins.astype("f8")[:, None]
        depth = spheres[:, 3].astype("f8")**2 - ((rays[..., :2] - spheres[:, :2])**2).sum(axis=-1)
        to_spheres = np.where(depth >= 0, rays[..., 2] - spheres[:, 2] - np.sqrt(abs(depth)), np.inf)
        on_square = (abs(rays[..., 0] - [-3, 0, 3]) < 1) & (abs(rays[..., 1]) < 1)
        distances = np.hstack([np.where(on_square, rays[..., 2], np.inf), to_spheres])
        np.testing.assert_allclose(hits["t"], distances.min(axis=1), rtol=1e-4)
        nearest = distances.argmin(axis=1)
        on_sphere = nearest >= 3
        self.assertTrue(50 < on_sphere.sum() < 400)
        np.testing.assert_array_equal(hits["primitive"][on_sphere], nearest[on_sphere] - 3)
        np.testing.assert_array_equal(hits["geometry"], np.where(np.isinf(hits["t"]), 99, np.minimum(nearest, 3)))
