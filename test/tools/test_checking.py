"""Checking mode: faulty shaders, their corrected twins, and shaders that only look faulty.

In a shader, `<<bad|good>>` gives the two twins. A comment `// KIND X,Y COUNT: TEXT` says what the faulty one must
report at that line, and nothing else may be reported.
"""

import json
import os
import re
import signal
import sys
from typing import Any

import numpy as np
from command import HEADER, RAYLATHE, ROOT, CommandTest
from scenes import THREE_IN_A_ROW, material, squares

STAGES = {"comp": "compute", "cl": "compute", "rgen": "ray-generation", "rmiss": "miss", "rchit": "closest-hit",
          "rahit": "any-hit", "rint": "intersection", "rcall": "callable"}

# Pixels 0 to 7 of rows 1 and 2, but for columns 2 and 5, see a square.
PRELUDE = HEADER + """#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_ray_flags_primitive_culling : require
#define AT(x, y) (ID.xy == uvec2(x, y))
#define ZERO float(rlFrame.sampleIndex)
"""
OF_COMPUTE = "#define ID gl_GlobalInvocationID\nlayout(local_size_x = 8, local_size_y = 4) in;\n"
OF_PIPELINES = """#extension GL_EXT_ray_tracing : require
#define ID gl_LaunchIDEXT
#define TRACE(miss) traceRayEXT(rlScene, 0, 0xff, 0, 0, miss, ray.origin, 0, ray.direction, 100, 0)
"""

Report = dict[str, Any]


class Checking(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.gltf", squares([material(name) for name in "abc"], THREE_IN_A_ROW))

    def save_shaders(self, shaders: dict[str, str], twin: int) -> None:
        for name, text in shaders.items():
            head = "" if name.endswith(".cl") else PRELUDE + (OF_COMPUTE if name.endswith(".comp") else OF_PIPELINES)
            self.write(name, head + re.sub(r"<<(.*?)\|(.*?)>>", lambda choice: choice[1 + twin], text))

    def reports(self, *arguments: object, status: int = 1, size: str = "8x4", **options: Any) -> list[Report]:
        self.printed = self.execute(RAYLATHE, "run", "--check-json", "found.json", "--scene", "a.gltf", "--size", size,
                                    *arguments, status=status, **options).stderr
        found: list[Report] = json.loads((self.folder / "found.json").read_text())["reports"]
        self.assertEqual(self.printed.count("raylathe: error: "), len(found), self.printed)
        return found

    def expect(self, shaders: dict[str, str], *arguments: object) -> list[Report]:
        """Runs the corrected twin, and then the faulty one, whose reports it returns."""
        names = [name for name in shaders if name.split(".")[-1] in STAGES]
        self.save_shaders(shaders, twin=1)
        self.assertEqual(self.reports(*names, *arguments, status=0), [])
        self.save_shaders(shaders, twin=0)
        expected = {(name, number, kind, STAGES[name.split(".")[-1]], (int(x), int(y), 0), int(count)): text
                    for name in names for number, line in enumerate((self.folder / name).read_text().split("\n"), 1)
                    for kind, x, y, count, text in re.findall(r"// ([a-z-]+) (\d+),(\d+) (\d+): (.*)", line)}
        reports = self.reports(*names, *arguments)
        found = {(report["file"], report["line"], report["kind"], report["stage"], tuple(report["launchId"]),
                  report["count"]): report["message"] for report in reports}
        self.assertEqual(sorted(found), sorted(expected), self.printed)
        for key, text in expected.items():
            self.assertRegex(found[key], re.escape(text).replace("LINE", str(key[1])).replace("ABOVE", str(key[1] - 1)))
        return reports

    def test_rays(self) -> None:
        self.expect({"a.comp": """
#define QUERY(flags, origin, near, way, far) rayQueryInitializeEXT(q, rlScene, flags, 255, origin, near, way, far)
void main() {
  rayQueryEXT q;
  vec3 o = vec3(0, 0, 2), d = vec3(0, 0, -1);
  QUERY(0, o / (AT(3, 1) ? <<ZERO|1>> : 1), 0, d, 9);  // bad-ray 3,1 1: origin is (nan, nan, inf); the NaN was made by a division (0 / 0 or inf / inf) at a.comp:LINE
  QUERY(0, o, 0, vec3(1, 2, <<1|0>> / (ID.y - 2.0 + <<0|0.5>>)), 9);  // bad-ray 0,2 8: direction is (1, 2, inf)
  QUERY(0, o, AT(1, 0) ? <<-1|0>> : 0, d, 9);  // bad-interval 1,0 1: tMin is -1 and tMax is 9
  QUERY(0, o, ID.x, d, <<5|7>>);  // bad-interval 6,0 8: tMin is 6 and tMax is 5
  QUERY(0, o, 0, d, sqrt(<<6|7>> - float(ID.x)));  // bad-interval 7,0 4: the square root of a negative number at a.comp:LINE
  QUERY(ID.x == 2 ? <<3|1>> : 2, o, 0, d, 9);  // bad-ray-flags 2,0 4: Opaque and NoOpaque
  QUERY(<<0x30|0x14>> * uint(AT(2, 3)), o, 0, d, 9);  // bad-ray-flags 2,3 1: CullBackFacingTriangles and CullFrontFacingTriangles
  QUERY(<<0x300|0x200>> * uint(AT(4, 3)), o, 0, d, 1 / ZERO);  // bad-ray-flags 4,3 1: SkipTriangles and SkipAABBs
  rayQueryInitializeEXT(q, accelerationStructureEXT(uvec2(<<4096|0>> * uint(AT(5, 0)), 0)), 0, 255, o, 0, d, 9);  // bad-structure 5,0 1: at 0x1000 does not exist
  rayQueryProceedEXT(q);
  imageStore(rlImage, ivec2(ID.xy), vec4(rayQueryGetIntersectionTypeEXT(q, true)));
}"""})

    def test_the_order_of_a_query(self) -> None:
        self.expect({"a.comp": """
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  rayQueryEXT q[2];
  uint i = ID.x & 1;
  float sum = 0;
  if (<<AT(1, 0)|false>>) rayQueryProceedEXT(q[i]);  // query-order 1,0 1: the query is not initialised
  rayQueryInitializeEXT(q[i], rlScene, gl_RayFlagsNoOpaqueEXT, 255, ray.origin, 0, ray.direction, 9);
  if (<<AT(2, 0)|false>>) sum += rayQueryGetIntersectionPrimitiveIndexEXT(q[i], false);  // query-order 2,0 1: has not proceeded yet
  if (<<AT(3, 0)|false>>) sum += rayQueryGetRayTMinEXT(q[1 - i]);  // query-order 3,0 1: not initialised
  while (rayQueryProceedEXT(q[i])) {
    sum += rayQueryGetIntersectionTEXT(q[i], false);
    if (<<AT(3, 1)|false>>) rayQueryGenerateIntersectionEXT(q[i], 1);  // query-order 3,1 1: the candidate is a triangle
    rayQueryConfirmIntersectionEXT(q[i]);
  }
  bool hit = rayQueryGetIntersectionTypeEXT(q[i], true) != 0;
  if (<<ID.y == 1|hit>>) sum += rayQueryGetIntersectionBarycentricsEXT(q[i], true).x;  // query-order 2,1 2: nothing is committed
  if (<<AT(4, 2)|false>>) sum += rayQueryGetIntersectionTEXT(q[i], false);  // query-order 4,2 1: has no candidate
  if (<<AT(5, 3)|false>>) rayQueryConfirmIntersectionEXT(q[i]);  // query-order 5,3 1: a triangle is confirmed
  if (<<AT(6, 3)|false>>) rayQueryProceedEXT(q[i]);  // query-order 6,3 1: the query has finished
  imageStore(rlImage, ivec2(ID.xy), vec4(sum));
}"""})

    def test_accesses_are_reported_and_skipped(self) -> None:
        self.expect({"a.comp": """
layout(binding = 0) buffer Out { uint words[]; };
layout(binding = 1) buffer Pair { uint first[2], last; } pair;
layout(binding = 2, r32f) uniform image2D images[1];
layout(buffer_reference) buffer Far { uint word; };
shared uint common_[4];
void main() {
  uint i = gl_LocalInvocationIndex, own[3] = {1, 2, 3};
  own[AT(1, 1) ? <<3|2>> : 0] = 7;  // outside-array 1,1 1: the index is 3, but the array has 3 elements
  uint sum = own[2] + own[AT(2, 1) ? <<-1|1>> : 1];  // outside-array 2,1 1: the index is -1
  if (i < <<5|4>>) common_[i] = i;  // outside-array 4,0 1: has 4 elements
  if (i < <<3|2>>) pair.first[i] = 9;  // outside-array 2,0 1: has 2 elements
  barrier();
  words[i] = sum + 100 * common_[3];
  if (AT(7, 3)) words[i + <<1|0>>] += 0;  // outside-buffer 7,3 2: a read of 4 bytes at offset 128 is outside the buffer of set 0, binding 0, which has 128 bytes
  if (ID.y == 2) atomicAdd(words[<<10|1>> * ID.x], 0);  // outside-buffer 4,2 4: a write of 4 bytes at offset 160
  if (<<AT(6, 0)|false>>) Far(uvec2(64, rlFrame.sampleIndex)).word = 1;  // bad-address 6,0 1: a write of 4 bytes at 0x40 is in no live buffer
  vec4 color = imageLoad(images[nonuniformEXT(AT(5, 2) ? <<1|0>> : 0)], ivec2(0));  // outside-descriptor-array 5,2 1: the index is 1, but set 0, binding 2 has 1 descriptors
  color += imageLoad(images[0], ivec2(ID.x - <<1|0>>, 0));  // outside-image 0,0 4: a read of texel (-1, 0)
  imageStore(rlImage, ivec2(ID.x, ID.y + <<1|0>>), color);  // outside-image 0,3 8: a write of texel (0, 4) is outside the image of set 3, binding 0, whose size is 8 x 4
}"""}, "--out", "words=words.npy", "--out", "pair=pair.npy", "--in",
            "images=" + self.save("image.npy", np.zeros((4, 8), "float32")))
        self.assertEqual(list(self.load("words.npy").flat), [305] * 10 + [303] + [305] * 21)
        self.assertEqual(self.load("pair.npy").tobytes()[:12], np.array([9, 9, 0], "uint32").tobytes())

    def test_whole_arrays_and_components_of_values_are_skipped_too(self) -> None:
        self.expect({"a.comp": """
layout(binding = 0) buffer Out { uint words[]; };
struct Big { uint at[200]; };
void main() {
  Big big[2], other;
  for (int i = 0; i < 200; ++i) big[0].at[i] = 1, big[1].at[i] = 2, other.at[i] = 3;
  uint rows[2][2] = {{10, 10}, {20, 20}};
  big[AT(1, 0) ? <<2|0>> : 0] = other;  // outside-array 1,0 200: the index is 2
  other = big[AT(2, 0) ? <<3|1>> : 1];  // outside-array 2,0 200: the index is 3
  rows[AT(3, 0) ? <<4|0>> : 0] = uint[](30, 30);  // outside-array 3,0 1: the index is 4
  uint part = (ID + 100)[AT(4, 0) ? <<3|2>> : 2];  // outside-array 4,0 1: the index is 3, but the array has 3
  words[gl_LocalInvocationIndex] = other.at[ID.x] + rows[1][ID.x & 1] + part;
  imageStore(rlImage, ivec2(ID.xy), vec4(1));
}"""}, "--out", "words=words.npy")
        self.assertEqual(list(self.load("words.npy").flat)[:5], [122, 122, 120, 122, 22])

    def test_a_stored_nan_names_the_operation_that_made_it(self) -> None:
        self.expect({"a.comp": """
layout(binding = 0) buffer Given { float given[]; };
void main() {
  float x = ID.x, harmless = 0 / ZERO;
  if (ID.y == 0) imageStore(rlImage, ivec2(ID.xy), vec4(isnan(harmless) ? 1 : harmless));
  vec3 way = normalize(vec3(x - <<2|2.5>>, 0, 0));
  if (ID.y == 1) imageStore(rlImage, ivec2(ID.xy), vec4(2 * sin(way) + 1, 1));  // stored-nan 2,1 1: at a.comp:ABOVE
  float shine = log(<<5.5|8>> - x);
  if (ID.y == 2) imageStore(rlImage, ivec2(ID.xy), vec4(0, shine * x, 0, 1));  // stored-nan 6,2 2: (0, nan, 0, 1) is stored to texel (6, 2, 0) of set 3, binding 0; the NaN was made by log() at a.comp:ABOVE
  if (ID.y == 3) imageStore(rlImage, ivec2(ID.xy), vec4(x * given[<<ID.x|0>> & 1]));  // stored-nan 1,3 4: came from memory
}"""}, "--in", "given=" + self.save("given.npy", np.array([1, np.nan], "float32")), "-o", "out.npy")
        self.assertFalse(np.isnan(self.load("out.npy")).any())

    def test_a_nan_keeps_its_origin_through_halves_choices_and_loops(self) -> None:
        self.expect({"a.comp": """
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
void main() {
  float16_t small = sqrt(float16_t(<<6|7>>) - float16_t(ID.x));
  if (ID.y == 0) imageStore(rlImage, ivec2(ID.xy), vec4(small * small));  // stored-nan 7,0 1: by the square root of a negative number at a.comp:ABOVE
  float packed_ = unpackHalf2x16(packHalf2x16(vec2(log(<<5.5|8>> - float(ID.x))))).x;
  if (ID.y == 1) imageStore(rlImage, ivec2(ID.xy), vec4(packed_));  // stored-nan 6,1 2: by log() at a.comp:ABOVE
  float unchosen = ZERO / ZERO, sum = 0;
  for (uint i = 0; i <= ID.x; ++i) sum -= mix(unchosen, sqrt(<<2|7>> - float(i)), ZERO == 0) * ID.x;
  if (ID.y == 2) imageStore(rlImage, ivec2(ID.xy), vec4(-abs(sum)));  // stored-nan 3,2 5: negative number at a.comp:ABOVE
}"""})

    def test_barriers_and_endless_loops(self) -> None:
        self.expect({"a.comp": """
void main() {
  for (uint turn = 0; turn < 3 + rlFrame.sampleIndex; ++turn) barrier();
  if (<<ID.x < 2|gl_WorkGroupID.x == 0>>)
    barrier();  // partial-barrier 0,0 8: other invocations of the workgroup wait at another barrier
  else
    barrier();  // partial-barrier 2,0 24: another barrier
  barrier();
  if (<<ID.y == 0|false>>) return;
  barrier();  // partial-barrier 0,1 24: only 24 of the workgroup's 32 invocations
  imageStore(rlImage, ivec2(ID.xy), vec4(1));
}"""})
        self.expect({"a.comp": """
void main() {
  uint x = ID.x * 100;
  while (x != 0) x -= AT(3, 2) ? <<0|1>> : 1;  // step-limit 3,2 1: after 800 steps
  barrier();
  imageStore(rlImage, ivec2(ID.xy), vec4(1));
}"""}, "--step-limit", 800)
        self.assertEqual([pixel[0] for pixel in self.picture()[2]], [255, 255, 255, 0, 255, 255, 255, 255])

    def test_a_launch_of_endless_invocations_ends_soon(self) -> None:
        self.save_shaders({"a.comp": "void main() { while (ZERO == 0) ; imageStore(rlImage, ivec2(0), vec4(1)); }"}, 0)
        printed = self.refused("run", "--check", "a.comp", "--size", "1024x1024", timeout=120)
        self.assertRegex(printed, r"step-limit in the compute shader at a.comp:\d+, launch ID \(0, 0, 0\)")

    def test_records_and_the_chain_of_traces(self) -> None:
        reports = self.expect({
            "a.rgen": """
layout(location = 0) rayPayloadEXT vec3 color;
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  TRACE(AT(2, 1) ? <<1|0>> : 0);  // record-outside-table 2,1 1: miss record 1 is outside its table
  if (AT(7, 2)) traceRayEXT(rlScene, 0, 255, <<9|0>>, 0, 0, ray.origin, 0, ray.direction, 9, 0);  // record-outside-table 7,2 1: hit record
  imageStore(rlImage, ivec2(ID.xy), vec4(color, 1));
}""",
            "a.rmiss": "layout(location = 0) rayPayloadInEXT vec3 color; void main() { color = vec3(0); }",
            "a.rchit": """
layout(location = 0) rayPayloadInEXT vec3 color;
layout(location = 0) callableDataEXT uint index;
void main() {
  color = vec3(1);
  index = AT(4, 2) ? <<5|2>> : 2;
  executeCallableEXT(0, 0);
  executeCallableEXT(AT(6, 1) ? <<1|0>> : 0, 0);  // record-outside-table 6,1 1: callable record 1
  RlRay ray = RlRay(gl_WorldRayOriginEXT, gl_WorldRayDirectionEXT);
  if (<<AT(0, 1)|false>>) TRACE(0);  // recursion-depth 0,1 1: at depth 32, but the pipeline declares a recursion depth of 31
}""",
            "a.rcall": """
layout(location = 0) callableDataInEXT uint index;
void main() { index = uint[](0, 1, 2)[index]; }  // outside-array 4,2 1: the index is 5"""})
        chains = {report["kind"]: report["chain"] for report in reports}
        self.assertEqual(len(chains["recursion-depth"]), 31)
        self.assertEqual([(link["stage"], link["file"], link["line"], link["description"][:21])
                          for link in chains["outside-array"]],
                         [("closest-hit", "a.rchit", 17, "called it"), ("ray-generation", "a.rgen", 15, "traced from (0, 0, 2)")])
        self.assertIn("raylathe: error: outside-array in the callable shader at a.rcall:13, launch ID (4, 2, 0): the index is 5, "
                      "but the array has 3 elements\n    from the closest-hit shader at a.rchit:17, which called it\n", self.printed)

    def test_payload_types(self) -> None:
        self.expect({
            "a.rgen": """
layout(location = 0) rayPayloadEXT struct { vec3 color; uint depth; } payload;
layout(location = 0) callableDataEXT float weight;
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  payload.color = vec3(0), payload.depth = 0, weight = 0;
  TRACE(0);
  if (AT(1, 3)) executeCallableEXT(0, 0);
  imageStore(rlImage, ivec2(ID.xy), vec4(payload.color, weight));
}""",
            "a.rmiss": """
layout(location = 0) rayPayloadInEXT struct { vec3 light; int level;<< vec4 more[9];|>> } p;
void main() { p.light = vec3(1);<< p.more[8] = vec4(1);|>> }  // payload-type 0,0 20: but its caller passes 16 bytes {float[3] payload.color, uint payload.depth}""",
            "a.rchit": """
layout(location = 0) rayPayloadInEXT struct { vec2 rg; float b; <<float|uint>> depth; } p;
void main() { p.b = 1; }  // payload-type 0,1 12: takes a payload of 16 bytes {float[2] p.rg, float p.b, float p.depth}""",
            "a.rcall": """
layout(location = 0) callableDataInEXT <<vec2|float>> data;
void main() { data += 1; }  // payload-type 1,3 1: takes callable data of 8 bytes"""})
        self.assertEqual(self.picture()[1][:3], [(0, 0, 255), (0, 0, 255), (0, 0, 0)])

    def test_a_payload_that_is_left_alone_is_reported_at_the_first_line(self) -> None:
        self.expect({
            "a.rgen": """
layout(location = 0) callableDataEXT float weight;
void main() {
  weight = 0;
  if (AT(1, 3)) executeCallableEXT(0, 0);
}""",
            "a.rcall": """
layout(location = 0) callableDataInEXT <<vec2|float>> data;
void main() { data = data; imageStore(rlImage, ivec2(0), vec4(1)); }  // payload-type 1,3 1: takes callable data of 8 bytes"""})

    def test_unwritten_payload_fields(self) -> None:
        payload = "struct Payload { vec3 color; float t; bool hit; uint seed; uint list[2]; };\n"
        self.expect({
            "a.rgen": payload + """
layout(location = 0) rayPayloadEXT Payload p;
layout(binding = 0) buffer Log { Payload copies[]; };
layout(binding = 1) buffer Out { float distances[]; };
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  if (<<!AT(3, 2)|true>>) p.seed = 1;
  if (<<!AT(4, 1)|true>>) p.list[1] = 1;
  TRACE(0);
  Payload copy = p;
  copies[8 * ID.y + ID.x] = p;
  bool hit = copy.hit, near = copy.t < 5;
  float t = mix(0, 2 * copy.t, hit) + float(hit && near);
  if (<<AT(5, 1)|hit>>) distances[0] = p.t;  // unwritten-payload 5,1 1: `p.t` is read before anything wrote it
  imageStore(rlImage, ivec2(ID.xy), vec4(p.color, t));  // unwritten-payload 2,2 1: `p.color`
}""",
            "a.rmiss": payload + """
layout(location = 0) rayPayloadInEXT Payload p;
void miss(inout Payload given) { given.hit = false; if (<<!AT(2, 2)|true>>) given.color = vec3(0); }
void main() { miss(p); }""",
            "a.rchit": payload + """
layout(location = 0) rayPayloadInEXT Payload p;
void main() {
  p.hit = true, p.t = gl_HitTEXT, p.color = vec3(1);
  p.seed = p.seed * 3 + 1;  // unwritten-payload 3,2 1: `p.seed`
}""",
            "a.rahit": payload + """
layout(location = 0) rayPayloadInEXT Payload p;
void main() { if (p.list[1 + rlFrame.sampleIndex] == 7) ignoreIntersectionEXT; }  // unwritten-payload 4,1 1: an element"""},
            "--out", "copies=copies.bin", "--shape", "copies=32", "--out", "distances=distances.npy")

    def test_a_payload_that_is_filled_from_a_local_variable(self) -> None:
        payload = "struct Payload { vec3 color; uint depth, seed; };\n"
        self.expect({
            "a.rgen": payload + """
layout(location = 0) rayPayloadEXT Payload p;
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  Payload own;
  if (<<!AT(3, 2)|true>>) own.depth = 1;
  if (<<!AT(3, 2)|true>>) own.seed = 1;
  p = own;
  TRACE(0);
  own = p;
  imageStore(rlImage, ivec2(ID.xy), vec4(own.color, 1));  // unwritten-payload 2,1 1: `own.color`
}""",
            "a.rmiss": payload + """
layout(location = 0) rayPayloadInEXT Payload p;
void main() { Payload own = p; if (<<!AT(2, 1)|true>>) own.color = vec3(0); p = own; }""",
            "a.rchit": payload + """
layout(location = 0) rayPayloadInEXT Payload p;
void main() {
  p.color = vec3(p.depth);  // unwritten-payload 3,2 1: `p.depth`
  p.color += p.seed;  // unwritten-payload 3,2 1: `p.seed`
}"""})

    def test_an_intersection_shader_and_its_any_hit_shader(self) -> None:
        self.expect({
            "a.rgen": """
layout(location = 0) rayPayloadEXT float sum;
void main() {
  RlRay ray = rlCameraRay(ID.xy + 0.5);
  if (<<!AT(1, 2)|true>>) sum = 0;
  TRACE(0);
  imageStore(rlImage, ivec2(ID.xy), vec4(sum));
}""",
            "a.rmiss": "void main() {}",
            "a.rint": """
void main() {
  float t = float[](1, 2)[AT(3, 1) ? <<2|1>> : 0];  // outside-array 3,1 1: has 2 elements
  reportIntersectionEXT(t, 0);
}""",
            "a.rahit": """
layout(location = 0) rayPayloadInEXT float sum;
void main() { sum += gl_HitTEXT; }  // unwritten-payload 1,2 1: `sum`"""}, "--boxes", "*")

    def test_a_kernel(self) -> None:
        self.expect({"a.cl": """
kernel void sum(global float4* image, global uint* words, uint one) {
  local uint row[8];
  uint x = get_global_id(0), y = get_global_id(1), own[4] = {x, y, 2, 3};
  row[x] = own[x == 5 && y == 1 ? <<4|3>> * one : one];  // outside-array 5,1 1: the index is 4
  if (y < <<3|4>> * one) barrier(CLK_LOCAL_MEM_FENCE);  // partial-barrier 0,0 24: only 24
  words[8 * y + x + <<1|0>>] = row[x];  // bad-address 7,3 1: it is 128 bytes after the start of one that has 128
  image[8 * y + x] = 1;
}"""}, "--arg", "image=rlImage", "--arg", "one=1", "--out", "words=words.npy", "--local", "8x4")

    def test_a_kernel_skips_its_wild_accesses(self) -> None:
        self.expect({"a.cl": """
typedef struct { uint a, b, c; } Three;
kernel void wild(global float4* image, global uint* words, uint one) {
  uint x = get_global_id(0), y = get_global_id(1), own[2] = {1, 2};
  Three threes[2] = {{10, 10, 10}, {20, 20, 20}}, other = {30, 30, 30};
  own[x == 1 ? <<2|0>> * one : 0] = 5;  // outside-array 1,0 4: the index is 2
  threes[x == 2 ? <<2|0>> * one : 0] = other;  // outside-array 2,0 4: the index is 2
  words[8 * y + x] = threes[one].b + own[x == 3 ? <<9|1>> * one : one];  // outside-array 3,0 4: the index is 9
  image[8 * y + x] = 1;
}"""}, "--arg", "image=rlImage", "--arg", "one=1", "--out", "words=words.npy")
        self.assertEqual(list(self.load("words.npy").flat)[:5], [22, 22, 22, 20, 22])

    def test_a_name_cannot_steer_the_terminal(self) -> None:
        name = 'a\x1b[2J\n"b.comp'
        self.write("a.comp", '#version 460\nlayout(binding = 0) buffer B { uint words[]; };\nvoid main() { words[1] = 1; }\n')
        self.execute("glslangValidator", "-V", "-g", (self.folder / "a.comp").rename(self.folder / name).name, "-o", "a.spv")
        printed = self.refused("run", "a.spv", "--global", 1, "--out", "words=a.npy", "--check-json", "found.json")
        self.assertIn(r'at a\x1b[2J\x0a"b.comp:3,', printed)
        self.assertEqual(json.loads((self.folder / "found.json").read_text())["reports"][0]["file"], name)

    def test_the_first_report_depends_on_neither_threads_nor_width_nor_the_cache(self) -> None:
        self.save_shaders({"a.comp": """
void main() {
  float x = sqrt(float((ID.x * 7 + ID.y * 13) % 101) - 0.5 * float(ID.y > 2));
  imageStore(rlImage, ivec2(ID.xy), vec4(x));
}"""}, 0)
        faulty = [[x, y, 0] for y in range(3, 99) for x in range(250) if (7 * x + 13 * y) % 101 == 0]
        cache = str(self.folder / "cache")
        for threads, target in (("1", "host"), ("5", "host"), ("3", "scalar")):
            settings = dict(os.environ, RAYLATHE_THREADS=threads, RAYLATHE_TARGET=target, RAYLATHE_CACHE_DIR=cache)
            [report] = self.reports("a.comp", "--samples", 2, size="250x99", env=settings)
            self.assertEqual((report["launchId"], report["count"]), (faulty[0], 2 * len(faulty)))
            self.assertIn("square root", report["message"])
            self.assertIn(f"happened {2 * len(faulty)} times", self.printed)
        self.execute(RAYLATHE, "run", "a.comp", "--size", "250x99", env=settings)

    def test_shaders_with_other_debug_information_or_none(self) -> None:
        self.write("a.comp", "#version 460\nlayout(binding = 0) buffer B { uint words[]; };\nvoid main() {\n"
                   "  words[1] = 1;\n  words[2] = 2;\n}\n")
        for flags, places in ((["-V", "-gV"], [("a.comp", 4), ("a.comp", 5)]), (["-V"], [("", 0), ("", 0)])):
            self.execute("glslangValidator", *flags, "a.comp", "-o", "a.spv")
            self.refused("run", "a.spv", "--global", 1, "--out", "words=a.npy", "--check-json", "found.json")
            reports = json.loads((self.folder / "found.json").read_text())["reports"]
            self.assertEqual([(report["file"], report["line"]) for report in reports], places)

    def test_the_examples_run_clean(self) -> None:
        examples = ROOT / "examples"
        self.execute(sys.executable, examples / "scene/still_life.py", "scene.glb")
        small = ["--check", "--size", "60x34", "--samples", "1"]
        self.execute(RAYLATHE, "run", "--scene", "scene.glb", *small)
        self.execute(examples / "pipeline/render", "scene.glb", *small, env=dict(os.environ, RAYLATHE=str(RAYLATHE)))
        self.execute(RAYLATHE, "run", examples / "opencl/clay.cl", "--scene", "scene.glb", *small)
        self.execute("glslangValidator", "--target-env", "vulkan1.2", examples / "library/triangles.comp", "-o", "a.spv")
        self.execute(RAYLATHE, "exec", "--check", "--", RAYLATHE.parents[1] / "examples/triangles", "a.spv", "a.ppm")

    def test_exec_gathers_the_reports_of_all_processes(self) -> None:
        self.write("a.comp", "#version 460\nlayout(binding = 0) buffer B { uint words[]; };\n"
                   "void main() { words[gl_GlobalInvocationID.x + 2] = 1; }\n")
        faulty = f"{RAYLATHE} run a.comp --global 4 --out words=a.npy 2>/dev/null"
        for script, status, counts in ((f"{faulty}; {faulty}; true", 1, [4]), ("true", 0, []), ("exit 7", 7, []),
                                       (f"{faulty}; kill -SEGV $$", 128 + signal.SIGSEGV, [2]),
                                       (f"{faulty}; kill $PPID; exec sleep 60", 128 + signal.SIGTERM, [2])):
            self.execute(RAYLATHE, "exec", "--check-json", "found.json", "--", "sh", "-c", script, status=status)
            reports = json.loads((self.folder / "found.json").read_text())["reports"]
            self.assertEqual([report["count"] for report in reports], counts)
        printed = self.refused("exec", "--", "sh", "-c", f"{faulty}; true", env=dict(os.environ, RAYLATHE_CHECK="1"))
        self.assertIn("outside-buffer in the compute shader at a.comp:3 happened 2 times", printed)

    def test_bad_settings_are_refused(self) -> None:
        self.save_shaders({"a.comp": "void main() {}"}, 0)
        for name, value, cause in (("RAYLATHE_CHECK", "yes", "must be 0 or 1"), ("RAYLATHE_STEP_LIMIT", "0", "from 1 to")):
            self.assertIn(cause, self.refused("run", "a.comp", env=dict(os.environ, **{name: value})))
        self.assertIn("checking mode needs a CPU", self.refused("run", "a.comp", "--check", "--target", "ptx"))
        self.assertIn("gone/a.json", self.refused("exec", "--check-json", "gone/a.json", "--", "true", status=125))
