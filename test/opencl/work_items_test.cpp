// Work-item functions, and the shapes of launches.
#include "opencl/kernel_rig.h"

namespace rl::test {
namespace {

using opencl::Extent;
using testing::ElementsAre;
using testing::HasSubstr;

const char* const kSource = R"(
typedef struct { ulong id, size, offset, local_id, local_size, enqueued, group, groups; } Axis;
typedef struct { Axis axes[4]; ulong dimensions, local_index, runs; } Item;

kernel void describe(global Item* items, uint axes) {
  global Item* item = items + get_global_linear_id();
  for (uint d = 0; d < axes; ++d)
    item->axes[d] = (Axis){get_global_id(d), get_global_size(d), get_global_offset(d), get_local_id(d),
                           get_local_size(d), get_enqueued_local_size(d), get_group_id(d), get_num_groups(d)};
  item->dimensions = get_work_dim();
  item->local_index = get_local_linear_id();
  ++item->runs;
}

kernel void count(global int* runs) { ++runs[get_global_id(0) + get_global_id(1) * get_global_size(0)]; }

kernel void cooperate(global uint* size) { *size = get_local_size(0); }
kernel __attribute__((reqd_work_group_size(6, 2, 1))) void fixed(global uint* size) { *size = get_local_size(0); }
kernel __attribute__((work_group_size_hint(5, 1, 1))) void hinted(global uint* size) { *size = get_local_size(0); }
)";

using Axis = std::array<uint64_t, 8>;
struct Item {
  std::array<Axis, 4> axes;
  uint64_t dimensions, localIndex, runs;
};

void expectItem(const Item& item, const WorkSize& size, uint32_t index) {
  uint64_t localIndex = 0, stride = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    uint32_t global = size.global[axis], group = (*size.group)[axis], position = index % global;
    uint32_t local = std::min(group, global - position / group * group);
    ASSERT_EQ(item.axes[axis],
              (Axis{size.offset[axis] + position, global, size.offset[axis], position % group, local, group,
                    position / group, (global + group - 1) / group}));
    localIndex += position % group * stride;
    stride *= local;
    index /= global;
  }
  ASSERT_EQ(item.axes[3], (Axis{0, 1, 0, 0, 1, 1, 0, 1}));
  ASSERT_EQ(item.dimensions, size.dimensions);
  ASSERT_EQ(item.localIndex, localIndex);
  ASSERT_EQ(item.runs, 1u);
}

RL_KERNEL_SUITE(WorkItems);

TEST_P(WorkItems, KnowTheirPlace) {
  for (const WorkSize& size : {WorkSize{1, {96, 1, 1}, Extent{32, 1, 1}},
                               WorkSize{2, {21, 9, 1}, Extent{8, 3, 1}, {1ull << 40, 7, 0}},
                               WorkSize{3, {5, 7, 4}, Extent{3, 4, 3}, {0, 0, 2}}}) {
    std::span items = rig.allocate<Item>(size.global[0] * size.global[1] * size.global[2]);
    rig.run(programOf(kSource), "describe", size, items, 4u);
    for (uint32_t index = 0; index < items.size(); ++index)
      ASSERT_NO_FATAL_FAILURE(expectItem(items[index], size, index)) << "item " << index;
  }
}

TEST_P(WorkItems, RunOnceEachInGroupsOfTheDefaultSize) {
  for (Extent global : {Extent{1000, 1, 1}, Extent{37, 11, 1}, Extent{0, 4, 1}}) {
    std::span runs = rig.allocate<int>(global[0] * global[1] + 200);
    rig.run(programOf(kSource), "count", {2, global}, runs);
    for (size_t i = 0; i < runs.size(); ++i) ASSERT_EQ(runs[i], i < global[0] * global[1]) << i;
  }
}

Result<Extent> groupOf(std::string_view name, const WorkSize& size) {
  const opencl::Program& program = programOf(kSource);
  const opencl::Kernel& kernel = *valueOf(program.kernelNamed(name));
  std::vector<std::byte> arguments(kernel.argumentSize);
  ShaderSource source = RL_TRY(sourceOf(program, kernel, {size, arguments}));
  return RL_TRY(reflect(source)).workgroupSize;
}

TEST(GroupSize, FillsVectorsByDefault) {
  EXPECT_THAT(valueOf(groupOf("count", items(1001))), ElementsAre(64, 1, 1));
  EXPECT_THAT(valueOf(groupOf("count", {2, {1001, 701, 1}})), ElementsAre(16, 4, 1));
  EXPECT_THAT(valueOf(groupOf("count", {2, {1, 701, 1}})), ElementsAre(1, 64, 1));
}

TEST(GroupSize, DividesTheLaunchOfAKernelThatCooperates) {
  EXPECT_THAT(valueOf(groupOf("cooperate", items(1000))), ElementsAre(8, 1, 1));
  EXPECT_THAT(valueOf(groupOf("cooperate", items(4096))), ElementsAre(64, 1, 1));
}

TEST(GroupSize, FollowsAttributes) {
  EXPECT_THAT(valueOf(groupOf("fixed", {2, {12, 12, 1}})), ElementsAre(6, 2, 1));
  EXPECT_THAT(valueOf(groupOf("hinted", items(20))), ElementsAre(5, 1, 1));
  EXPECT_THAT(valueOf(groupOf("hinted", items(20, 4))), ElementsAre(4, 1, 1));
  EXPECT_THAT(groupOf("fixed", items(12, 6)).error().message,
              HasSubstr("requires work-groups of 6x2x1, not 6x1x1"));
}

TEST(GroupSize, IsRefusedPastTheLimits) {
  EXPECT_THAT(groupOf("count", items(8, 0)).error().message, HasSubstr("1 to 1024 work-items"));
  EXPECT_THAT(groupOf("count", {2, {8, 8, 1}, Extent{1 << 16, 1 << 16, 1}}).error().message,
              HasSubstr("1 to 1024"));
  EXPECT_THAT(groupOf("count", items(UINT32_MAX)).error().message, HasSubstr("2147483648 work-items"));
  EXPECT_THAT(groupOf("count", {.dimensions = 4}).error().message, HasSubstr("1 to 3 dimensions"));
}

}  // namespace
}  // namespace rl::test
