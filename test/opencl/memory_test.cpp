// Arguments, layouts, address spaces, and loads and stores of vectors and halves.
#include <cmath>
#include <numeric>

#include "opencl/kernel_rig.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char* const kSource = R"(
typedef struct { char tag; float3 position; short2 pair; double weight; int table[5]; } Body;

int change(Body body, int i) { return body.table[i] += 100; }

kernel void values(global double* out, char a, ushort b, long c, uchar3 d, Body body, float e, double2 f, int i) {
  double all[] = {a, b, c, d.x, d.z, body.tag, body.position.z, body.pair.y, body.weight, change(body, i),
                  body.table[i], e, f.y, sizeof body};
  for (int k = 0; k < 14; ++k) out[k] = all[k];
}

constant Body kBodies[] = {{1, (float3)(2, 3, 4), (short2)(5, 6), 7, {8}}, {0}, {9, (float3)(10, 11, 12)}};
constant float3 kCorners[] = {(float3)(1, 2, 3), (float3)(4, 5, 6)};
constant float3* constant kChosen[] = {&kCorners[1], &kBodies[2].position};

kernel void layouts(global Body* out, constant float3* scales) {
  size_t i = get_global_id(0);
  Body body = kBodies[i];
  body.position += *kChosen[i & 1] * scales[i];
  out[i] = body;
}

kernel void sort(global int* data) {
  int own[7];
  global int* row = data + 7 * get_global_id(0);
  for (int i = 0; i < 7; ++i) {
    int j = i;
    for (; j > 0 && own[j - 1] > row[i]; --j) own[j] = own[j - 1];
    own[j] = row[i];
  }
  for (int i = 0; i < 7; ++i) row[i] = own[i];
}

kernel void rotate_locals(global int4* out, local int* first, local char* second) {
  local int declared[64];
  local int single;
  size_t i = get_local_id(0), next = (i + 1) % get_local_size(0);
  first[i] = get_global_id(0);
  second[i] = -i;
  declared[i] = i * i;
  if (i == 0) single = get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = (int4)(first[next], second[next], declared[next], single);
}

int bump(int* p) { return ++*p; }

kernel void generic_pointers(global int* out, global int* cells) {
  local int shared[6];
  size_t i = get_global_id(0);
  int own = 10;
  shared[i] = 20;
  cells[i] = 30;
  int* p = &own;
  if (i % 3 == 1) p = &shared[i];
  if (i % 3 == 2) p = &cells[i];
  bump(p);
  int space = !!to_private(p) + 2 * !!to_local(p) + 4 * !!to_global(p) + 8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);
  out[i] = 100 * *p + space;
}

kernel void vectors(global short* out, constant short* in) {
  size_t i = get_global_id(0);
  short own[3];
  vstore3(vload3(i, in + 1).zyx, 0, own);
  vstore3(vload3(0, own), i, out + 1);
}

kernel void to_half(global half* out, global const double* in) {
  size_t i = get_global_id(0);
  float x = in[i];
  vstore_half(x, 0, out + 8 * i), vstore_half_rtz(x, 1, out + 8 * i);
  vstore_half2_rtp((float2)(x), 1, out + 8 * i), vstore_half_rtn(x, 3, out + 8 * i);
  vstore_half(in[i], 4, out + 8 * i), vstore_half_rtz(in[i], 5, out + 8 * i);
  vstore_half_rtp(in[i], 6, out + 8 * i), vstore_half_rtn(in[i], 7, out + 8 * i);
}

kernel void from_half(global float4* out, global const half* in) {
  size_t i = get_global_id(0);
  out[i] = (float4)(vloada_half3(i, in), vload_half(4 * i + 3, in));
}

kernel void copies(global float2* out, global const float2* in) {
  local float2 staged[37];
  event_t event = async_work_group_strided_copy(staged, in, 37, 2, 0);
  wait_group_events(1, &event);
  prefetch(in, 4);
  event = async_work_group_copy(out, staged, 37, 0);
  wait_group_events(1, &event);
}

kernel void unset(global int* out, int i) {
  int x, table[50];
  float3 v;
  if (i < 0) x = table[-i] = 1;
  *out = x + table[i] + as_int4(v).w;
}
)";

struct alignas(16) Float3 {
  float x, y, z;
};

struct Body {
  int8_t tag;
  Float3 position;
  int16_t pair[2];
  double weight;
  int32_t table[5];
};

RL_KERNEL_SUITE(KernelMemory);

TEST_P(KernelMemory, ArgumentsArriveByValue) {
  std::span out = rig.allocate<double>(14);
  rig.run(programOf(kSource), "values", items(1), out, int8_t(-3), uint16_t(65000), -(int64_t(1) << 40),
          std::array<uint8_t, 4>{200, 0, 202}, Body{-7, {0, 0, 1.5}, {0, -9}, 0.1, {0, 0, 0, 44}}, 2.5f,
          std::array{0.0, 1e100}, 3);
  EXPECT_THAT(std::vector(out.begin(), out.end()),
              ElementsAre(-3, 65000, -0x1p40, 200, 202, -7, 1.5, -9, 0.1, 144, 44, 2.5, 1e100, sizeof(Body)));
}

TEST_P(KernelMemory, VectorsAreAlignedToTheirSize) {
  std::span out = rig.allocate<Body>(3);
  rig.run(programOf(kSource), "layouts", items(3), out,
          rig.upload<Float3>({{1, 1, 1}, {2, 2, 2}, {3, 3, -1}}));
  auto summary = [](const Body& body) {
    return std::vector<double>{double(body.tag),     body.position.x, body.position.z,
                               double(body.pair[1]), body.weight,     double(body.table[0])};
  };
  EXPECT_THAT(summary(out[0]), ElementsAre(1, 6, 10, 6, 7, 8));
  EXPECT_THAT(summary(out[1]), ElementsAre(0, 20, 24, 0, 0, 0));
  EXPECT_THAT(summary(out[2]), ElementsAre(9, 22, 6, 0, 0, 0));
}

TEST_P(KernelMemory, PrivateArraysAreIndexedFreely) {
  std::vector<int> expected(7 * 21);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = int(i * i * 37 % 101);
  std::span data = rig.upload(expected);
  rig.run(programOf(kSource), "sort", items(21), data);
  for (auto row = expected.begin(); row != expected.end(); row += 7) std::sort(row, row + 7);
  EXPECT_EQ(std::vector(data.begin(), data.end()), expected);
}

TEST_P(KernelMemory, LocalMemoryIsSharedByAGroupEvenIfPartial) {
  std::span out = rig.allocate<std::array<int, 4>>(50);
  rig.run(programOf(kSource), "rotate_locals", items(50, 21), out, uint64_t(21 * 4), uint64_t(21));
  for (int i = 0; i < 50; ++i) {
    int group = i / 21, next = (i % 21 + 1) % std::min(21, 50 - group * 21);
    ASSERT_THAT(out[i], ElementsAre(group * 21 + next, -next, next * next, group)) << i;
  }
  auto excess =
      rig.tryRun(programOf(kSource), "rotate_locals", items(1), out, uint64_t(64 << 10), UINT64_MAX);
  EXPECT_THAT(excess.error().message, HasSubstr("bytes of local memory, and the limit is 65536"));
}

TEST_P(KernelMemory, GenericPointersReachEverySpace) {
  std::span out = rig.allocate<int>(6);
  rig.run(programOf(kSource), "generic_pointers", items(6, 6), out, rig.allocate<int>(6));
  EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(1101, 2110, 3104, 1101, 2110, 3104));
}

TEST_P(KernelMemory, VectorLoadsNeedOnlyTheAlignmentOfAnElement) {
  std::span out = rig.allocate<int16_t>(8);
  rig.run(programOf(kSource), "vectors", items(2), out, rig.upload<int16_t>({9, 1, 2, 3, 4, 5, 6, 9}));
  EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(0, 3, 2, 1, 6, 5, 4, 0));
}

// Of a finite half, or 65536 for infinity.
double sizeOfHalf(uint16_t bits) {
  int exponent = bits >> 10 & 31;
  return std::ldexp((bits & 1023) + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
}

// To nearest, towards zero, upwards and downwards.
std::array<uint16_t, 4> halvesOf(double x) {
  uint16_t below = 0, sign = std::signbit(x) ? 0x8000 : 0;
  while (below < 0x7bff && sizeOfHalf(below + 1) <= std::abs(x)) ++below;
  uint16_t above = below + (sizeOfHalf(below) < std::abs(x));
  double middle = (sizeOfHalf(below) + sizeOfHalf(above)) / 2;
  uint16_t nearest = std::abs(x) < middle || (std::abs(x) == middle && below % 2 == 0) ? below : above;
  std::array<uint16_t, 4> halves{nearest, below, sign ? below : above, sign ? above : below};
  for (uint16_t& half : halves) half |= sign;
  return halves;
}

TEST_P(KernelMemory, HalvesAreRoundedAsAsked) {
  std::vector<double> values{0,     1,    0.1,  1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11, 65504, 65519,
                             65520, 1e10, 3e-6, 0x1p-25,     0x1p-25 + 0x1p-60,     1e-20,       2047.9};
  for (double x : std::vector(values)) values.push_back(-x);
  std::span out = rig.allocate<std::array<uint16_t, 4>>(2 * values.size());
  rig.run(programOf(kSource), "to_half", items(values.size()), out, rig.upload(values));
  for (size_t i = 0; i < values.size(); ++i) {
    EXPECT_EQ(out[2 * i], halvesOf(float(values[i]))) << "float " << values[i];
    EXPECT_EQ(out[2 * i + 1], halvesOf(values[i])) << "double " << values[i];
  }
}

TEST_P(KernelMemory, HalvesAreLoadedExactly) {
  std::vector<uint16_t> halves(0x7c00);
  std::iota(halves.begin(), halves.end(), 0);
  std::span out = rig.allocate<float>(halves.size());
  rig.run(programOf(kSource), "from_half", items(halves.size() / 4), out, rig.upload(halves));
  for (uint16_t bits : halves) ASSERT_EQ(out[bits], sizeOfHalf(bits));
}

TEST_P(KernelMemory, AGroupCopiesTogether) {
  std::vector<float> in(4 * 37);
  std::iota(in.begin(), in.end(), 0.0f);
  std::span out = rig.allocate<float>(2 * 37);
  rig.run(programOf(kSource), "copies", {2, {5, 2, 1}, opencl::Extent{8, 2, 1}}, out, rig.upload(in));
  for (size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], i / 2 * 4 + i % 2);
}

TEST_P(KernelMemory, VariablesStartAtZero) {
  std::span out = rig.upload<int>({-1});
  rig.run(programOf(kSource), "unset", items(1), out, 17);
  EXPECT_EQ(out[0], 0);
}

}  // namespace
}  // namespace rl::test
