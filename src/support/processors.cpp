#include "support/processors.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <thread>

namespace rl {
namespace {

namespace fs = std::filesystem;

// One cpu_set_t holds 1,024 processors, and the kernel refuses a mask that is shorter than its own.
constexpr size_t kMaskSets = 8;

unsigned processorsInAffinityMask() {
  std::array<cpu_set_t, kMaskSets> mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) return CPU_COUNT_S(sizeof mask, mask.data());
  return std::max(1u, std::thread::hardware_concurrency());
}

// Version 2 has "QUOTA PERIOD" in one file, with "max" for no quota. Version 1 has two files, and -1.
std::optional<unsigned> quotaOf(const fs::path& group) {
  int64_t quota = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota - 1) / period + 1;
}

}  // namespace

std::optional<unsigned> processorQuota(const fs::path& root) {
  std::optional<unsigned> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id, controllers, path;
  while (getline(groups, id, ':') && getline(groups, controllers, ':') && getline(groups, path)) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the mount point, and the host's path for it here. Trying every
    // ancestor serves that case as well as the quotas that a group inherits.
    const fs::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (std::optional<unsigned> quota = quotaOf(mount / group))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return tightest;
}

unsigned availableProcessors() {
  const unsigned allowed = processorsInAffinityMask();
  return std::min(allowed, processorQuota().value_or(allowed));
}

}  // namespace rl
