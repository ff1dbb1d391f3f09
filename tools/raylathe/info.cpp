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
  const raylathe::Device device = RL_TRY(raylathe::Device::open());
  std::printf("Device:  %s\nThreads: %u\n", device.name().c_str(), device.threads());
  std::printf("Driver:  %s\n", driverManifest().c_str());
  printCache(device.cacheFolder());
  std::puts("Targets:");
  for (const char* target : {"host", "avx2", "avx512", "neon", "scalar", "ptx"}) {
    const Result<raylathe::Device> other = raylathe::Device::open({.target = target, .threads = 1});
    const std::string state = other ? other->name() : "compiles only: " + other.error().message;
    std::printf("  %-7s%s\n", target, state.c_str());
  }
  return flushOutput();
}

}  // namespace rl::tool
