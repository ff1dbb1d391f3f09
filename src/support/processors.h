#pragma once

#include <filesystem>
#include <optional>

namespace rl {

// How many threads this process can keep busy, by its affinity mask and its container's quota.
unsigned availableProcessors();

// The processors' worth of time, rounded up, that the tightest of this process's control groups allows.
std::optional<unsigned> processorQuota(const std::filesystem::path& root = "/");

}  // namespace rl
