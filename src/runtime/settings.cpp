#include "runtime/settings.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

#include "cpu/cpu_device.h"
#include "cuda/gpu_device.h"

namespace rl {
namespace {

constexpr unsigned kMaxThreads = 4096;

// Empty if it is not set.
std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Result<Settings> settingsFromEnvironment() {
  Settings settings;
  if (std::string_view name = setting("RAYLATHE_TARGET"); !name.empty()) {
    Result<Target> target = targetNamed(name);
    if (!target) return invalidInput("RAYLATHE_TARGET: ", target.error().message);
    settings.target = *target;
  }
  if (std::string_view count = setting("RAYLATHE_THREADS"); !count.empty()) {
    if (!llvm::to_integer(count, settings.threads, 10) || settings.threads < 1 ||
        settings.threads > kMaxThreads)
      return invalidInput("RAYLATHE_THREADS: '", count, "' is not a number from 1 to ", kMaxThreads);
  }
  return settings;
}

Result<std::unique_ptr<Device>> openDevice(const Settings& settings) {
  unsigned threads = settings.threads ? settings.threads : availableProcessors();
  if (settings.target == Target::Ptx) return cuda::createDevice(threads, settings.checksEachPass);
  cpu::CompileOptions options{cpu::machineFor(settings.target), settings.checksEachPass};
  if (!options.machine.runsHere)
    return unsupported("this processor cannot run the target ", targetName(settings.target));
  return cpu::createDevice(options, threads);
}

}  // namespace rl
