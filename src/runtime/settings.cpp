#include "runtime/settings.h"

#include <llvm/ADT/StringExtras.h>

#include "cache/disk_cache.h"
#include "cpu/cpu_device.h"
#include "cuda/gpu_device.h"
#include "ir/push_mode.h"
#include "runtime/environment.h"
#include "runtime/inspect_settings.h"
#include "support/build_id.h"
#include "support/processors.h"

namespace rl {
namespace {

constexpr unsigned kMaxThreads = 4096;

Result<std::unique_ptr<Device>> createDevice(const Settings& settings) {
  unsigned threads = settings.threads ? settings.threads : availableProcessors();
  if (settings.target == Target::Ptx && settings.debugging.checks)
    return unsupported("checking mode needs a CPU target, not ptx");
  if (settings.target == Target::Ptx) return cuda::createDevice(threads, settings.checksEachPass);
  cpu::CompileOptions options{cpu::machineFor(settings.target), settings.checksEachPass};
  if (!options.machine.runsHere)
    return unsupported("this processor cannot run the target ", targetName(settings.target));
  return cpu::createDevice(options, threads, settings.debugging);
}

Result<debug::Settings> debuggingFromEnvironment() {
  debug::Settings settings{.reportLog = pathNamed("RAYLATHE_CHECK_LOG")};
  settings.checks = RL_TRY(switchNamed("RAYLATHE_CHECK"));
  settings.inspect = RL_TRY(inspectSettingsFromEnvironment());
  if (std::string_view limit = setting("RAYLATHE_STEP_LIMIT"); !limit.empty())
    if (!llvm::to_integer(limit, settings.stepLimit, 10) || settings.stepLimit < 1)
      return invalidInput("RAYLATHE_STEP_LIMIT: '", limit, "' is not a number from 1 to ", UINT32_MAX);
  return settings;
}

}  // namespace

std::string cacheFolderFromEnvironment() {
  if (std::string_view folder = setting("RAYLATHE_CACHE_DIR"); !folder.empty())
    return folder == "off" ? "" : pathNamed("RAYLATHE_CACHE_DIR");
  if (std::filesystem::path base = setting("XDG_CACHE_HOME"); base.is_absolute()) return base / "raylathe";
  if (std::filesystem::path home = setting("HOME"); home.is_absolute()) return home / ".cache/raylathe";
  return "";
}

Result<Settings> settingsFromEnvironment() {
  Settings settings{.cacheFolder = cacheFolderFromEnvironment()};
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
  if (std::string_view name = setting("RAYLATHE_PUSH"); !name.empty()) {
    std::optional<PushMode> mode = pushModeNamed(name);
    if (!mode) return invalidInput("RAYLATHE_PUSH must be default, simple, gather or none, not '", name, "'");
    settings.pushMode = *mode;
  }
  settings.debugging = RL_TRY(debuggingFromEnvironment());
  return settings;
}

Result<std::unique_ptr<Device>> openDevice(const Settings& settings) {
  if (settings.threads > kMaxThreads) return invalidInput("a device has at most ", kMaxThreads, " threads");
  std::unique_ptr<Device> device = RL_TRY(createDevice(RL_TRY(settleInspection(settings))));
  device->forcedPushMode = settings.pushMode;
  // Without an ID, one build would load the code of another.
  if (!settings.cacheFolder.empty() && buildId() != BuildId{})
    device->binaries = std::make_shared<cache::DiskCache>(settings.cacheFolder);
  return device;
}

}  // namespace rl
