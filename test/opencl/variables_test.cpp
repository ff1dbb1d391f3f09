// The bounds, alignment and lifetime of variables, and the results of what C leaves undefined.
#include "opencl/kernel_rig.h"

namespace rl::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Le;

const char* const kSource = R"(
typedef struct { int words[20]; } Block;
constant int kPrimes[] = {2, 3, 5};
global int kept[3], keptNeighbour = 7;

kernel void strays(global int2* out, local int* given, long reach) {
  local int declared[4];
  volatile local int localNeighbour;
  volatile int neighbour[2];
  int own[4], other[9], i = get_global_id(0);
  Block blocks[2];
  long far = (i - 8) * reach;
  neighbour[i & 1] = localNeighbour = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  own[far] = declared[far] = given[far] = kept[far] = -1;
  atomic_or(&declared[far + 1], -1);
  atomic_cmpxchg(&given[far + 1], 7, -1);
  blocks[far] = blocks[far + 1];
  for (int *p = i & 1 ? own : other, n = 0; n < 5000 + i; ++n) *p++ = -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = (int2)(neighbour[i & 1] + localNeighbour + keptNeighbour + own[i & 1] * other[i & 1] * blocks[far].words[i],
                  kPrimes[far]);
}

kernel void past_the_end(global int* out) {
  int own[4] = {1, 2, 3, 4}, i = get_global_id(0);
  own[i] *= 10;
  int here = own[i], next = own[i + 1];
  out[i] = here + (i < 3 ? next : 0);
}

kernel void aligned(global ulong* out, local char* odd, local double16* given, float8 value) {
  local char first;
  local float16 declared[2];
  volatile char between[3];
  int own[3] __attribute__((aligned(256))), i = get_global_id(0);
  own[i] = between[i] = odd[i] = first = 1;
  declared[i] = 2;
  given[i] = 3;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = (size_t)own % 256 + (size_t)declared % 64 + (size_t)given % 128 + (size_t)&value % 32 +
           own[i] * between[i] * 1000 + (int)(declared[1 - i].sf * 10000 + given[1 - i].sf * 100000);
}

global struct { char tag; float3 scale; double list[3]; int* nothing; } settings = {-2, (float3)(1, 2, 3), {0, 0.5}};
global int total = 100;
int ticket() {
  static global int next = 1;
  return next++;
}
kernel void add() { atomic_add(&total, get_global_id(0)); }
kernel void report(global double* out) {
  out[0] = total;
  out[1] = ticket();
  out[2] = settings.tag * settings.scale.z + settings.list[ticket() / 2] + (settings.nothing != 0);
}

void undefined(global int* out) {
  int zero = 0, lowest = INT_MIN, highest = INT_MAX - out[0];
  float huge = 1e20f;
  int all[] = {9 / zero, lowest / (zero - 1), (int)huge, (int)-1e20f, highest + 1 > highest, 1 << (zero + 33)};
  for (int i = 0; i < 6; ++i) out[i] = all[i];
}
)";

const char* const kPlain = "kernel void k(global int* out) { undefined(out); }";
const char* const kWithQuery = R"(kernel void k(global int* out) {
  intel_ray_query_abandon(intel_ray_query_init((intel_ray_desc_t){0}, 0));
  undefined(out);
})";

const opencl::Program& program() { return programOf(std::string(kSource) + kPlain); }

RL_KERNEL_SUITE(KernelVariables);

TEST_P(KernelVariables, NoAccessLeavesThem) {
  for (int64_t reach : {int64_t(1), int64_t(100'000'001), int64_t(1) << 40}) {
    std::span out = rig.allocate<std::array<int, 2>>(16);
    rig.run(program(), "strays", items(16, 16), out, uint64_t(8), reach);
    EXPECT_THAT(std::vector(out.begin(), out.end()), Each(ElementsAre(21, AllOf(Ge(2), Le(5))))) << reach;
  }
}

TEST_P(KernelVariables, AStrayReadDisturbsNoOther) {
  std::span out = rig.allocate<int>(4);
  rig.run(program(), "past_the_end", items(4), out);
  EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(12, 23, 34, 40));
}

TEST_P(KernelVariables, AreAlignedAsAsked) {
  std::span out = rig.allocate<uint64_t>(2);
  rig.run(program(), "aligned", items(2, 2), out, uint64_t(19), uint64_t(256), std::array<float, 8>{});
  EXPECT_THAT(std::vector(out.begin(), out.end()), Each(321000));
}

TEST_P(KernelVariables, OfProgramScopeLastFromKernelToKernel) {
  std::span out = rig.allocate<double>(3);
  rig.run(program(), "report", items(1), out);
  EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(100, 1, -5.5));
  rig.run(program(), "add", items(100));
  rig.run(program(), "report", items(1), out);
  EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(5050, 3, -6));
}

TEST_P(KernelVariables, UndefinedArithmeticHasOneResultWithOrWithoutQueries) {
  for (const char* kernel : {kPlain, kWithQuery}) {
    std::span out = rig.allocate<int>(6);
    rig.run(programOf(std::string(kSource) + kernel), "k", items(1), out);
    EXPECT_THAT(std::vector(out.begin(), out.end()), ElementsAre(9, INT_MIN, INT_MAX, INT_MIN, 0, 2));
  }
}

}  // namespace
}  // namespace rl::test
