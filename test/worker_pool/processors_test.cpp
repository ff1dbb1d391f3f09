#include "support/processors.h"

#include <gmock/gmock.h>
#include <sched.h>

#include <thread>

#include "support/folder.h"

namespace rl::test {
namespace {

std::optional<unsigned> quotaWith(std::string_view groups,
                                  const std::vector<std::pair<std::string, std::string>>& files) {
  TemporaryFolder root;
  writeFile(root.path() / "proc/self/cgroup", groups);
  for (const auto& [name, text] : files) writeFile(root.path() / "sys/fs/cgroup" / name, text);
  return processorQuota(root.path());
}

TEST(Processors, Version2QuotasRoundUp) {
  EXPECT_EQ(quotaWith("0::/\n", {{"cpu.max", "250000 100000\n"}}), 3u);
  EXPECT_EQ(quotaWith("0::/\n", {{"cpu.max", "200000 100000\n"}}), 2u);
  EXPECT_EQ(quotaWith("0::/\n", {{"cpu.max", "1000 100000\n"}}), 1u);
}

TEST(Processors, TheTightestAncestorCounts) {
  EXPECT_EQ(quotaWith("0::/a/b/c\n", {{"a/cpu.max", "800000 100000\n"},
                                      {"a/b/cpu.max", "400000 100000\n"},
                                      {"a/b/c/cpu.max", "max 100000\n"},
                                      {"other/cpu.max", "100000 100000\n"}}),
            4u);
}

TEST(Processors, AVersion1ContainerSeesItsGroupAtTheMountPoint) {
  EXPECT_EQ(quotaWith("5:cpuset:/small\n4:cpu,cpuacct:/docker/1234\n0::/\n",
                      {{"cpu/cpu.cfs_quota_us", "600000\n"},
                       {"cpu/cpu.cfs_period_us", "100000\n"},
                       {"cpu/small/cpu.cfs_quota_us", "100000\n"},
                       {"cpu/small/cpu.cfs_period_us", "100000\n"}}),
            6u);
}

TEST(Processors, NoQuotaIsNoLimit) {
  EXPECT_EQ(quotaWith("", {}), std::nullopt);
  EXPECT_EQ(quotaWith("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quotaWith("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

TEST(Processors, TheAffinityMaskCounts) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(availableProcessors(), 1u);
  }).join();
}

}  // namespace
}  // namespace rl::test
