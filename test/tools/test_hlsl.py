"""HLSL through Microsoft's compiler, where that is installed."""

import shutil
import unittest

import numpy as np
from command import RAYLATHE, CommandTest, sketch
from scenes import THREE_IN_A_ROW, material, squares

QUERY = """#include "raylathe.hlsl"
[numthreads(8, 4, 1)] void main(uint2 pixel : SV_DispatchThreadID) {
  RayQuery<RAY_FLAG_FORCE_OPAQUE> q;
  q.TraceRayInline(rlScene, 0, 0xff, rlCameraRay(pixel + 0.5));
  q.Proceed();
  rlImage[pixel] = 0;
  if (q.CommittedStatus() != COMMITTED_TRIANGLE_HIT) return;
  RlSurface surface = rlSurface(q.CommittedInstanceID() + q.CommittedGeometryIndex(), q.CommittedPrimitiveIndex(),
                                q.CommittedTriangleBarycentrics(), q.CommittedObjectToWorld3x4());
  rlImage[pixel] = rlMaterialAt(surface.material, surface.uv).baseColor;
}"""

# The any-hit shader declares a larger payload than it is given, and leaves it alone.
PIPELINE = """#include "raylathe.hlsl"
struct Small { float3 color; };
struct Large { float4x4 unused; };
#define MATERIAL rlGeometries[InstanceID() + GeometryIndex()].material
[shader("raygeneration")] void camera() {
  Small payload = {0, 0, 0};
  TraceRay(rlScene, 0, 0xff, 0, 0, 0, rlCameraRay(DispatchRaysIndex().xy + 0.5), payload);
  rlImage[DispatchRaysIndex().xy] = float4(payload.color, 1);
}
[shader("miss")] void white(inout Small payload) { payload.color = 1; }
[shader("miss")] void black(inout Small payload) { payload.color = 0; }
[shader("closesthit")] void paint(inout Small payload, BuiltInTriangleIntersectionAttributes hit) {
  payload.color = rlMaterials[MATERIAL].baseColor.rgb;
}
[shader("anyhit")] void cut(inout Large payload, BuiltInTriangleIntersectionAttributes hit) {
  if (rlMaterials[MATERIAL].baseColor.g == 1) IgnoreHit();
}"""

SUMS = """RWStructuredBuffer<int> sums;
groupshared struct { int total[2]; } shared_;
[numthreads(16, 1, 1)] void main(uint id : SV_DispatchThreadID, uint local : SV_GroupIndex, uint group : SV_GroupID) {
  if (local < 2) shared_.total[local] = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(shared_.total[id % 2], id);
  GroupMemoryBarrierWithGroupSync();
  if (local < 2) sums[2 * group + local] = shared_.total[local];
}"""

IMAGES = """RWTexture2D<uint> count;
RWTexture2D<uint64_t> wide;
RWBuffer<uint64_t> list;
RWTexture2D<int2> pair;
RWTexture2D<unorm float4> unit;
RWTexture2D<snorm float4> sign_;
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  const uint2 at = 0;
  InterlockedAdd(count[at], id);
  InterlockedAdd(wide[at], uint64_t(id) << 32);
  InterlockedAdd(list[0], uint64_t(id) << 33);
  pair[at] = int2(-1, 2);
  unit[at] = float4(2, 0.2, -1, 1);
  sign_[at] = float4(-2, 1, 0, 0);
}"""


@unittest.skipUnless(shutil.which("dxc"), "dxc is not installed")
class Dxc(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        colors = [material("r", (1, 0, 0, 1)), material("g", (0, 1, 0, 1)), material("b", (0, 0, 1, 1))]
        self.write("row.gltf", squares(colors, THREE_IN_A_ROW))

    def assert_row(self, source: str, expected: str) -> None:
        name = self.write("my é/A.HLSL", source.replace("\n", "\r\n").encode("utf-8-sig"))
        for level in ("-O3", "-Od"):
            self.assertEqual(sketch(self.render(name, f"--dxc={level}", "--scene", "row.gltf", size="8x4"))[1], expected)

    def test_a_ray_query(self) -> None:
        self.assert_row(QUERY, "RR.GG.BB")

    def test_a_pipeline(self) -> None:
        self.assert_row(PIPELINE, "RRWWWWBB")

    def test_a_payload_of_another_type_is_reported_with_a_line(self) -> None:
        self.assertRegex(self.refused("run", self.write("a.hlsl", PIPELINE), "--scene", "row.gltf", "--size", "8x4", "--check"),
                         r"payload-type in the any-hit shader at ./a.hlsl:1[67], .* 64 bytes .* passes 12 bytes")

    def test_an_unsigned_container_with_debug_information(self) -> None:
        self.execute(RAYLATHE, "run", self.write("a.hlsl", SUMS), "--check", "--dxc=-Vd", "--global", "32",
                     "--shape", "sums=4", "--out", "sums=sums.npy")
        np.testing.assert_array_equal(self.load("sums.npy"), np.arange(32).reshape(2, 8, 2).sum(axis=1).flatten())

    def test_blank_images_hold_the_numbers_that_they_declare(self) -> None:
        expected = {"count": [6], "wide": [0, 6], "list": [0, 12], "pair": [-1, 2], "unit": [255, 51, 0, 255],
                    "sign_": [-127, 127, 0, 0]}
        self.execute(RAYLATHE, "run", self.write("a.hlsl", IMAGES), "--size", "1x1", "--global", "4", "--check",
                     "--shape", "list=1", *(word for name in expected for word in ("--out", f"{name}={name}.npy")))
        self.assertEqual({name: self.load(f"{name}.npy").flatten().tolist() for name in expected}, expected)
