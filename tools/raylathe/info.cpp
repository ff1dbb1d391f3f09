#include <cstdio>

#include "commands.h"
#include "files/files.h"
#include "raylathe/device.h"

namespace rl::tool {
namespace {

void printCache(const std::string& folder) {
  if (folder.empty()) {
    std::puts("Cache:   off");
    return;
  }
  namespace fs = std::filesystem;
  uintmax_t entries = 0, bytes = 0;
  std::error_code error;  // another process may be making room
  for (fs::recursive_directory_iterator file(folder, error); file != end(file); file.increment(error)) {
    if (const uintmax_t size = file->file_size(error); !error) {
      ++entries;
      bytes += size;
    }
  }
  std::printf("Cache:   %s (%ju entries, %.1f MiB)\n", folder.c_str(), entries, bytes / double(1 << 20));
}

}  // namespace

Status info() {
  const Result<raylathe::Device> chosen = raylathe::Device::open();
  const raylathe::Device device = chosen ? *chosen : RL_TRY(raylathe::Device::open({.target = "host"}));
  std::printf("Device:  %s\nThreads: %u\n", chosen ? device.name().c_str() : "none", device.threads());
  std::printf("Driver:  %s\n", driverManifest().c_str());
  printCache(device.cacheFolder());
  std::puts("Targets:");
  for (const char* target : {"host", "avx2", "avx512", "neon", "scalar", "ptx"}) {
    const Result<raylathe::Device> other = raylathe::Device::open({.target = target, .threads = 1});
    const std::string state = other ? other->name() : "compiles only: " + other.error().message;
    std::printf("  %-7s%s\n", target, state.c_str());
  }
  RL_TRY(flushOutput());
  return chosen ? Status() : chosen.error();
}

}  // namespace rl::tool
