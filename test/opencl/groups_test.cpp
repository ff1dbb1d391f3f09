// Atomics, and the functions of work-groups and sub-groups.
#include <numeric>

#include "opencl/kernel_rig.h"

namespace rl::test {
namespace {

using testing::ElementsAre;

const char* const kOldAtomics = R"(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void update(global int* s, global uint* u, global ulong* wide, global float* real, global int* tickets) {
  local int members;
  int i = get_global_id(0), x = i - 50;
  if (get_local_id(0) == 0) members = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&members);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  ++tickets[atomic_inc(s)];
  atomic_sub(s + 1, members), atomic_dec(s + 2), atomic_min(s + 3, x), atomic_max(s + 4, x);
  atomic_max(u, x), atomic_or(u + 1, 1u << i % 20), atomic_and(u + 2, ~(1u << i % 20)), atomic_xor(u + 3, i * i);
  atom_add(wide, (ulong)i << 32), atom_max(wide + 1, (ulong)(long)x);
  atomic_xchg(real, 2.5f);
  for (int seen = 0, expected = -1; seen != expected;) seen = atomic_cmpxchg(s + 5, expected = seen, seen + 3);
}
)";

const char* const kSource = R"(
kernel void update(global atomic_int* s, global atomic_uint* u, global atomic_float* sum, global atomic_flag* flag,
                   global atomic_double* real, memory_order order) {
  local atomic_int members;
  int x = get_global_id(0) - 50;
  if (get_local_id(0) == 0) atomic_init(&members, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&members, 1, memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  atomic_fetch_sub(s, atomic_load_explicit(&members, memory_order_acquire, memory_scope_work_group));
  atomic_fetch_min_explicit(s + 1, x, order);
  atomic_fetch_max(u, x);
  if (!atomic_flag_test_and_set(flag)) atomic_fetch_add(s + 2, 1);
  atomic_flag_clear(flag + 1);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  atomic_store_explicit(real, 0.25, memory_order_release);
  if (atomic_exchange(real + 1, 1.5) == 0) atomic_fetch_add(s + 3, 1);
  float seen = atomic_load(sum);
  while (!atomic_compare_exchange_weak(sum, &seen, seen + 0.5f)) {}
}

#define COLLECT(group, x)                                                                             \
  *row++ = group##_reduce_add(x), *row++ = group##_scan_inclusive_max((float)x),                      \
  *row++ = group##_scan_exclusive_add((long)x), *row++ = group##_scan_exclusive_min((uint)x),         \
  *row++ = group##_reduce_min((double)x), *row++ = !!group##_any(x > 45), *row++ = !!group##_all(x > -45)

kernel void collect(global long* out, global const int* in) {
  int x = in[get_global_linear_id()];
  global long* row = out + 20 * get_global_linear_id();
  COLLECT(work_group, x), *row++ = work_group_broadcast(x, 0, 0);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  COLLECT(sub_group, x), *row++ = sub_group_broadcast(x, 0);
  *row++ = get_sub_group_id(), *row++ = get_sub_group_local_id();
  *row++ = get_sub_group_size(), *row++ = get_num_sub_groups();
}
)";

template <class T>
std::vector<T> copyOf(std::span<T> values) {
  return {values.begin(), values.end()};
}

RL_KERNEL_SUITE(Groups);

TEST_P(Groups, AtomicsOfVersion12) {
  std::span s = rig.allocate<int>(6), tickets = rig.allocate<int>(200);
  std::span u = rig.upload<uint32_t>({0, 0, ~0u, 0});
  std::span wide = rig.allocate<uint64_t>(2);
  std::span real = rig.allocate<float>(1);
  rig.run(programOf(kOldAtomics, "1.2"), "update", items(200, 20), s, u, wide, real, tickets);
  uint32_t squares = 0;
  for (uint32_t i = 0; i < 200; ++i) squares ^= i * i;
  EXPECT_THAT(copyOf(s), ElementsAre(200, -4000, -200, -50, 149, 600));
  EXPECT_THAT(copyOf(u), ElementsAre(~0u, 0xfffff, 0xfff00000, squares));
  EXPECT_THAT(copyOf(wide), ElementsAre(19900ull << 32, ~0ull));
  EXPECT_EQ(real[0], 2.5f);
  EXPECT_THAT(copyOf(tickets), testing::Each(1));
}

TEST_P(Groups, AtomicsOfC11) {
  std::span s = rig.allocate<int>(4), flags = rig.upload<int>({0, 1});
  std::span u = rig.allocate<uint32_t>(1);
  std::span sum = rig.allocate<float>(1);
  std::span real = rig.allocate<double>(2);
  rig.run(programOf(kSource, "2.0"), "update", items(200, 20), s, u, sum, flags, real, 0);
  EXPECT_THAT(copyOf(s), ElementsAre(-4000, -50, 1, 1));
  EXPECT_THAT(copyOf(flags), ElementsAre(1, 0));
  EXPECT_THAT(copyOf(real), ElementsAre(0.25, 1.5));
  EXPECT_EQ(u[0], ~0u);
  EXPECT_EQ(sum[0], 100);
}

// What COLLECT and a broadcast give the member at `index`.
std::vector<int64_t> collect(std::span<const int> group, size_t index) {
  uint32_t leastBefore = UINT32_MAX;
  for (int x : group.first(index)) leastBefore = std::min<uint32_t>(leastBefore, x);
  return {std::reduce(group.begin(), group.end()),
          std::ranges::max(group.first(index + 1)),
          std::reduce(group.begin(), group.begin() + index),
          leastBefore,
          std::ranges::min(group),
          std::ranges::max(group) > 45,
          std::ranges::min(group) > -45,
          group[0]};
}

TEST_P(Groups, CollectiveFunctionsCoverPartialGroups) {
  constexpr size_t kWidth = 23, kHeight = 7, kGroupWidth = 10, kGroupHeight = 5;
  std::vector<int> in(kWidth * kHeight);
  for (size_t i = 0; i < in.size(); ++i) in[i] = int(i * i * 31 % 97) - 48;
  std::span out = rig.allocate<std::array<int64_t, 20>>(in.size());
  rig.run(programOf(kSource, "2.0"), "collect",
          {2, {kWidth, kHeight, 1}, opencl::Extent{kGroupWidth, kGroupHeight, 1}}, out, rig.upload(in));

  std::map<std::pair<size_t, size_t>, std::vector<size_t>> groups;
  for (size_t i = 0; i < in.size(); ++i)
    groups[{i % kWidth / kGroupWidth, i / kWidth / kGroupHeight}].push_back(i);
  const size_t lanes = rig.device().subgroupSize();
  for (const auto& [id, members] : groups) {
    std::vector<int> values;
    for (size_t member : members) values.push_back(in[member]);
    for (size_t index = 0; index < members.size(); ++index) {
      size_t first = index / lanes * lanes, size = std::min(lanes, members.size() - first);
      std::vector<int64_t> expected = collect(values, index);
      std::ranges::copy(collect(std::span(values).subspan(first, size), index - first),
                        std::back_inserter(expected));
      for (size_t number : {index / lanes, index - first, size, (members.size() + lanes - 1) / lanes})
        expected.push_back(int64_t(number));
      ASSERT_THAT(out[members[index]], testing::ElementsAreArray(expected)) << "item " << members[index];
    }
  }
}

}  // namespace
}  // namespace rl::test
