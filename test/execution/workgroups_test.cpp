// Launch sizes, built-in IDs, workgroup memory, barriers and atomics.
#include <numeric>

#include "execution/execution.h"

namespace rl::test {
namespace {

using Size = std::array<uint32_t, 3>;

uint32_t volumeOf(Size size) { return size[0] * size[1] * size[2]; }
Size unravel(uint32_t index, Size size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

using Workgroups = Execution;
RL_ON_EACH_TARGET(Workgroups);

TEST_P(Workgroups, EachInvocationRunsOnceWithItsIds) {
  struct Record {
    Size global, local, group, groups;
    uint32_t runs;
    bool operator==(const Record&) const = default;
  };
  Spirv shader = compileGlsl(R"(
    layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
    struct Record { uvec3 global, local, group, groups; uint runs; };
    layout(binding = 0, scalar) buffer Records { uint total; Record records[]; };
    layout(push_constant) uniform Push { uvec3 first; };
    void main() {
      uvec3 group = gl_WorkGroupID - first, size = gl_WorkGroupSize;
      uint i = ((group.z * gl_NumWorkGroups.y + group.y) * gl_NumWorkGroups.x + group.x) * size.x * size.y * size.z +
               gl_LocalInvocationIndex;
      records[i] = Record(gl_GlobalInvocationID, gl_LocalInvocationID, gl_WorkGroupID, gl_NumWorkGroups, records[i].runs + 1);
      atomicAdd(total, 1);
    })");
  for (auto [size, groups, first] : {std::array<Size, 3>{{{1, 1, 1}, {19, 3, 2}, {}}},
                                     {{{3, 5, 2}, {2, 3, 4}, {4, 0, 9}}},
                                     {{{8, 8, 1}, {5, 7, 1}, {}}},
                                     {{{17, 1, 1}, {1, 1, 1}, {}}},
                                     {{{4, 4, 64}, {1, 2, 1}, {}}},
                                     {{{2, 1, 1}, {3, 0, 1}, {}}}}) {
    uint32_t count = volumeOf(size) * volumeOf(groups);
    std::span<uint32_t> words = rig_.bindOutput<uint32_t>(0, 1 + count * sizeof(Record) / 4);
    rig_.push(first);
    valueOf(rig_.tryLaunch(*rig_.compile(shader, {{0, size[0]}, {1, size[1]}, {2, size[2]}}),
                           {.size = groups, .firstWorkgroup = first}));
    EXPECT_EQ(words[0], count);
    for (uint32_t i = 0; i < count; ++i) {
      Record expected{{}, unravel(i % volumeOf(size), size), unravel(i / volumeOf(size), groups), groups, 1},
          got;
      for (int axis = 0; axis < 3; ++axis) {
        expected.group[axis] += first[axis];
        expected.global[axis] = expected.group[axis] * size[axis] + expected.local[axis];
      }
      std::memcpy(&got, &words[1 + i * sizeof(Record) / 4], sizeof got);
      ASSERT_EQ(got, expected) << "invocation " << i << " of " << count;
    }
  }
}

// The CPU starts such a launch on one thread, and shares the rest once it has proved to be long.
TEST_P(Workgroups, ALongLaunchAfterBriefOnesRunsEachInvocationOnce) {
  std::span<uint32_t> runs = rig_.bindOutput<uint32_t>(0, 64 * 4000);
  auto pipeline = rig_.compile(compileGlsl(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Runs { uint runs[]; };
    void main() { ++runs[gl_GlobalInvocationID.x]; })"));
  for (int i = 0; i < 20; ++i) rig_.dispatch(*pipeline, {2, 1, 1});
  rig_.dispatch(*pipeline, {4000, 1, 1});
  EXPECT_THAT(runs.first(128), testing::Each(21));
  EXPECT_THAT(runs.subspan(128), testing::Each(1));
}

TEST_P(Workgroups, APrefixSumWithBarriersInALoop) {
  for (uint32_t size : {1, 5, 64, 100, 1024}) {
    SCOPED_TRACE(size);
    auto emitted = run(R"(
      shared uint sums[gl_WorkGroupSize.x];
      void main() {
        uint i = gl_LocalInvocationIndex, own = hash(id);
        sums[i] = own;
        for (uint step = 1; step < gl_WorkGroupSize.x; step *= 2) {
          barrier();
          uint left = i >= step ? sums[i - step] : 0;
          barrier();
          sums[i] += left;
        }
        emit(sums[i]); emit(own);
      })",
                       {size, size < 1024 ? 23u : 3});
    uint32_t sum = 0;
    expectEach(emitted, [&](uint32_t id) {
      sum = hash(id) + (id % size != 0 ? sum : 0);
      return Words{sum, hash(id)};
    });
  }
}

TEST_P(Workgroups, EachTakesItsOwnNumberOfBarriers) {
  auto emitted = run(R"(
    shared uint ring[20];
    uint pass(uint x) {
      ring[gl_LocalInvocationIndex] = x;
      barrier();
      x = ring[(gl_LocalInvocationIndex + 1) % 20];
      barrier();
      return x;
    }
    void main() {
      uint x = id, history[6] = uint[](0, 0, 0, 0, 0, 0);
      if (gl_WorkGroupID.x == 3) return;
      for (uint i = 0; i < gl_WorkGroupID.x % 6; ++i) history[i] = x = pass(x);
      if (gl_WorkGroupID.x % 2 == 0) x = pass(x);
      emit(x); emit(history[id % 6]);
    })",
                     {20, 17});
  expectEach(emitted, [](uint32_t id) {
    uint32_t group = id / 20;
    auto after = [&](uint32_t passes) { return 20 * group + (id + passes) % 20; };
    if (group == 3) return Words{};
    return Words{after(group % 6 + (group % 2 == 0)), id % 6 < group % 6 ? after(id % 6 + 1) : 0};
  });
}

TEST_P(Workgroups, OneInvocationWritesForAll) {
  auto emitted = run(R"(
    struct Box { uint8_t tag; dvec2 range; bool open; };
    shared Box box;
    void main() {
      if (gl_LocalInvocationIndex == 13) box = Box(uint8_t(id), dvec2(0, id), id % 40 == 13);
      barrier();
      emit(uint(box.tag)); emit(uint(box.range.y)); emit(box.open);
    })",
                     {20, 30});
  expectEach(emitted, [](uint32_t id) {
    uint32_t writer = id / 20 * 20 + 13;
    return Words{writer % 256, writer, writer % 40 == 13};
  });
}

TEST_P(Workgroups, EachHasItsOwnMemoryEvenWithoutABarrier) {
  auto emitted = run(R"(
    shared uint slots[3];
    void main() {
      for (uint i = 0; i < 3; ++i) slots[i] = id + i;
      slots[hash(id)] = slots[hash(id)];
      emit(slots[id % 3]);
    })",
                     {1, 50});
  expectEach(emitted, [](uint32_t id) { return Words{id + id % 3}; });
}

TEST_P(Workgroups, ABarrierOrdersBufferAccessesToo) {
  rig_.bindOutput<uint32_t>(0, 150);
  auto emitted = run(R"(
    layout(binding = 0) coherent buffer Words { uint words[]; };
    void main() {
      words[id] = hash(id);
      memoryBarrierBuffer();
      barrier();
      emit(words[gl_WorkGroupID.x * 50 + 49 - gl_LocalInvocationIndex]);
    })",
                     {50, 3});
  expectEach(emitted, [](uint32_t id) { return Words{hash(id / 50 * 50 + 49 - id % 50)}; });
}

TEST_P(Workgroups, AHistogramInWorkgroupMemory) {
  auto emitted = run(R"(
    shared uint bins[7];
    void main() {
      if (gl_LocalInvocationIndex < 7) bins[gl_LocalInvocationIndex] = 0;
      barrier();
      if (id % 5 != 0) atomicAdd(bins[hash(id) % 7], id);
      barrier();
      emit(bins[id % 7]);
    })",
                     {45, 9});
  expectEach(emitted, [](uint32_t id) {
    uint32_t sum = 0;
    for (uint32_t other = id / 45 * 45; other < id / 45 * 45 + 45; ++other)
      if (other % 5 != 0 && hash(other) % 7 == id % 7) sum += other;
    return Words{sum};
  });
}

TEST_P(Workgroups, EveryAtomicCountsEveryActiveInvocation) {
  struct Totals {
    uint64_t wideSum = 0, wideMax = 0;
    uint32_t sum = 0, least = ~0u, greatest = 0, all = ~0u, any = 0, parity = 0, swapped = 0;
    int32_t signedLeast = 0, signedGreatest = 0;
    float real = 0, realLeast = 9, realGreatest = 0;
    bool operator==(const Totals&) const = default;
  } expected;
  std::span<Totals> totals = rig_.bindInput(0, std::vector{expected});
  run(R"(
    layout(binding = 0) coherent buffer Totals {
      uint64_t wideSum, wideMax;
      uint sum, least, greatest, allBits, anyBits, parity, swapped;
      int signedLeast, signedGreatest;
      float real, realLeast, realGreatest;
    };
    void main() {
      if (id % 3 == 0) return;
      uint x = hash(id);
      atomicAdd(wideSum, uint64_t(x)); atomicMax(wideMax, uint64_t(x) << 8);
      atomicAdd(sum, 2); atomicMin(least, x); atomicMax(greatest, x);
      atomicAnd(allBits, ~(1u << id % 30)); atomicOr(anyBits, 1u << id % 30); atomicXor(parity, x);
      atomicMin(signedLeast, int(x)); atomicMax(signedGreatest, int(x));
      atomicAdd(real, 0.5); atomicMin(realLeast, -float(id)); atomicMax(realGreatest, float(id));
      for (uint old = 0, seen; (seen = atomicCompSwap(swapped, old, old + x)) != old;) old = seen;
    })",
      {30, 100});
  for (uint32_t id = 0; id < 3000; ++id) {
    if (id % 3 == 0) continue;
    uint32_t x = hash(id), bit = 1u << id % 30;
    const Totals& e = expected;
    expected = {e.wideSum + x,
                std::max(e.wideMax, uint64_t{x} << 8),
                e.sum + 2,
                std::min(e.least, x),
                std::max(e.greatest, x),
                e.all & ~bit,
                e.any | bit,
                e.parity ^ x,
                e.swapped + x,
                std::min<int32_t>(e.signedLeast, x),
                std::max<int32_t>(e.signedGreatest, x),
                e.real + 0.5f,
                -float(id),
                float(id)};
  }
  EXPECT_EQ(totals[0], expected);
}

TEST_P(Workgroups, AtomicsOnHalvesAndDoubles) {
  auto emitted = run(R"(
    #extension GL_EXT_null_initializer : require
    shared float16_t halves[3] = {};
    shared double doubles[2] = {};
    void main() {
      float16_t own = float16_t(gl_LocalInvocationIndex);
      atomicAdd(halves[0], own); atomicMin(halves[1], -own); atomicMax(halves[2], own);
      atomicAdd(doubles[0], 0.25lf); atomicMax(doubles[1], double(own));
      barrier();
      emit(vec3(halves[0], halves[1], halves[2])); emit(vec2(doubles[0], doubles[1]));
    })");
  expectEachNear(emitted, 0, [](uint32_t) { return std::vector<double>{190, -19, 19, 5, 19}; });
}

TEST_P(Workgroups, ClocksRunForwards) {
  auto emitted = run(R"(
    #extension GL_ARB_shader_clock : require
    #extension GL_EXT_shader_realtime_clock : require
    void main() {
      uint64_t ofSubgroup = clockARB(), ofDevice = packUint2x32(clockRealtime2x32EXT());
      barrier();
      emit(ofSubgroup != 0 && clockARB() >= ofSubgroup); emit(ofDevice != 0 && clockRealtimeEXT() >= ofDevice);
    })");
  expectEach(emitted, [](uint32_t) { return Words{1, 1}; });
}

TEST_P(Workgroups, ALockThatIsReleasedInsideItsLoopLetsEveryLaneIn) {
  for (const char* loop :
       {"for (;;) if (take()) { addAndRelease(); break; }",
        "for (;;) if (take()) { addAndRelease(); return; }",
        "bool has; do { has = take(); if (has) addAndRelease(); } while (!has);",
        "bool done = false; while (!done) if (take()) { addAndRelease(); done = true; }"}) {
    std::span words = rig_.bindOutput<uint32_t>(0, 2);
    run(std::string(R"(
      layout(binding = 0) coherent buffer Locked { uint lock, sum; };
      bool take() { return atomicCompSwap(lock, 0, 1) == 0; }
      void addAndRelease() { memoryBarrierBuffer(); sum += id; memoryBarrierBuffer(); atomicExchange(lock, 0); }
      void main() {)") +
            loop + "}",
        {.workgroupSize = 20, .workgroups = 3});
    EXPECT_THAT(words, testing::ElementsAre(0, 60 * 59 / 2)) << loop;
  }
}

TEST_P(Workgroups, AtomicsReturnEachValueOnce) {
  std::span<uint32_t> words = rig_.bindOutput<uint32_t>(0, 2);
  auto emitted = run(R"(
    layout(binding = 0) buffer Words { uint ticket, last; };
    void main() { emit(atomicAdd(ticket, 1)); emit(atomicExchange(last, id + 1)); })",
                     {25, 80});
  for (size_t column : {0, 1}) {
    Words seen{words[column]}, expected(2001);
    for (const Words& row : emitted) seen.push_back(row.at(column));
    std::ranges::sort(seen);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(seen, expected);
  }
}

}  // namespace
}  // namespace rl::test
