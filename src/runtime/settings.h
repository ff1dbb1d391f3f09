#pragma once

#include <memory>

#include "device/device.h"
#include "device/target.h"

namespace rl {

struct Settings {
  Target target = Target::Host;
  unsigned threads = 0;         // 0 for every available processor
  bool checksEachPass = false;  // for tests: the verifier and the lint follow every pass
  std::string cacheFolder;      // for compiled shaders; empty to keep none
  PushMode pushMode = PushMode::Default;
};

// RAYLATHE_CACHE_DIR, or else the place that the XDG base directory specification gives. Empty if it is off.
std::string cacheFolderFromEnvironment();

// Reads RAYLATHE_TARGET, RAYLATHE_THREADS, RAYLATHE_PUSH and RAYLATHE_CACHE_DIR. An unknown value is an
// error.
Result<Settings> settingsFromEnvironment();

// Fails if this machine cannot run the target.
Result<std::unique_ptr<Device>> openDevice(const Settings& settings);

}  // namespace rl
